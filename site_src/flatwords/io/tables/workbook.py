"""An Excel workbook's table, as the text that was typed into it."""

import datetime
import warnings
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from flatwords.errors import FlatwordsError, refusing
from flatwords.io.tables.cells import text_of
from flatwords.records import FEWEST_WORDS

WORKBOOK_SUFFIXES = {".xlsx", ".xlsm"}
MAX_UNPACKED_BYTES = 200_000_000

Cells = dict[int, dict[int, tuple[str, bool]]]
"""Each cell's text and whether it is bold, by line and column."""


@dataclass(frozen=True)
class Row:
    """One row of a sheet or one line of a list, as text."""

    line: int
    cells: tuple[str, ...]
    bold: bool = False
    """Whether a workbook sets the whole row in bold, as people do with headings."""

    def cell(self, column: int) -> str:
        """The cell in a column, or "" if the row ends before it."""
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        """The cells that hold anything."""
        return [cell for cell in self.cells if cell]


def workbook_rows(path: Path, fill_merged: bool = False) -> list[Row]:
    """Return the rows that hold anything. `fill_merged` repeats a merged cell down the rows that it spans."""
    import openpyxl

    damaged = f"{path} is damaged, locked with a password or not an Excel workbook. Save it again, or as CSV."
    with refusing(damaged, zipfile.BadZipFile, KeyError, ValueError, SyntaxError, OSError):
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise FlatwordsError(f"{path} is too large a workbook. Save the sheet that you need as CSV.")
        # The warnings are about styles and extensions, which we never use.
        with warnings.catch_warnings(action="ignore"), path.open("rb") as file:
            title, cells = _first_table(openpyxl.load_workbook(file, read_only=True, data_only=True))
            # Only a full load knows of merged cells, and only a read-only one skips the empty ones.
            merged = openpyxl.load_workbook(file)[title].merged_cells.ranges if fill_merged and cells else ()
    for area in merged:
        for line in cells.keys() & range(area.min_row, area.max_row + 1):
            if top := cells.get(area.min_row, {}).get(area.min_col):
                cells[line][area.min_col] = top
    columns = sorted({column for row in cells.values() for column in row})
    return [
        Row(
            line,
            tuple(row.get(column, ("",))[0] for column in columns),
            all(bold for _, bold in row.values()),
        )
        for line, row in cells.items()
    ]


def _first_table(book: Any) -> tuple[str, Cells]:
    """Return the first visible sheet with rows enough for a map, and so no cover, or else the first with any."""
    short = []
    for sheet in book.worksheets:
        cells = _filled_cells(sheet) if sheet.sheet_state == "visible" else {}
        if len(cells) >= FEWEST_WORDS:
            return sheet.title, cells
        short.append((sheet.title, cells))
    return next((pair for pair in short if pair[1]), ("", {}))


def _filled_cells(sheet: Any) -> Cells:
    sheet.reset_dimensions()  # Or every row is padded out to the last formatted cell.
    rows = (
        (line, {cell.column: (text, bool(cell.font.b)) for cell in row if (text := _typed(cell))})
        for line, row in enumerate(sheet.iter_rows(), 1)
        if row
    )
    return {line: row for line, row in rows if row}


def _typed(cell: Any) -> str:
    """Return what was typed, as nearly as can be told from what Excel made of it."""
    if isinstance(cell.value, bool):
        return str(cell.value).lower()
    if isinstance(cell.value, datetime.datetime):
        return cell.value.isoformat(" ").removesuffix(" 00:00:00")
    text = text_of(cell.value)
    padded = text.isdecimal() and set(cell.number_format) == {"0"}
    return text.zfill(len(cell.number_format)) if padded else text
