"""Picking the rows that go on a map, in one pass over a file of any size."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from flatwords.errors import FlatwordsError
from flatwords.io.catalogue import Source
from flatwords.io.columns import is_numbered, row_names, with_role
from flatwords.io.matching import closest_tokens, fold, is_whole_word, is_word, near_spellings, untagged
from flatwords.io.read import open_rows
from flatwords.io.rows import RowFilter, Rows
from flatwords.io.tables.cells import one_line
from flatwords.io.tables.joins import join
from flatwords.io.vectors import Vectors
from flatwords.io.wordlist import WordList, label_check
from flatwords.records import MAX_WORDS, Details, Picked, plotted_spellings

BATCH = 10_000
QUICK_TO_COUNT_BYTES = 50_000_000
"""A file up to this size that does not say how many rows it has is read to its end, so that the site can say."""
LONGEST_LABEL = 300
WEB_ADDRESS = re.compile(r"(?i)https?://\S+")


@dataclass(frozen=True)
class Selection(Vectors):
    """The rows to plot. Those of a word list come in its order, and as it spells them."""

    missing: dict[str, list[str]] = field(default_factory=dict)
    """Each word that got no row, with near spellings that the file has."""
    respelled: dict[str, str] = field(default_factory=dict)
    """The file's spelling of each word that was found under another."""

    @property
    def picked(self) -> Picked:
        """How the rows were found, as it is saved."""
        picked = Picked(
            missing=self.missing,
            respelled=self.respelled,
            skipped=self.skipped,
            rows=self.rows,
            frequency_order=self.frequency_order,
        )
        if self.collection:
            picked["collection"] = True
        return picked

    @property
    def short_labels(self) -> list[str] | None:
        """What to show for each row, cut to a length that a list can hold. None if the names will do."""
        labels = [
            text[:LONGEST_LABEL] + "…" * (len(text) > LONGEST_LABEL) for text in self.labels or self.words
        ]
        return labels if labels != self.words else None

    @property
    def texts(self) -> list[str] | None:
        """All that is said of each row, from which topics are named. None if the rows have only numbers."""
        text = with_role(self.columns, "text")
        return text.values if text else self.labels or (None if is_numbered(self.words) else self.words)

    @property
    def details(self) -> Details:
        """The other columns that have a published role."""
        details = Details()
        text, link = with_role(self.columns, "text"), with_role(self.columns, "link")
        cut = any(len(label) > LONGEST_LABEL for label in self.labels or self.words)
        if self.texts and (cut or (text and with_role(self.columns, "word", "label"))):
            details["texts"] = self.texts
        if self.collection and not is_numbered(self.words) and self.positions != list(range(len(self.words))):
            details["rows"] = [position + 1 for position in self.positions]
        if link:
            details["links"] = [address if WEB_ADDRESS.fullmatch(address) else "" for address in link.values]
        if shown := {column.name: column.values for column in self.columns if "show" in column.roles}:
            details["columns"] = shown
        return details

    def without_unplotted_spellings(self) -> "Selection":
        """Drop the near spellings that come from rows which are not plotted, and so are not for publishing."""
        shown = {*(self.labels or self.words), *self.respelled.values()}
        return replace(self, missing=plotted_spellings(self.missing, shown))


def select_words(
    source: Source, files: Sequence[Path], word_list: WordList, *, blocked: frozenset[str] = frozenset()
) -> Selection:
    """Find a row for each word. `blocked` tokens are never offered as near spellings."""
    with open_rows(source, files) as rows:
        return pick_words(rows, word_list, blocked)


def pick_words(rows: Rows, word_list: WordList, blocked: frozenset[str] = frozenset()) -> Selection:
    """As `select_words`, in an open file. In a collection, an entry is a row's name, its id, or its label."""
    words = word_list.words
    if rows.numbered:
        _refuse_moved(rows, word_list)
        names_of = _numbered_rows(rows)
        tokens = closest_tokens(words, names_of)
        wanted = {name for token in tokens.values() for name in names_of[token]}
        vectors = RowFilter(rows, keep=wanted.__contains__).vectors()
        batches: Iterable[list[str]] = [rows.labels] if rows.labels else []
    else:
        search = _Search(words)
        counts_all = rows.total is None and rows.path.stat().st_size <= QUICK_TO_COUNT_BYTES
        vectors = RowFilter(rows, keep=search.keep, until=None if counts_all else search.finished).vectors()
        names_of = {token: [token] for token in vectors.words}
        tokens, batches = closest_tokens(words, names_of), search.batches()
    row_of = {name: row for row, name in enumerate(vectors.words)}
    named = ((name, word) for word in words if word in tokens for name in names_of[tokens[word]])
    word_of = {row_of[name]: word for name, word in named if name in row_of}
    found = set(word_of.values())
    absent = [word for word in words if word not in found]
    selection = take(vectors, list(word_of))
    if word_list.groups is not None:
        group_of = dict(zip(words, word_list.groups, strict=True))
        groups = [group_of[word] for word in word_of.values()]
        selection = replace(selection, groups=groups if any(groups) else None)
    return replace(
        selection,
        words=selection.words if rows.numbered else list(word_of.values()),
        missing=near_spellings(absent, batches, _casefolded(blocked)) if absent else {},
        respelled={word: tokens[word] for word in word_of.values() if word != tokens[word]},
    )


def pick_top(
    rows: Rows,
    count: int | None,
    *,
    whole_words: bool = False,
    blocked: frozenset[str] = frozenset(),
    among: Collection[str] | None = None,
) -> Selection:
    """Take the first `count` rows of an open file, or with None all of them.

    Of a vocabulary only words are taken, and only those `among` some others if these are given.
    """
    if count is None:
        _refuse_too_many(rows.path, rows.total or 0)
    barred = _casefolded(blocked)
    labels = iter(rows.labels)
    passed_over: Counter[str] = Counter()

    def keep(name: str) -> bool:
        token = next(labels, name)
        if not rows.collection and not is_word(token):
            passed_over["marker, word piece or punctuation"] += 1
        elif whole_words and not is_whole_word(token):
            passed_over["not a whole word"] += 1
        elif token.casefold() in barred:
            passed_over["blocked word"] += 1
        elif among is not None and not rows.collection and name not in among:
            passed_over["not in every model"] += 1
        else:
            return True
        return False

    vectors = RowFilter(rows, count or MAX_WORDS + 1, keep).vectors()
    _refuse_too_many(rows.path, vectors.rows or 0 if len(vectors.words) > MAX_WORDS else 0)
    return replace(Selection(**vars(vectors)), skipped=vectors.skipped | passed_over)


def pick_same(rows: Rows, origin: Selection, blocked: frozenset[str] = frozenset()) -> Selection:
    """Find in a second source the rows that were picked from a first: by word or label, by key, or by position."""
    if not rows.numbered and not is_numbered(origin.words):
        return pick_words(rows, WordList(tuple(origin.words), tuple(origin.groups or ()) or None), blocked)
    partners = join(origin.columns, rows.columns, rows.path, ()) if origin.columns else None
    if partners is None and rows.total != origin.rows:
        raise FlatwordsError(
            f"{rows.path} has another number of rows than the vectors before it, so they cannot be compared row "
            'by row. Give both a column headed "id".'
        )
    vectors = RowFilter(rows).vectors()
    row_at = {position: row for row, position in enumerate(vectors.positions)}
    pairs = {at: row_at[place] for at, place in enumerate(partners or origin.positions) if place in row_at}
    partner = take(vectors, list(pairs.values()))
    return replace(
        take(origin, list(pairs)),
        matrix=partner.matrix,
        to_embed=partner.to_embed,
        rows=vectors.rows,
        skipped=vectors.skipped,
        missing={name: [] for at, name in enumerate(origin.words) if at not in pairs},
    )


def shared_vocabulary(sources: Iterable[tuple[Source, Sequence[Path]]]) -> set[str] | None:
    """Return the words that all the vocabularies among some sources have, or None if there is no vocabulary."""
    shared = None
    for source, files in sources:
        with open_rows(source, files) as rows:
            if not rows.collection:
                shared = {word for word, _, _ in rows.records if shared is None or word in shared}
    return shared


def _refuse_too_many(path: Path, count: int) -> None:
    if count > MAX_WORDS:
        raise FlatwordsError(
            f"{path} has {count:,} rows, and a map holds at most {MAX_WORDS:,}. Choose some with --top or --words "
            '("top" or "file" in report.toml).'
        )


def _refuse_moved(rows: Rows, word_list: WordList) -> None:
    """Row numbers would pick, and so publish, other rows than the author chose. A label may be reworded."""
    labels = rows.labels if word_list.checks else []
    now = dict(zip(row_names(len(labels)), map(label_check, labels), strict=True))
    name_of = {check: name for name, check in now.items()}
    for name, check in word_list.checks:
        if now.get(name) != check and check in name_of:
            raise FlatwordsError(
                f"{rows.path} has changed its order: what the word list calls {name} is now {name_of[check]}. "
                "Restore the order, correct the list's numbers, or start a new report from both files."
            )


def _numbered_rows(rows: Rows) -> dict[str, list[str]]:
    """Return the names of the rows that each label, id and name stands for."""
    names = list(row_names(rows.total or 0))
    names_of: dict[str, list[str]] = {}
    for column in filter(None, (with_role(rows.columns, "label", "text"), with_role(rows.columns, "id"))):
        own: dict[str, list[str]] = {}
        for value, name in zip(column.values, names, strict=True):
            own.setdefault(one_line(value), []).append(name)
        names_of |= own
    return names_of | {name: [name] for name in names}


class _Search:
    """Sees each of a file's tokens, and asks for every row that a word might need.

    Another spelling can come before the exact one, so its row is kept in case the exact one never does.
    """

    def __init__(self, words: Sequence[str]) -> None:
        self.unseen = set(words)
        self.wanted = set(map(fold, words))
        self.recent: list[str] = []
        # Millions of separate strings would take four times the memory of these joined ones.
        self.earlier: list[bytes] = []

    def keep(self, token: str) -> bool:
        if not self.unseen:
            return False
        self.recent.append(token)
        if len(self.recent) == BATCH:
            self.earlier.append("\0".join(self.recent).encode(errors="replace"))
            self.recent.clear()
        if fold(token) not in self.wanted and (
            (word := untagged(token)) is token or fold(word) not in self.wanted
        ):
            return False
        self.unseen.discard(token)
        return True

    def finished(self) -> bool:
        return not self.unseen

    def batches(self) -> Iterator[list[str]]:
        yield from (joined.decode().split("\0") for joined in self.earlier)
        yield self.recent


def take(vectors: Vectors, rows: Sequence[int]) -> Selection:
    """Return some of the rows, in the given order."""
    values: dict[str, Any] = {one.name: getattr(vectors, one.name) for one in fields(Vectors)}
    for name in ("words", "labels", "groups", "counts", "positions", "to_embed"):
        values[name] = values[name] and [values[name][row] for row in rows]
    values |= {"matrix": vectors.matrix[list(rows)], "columns": [one.take(rows) for one in vectors.columns]}
    return Selection(**values)


def _casefolded(words: frozenset[str]) -> frozenset[str]:
    return frozenset(word.casefold() for word in words)
