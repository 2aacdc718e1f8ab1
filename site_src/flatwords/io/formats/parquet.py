"""Parquet tables, with a column of lists or a column per dimension, read a batch at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from flatwords.errors import FlatwordsError
from flatwords.io.formats.columns import Kind, Naming, choose_naming, choose_numbers
from flatwords.io.rows import Record, Rows, parse_packed

BATCH_ROWS = 2048


@contextmanager
def parquet_rows(path: Path, file: IO[bytes]) -> Iterator[Rows]:
    try:
        # Without a buffer size, a whole row group of up to a million rows is read at once.
        yield _rows(path, pq.ParquetFile(file, buffer_size=1 << 16, pre_buffer=False))
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        raise FlatwordsError(
            f"{path} is a Parquet file that is cut off or damaged. Export it again."
        ) from error


def _rows(path: Path, table: pq.ParquetFile) -> Rows:
    header = table.schema_arrow.names
    if len(set(header)) < len(header):
        raise FlatwordsError(f"{path} has two columns of the same name. Rename one.")
    kinds = [_kind(column) for column in table.schema_arrow.types]

    def batches(columns: list[int], size: int = BATCH_ROWS) -> Iterator[pa.RecordBatch]:
        return table.iter_batches(size, columns=[header[at] for at in columns], use_threads=False)

    def values(column: int) -> Iterator[str]:
        return (text for batch in batches([column]) for text in _texts(batch.column(0)))

    naming = choose_naming(header, kinds, values)
    numbers = choose_numbers(path, header, kinds, naming)
    opening = next(batches(numbers, 25), None)
    if opening is None:
        raise FlatwordsError(f"{path} holds no vectors. Export it again.")
    dims = len(numbers) if len(numbers) > 1 else int(np.bincount(_lengths(opening.column(0))).argmax())
    # From here on a row's cells are only those that describe it.
    places = {column: at for at, column in enumerate(naming.columns)}
    compact = Naming(
        *(None if at is None else places[at] for at in (naming.name, naming.label, naming.group))
    )

    def records() -> Iterator[Record]:
        row = 0
        for batch in batches([*numbers, *naming.columns]):
            matrix = _matrix(path, [batch.column(header[at]) for at in numbers], dims, row)
            texts = [_texts(batch.column(header[at])) for at in naming.columns]
            for vector, *cells in zip(matrix, *texts, strict=True):
                row += 1
                # As bytes, a chosen row does not keep its whole batch in memory.
                yield compact.name_of(cells, row), row, (vector.tobytes(), cells)

    def parse(chosen: list[Record]) -> np.ndarray:
        for name, _, (_, cells) in chosen:
            compact.describe(rows, name, cells)
        return parse_packed([(name, row, vector) for name, row, (vector, _) in chosen])

    total = table.metadata.num_rows
    rows = naming.prepare(
        Rows(path, "Parquet", dims, records(), parse, total=total, named=naming.name is not None)
    )
    return rows


def _kind(column: Any) -> Kind:
    types = pa.types
    if types.is_list(column) or types.is_large_list(column) or types.is_fixed_size_list(column):
        return Kind.VECTOR if _kind(column.value_type) in (Kind.DECIMAL, Kind.INTEGER) else Kind.EMPTY
    if types.is_dictionary(column):
        return _kind(column.value_type)
    if types.is_string(column) or types.is_large_string(column) or types.is_string_view(column):
        return Kind.TEXT
    if types.is_floating(column):
        return Kind.DECIMAL
    return Kind.INTEGER if types.is_integer(column) else Kind.EMPTY


def _texts(column: pa.Array) -> list[str]:
    return ["" if value is None else str(value) for value in column.to_pylist()]


def _lengths(lists: pa.Array) -> np.ndarray:
    return lists.value_lengths().fill_null(0).to_numpy()


def _matrix(path: Path, columns: list[pa.Array], dims: int, rows_before: int) -> np.ndarray:
    if len(columns) > 1:
        numbers = np.column_stack([column.to_numpy(zero_copy_only=False) for column in columns])
    else:
        lengths = _lengths(columns[0])
        for at in np.flatnonzero(lengths != dims)[:1]:
            fault = "short" if lengths[at] < dims else "long"
            raise FlatwordsError(
                f"{path}, row {rows_before + at + 1}: the row is too {fault}: "
                f"it has {lengths[at]} numbers where the others have {dims}. Mend or remove it."
            )
        numbers = columns[0].flatten().to_numpy(zero_copy_only=False).reshape(-1, dims)
    with np.errstate(over="ignore"):  # A number too large becomes infinite, and is reported with its row.
        return numbers.astype("<f4", copy=False)
