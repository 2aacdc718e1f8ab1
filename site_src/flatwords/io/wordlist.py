"""Reading a word list: its file is cut into cells by `list_lines`, among which `list_forms` finds the words."""

import re
import unicodedata
from dataclasses import dataclass, replace
from pathlib import Path

from flatwords.errors import FlatwordsError
from flatwords.files import digest
from flatwords.io.columns import NO_GROUP, Choices, group_spelling
from flatwords.io.encoding import decode_text, encoding_note
from flatwords.io.list_forms import ENTRY_ROLES, Entry, chosen_entries, find_entries
from flatwords.io.list_lines import split_list, tidy
from flatwords.io.signatures import check_file, refuse_by_signature
from flatwords.io.tables.cells import one_line
from flatwords.io.tables.workbook import WORKBOOK_SUFFIXES, Row, workbook_rows
from flatwords.records import MAX_WORDS

MAX_LIST_BYTES = 20_000_000
LIST_ROLES = (*ENTRY_ROLES, "group")
CHECKED_HEADINGS = ("word", "group", "label check")
VECTOR_ROW = re.compile(r"(?:[ \t,;]-?\d\.\d+(?:e-\d+)?){8}")


@dataclass(frozen=True)
class WordList:
    """The words to plot, and their groups."""

    words: tuple[str, ...]
    """Each word once, in the list's order and as the list spells it."""
    groups: tuple[str, ...] | None = None
    """A group per word, "" for a word with none, or None if no word has one."""
    repeated: tuple[str, ...] = ()
    """Words that the list gives more than once. The first place and the first group count."""
    notes: tuple[str, ...] = ()
    """For the author, in sentences: whatever in the file was not taken as a word or a group."""
    checks: tuple[tuple[str, str], ...] = ()
    """In a report's copy that names rows by number, each with the `label_check` of what it then said."""


def read_word_list(
    path: Path, choices: Choices = (), encoding: str | None = None, *, first_fit: bool = False
) -> WordList:
    """Read a list in any of its forms. Of the author's `choices`, those that it has columns for apply.

    `first_fit` reads it as stored format 1 defines it: of two columns that could fill a role, the first does.
    """
    notes: list[str] = []
    rows = [row for row in _read_rows(path, encoding, notes) if row.filled]
    checks: tuple[tuple[str, str], ...] = ()
    if rows and rows[0].cells == CHECKED_HEADINGS:
        checks = tuple((row.cell(0), row.cell(2)) for row in rows[1:])
        rows = [replace(row, cells=row.cells[:2]) for row in rows]
    entries = (
        chosen_entries(rows, choices, notes) or find_entries(path, rows, notes, first_fit) if rows else []
    )

    unique: dict[str, Entry] = {}
    group_spellings: dict[str, str] = {}
    repeated: dict[str, None] = {}
    for word, group in entries:
        key = unicodedata.normalize("NFC", word)
        group = "" if group in NO_GROUP and not first_fit else group
        if key in unique:
            repeated[unique[key][0]] = None
        elif word:
            group = unicodedata.normalize("NFC", group)
            unique[key] = (word, group_spellings.setdefault(group_spelling(group), group))
    if not unique:
        raise FlatwordsError(f"{path} holds no words. Write one word a line.")
    check_word_count(len(unique), str(path))
    words, groups = zip(*unique.values(), strict=True)
    return WordList(words, groups if any(groups) else None, tuple(repeated), tuple(notes), checks)


def label_check(label: str) -> str:
    """Return a short hash of a row's label. The label itself would stay in the repository once it was withdrawn."""
    return digest(one_line(label))[:10]


def check_word_count(count: int, asker: str) -> None:
    """Refuse more words than a map may hold."""
    if count > MAX_WORDS:
        raise FlatwordsError(
            f"{asker} asks for {count:,} words, and a map holds at most {MAX_WORDS:,}. Choose fewer."
        )


def _read_rows(path: Path, encoding: str | None, notes: list[str]) -> list[Row]:
    check_file(path)
    if path.stat().st_size > MAX_LIST_BYTES:
        raise FlatwordsError(
            f"{path} is over {MAX_LIST_BYTES // 10**6} MB, the limit for a word list. "
            "If it holds vectors, give it as --vectors."
        )
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        rows = workbook_rows(path, fill_merged=True)
        return [replace(row, cells=tuple(map(tidy, row.cells))) for row in rows]
    if path.suffix.lower() in (".parquet", ".pq", ".jsonl", ".ndjson"):
        from flatwords.io.tables.reader import read_table  # Every rebuild reads lists, and few need pandas.

        table = read_table(path, encoding)
        places, columns = table.texts(range(len(table.headings)))
        cells = [table.headings, *zip(*columns, strict=True)]
        return [Row(line, tuple(map(tidy, row))) for line, row in zip([0, *places], cells, strict=True)]
    if (content := path.read_bytes()).strip():
        refuse_by_signature(path, content)
    text, encoding = decode_text(content, path, encoding)
    notes += encoding_note(None, encoding, text.split("\n", 200)[:200])
    if VECTOR_ROW.search(text.partition("\n")[0], endpos=1000):
        raise FlatwordsError(f"{path} holds vectors. Give it as --vectors, and a list of words as --words.")
    if text.count("\n") > 2 * MAX_WORDS:  # Working out the form of so much would only delay the refusal.
        check_word_count(len(set(text.split("\n")) - {""}), str(path))
    return split_list(text)
