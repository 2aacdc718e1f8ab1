"""Tables of text: CSV, TSV (the Projector's too), bare rows of numbers, and Excel workbooks."""

import csv
import io
import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain, islice
from pathlib import Path

import numpy as np

from flatwords.errors import FlatwordsError
from flatwords.io.formats.cells import Line, read_cells, split_cells
from flatwords.io.formats.columns import Kind, choose_naming, choose_numbers, is_header, no_vectors
from flatwords.io.formats.text import HEADER, NUMBER, parse_numbers
from flatwords.io.rows import Record, Rows, shorten

SEPARATORS = "\t;|, "
SAMPLE_ROWS = 50

ONE_NUMBER = re.compile(NUMBER.pattern.decode(), re.ASCII)
INTEGER = re.compile(r"[-+]?\d+")
LIST_MARKS = str.maketrans("[](){},;\r\n−", " " * 10 + "-")
LOCAL_MARKS = str.maketrans(",−\r\n", ".-  ")


def is_bare_numbers(start: bytes) -> bool:
    """Tell rows with no words, as numpy.savetxt writes them, from rows whose words happen to be numbers."""
    if HEADER.fullmatch(start.partition(b"\n")[0]):
        return False
    firsts = [
        line.split(None, 1)[0]
        for line in start.removeprefix(BOM_UTF8).splitlines()[:SAMPLE_ROWS]
        if line.strip()
    ]
    firsts = firsts[:-1] or firsts  # The last line may be only partly there.
    return all(map(NUMBER.fullmatch, firsts)) and any(b"." in first for first in firsts)


@contextmanager
def delimited_rows(path: Path) -> Iterator[Rows]:
    with closing(read_cells(path, _choose_separator)) as lines:
        yield _rows(path, lines)


def _choose_separator(sample: str) -> str:
    """Take the first separator that cuts most rows into vectors. Commas may be decimal marks."""

    def share(separator: str) -> float:
        lines = split_cells(io.StringIO(sample).readlines(), [], separator)
        rows = list(islice((cells for _, cells in lines if any(cells)), SAMPLE_ROWS))
        return sum(len(cells) > 1 and _holds_vector(cells) for cells in rows) / max(len(rows), 1)

    try:
        shares = {separator: share(separator) for separator in SEPARATORS if separator in sample}
    except csv.Error:
        return ","  # Reading it properly will meet the same fault, and name the line.
    if '"[' in sample and not any(shares.get(separator) for separator in SEPARATORS.strip(" ")):
        return ","  # A lone column of lists.
    return next((mark for mark, found in shares.items() if found and found >= max(shares.values()) / 2), ",")


def _kind(cell: str) -> Kind:
    cell = cell.strip()
    if not cell:
        return Kind.EMPTY
    if INTEGER.fullmatch(cell):
        return Kind.INTEGER
    if ONE_NUMBER.fullmatch(cell.translate(LOCAL_MARKS)):
        return Kind.DECIMAL
    parts = cell.translate(LIST_MARKS).split(None, 3)[:3]
    listed = len(parts) > 1 and all(map(ONE_NUMBER.fullmatch, parts)) and (cell[0] in "[({" or "." in cell)
    return Kind.VECTOR if listed else Kind.TEXT


def _holds_vector(cells: Sequence[str]) -> bool:
    kinds = Counter(map(_kind, cells[:100]))
    return kinds[Kind.VECTOR] > 0 or kinds[Kind.INTEGER] + kinds[Kind.DECIMAL] > 1


def _column_kind(cells: Sequence[str]) -> Kind:
    """Go by the majority, so that "007" stays a word and a stray "n/a" does not hide a column of numbers."""
    kinds = Counter(kind for kind in map(_kind, cells) if kind is not Kind.EMPTY)
    if kinds[Kind.DECIMAL]:
        kinds[Kind.DECIMAL] += kinds.pop(Kind.INTEGER, 0)
    return max(kinds, key=lambda kind: (kinds[kind], kind is Kind.TEXT), default=Kind.EMPTY)


def _is_data(cells: Sequence[str]) -> bool:
    """Tell a row of the table, even a faulty one, from a title or a header such as pandas's 0, 1, 2."""
    kinds = list(map(_kind, cells))
    if Kind.DECIMAL in kinds or Kind.VECTOR in kinds:
        return True
    numbers = [cell.strip() for cell, kind in zip(cells, kinds, strict=True) if kind is Kind.INTEGER]
    counting = any(numbers == [str(at) for at in range(start, start + len(numbers))] for start in (0, 1))
    return len(numbers) > 1 and not counting


def _width(cells: Sequence[str]) -> int:
    width = len(cells)
    while width and not cells[width - 1].strip():
        width -= 1
    return width


def _rows(path: Path, lines: Iterator[Line]) -> Rows:
    sample = list(islice(lines, SAMPLE_ROWS))
    start = next((at for at, (_, cells) in enumerate(sample) if _is_data(cells)), None)
    if start is None:
        raise no_vectors(path)
    above, sample = sample[:start], sample[start:]
    width = Counter(_width(cells) for _, cells in sample).most_common(1)[0][0]
    wide_enough = [cells for _, cells in reversed(above) if _width(cells) >= max(width - 1, min(width, 2))]
    header = max(wide_enough, key=is_header, default=[])
    if header and len(header) == width - 1:
        header = ["", *header]  # R gives no heading to its column of row names.
    width = max(width, _width(header))
    header = [heading.strip() for heading in (header + [""] * width)[:width]]
    kinds = [_column_kind([cells[at] for _, cells in sample if at < len(cells)]) for at in range(width)]

    def values(column: int) -> Iterator[str]:
        data = islice(read_cells(path, _choose_separator), start, None)
        return ("".join(cells[column : column + 1]) for _, cells in data)

    naming = choose_naming(header, kinds, values)
    numbers = choose_numbers(path, header, kinds, naming)
    marks = LIST_MARKS if len(numbers) == 1 else LOCAL_MARKS
    adjoining = numbers[-1] - numbers[0] == len(numbers) - 1

    def text_of(cells: list[str]) -> bytes:
        chosen = (
            cells[numbers[0] : numbers[-1] + 1]
            if adjoining
            else [cells[at] for at in numbers if at < len(cells)]
        )
        text = " ".join(chosen).replace(", ", " ") if len(numbers) == 1 else " ".join(chosen)
        return text.translate(marks).encode() + b"\n"

    def parse(records: list[Record]) -> np.ndarray:
        for name, line, cells in records:
            if _width(cells) > width:
                raise FlatwordsError(
                    f'{path}, line {line}: the row for "{shorten(name)}" is too long: it has {_width(cells)} '
                    f"cells where the others have {width}. If its text holds the separator, put it in quotes."
                )
            naming.describe(rows, name, cells)
        return parse_numbers(path, rows.dims, [(name, line, text_of(cells)) for name, line, cells in records])

    lengths = Counter(len(text_of(cells).split()) for _, cells in sample)
    dims = lengths.most_common(1)[0][0] if len(numbers) == 1 else len(numbers)
    numbered = enumerate(chain(sample, lines), 1)
    records = ((naming.name_of(cells, row), line, cells) for row, (line, cells) in numbered)
    rows = naming.prepare(
        Rows(path, "table", dims, records, parse, unit="line", named=naming.name is not None)
    )
    return rows
