"""The cells of a table of any size, streamed from text or taken from a workbook."""

import csv
import io
import re
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from flatwords.errors import FlatwordsError
from flatwords.io import tables
from flatwords.io.formats.text import MAX_LINE_BYTES
from flatwords.io.text import decode_text
from flatwords.io.unpack import first_bytes, open_unpacked

Line = tuple[int, list[str]]

SAMPLE_CHARACTERS = 1 << 18
SPREADSHEET_BYTES = 8_000_000
"""A file up to this size may be in any of Excel's encodings. Larger ones are streamed as UTF-8."""

TAB_CELL = re.compile(r'"((?:[^"]|"")++)"(?=\t|$)|([^\t]*)')


def read_cells(path: Path, choose_separator: Callable[[str], str]) -> Generator[Line, None, None]:
    """Stream the rows that hold anything, each as its line number and its cells."""
    if path.suffix.lower() in tables.WORKBOOK_SUFFIXES:
        yield from ((row.line, list(row.cells)) for row in tables.read_rows(path, lambda _: []))
        return
    with open_text(path) as text:
        opening = text.readlines(SAMPLE_CHARACTERS)
        separator = choose_separator("".join(opening))
        line = 1
        try:
            for last, cells in split_cells(opening, text, separator):
                if any(map(str.strip, cells)):
                    yield line, cells
                line = last + 1
        except csv.Error as error:
            raise FlatwordsError(
                f"{path}, line {line}: {error}. Look for an unclosed quotation mark."
            ) from error


def split_cells(opening: list[str], rest: Iterable[str], separator: str) -> Iterator[Line]:
    """Cut lines into rows of cells, each with the number of its last line."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_BYTES))  # One cell may hold a whole vector.
    lines = chain(opening, rest)
    if separator == "\t" and not _has_line_breaks_in_cells(opening):
        return enumerate(map(_tab_cells, lines), 1)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    return ((reader.line_num, cells) for cells in reader)


@contextmanager
def open_text(path: Path) -> Iterator[io.StringIO | io.TextIOWrapper]:
    content = first_bytes(path, SPREADSHEET_BYTES + 1)
    if len(content) <= SPREADSHEET_BYTES:
        yield io.StringIO(decode_text(content, str(path)))
        return
    del content
    with open_unpacked(path) as stream:
        try:
            yield io.TextIOWrapper(stream, "utf-8-sig")
        except UnicodeDecodeError as error:
            raise FlatwordsError(
                f"{path} is not in UTF-8, as a table this large must be. Save it so."
            ) from error


def _has_line_breaks_in_cells(opening: list[str]) -> bool:
    """Most TSV is written with no quoting, and there the word " must not swallow the lines after it."""
    rows = list(csv.reader(opening, delimiter="\t"))[:-1]  # The opening may end within a cell.
    broken = [cell for cells in rows for cell in cells if "\n" in cell]
    return bool(broken) and not any("\t" in cell for cell in broken)


def _tab_cells(line: str) -> list[str]:
    """Split at tabs, taking quotation marks for quoting only where they enclose a whole cell."""
    line = line.removesuffix("\n")
    if '"' not in line:
        return line.split("\t")
    cells, at = [], 0
    while at <= len(line) and (cell := TAB_CELL.match(line, at)):
        cells.append(cell[1].replace('""', '"') if cell[1] else cell[2])
        at = cell.end() + 1
    return cells
