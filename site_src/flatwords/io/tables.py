"""The cells of a small table, from text with any separator or from an Excel workbook."""

import csv
import datetime
import re
import warnings
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any

from flatwords.errors import FlatwordsError
from flatwords.io.text import decode_text

MAX_TABLE_BYTES = 20_000_000
WORKBOOK_SUFFIXES = {".xlsx", ".xlsm"}
TABLE_SUFFIXES = {".csv", ".tsv", *WORKBOOK_SUFFIXES}
UNREADABLE_SUFFIXES = {".xls", ".ods", ".numbers", ".doc", ".docx", ".odt", ".pages", ".rtf", ".pdf"}

# A comma comes late because it also turns up inside cells: in phrases, titles and decimals.
SEPARATORS = "\t;|,，；、"
SAMPLE_LINES = 200
TITLE_ROWS = 20
"""How far down a header may stand."""

# Code fences, a header's rule and a row's outer bars, which come along when a table is copied from a chat.
MARKDOWN_FURNITURE = re.compile(r"^(?:```\w*|[|:]?[ :]*---[-|: ]*|\|(.+)\|) *$", re.MULTILINE)
INVISIBLE = "\ufeff\u200b\u200e\u200f\u2060"
PADDING = re.compile(rf"^[\s{INVISIBLE}]+|(?<![\s{INVISIBLE}])[\s{INVISIBLE}]+$")


@dataclass(frozen=True)
class Row:
    line: int
    cells: tuple[str, ...]
    bold: bool = False
    """Whether a workbook sets the whole row in bold, as people do with headings."""

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


def read_table_bytes(path: Path) -> bytes:
    if path.suffix.lower() in UNREADABLE_SUFFIXES:
        raise FlatwordsError(f"{path}: {path.suffix} files cannot be read. Save it as .txt, .csv or .xlsx.")
    try:
        with path.open("rb") as file:
            content = file.read(MAX_TABLE_BYTES + 1)
    except OSError as error:
        raise FlatwordsError(f"{path} cannot be read ({error.strerror}). Check the name.") from error
    if len(content) > MAX_TABLE_BYTES:
        raise FlatwordsError(
            f"{path} is over {MAX_TABLE_BYTES // 10**6} MB, the limit for a word list or a layout. "
            "If it holds vectors, give it as --vectors."
        )
    return content


def read_rows(path: Path, split: Callable[[str], list[Row]]) -> list[Row]:
    """Return the rows that hold anything: a workbook's own, or those that `split` makes of a text."""
    content = read_table_bytes(path)
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        rows = _workbook_rows(content, path)
    else:
        text = decode_text(content, str(path))
        if text.lstrip().lower().startswith(("<!doctype html", "version https://git-lfs")):
            raise FlatwordsError(f"{path} is a web page or a Git LFS pointer. Download the file itself.")
        rows = split(MARKDOWN_FURNITURE.sub(lambda match: match[1] or "", text))
    return [row for row in rows if any(row.cells)]


def tidy(cell: str) -> str:
    """Drop the padding, doubled spaces and line breaks that nobody sees in a spreadsheet."""
    return re.sub(r"[ \t\n]+", " ", PADDING.sub("", cell))


def split_table(text: str, is_header: Callable[[Sequence[str]], bool]) -> list[Row] | None:
    """Cut a text into cells, or return None if no separator runs through it."""
    if declared := re.match(r'"?sep=([^"\n])"?(?=\n)', text):  # Excel's way of naming the separator.
        return split_cells(text[declared.end() :], declared[1])
    sample = "\n".join([line for line in text.split("\n") if line.strip()][:SAMPLE_LINES])
    coverage = {}
    for separator in filter(sample.__contains__, SEPARATORS):
        rows = [row for row in split_cells(sample, separator) if any(row.cells)]
        if any(is_header(row.cells) for row in rows[:TITLE_ROWS]):
            return split_cells(text, separator)
        seconds = [row.cells[1] for row in rows if len(row.cells) > 1]
        # A few commas belong to phrases, unless the same group follows them twice.
        if separator == "\t" or len(seconds) > len(rows) / 3 or len(set(seconds)) < len(seconds):
            coverage[separator] = len(seconds)
    for separator, lines in coverage.items():
        if lines and lines >= 0.7 * max(coverage.values()):
            return split_cells(text, separator)
    return None


def split_cells(text: str, separator: str) -> list[Row]:
    lines = text.split("\n")
    reader = csv.reader(
        (line + "\n" for line in lines), delimiter=separator, skipinitialspace=True, strict=True
    )
    try:
        return [Row(reader.line_num, tuple(map(tidy, cells))) for cells in reader]
    except csv.Error:
        # Typed by hand, a quotation mark need not be closed, and must not swallow the lines after it.
        return split_lines(text, lambda line: line.split(separator))


def split_lines(text: str, split: Callable[[str], Sequence[str]]) -> list[Row]:
    return [
        Row(number, tuple(unquote(tidy(cell)) for cell in split(line)))
        for number, line in enumerate(text.split("\n"), start=1)
        if line.strip()
    ]


def unquote(cell: str) -> str:
    quoted = re.fullmatch(r'"((?:[^"]|"")+)"', cell)
    return tidy(quoted[1].replace('""', '"')) if quoted else cell


def _workbook_rows(content: bytes, path: Path) -> list[Row]:
    """Read the first visible sheet that holds anything."""
    import openpyxl

    try:
        with zipfile.ZipFile(BytesIO(content)) as archive:
            unpacked = sum(entry.file_size for entry in archive.infolist())
        if unpacked <= 2 * MAX_TABLE_BYTES:
            with warnings.catch_warnings(action="ignore"):  # About styles and extensions, which we never use.
                book = openpyxl.load_workbook(BytesIO(content), data_only=True)
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError, OSError) as error:
        raise FlatwordsError(
            f"{path} is damaged, locked with a password or not an Excel workbook. Save it again, or as CSV."
        ) from error
    if unpacked > 2 * MAX_TABLE_BYTES:
        raise FlatwordsError(f"{path} is too large a workbook. Save the sheet that you need as CSV.")
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible" and (rows := _sheet_rows(sheet)):
            return rows
    return []


def _sheet_rows(sheet: Any) -> list[Row]:
    # The public iterators invent every cell up to the last formatted one, which can be a million rows down.
    texts = {place: text for place, cell in sheet._cells.items() if (text := _shown(cell))}
    lines: dict[int, dict[int, str]] = {}
    for (line, column), text in sorted(texts.items()):
        lines.setdefault(line, {})[column] = text
    # A group's name is often one cell merged down beside its words.
    for merged in sheet.merged_cells.ranges:
        for line in range(merged.min_row, merged.max_row + 1):
            if line in lines:
                lines[line][merged.min_col] = texts.get((merged.min_row, merged.min_col), "")
    columns = sorted({column for _, column in texts})
    plain = {line for line, column in texts if not sheet._cells[line, column].font.b}
    return [
        Row(line, tuple(cells.get(column, "") for column in columns), line not in plain)
        for line, cells in lines.items()
    ]


def _shown(cell: Any) -> str:
    """Return what was typed, as nearly as can be told from what Excel made of it."""
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, int | float) and value == int(value):
        padded = set(cell.number_format) == {"0"}
        return str(int(value)).zfill(len(cell.number_format) if padded else 0)
    return tidy(str(value))
