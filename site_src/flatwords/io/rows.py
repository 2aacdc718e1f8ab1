"""What every format shares: choosing rows as they stream past, and checking the ones that are chosen."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from flatwords.errors import FlatwordsError
from flatwords.io.columns import Column, group_names, row_names, with_role
from flatwords.io.tables.cells import one_line
from flatwords.io.vectors import Vectors
from flatwords.terminal import shorten

MAX_DIMS = 50_000
BLOCK_NUMBERS = 1 << 19
OPENING_WORDS = 100
COMMONEST_ENGLISH = frozenset({"the", "of", "and", "to", "in", "a", "is", "for", "that", "on", "was", "with"})

Record = tuple[str, int, Any]
"""A row's word, its place in the file, and its numbers in whatever form is cheapest to pass over, or None."""
RawRecord = tuple[bytes, int, Any]
"""The same, with the word as the file has it."""
Keep = Callable[[str], bool]
Until = Callable[[], bool]


@dataclass
class Rows:
    """An open file, whose numbers are not parsed until they are asked for."""

    path: Path
    format: str
    dims: int
    records: Iterable[Record]
    parse: Callable[[list[Record]], np.ndarray]
    unit: str = "row"
    """What a record's place counts, for messages."""
    total: int | None = None
    """Rows in the whole file, if it says."""
    withheld: Counter[str] = field(default_factory=Counter)
    """Rows that the format leaves out of `records`, by reason."""
    collection: bool = False
    """Whether it is a list of rows, as opposed to a vocabulary that is looked up by word."""
    numbered: bool = False
    """Whether the rows' names are "row 1", "row 2" and so on."""
    columns: list[Column] = field(default_factory=list)
    """What a table or label file says of every row."""
    vector: str | None = None
    """The name of the column, or run of columns, that holds a table's vectors."""
    encoding: str = "utf-8"
    to_embed: list[str] | None = None
    """Each row's text, if it is that and not a vector which the file holds."""
    notes: list[str] = field(default_factory=list)
    """For the author, in sentences."""
    counts: dict[str, int] | None = None
    """By word. An entry need only be there once its row is parsed."""
    frequency_order: bool | None = None

    def __post_init__(self) -> None:
        if not 0 < self.dims <= MAX_DIMS:
            raise FlatwordsError(
                f"{self.path} has {self.dims:,} numbers a row, and Flatwords reads 1 to {MAX_DIMS:,}. "
                "Check that it is a vector file with a row for each word."
            )

    @property
    def named(self) -> bool:
        """False if the file holds only numbers."""
        return not self.numbered or bool(self.labels)

    @property
    def labels(self) -> list[str]:
        """What each row says, if the rows go by their numbers and say anything."""
        label = with_role(self.columns, "label", "text")
        return label.values if label and self.numbered else []


def array_rows(path: Path, kind: str, array: np.ndarray, words: Sequence[str] = ()) -> Rows:
    """Open an array with a row for each vector. Without `words`, its rows are for `name_rows` to name."""

    def parse(records: list[Record]) -> np.ndarray:
        return array[[index for _, _, index in records]]

    records = ((word, index + 1, index) for index, word in enumerate(words or [""] * len(array)))
    return Rows(path, kind, array.shape[1], records, parse, total=len(array))


def name_rows(rows: Rows) -> Rows:
    """Name the rows of a table or an array by its words, or else as a collection's.

    A collection's rows go by position. Where there are no ids and no label repeats, the labels name the
    positions, which makes for links that can be read.
    """
    word, label = with_role(rows.columns, "word"), with_role(rows.columns, "label", "text")
    column = word
    if label and not word and not with_role(rows.columns, "id"):
        shown = replace(label, values=list(map(one_line, label.values)))
        column = shown if shown.distinct else None
    names = column.values if column else row_names(rows.total or 0)
    records = ((name, place, numbers) for name, (_, place, numbers) in zip(names, rows.records, strict=False))
    return replace(rows, records=records, collection=not word, numbered=not column)


def decoded(records: Iterable[RawRecord], withheld: Counter[str]) -> Iterator[Record]:
    """Decode each record's word, and show Numberbatch's English keys (/c/en/cat) as words."""
    for token, place, numbers in records:
        try:
            word = token.decode()
        except UnicodeDecodeError:  # word2vec cuts long words at a byte limit, even within a character.
            withheld["word cut mid-character or not in UTF-8"] += 1
        else:
            yield word.removeprefix("/c/en/"), place, numbers


class RowFilter:
    """Passes the wanted, usable rows of a file in blocks, and counts what it leaves out.

    `keep` is called once with each name in turn, and only the rows that it keeps are parsed and checked. No more
    are kept once there are `first` usable ones. Reading stops then if the file's length is known, or else when
    `until` says so after a kept row.
    """

    def __init__(
        self, rows: Rows, first: int | None = None, keep: Keep | None = None, until: Until | None = None
    ):
        self.rows = rows
        self.first = first
        self.keep = keep
        self.until = until
        self.skipped: Counter[str] = Counter()
        self.total = rows.total
        self.opening: list[str] = []
        self.positions: dict[str, int] = {}
        """Where each kept row stands among the records, from 0."""

    def blocks(self) -> Iterator[tuple[list[str], np.ndarray]]:
        """Yield names with their vectors."""
        keep, opening, seen = self.keep, self.opening, self.positions
        wanted = float("inf") if self.first is None else self.first
        block_rows = BLOCK_NUMBERS // self.rows.dims
        waiting: list[Record] = []
        count = 0
        for count, record in enumerate(self.rows.records, 1):
            word = record[0]
            if count <= OPENING_WORDS:
                opening.append(word)
            if wanted <= 0 or (keep and not keep(word)):
                continue
            if not word or word in seen or record[2] is None:
                empty = "no text" if self.rows.to_embed else "no vector"
                reason = "repeated word" if word in seen else empty if word else "no word"
                self.skipped[reason] += 1
                continue
            seen[word] = count - 1
            waiting.append(record)
            enough = self.until is not None and self.until()
            if enough or len(waiting) >= min(block_rows, wanted):
                words, matrix = self._usable(waiting)
                yield words, matrix
                waiting = []
                wanted -= len(words)
                if enough or (not wanted and self.total):
                    return
        if waiting:
            yield self._usable(waiting)
        self.total = count + self.rows.withheld.total()
        if not self.total:
            raise FlatwordsError(f"{self.rows.path} holds no vectors. Download or export it again.")

    def left_out(self) -> dict[str, int]:
        """Count the rows that could not be used, by reason."""
        return dict(self.rows.withheld + self.skipped)

    def frequency_order(self) -> bool | None:
        """Whether the most frequent words come first, or None if that cannot be told."""
        if self.rows.collection:
            return False
        known = self.rows.frequency_order
        return looks_frequency_ordered(self.opening) if known is None else known

    def vectors(self) -> Vectors:
        """Read all the wanted rows into one table."""
        words: list[str] = []
        numbers = bytearray()  # Grows in place, where joining the blocks would need the memory twice.
        for block_words, block in self.blocks():
            words += block_words
            numbers += block.tobytes()
        positions = [self.positions[word] for word in words]
        columns = [column.take(positions) for column in self.rows.columns]
        label, group = with_role(columns, "label", "text"), with_role(columns, "group")
        labels = label and [one_line(text) or word for text, word in zip(label.values, words, strict=True)]
        return Vectors(
            words=words,
            matrix=np.frombuffer(numbers, np.float32).reshape(len(words), self.rows.dims),
            rows=self.total,
            skipped=self.left_out(),
            labels=labels if labels and labels != words else None,
            groups=group_names(group) if group else None,
            counts=[self.rows.counts[word] for word in words] if self.rows.counts else None,
            frequency_order=self.frequency_order(),
            collection=self.rows.collection,
            positions=positions,
            columns=columns,
            to_embed=self.rows.to_embed and [self.rows.to_embed[at] for at in positions],
        )

    def _usable(self, records: list[Record]) -> tuple[list[str], np.ndarray]:
        with np.errstate(over="ignore", invalid="ignore"):  # Both are reported just below.
            matrix = np.asarray(self.rows.parse(records), np.float32)
        finite = np.isfinite(matrix).all(axis=1)
        if not finite.all():
            row = int(finite.argmin())
            word, place, _ = records[row]
            fault = "NaN (not a number)" if np.isnan(matrix[row]).any() else "an infinite or huge number"
            raise FlatwordsError(
                f'{self.rows.path}, {self.rows.unit} {place}: the vector for "{shorten(word)}" holds '
                f"{fault}. Remove that row, or export the vectors again."
            )
        pointing = matrix.any(axis=1)
        if not pointing.all():
            self.skipped["all zeros"] += int((~pointing).sum())
            matrix = matrix[pointing]
        return [records[row][0] for row in np.flatnonzero(pointing).tolist()], matrix


def looks_frequency_ordered(opening: Sequence[str]) -> bool | None:
    """Judge from a file's first words whether the most frequent come first; None if they do not show."""
    if len(opening) < OPENING_WORDS // 5:
        return None
    if any(all(a <= b for a, b in pairwise(words)) for words in (opening, [w.lower() for w in opening])):
        return False
    if len(COMMONEST_ENGLISH.intersection(opening)) >= len(COMMONEST_ENGLISH) / 2:
        return True
    # In any language the commonest words are short, so long ones at the top rule the order out.
    return False if median(map(len, opening)) >= 7 else None
