"""What every format shares: choosing rows as they stream past, and checking the ones that are chosen."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from flatwords.errors import FlatwordsError
from flatwords.io.vectors import Vectors

MAX_DIMS = 50_000
BLOCK_NUMBERS = 1 << 19
OPENING_WORDS = 100
COMMONEST_ENGLISH = frozenset({"the", "of", "and", "to", "in", "a", "is", "for", "that", "on", "was", "with"})

Record = tuple[str, int, Any]
"""A row's word, its place in the file, and its numbers in whatever form they are cheapest to pass over."""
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
    named: bool = True
    """False if the file holds only numbers, and the words are stand-ins such as "row 1"."""
    labels: dict[str, str] | None = None
    """By word, as are `groups` and `counts`. A word's entry need only be there once its row is parsed."""
    groups: dict[str, str] | None = None
    counts: dict[str, int] | None = None
    frequency_order: bool | None = None

    def __post_init__(self) -> None:
        if not 0 < self.dims <= MAX_DIMS:
            raise FlatwordsError(
                f"{self.path} has {self.dims:,} numbers a row, and Flatwords reads 1 to {MAX_DIMS:,}. "
                "Check that it is a vector file with a row for each word."
            )


def array_records(words: Iterable[str]) -> Iterator[Record]:
    """Return records for the rows of an array, which `array_parser` can look up."""
    return ((word, index + 1, index) for index, word in enumerate(words))


def array_parser(array: np.ndarray) -> Callable[[list[Record]], np.ndarray]:
    return lambda records: array[[index for _, _, index in records]]


def parse_packed(records: list[Record]) -> np.ndarray:
    """Parse records that each hold the bytes of float32 numbers."""
    return np.frombuffer(b"".join([numbers for _, _, numbers in records]), "<f4").reshape(len(records), -1)


class Sieve:
    """Passes the wanted, usable rows of a file in blocks, and counts what it leaves out."""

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

    def blocks(self) -> Iterator[tuple[list[str], np.ndarray]]:
        keep, opening = self.keep, self.opening
        wanted = float("inf") if self.first is None else self.first
        block_rows = BLOCK_NUMBERS // self.rows.dims
        seen: set[str] = set()
        waiting: list[Record] = []
        count = 0
        if wanted <= 0:
            return
        for count, record in enumerate(self.rows.records, 1):
            word = record[0]
            if count <= OPENING_WORDS:
                opening.append(word)
            if keep and not keep(word):
                continue
            if not word or word in seen:
                self.skipped["repeated word" if word else "no word"] += 1
                continue
            seen.add(word)
            waiting.append(record)
            enough = self.until is not None and self.until()
            if enough or len(waiting) >= min(block_rows, wanted):
                words, matrix = self._usable(waiting)
                yield words, matrix
                waiting = []
                wanted -= len(words)
                if enough or not wanted:
                    return
        if waiting:
            yield self._usable(waiting)
        self.total = count + self.rows.withheld.total()
        if not self.total:
            raise FlatwordsError(f"{self.rows.path} holds no vectors. Download or export it again.")

    def left_out(self) -> dict[str, int]:
        return dict(self.rows.withheld + self.skipped)

    def frequency_order(self) -> bool | None:
        known = self.rows.frequency_order
        return looks_frequency_ordered(self.opening) if known is None and self.rows.named else known

    def vectors(self) -> Vectors:
        words: list[str] = []
        numbers = bytearray()  # Grows in place, where joining the blocks would need the memory twice.
        for block_words, block in self.blocks():
            words += block_words
            numbers += block.tobytes()

        def per_word(values: dict[str, Any] | None) -> list[Any] | None:
            return None if values is None else [values[word] for word in words]

        return Vectors(
            words=words,
            matrix=np.frombuffer(numbers, np.float32).reshape(len(words), self.rows.dims),
            rows=self.total,
            skipped=self.left_out(),
            labels=per_word(self.rows.labels),
            groups=per_word(self.rows.groups),
            counts=per_word(self.rows.counts),
            frequency_order=self.frequency_order(),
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


def shorten(text: str, length: int = 40) -> str:
    """Make some of a file's own text fit to quote in a message."""
    shown = "".join(character if character.isprintable() else "?" for character in text[:length])
    return shown + "…" * (len(text) > length)
