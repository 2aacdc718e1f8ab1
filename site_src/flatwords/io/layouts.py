"""The columns of a layout file: which hold coordinates, and which might name the rows."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path

import numpy as np

from flatwords.errors import FlatwordsError
from flatwords.io.tables import (
    TITLE_ROWS,
    Row,
    read_rows,
    read_table_bytes,
    split_lines,
    split_table,
    tidy,
)

LETTERED_AXIS = re.compile(r"(?:.*[\W_])?([xyz])|([xyz])[\W_].*")
NUMBERED_AXIS = re.compile(r"(.*?)[\W_]*(\d)(?: *\(.*\))?")
SPACED_CELL = re.compile(r'"[^"]*"(?!\S)|[^ \t]+')
NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
WAY_OUT = 'Head the coordinates "x", "y" and, for 3-D, "z".'


@dataclass(frozen=True)
class LayoutFile:
    coords: np.ndarray
    """(rows, 2 or 3) float64, all finite."""
    places: list[str] = field(default_factory=list)
    """Where each row stands in the file, for messages: "line 12"."""
    headings: list[str] = field(default_factory=list)
    """The heading of each other column, or "" where it has none."""
    columns: list[list[str]] = field(default_factory=list)


def read_layout(path: Path) -> LayoutFile:
    if path.suffix.lower() == ".npy":
        return LayoutFile(_read_array(path))
    if path.suffix.lower() in (".parquet", ".pq"):
        header, rows = _read_parquet(path)
        unit = "row"
    else:
        header, rows = _find_header(read_rows(path, _split_text))
        unit = "line"
    if not rows:
        raise FlatwordsError(f"{path} holds no coordinates. Give two or three numbers a row.")
    places = [f"{unit} {row.line}" for row in rows]
    width = max(len(header), *(len(row.cells) for row in rows))
    headings = [*header, *[""] * (width - len(header))]
    for place, row in zip(places, rows, strict=True):
        if header and any(row.cells[len(header) :]):
            raise FlatwordsError(
                f"{path}, {place}: there are more cells than the header names. "
                "Put quotation marks round a cell that holds a comma."
            )
    columns = [[row.cell(column) for row in rows] for column in range(width)]
    axes = _named_axes(headings) or _unnamed_axes(headings, columns, path)
    coords = np.column_stack([_numbers(columns[axis], places, path) for axis in axes])
    others = [column for column in range(width) if column not in axes and any(columns[column])]
    return LayoutFile(coords, places, [headings[at] for at in others], [columns[at] for at in others])


def is_number(cell: str) -> bool:
    return bool(NUMBER.fullmatch(_plain_number(cell)))


def _plain_number(cell: str) -> str:
    """Undo a typeset minus and a decimal comma. Of a point and a comma together, the first groups digits."""
    cell = cell.replace("−", "-").replace("\u00a0", "").replace("\u202f", "")
    return (
        cell.replace(".", "").replace(",", ".")
        if cell.rfind(",") > cell.rfind(".")
        else cell.replace(",", "")
    )


def _numbers(cells: list[str], places: list[str], path: Path) -> list[float]:
    numbers = [float(_plain_number(cell)) if is_number(cell) else math.nan for cell in cells]
    for cell, number, place in zip(cells, numbers, places, strict=True):
        if not math.isfinite(number):
            cause = f'"{cell}" is not a finite number' if cell else "a coordinate is missing"
            raise FlatwordsError(f"{path}, {place}: {cause}. Mend the row or remove it.")
    return numbers


def _read_array(path: Path) -> np.ndarray:
    try:
        array = np.lib.format.read_array(BytesIO(read_table_bytes(path)), allow_pickle=False)
    except FlatwordsError:
        raise
    except (ValueError, EOFError, MemoryError) as error:
        raise FlatwordsError(f"{path} is not a whole array of numbers. Save it with numpy.save.") from error
    if array.dtype.kind not in "fiu" or array.ndim != 2 or array.shape[1] not in (2, 3):
        raise FlatwordsError(
            f"{path} holds {array.dtype} in the shape {array.shape}. A layout has two or three numbers a row."
        )
    if (broken := np.flatnonzero(~np.isfinite(array).all(axis=1))).size:
        raise FlatwordsError(
            f"{path}, row {broken[0] + 1}: a coordinate is not a finite number. Mend the row."
        )
    return array.astype(np.float64)


def _read_parquet(path: Path) -> tuple[Sequence[str], list[Row]]:
    import pyarrow
    import pyarrow.parquet

    try:
        table = pyarrow.parquet.ParquetFile(BytesIO(read_table_bytes(path))).read()
    except (pyarrow.ArrowException, OSError) as error:
        raise FlatwordsError(f"{path} is damaged or is not a Parquet file. Save it again.") from error
    columns = [
        ["" if value is None else tidy(str(value)) for value in column.to_pylist()] for column in table
    ]
    return table.column_names, [
        Row(at, cells) for at, cells in enumerate(zip(*columns, strict=True), start=1)
    ]


def _split_text(text: str) -> list[Row]:
    # numpy.savetxt writes its header as a comment.
    text = re.sub(r"\A# +(?=[^\W\d])", "", text)
    rows = split_table(text, lambda cells: bool(_named_axes(cells)) and not any(map(is_number, cells)))
    return split_lines(text, _split_at_spaces) if rows is None else rows


def _split_at_spaces(line: str) -> list[str]:
    """Split a line at spaces, but not the phrase that stands before its numbers."""
    cells = SPACED_CELL.findall(line)
    start = len(cells)
    while start > 0 and is_number(cells[start - 1]):
        start -= 1
    return [" ".join(cells[:start]), *cells[start:]] if start > 1 and len(cells) - start > 1 else cells


def _find_header(rows: list[Row]) -> tuple[Sequence[str], list[Row]]:
    """Return the header, if there is one, and the rows of data. Titles above them are passed over."""
    for at, row in enumerate(rows[:TITLE_ROWS]):
        numbers = [cell for cell in row.cells if is_number(cell)]
        below = rows[at + 1 :]
        # pandas heads unnamed columns 0, 1, 2.
        counts_columns = numbers in (["0", "1"], ["0", "1", "2"]) and _has_fractions(below)
        if counts_columns or (not numbers and _named_axes(row.cells)):
            return _header_above(row, below)
        if len(numbers) >= 2:
            above = rows[at - 1] if at else None
            if above and len(above.filled) > 1 and not any(map(_stands_for_number, above.cells)):
                return _header_above(above, rows[at:])
            # A row with several cells is data, however damaged. Only one cell makes a title.
            return (), rows[next(start for start in range(at + 1) if len(rows[start].filled) > 1) :]
    return (), rows


def _stands_for_number(cell: str) -> bool:
    return is_number(cell) or cell.lower().lstrip("-") in ("nan", "na", "n/a", "inf")


def _header_above(header: Row, rows: list[Row]) -> tuple[Sequence[str], list[Row]]:
    rows = [row for row in rows if row.cells != header.cells]
    # R leaves the column of row names out of the header.
    nameless = all(len(row.cells) == len(header.cells) + 1 and row.cells[-1] for row in rows)
    return ("", *header.cells) if nameless else header.cells, rows


def _has_fractions(rows: list[Row]) -> bool:
    return all(any(is_number(cell) and not _is_integer(cell) for cell in row.cells) for row in rows[:3])


def _is_integer(cell: str) -> bool:
    return cell.removeprefix("-").isdigit()


def _named_axes(headings: Sequence[str]) -> list[int]:
    """Find x, y and z, or one family of headings such as UMAP_1 and UMAP_2. Return none if in doubt."""
    families: dict[tuple[str, str], dict[str, int]] = {}
    for column, heading in enumerate(heading.lower() for heading in headings):
        if axis := LETTERED_AXIS.fullmatch(heading):
            start, end = axis.span(axis.lastindex or 0)
            families.setdefault((heading[:start], heading[end:]), {})[heading[start]] = column
        elif axis := NUMBERED_AXIS.fullmatch(heading):
            families.setdefault((axis[1], "#"), {})[axis[2]] = column
    found = {
        name: [columns[axis] for axis in sorted(columns)]
        for name, columns in families.items()
        if "".join(sorted(columns)) in ("xy", "xyz", "01", "012", "12", "123")
    }
    return found.get(("", "")) or (next(iter(found.values())) if len(found) == 1 else [])


def _unnamed_axes(headings: list[str], columns: list[list[str]], path: Path) -> list[int]:
    numeric = [at for at, cells in enumerate(columns) if sum(map(is_number, cells)) > len(cells) / 2]
    # Beside fractions, whole numbers are ids, counts or clusters.
    fractional = [at for at in numeric if not all(map(_is_integer, filter(is_number, columns[at])))]
    axes = fractional if len(fractional) >= 2 else numeric
    if len(axes) not in (2, 3):
        named = ", ".join(filter(None, (headings[at] for at in axes[:8])))
        raise FlatwordsError(
            f"{path}: a layout has two or three columns of numbers, and this has {len(axes)}"
            f"{f' ({named})' if named else ''}. {WAY_OUT}"
        )
    return axes
