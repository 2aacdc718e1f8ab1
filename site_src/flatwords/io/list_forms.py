"""Which cells of a word list are words, and which are groups. docs/word-lists.md shows each form.

Whatever is not taken as a word or a group gets a sentence in `notes`.
"""

import re
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from flatwords.io.columns import Choices, question
from flatwords.io.list_lines import names_both_columns
from flatwords.io.signatures import table_by_name
from flatwords.io.tables import headings
from flatwords.io.tables.cells import is_personal
from flatwords.io.tables.delimited import TITLE_ROWS
from flatwords.io.tables.headings import find_column
from flatwords.io.tables.workbook import Row
from flatwords.terminal import listing

ENTRY_ROLES = ("word", "id", "label", "text")
"""The first of these that a list has a column for names its entries."""
TITLE_WORDS = re.compile(r"\b(?:words|list|vocabulary|spellings?)\b", re.IGNORECASE)

Entry = tuple[str, str]
"""A word and its group."""


def chosen_entries(rows: list[Row], choices: Choices, notes: list[str]) -> list[Entry]:
    """Read the columns that the author named, if the list has them. Otherwise return nothing."""
    chosen = dict(choices)
    names = {name.casefold() for name in chosen.values() if name}
    headed = (at for at, row in enumerate(rows[:TITLE_ROWS]) if names & set(map(str.casefold, row.cells)))
    at = next(headed, None)
    at = _find_header(rows) if at is None and not all(map(_is_lone, rows)) else at
    header = Row(0, ()) if at is None else rows[at]
    columns = {str(number + 1): number for number in range(len(rows[-1].cells))}
    columns |= {cell.casefold(): number for number, cell in enumerate(header.cells) if cell}
    found = {role: columns[name.casefold()] for role, name in chosen.items() if name.casefold() in columns}
    word = next((found[role] for role in ENTRY_ROLES if role in found), None)
    named_word, named_group = _named_columns(header)
    if word is None and (named_word is None or not ("group" in found or chosen.get("group") == "")):
        return []
    group = None if chosen.get("group") == "" else found.get("group", named_group)
    below = rows if at is None else rows[at + 1 :]
    return _pairs(below, (named_word or 0) if word is None else word, group, notes)


def find_entries(path: Path, rows: list[Row], notes: list[str], first_fit: bool) -> list[Entry]:
    """Read one word a line, a table under a header, or a table with none. `read_word_list` explains `first_fit`."""
    if all(map(_is_lone, rows)):
        return _plain_entries(rows, table_by_name(path), notes)
    if (at := _find_header(rows)) is not None:
        _note_titles(rows[:at], notes)
        return _entries_under_header(path, rows[at:], notes, first_fit)
    start = _count_titles(rows)
    _note_titles(rows[:start], notes)
    rows = rows[start:]
    if not first_fit:
        personal = [at for at in _text_columns(rows) if is_personal("", [row.cell(at) for row in rows])]
        notes.extend(f"Column {at + 1} holds addresses or ids, and was not used." for at in personal)
        kept = (tuple(cell for at, cell in enumerate(row.cells) if at not in personal) for row in rows)
        rows = [replace(row, cells=cells) for row, cells in zip(rows, kept, strict=True)]
    rows = [row for row in rows if row.filled]
    return _entries_without_header(rows, notes) if rows else []


def _is_lone(row: Row) -> bool:
    return len(set(row.filled)) == 1  # A merged cell fills several.


def _plain_entries(rows: list[Row], from_table: bool, notes: list[str]) -> list[Entry]:
    words = [row.filled[0] for row in rows]
    # Among phrases or sentences, nothing tells a title from the first of them.
    start = _count_titles(rows) if sum(" " in word for word in words[3:]) < len(words) / 3 else 0
    heading = find_column(words[: min(start + 2, len(words) - 1)], ["word", "term", "token"])
    if from_table and heading is not None and not any(word.islower() for word in words[start:heading]):
        _note_titles(rows[:heading], notes)
        notes.append(f'Line {rows[heading].line}, "{words[heading]}", was read as the name of the column.')
        start = heading + 1
    else:
        _note_titles(rows[:start], notes)
    return _entries_under_headings(rows[start:], notes)


def _entries_under_headings(rows: list[Row], notes: list[str]) -> list[Entry]:
    """Read one word a line, in which "Animals:" or a block that starts with "Animals" opens a group."""
    lines = {row.line for row in rows}
    openers = {row.line for row in rows if row.line - 1 not in lines}
    headed_blocks = len(openers) > 1 and all(
        row.filled[0][0].isupper() and row.line + 1 in lines for row in rows if row.line in openers
    )
    if bold := _bold_headings(rows):
        openers = bold
        notes.append("Each line in bold was read as the name of a group.")
    elif headed_blocks and _mostly_lower([row.filled[0] for row in rows if row.line not in openers]):
        notes.append("The first line of each block was read as the name of a group.")
    else:
        openers = set()
    entries = []
    group = ""
    for row in rows:
        word = row.filled[0]
        if row.line in openers or (word.endswith(":") and word[:-1][-1:].isalnum()):
            group = word.removesuffix(":")
        else:
            entries.append((word, group))
    return entries


def _bold_headings(rows: list[Row]) -> set[int]:
    """Return the bold lines, if one opens the list and each has plain words below it."""
    bold = {row.line for row in rows if row.bold}
    heading = {row.line for row, below in pairwise(rows) if row.bold and not below.bold}
    return bold if len(bold) > 1 and bold == heading and rows[0].bold else set()


def _count_titles(rows: list[Row]) -> int:
    """Count the opening rows that are a title: capitalised phrases that are set apart or speak of a list.

    A title taken for a word is only reported as missing, so in doubt a row is a word.
    """
    double_spaced = all(below.line > row.line + 1 for row, below in pairwise(rows))
    titles = 0
    for count, (row, below) in enumerate(pairwise(rows[:4]), start=1):
        text = row.filled[0]
        if not _is_lone(row) or text[0].islower() or " " not in text or text.endswith(":"):
            break
        if (below.line > row.line + 1 and not double_spaced) or TITLE_WORDS.search(text):
            titles = count
    return titles


def _note_titles(rows: list[Row], notes: list[str]) -> None:
    notes.extend(f'Line {row.line}, "{" ".join(row.filled)}", was read as a title.' for row in rows)


def _find_header(rows: list[Row]) -> int | None:
    for at, row in enumerate(rows[:TITLE_ROWS]):
        if names_both_columns(row.cells) and _is_header(row, rows):
            return at
    # A row that names only one column, or neither, is a header only if it opens the table.
    at, first = next((at, row) for at, row in enumerate(rows) if not _is_lone(row))
    below = rows[at + 1 :]
    if not below or not _is_header(first, rows):
        return None
    if _named_columns(first) != (None, None):
        return at if at == 0 or not any(row.filled[0].islower() for row in rows[:at]) else None
    grouped = any(_repeats(below, column) for column in range(len(first.cells)))
    return at if grouped and _stands_out(first, below) else None


def _is_header(header: Row, rows: list[Row]) -> bool:
    if [cell.lower() for cell in header.filled] == ["word", "group"]:
        return True
    # In "word,noun" above "cat,noun", the first row is an entry like any other.
    word = find_column(header.cells, headings.LISTED)
    return len(rows) > 1 and not any(
        cell and column != word and header.cell(column) == cell
        for row in rows
        if row.cells != header.cells
        for column, cell in enumerate(row.cells)
    )


def _named_columns(header: Row) -> tuple[int | None, int | None]:
    """Return the word and group columns, also where a heading says more: "English word", "word_class"."""
    endings = [re.split("[ _]", cell)[-1] for cell in header.cells]
    word, group = (
        exact if (exact := find_column(header.cells, names)) is not None else find_column(endings, names)
        for names in (headings.LISTED, headings.GROUP)
    )
    return word, group


def _entries_under_header(path: Path, rows: list[Row], notes: list[str], first_fit: bool) -> list[Entry]:
    header = rows[0]
    rows = [row for row in rows if row.cells != header.cells]  # Lists pasted end to end repeat it.
    word, group = _named_columns(header)
    others = [column for column in _text_columns(rows) if column not in (word, group)]
    if not first_fit:
        others = [at for at in others if not is_personal(header.cell(at), [row.cell(at) for row in rows])]
        varied = [at for at in others if not _repeats(rows, at)]
        if word is None and len(varied) != 1:
            offered = varied or range(len(header.cells))
            options = [(f"word={header.cell(at) or at + 1}", rows[0].cell(at)) for at in offered]
            raise question(path, "which column holds the words", options)
    if word is None:
        word = min(others, key=lambda column: _repeats(rows, column), default=0)
        others = [column for column in others if column != word]
        notes.append(f'Line {header.line} was read as a header, with the words under "{header.cell(word)}".')
    repeating = [column for column in others if _repeats(rows, column)]
    alone = len(repeating) == 1 and len({row.cell(repeating[0]) for row in rows}) > 1
    if group is None and repeating and (alone or first_fit):
        group = repeating[0]
        notes.append(f'The column "{header.cell(group)}" was read as groups.')
    if unused := [cell for at, cell in enumerate(header.cells) if cell and at not in (word, group)]:
        notes.append(f"Columns not used: {', '.join(unused)}.")
    # "animals | cat, dog, bird" under the heading "words" holds several words in a cell.
    several = sum(", " in row.cell(word) for row in rows) > len(rows) / 2 and header.cell(word).endswith("s")
    pairs = _pairs(rows, word, group, notes)
    return [(entry.strip(), of) for cell, of in pairs for entry in cell.split(",")] if several else pairs


def _entries_without_header(rows: list[Row], notes: list[str]) -> list[Entry]:
    columns = _text_columns(rows) or [0]
    if len(columns) == 1:
        # Beside one column of text, a first column of numbers is the words if the text repeats as groups do.
        # Otherwise a column of a few small numbers is clusters, and any other is counts or ratings.
        numbered = columns[0] == 1 and rows[0].cell(0) and _repeats(rows, 1)
        clusters = all(re.fullmatch(r"-1|\d\d?", row.cell(1)) for row in rows) and _repeats(rows, 1)
        columns = [0, 1] if numbered or clusters else columns
    group = next((column for column in [*columns[1:], columns[0]] if _repeats(rows, column)), None)
    if len(columns) == 1:
        if any(len(row.filled) > 1 for row in rows):
            notes.append('Columns of numbers were not used. To use one, head it "word" or "group".')
        return _pairs(rows, columns[0], None, notes)
    if group is None and len(columns) == 2 and not rows[0].bold:
        group = next((column for column in columns if _named_once(rows, column)), None)
    if group is None and (entries := _entries_in_grid(rows, columns, notes)):
        return entries
    if group is None:
        notes.append('The second column was read as groups. To say otherwise, add a header: "word,group".')
        group = columns[1]
    if len(columns) > 2:
        notes.append('Only two columns were used. To choose them, head them "word" and "group".')
    return _pairs(rows, next(column for column in columns if column != group), group, notes)


def _entries_in_grid(rows: list[Row], columns: list[int], notes: list[str]) -> list[Entry]:
    """Read a column for each group, a line for each group, or words in every cell. Two plain columns are none."""
    top, *below = rows
    if _stands_out(top, below):
        notes.append(f"Line {top.line} was read as the names of groups, each with its words below it.")
        return [(row.cell(at), top.cell(at).removesuffix(":")) for at in columns for row in below]
    if below and len(columns) == 2:
        return []
    if below and _capitals_alone([row.cell(0) for row in rows], rows):
        notes.append("The first cell of each line was read as the name of a group.")
        return [(cell, row.cell(0)) for row in rows for cell in row.filled[1:]]
    if below and all(cell[0].isupper() for cell in top.filled):
        notes.append(
            f"Every cell was read as a word. If line {top.line} names groups, end each name with a colon."
        )
    return [(cell, "") for row in rows for cell in row.filled]


def _pairs(rows: list[Row], word: int, group: int | None, notes: list[str]) -> list[Entry]:
    if wordless := [str(row.line) for row in rows if not row.cell(word)]:
        notes.append(f"No word stands on line {listing(wordless, 10)}.")
    groups = ["" if group is None else row.cell(group) for row in rows]
    if group is not None and _named_once(rows, group):
        notes.append("Each group is named once, so it was taken to run down to the next.")
        for at in range(1, len(groups)):
            groups[at] = groups[at] or groups[at - 1]
    return [(row.cell(word), of) for row, of in zip(rows, groups, strict=True)]


def _named_once(rows: list[Row], column: int) -> bool:
    """Tell whether a column names each group beside its first word only. Groups of one would be of no use."""
    names = [row.cell(column) for row in rows if row.cell(column)]
    return 1 < len(set(names)) == len(names) <= len(rows) / 2 and bool(rows[0].cell(column))


def _text_columns(rows: list[Row]) -> list[int]:
    """Return the columns that could hold words or groups: not row numbers, counts or ratings."""
    columns: dict[int, list[str]] = {}
    for row in rows:
        for column, cell in enumerate(row.cells):
            if cell:
                columns.setdefault(column, []).append(cell)
    return [
        column
        for column, cells in sorted(columns.items())
        if len(rows) == 1 or not all(re.fullmatch(r"-?\d+(?:[.,]\d*)?", cell) for cell in cells)
    ]


def _repeats(rows: list[Row], column: int) -> bool:
    """Tell whether a column repeats itself as groups do, and not as the odd word given twice does."""
    cells = [row.cell(column).casefold() for row in rows if row.cell(column)]
    return bool(cells) and len(set(cells)) <= 0.8 * len(cells)


def _stands_out(top: Row, below: list[Row]) -> bool:
    """Tell whether a row is set apart as headings are: by bold type, colons or capitals."""
    if not below:
        return False
    return (
        (top.bold and not below[0].bold)
        or all(cell.endswith(":") for cell in top.filled)
        or _capitals_alone(top.filled, below)
    )


def _capitals_alone(names: list[str], rows: list[Row]) -> bool:
    """Tell whether some cells are capitalised among lower-case ones, as "Animals" is above "cat"."""
    if not all(cell[:1].isupper() for cell in names):
        return False
    named = set(names)
    return _mostly_lower([cell for row in rows for cell in row.filled if cell not in named])


def _mostly_lower(cells: list[str]) -> bool:
    return sum(cell[0].islower() for cell in cells) > len(cells) / 2
