"""The one table reader: delimited text, workbooks, Parquet, JSON and NumPy files."""

import csv
import json
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import batched, chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from flatwords.errors import FlatwordsError, refusing
from flatwords.io.encoding import file_encoding, read_lines
from flatwords.io.formats.npy import map_array, pickle_refusal
from flatwords.io.signatures import NPY, PARQUET, check_file, refuse_by_signature, table_by_name
from flatwords.io.tables.cells import column_kind
from flatwords.io.tables.delimited import (
    DECLARED,
    FENCE,
    SAMPLE_ROWS,
    WHOLE_LINES,
    Dialect,
    find_dialect,
    find_header,
)
from flatwords.io.tables.table import ONE_COLUMN, Table, in_memory
from flatwords.io.tables.workbook import WORKBOOK_SUFFIXES, workbook_rows
from flatwords.io.unpack import content_ending, first_bytes, open_seekable

OPENING_CHARACTERS = 1 << 19
CHUNK_CHARACTERS = 1 << 23
CHUNK_ROWS = 2048


def read_table(path: Path, encoding: str | None = None, header: bool | None = None) -> Table:
    """Open a table of any supported kind. `header` says whether its first row is one, where that is known."""
    check_file(path)
    ending = content_ending(path)
    if ending in WORKBOOK_SUFFIXES:
        rows = workbook_rows(path)
        names, start = find_header([row.cells for row in rows], header)
        numbered = [(row.line, row.cells) for row in rows[start:]]
        return Table(path, "workbook", names, lambda: _frames(path, numbered, names, "line", len(rows)))
    if ending == ".npz":
        return _archive(path)
    refuse_by_signature(path, magic := first_bytes(path))
    if magic.startswith(PARQUET):
        return _parquet(path)
    if magic.startswith(NPY):
        with open_seekable(path) as file:
            array = np.array(map_array(path, file), ndmin=1)
        columns = array.reshape(len(array), int(np.prod(array.shape[1:]))).T
        return in_memory(path, "NumPy array", [("", column) for column in columns])
    if ending == ".json":
        return _json(path)
    encoding = file_encoding(path, encoding)
    if ending in (".jsonl", ".ndjson"):
        return _json_lines(path, encoding)
    return read_delimited(path, encoding, header)


def read_delimited(path: Path, encoding: str, header: bool | None, dialect: Dialect | None = None) -> Table:
    """Open a table in text. Its opening shows its dialect and its header, unless they are given."""
    opening = ""
    for count, line in enumerate(read_lines(path, encoding)):
        opening += line
        if len(opening) > OPENING_CHARACTERS * (1 if count > SAMPLE_ROWS else 4):
            break
    # A table that was copied from a chat stands between code fences. In any other file such a line is data.
    fenced = bool(FENCE.match(opening.lstrip()))
    opening = FENCE.sub("", opening) if fenced else opening
    dialect = dialect or find_dialect(opening, table_by_name(path))
    rows = dialect.split(DECLARED.sub("\n", opening))
    names, start = find_header(rows, header)
    # Where cells hold line breaks, a row's number is the one that a spreadsheet shows.
    unit = "row" if any("\n" in cell for cells in rows for cell in cells) else "line"
    chunk_rows = CHUNK_CHARACTERS * len(rows) // (len(opening) + 1)

    def read() -> Iterator[pd.DataFrame]:
        data: Iterable[tuple[int, list[str]]] = islice(
            _numbered_rows(path, encoding, dialect, unit), start, None
        )
        if fenced:
            data = (row for row in data if not FENCE.fullmatch("".join(row[1])))
        return _frames(path, data, names, unit, chunk_rows)

    kind = ONE_COLUMN if dialect.separator == WHOLE_LINES else "table"
    return Table(path, kind, names, read, unit, encoding)


def _numbered_rows(path: Path, encoding: str, dialect: Dialect, unit: str) -> Iterator[tuple[int, list[str]]]:
    """Stream the rows with their places, and refuse a quotation mark that is never closed."""
    # An empty line is added at the end, which only an open cell would take into its row.
    place, held = 0, None
    try:
        for cells in dialect.rows(chain(read_lines(path, encoding), ["\n"])):
            if held is not None:
                yield place, held
            place, held = place + 1, cells
    except csv.Error as error:  # In a large file, the open cell reaches the limit first.
        raise _unclosed(path, unit, place + 1) from error
    if held and any(held):
        raise _unclosed(path, unit, place)


def _unclosed(path: Path, unit: str, place: int) -> FlatwordsError:
    return FlatwordsError(
        f"{path}, {unit} {place}: a cell opens with a quotation mark that is never closed. Close it or remove it. "
        'Inside quotes, a quotation mark is written twice: "".'
    )


def _frames(
    path: Path, rows: Iterable[tuple[int, Sequence[str]]], names: list[str], unit: str, chunk_rows: int
) -> Iterator[pd.DataFrame]:
    """Drop empty rows and repeats of the header, pad short rows, and refuse one with too many cells."""
    width = len(names)

    def filled() -> Iterator[tuple[int, tuple[str, ...]]]:
        # Tuples of strings, unlike lists, are soon left alone by the garbage collector.
        header = tuple(names) if width > 1 else None
        for place, cells in rows:
            if "".join(cells[width:]).strip():
                raise FlatwordsError(
                    f"{path}, {unit} {place}: the row is too long: it has more cells than the {width} of the "
                    "others. If its text holds the separator, put it in quotes."
                )
            row = tuple(cells if len(cells) == width else [*cells, *[""] * width][:width])
            if any(map(str.strip, row)) and row != header:
                yield place, row

    for chunk in map(dict, batched(filled(), max(chunk_rows, 1), strict=False)):
        yield pd.DataFrame(np.array(list(chunk.values()), object), list(chunk), dtype=object, copy=False)


def _parquet(path: Path) -> Table:
    import pyarrow as pa
    import pyarrow.parquet as pq

    damaged = f"{path} is a Parquet file that is cut off or damaged. Export it again."

    def names_then_frames() -> Iterator[Any]:
        with refusing(damaged, pa.ArrowException, OSError, UnicodeDecodeError), open_seekable(path) as file:
            # Without a buffer size, a whole row group of up to a million rows is read at once.
            table = pq.ParquetFile(file, buffer_size=1 << 16, pre_buffer=False)
            yield table.schema_arrow.names
            done = 0
            for batch in table.iter_batches(CHUNK_ROWS, use_threads=False):
                frame = batch.to_pandas(ignore_metadata=True, integer_object_nulls=True, use_threads=False)
                yield frame.set_axis(range(frame.shape[1]), axis=1).set_axis(frame.index + done + 1)
                done += len(frame)

    return Table(path, "Parquet", next(names_then_frames()), lambda: islice(names_then_frames(), 1, None))


def _archive(path: Path) -> Table:
    """Take as columns the arrays of an .npz file that have as many rows as its largest table."""
    try:
        with zipfile.ZipFile(path), np.load(path, allow_pickle=False) as archive:
            arrays = [(name, array) for name, array in archive.items() if np.ndim(array) in (1, 2)]
    except (ValueError, OSError, EOFError, zipfile.BadZipFile) as error:
        if "allow_pickle" in str(error):
            raise pickle_refusal(path) from error
        refuse_by_signature(path, first_bytes(path).removeprefix(b"PK"))
        raise FlatwordsError(f"{path} is cut off, or is not an .npz file. Save it again.") from error
    rows = len(max((array for _, array in arrays), key=lambda array: (array.ndim, array.size), default=()))
    return in_memory(path, "NumPy archive", [(name, array) for name, array in arrays if len(array) == rows])


def _json(path: Path) -> Table:
    """Read a list of records or of cells, an object of columns, or one from each word to its vector or row."""
    try:
        value = json.loads(first_bytes(path, -1))
    except (ValueError, RecursionError) as error:
        if "Extra data" not in str(error):
            raise FlatwordsError(f"{path} is not valid JSON: {error}.") from error
        value = None
    table = partial(in_memory, path, "JSON")
    if isinstance(value, list) and value and all(isinstance(record, dict) for record in value):
        names = dict.fromkeys(chain.from_iterable(value))
        return table([(name, [record.get(name) for record in value]) for name in names])
    if isinstance(value, list):
        return table([("", value)])
    if not isinstance(value, dict):  # JSON Lines are often saved as .json.
        return _json_lines(path, file_encoding(path, None))
    if set(map(str, value.values())) == set(map(str, range(len(value)))):
        return table([("", sorted(value, key=lambda word: int(value[word])))])
    flat = (np.isscalar(cells[0]) for cells in value.values() if cells and isinstance(cells, list))
    if column_kind(value.values()) == "list" and all(flat):
        return table([("word", value), ("vector", value.values())])
    columns = {name: cells.values() if isinstance(cells, dict) else cells for name, cells in value.items()}
    return table([(name, cells) for name, cells in columns.items() if not np.isscalar(cells) and cells])


def _json_lines(path: Path, encoding: str) -> Table:
    def records() -> Iterator[tuple[int, dict[str, Any]]]:
        for number, line in enumerate(read_lines(path, encoding), 1):
            try:
                if line.strip():
                    yield number, {**json.loads(line)}
            except (ValueError, TypeError, RecursionError) as error:
                raise FlatwordsError(
                    f"{path}, line {number}: this is not one JSON object. Mend or remove it."
                ) from error

    def read() -> Iterator[pd.DataFrame]:
        for chunk in map(dict, batched(records(), CHUNK_ROWS, strict=False)):
            cells = [list(map(record.get, names)) for record in chunk.values()]
            yield pd.DataFrame(cells, list(chunk), dtype=object)

    names = list(dict.fromkeys(name for _, record in islice(records(), CHUNK_ROWS) for name in record))
    return Table(path, "JSON Lines", names, read, "line", encoding)
