"""The one table reader: delimited text, workbooks, Parquet, JSON and NumPy files, as pandas frames."""

import json
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from flatwords.errors import FlatwordsError
from flatwords.io.encoding import encoding_note, find_encoding, open_text, wrong_encoding
from flatwords.io.formats.npy import map_array, pickle_refusal
from flatwords.io.signatures import NPY, PARQUET, refuse_by_signature, table_by_name
from flatwords.io.tables import headings
from flatwords.io.tables.cells import Kind, column_kind, kind_of, number_of, texts_of
from flatwords.io.tables.delimited import DECLARED, SAMPLE_ROWS, WHOLE_LINES, find_dialect, find_header
from flatwords.io.tables.workbook import WORKBOOK_SUFFIXES, workbook_rows
from flatwords.io.unpack import content_ending, first_bytes, open_seekable, open_unpacked

OPENING_CHARACTERS = 1 << 19
CHUNK_CHARACTERS = 1 << 23
CHUNK_ROWS = 2048
ONE_COLUMN = "one column of text"
FENCE = re.compile(r"(?m)^```\w* *$")


@dataclass(frozen=True)
class Table:
    """An open table. Nothing but its opening is read until its rows are asked for."""

    path: Path
    format: str
    headings: list[str]
    """One for each column, "" where it has none."""
    read: Callable[[], Iterator[pd.DataFrame]]
    """Streams the rows. A frame's columns count from 0, and its index is each row's place in the file."""
    unit: str = "row"
    """What a place counts, for messages."""
    encoding: str = "utf-8"

    @property
    def from_cells(self) -> bool:
        """Whether it is a grid of cells, whose header has to be told from its data."""
        return self.format in ("table", ONE_COLUMN, "workbook")

    @cached_property
    def _opening(self) -> list[pd.DataFrame]:
        frames = list(islice((frame for frame in self.read() if len(frame)), 2))
        return [frames[0].iloc[:-1]] if len(frames) == 1 and _ends_in_total(frames[0]) else frames

    def chunks(self) -> Iterable[pd.DataFrame]:
        """The rows, a part at a time. A small file is read only once."""
        return self._opening if len(self._opening) < 2 else self.read()

    @cached_property
    def sample(self) -> np.ndarray:
        """(rows, columns) cells from across the first chunk."""
        if not self._opening:
            return np.empty((0, len(self.headings)), object)
        return self._opening[0].iloc[:: -(-len(self._opening[0]) // SAMPLE_ROWS)].to_numpy(object)

    @cached_property
    def kinds(self) -> list[Kind]:
        """What each column holds."""
        return list(map(column_kind, self.sample.T))

    @property
    def notes(self) -> list[str]:
        """For the author: any encoding other than UTF-8, with a sample."""
        return encoding_note(
            self.path, self.encoding, (cell for cell in self.sample.flat if kind_of(cell) == "text")
        )

    def name(self, column: int) -> str:
        """How `--column` names a column: by its heading if that is its own, or else its number from 1."""
        heading = self.headings[column]
        return heading if heading and self.headings.count(heading) == 1 else str(column + 1)

    def texts(self, columns: Sequence[int]) -> tuple[list[int], list[list[str]]]:
        """Read whole columns as text. Returns each row's place too."""
        parts = [frame[list(columns)] for frame in self.chunks()]
        whole = pd.concat(parts) if parts else pd.DataFrame(columns=columns)
        return whole.index.tolist(), [texts_of(whole[column].tolist()) for column in columns]


def read_table(path: Path, encoding: str | None = None, header: bool | None = None) -> Table:
    """Open a table of any supported kind. `header` says whether its first row is one, where that is known."""
    ending = content_ending(path)
    if ending in WORKBOOK_SUFFIXES:
        rows = workbook_rows(path)
        names, start = _header([row.cells for row in rows], header)
        numbered = [(row.line, row.cells) for row in rows[start:]]
        return Table(path, "workbook", names, lambda: _frames(path, numbered, names, "line", len(rows)))
    if ending == ".npz":
        return in_memory(path, "NumPy archive", _archive_columns(path))
    start_bytes = first_bytes(path)
    refuse_by_signature(path, start_bytes)
    if start_bytes.startswith(PARQUET):
        return _parquet(path)
    if start_bytes.startswith(NPY):
        with open_seekable(path) as file:
            array = np.array(map_array(path, file), ndmin=1)
        columns = array.reshape(len(array), int(np.prod(array.shape[1:]))).T
        return in_memory(path, "NumPy array", [("", column) for column in columns])
    if ending == ".json":
        return _json(path, _read_json(path))
    with open_unpacked(path) as stream:
        encoding = find_encoding(stream, str(path), encoding)
    if ending in (".jsonl", ".ndjson"):
        return _json_lines(path, encoding)
    return _delimited(path, encoding, header)


def read_lines(path: Path, encoding: str) -> Table:
    """Open a text file as one column, whatever punctuation its lines hold."""

    def read() -> Iterator[pd.DataFrame]:
        return _frames(path, enumerate(zip(_lines(path, encoding)), 1), [""], "line", CHUNK_ROWS)

    return Table(path, ONE_COLUMN, [""], read, "line", encoding)


@contextmanager
def _opened(path: Path, encoding: str) -> Iterator[IO[str]]:
    try:
        with open_unpacked(path) as stream, open_text(stream, encoding) as text:
            yield text
    except UnicodeError as error:
        raise wrong_encoding(str(path), encoding) from error


def _lines(path: Path, encoding: str) -> Iterator[str]:
    with _opened(path, encoding) as text:
        yield from text


def _header(rows: Sequence[Sequence[str]], header: bool | None) -> tuple[list[str], int]:
    names, start = find_header(rows)
    if header is None or not names:
        return names, start
    first = next(at for at, cells in enumerate(rows) if any(map(str.strip, cells)))
    cells = [cell.strip() for cell in rows[first]] if header else []
    return (cells + [""] * len(names))[: len(names)], first + header


def _delimited(path: Path, encoding: str, header: bool | None) -> Table:
    opening = ""
    for count, line in enumerate(_lines(path, encoding)):
        opening += line
        if len(opening) > OPENING_CHARACTERS * (1 if count > SAMPLE_ROWS else 4):
            break
    # A table that was copied from a chat stands between code fences. In any other file such a line is data.
    fenced = bool(FENCE.match(opening.lstrip()))
    opening = FENCE.sub("", opening) if fenced else opening
    dialect = find_dialect(opening, table_by_name(path))
    rows = dialect.split(DECLARED.sub("\n", opening, count=1) if DECLARED.match(opening) else opening)
    names, start = _header(rows, header)
    # Where cells hold line breaks, a row's number is the one that a spreadsheet shows.
    unit = "row" if any("\n" in cell for cells in rows for cell in cells) else "line"
    chunk_rows = max(CHUNK_CHARACTERS * len(rows) // (len(opening) + 1), 1)

    def read() -> Iterator[pd.DataFrame]:
        every: Iterator[list[str]]
        if dialect.split_line:
            every = (dialect.split_line(line.rstrip("\n")) for line in _lines(path, encoding))
        else:
            every = _csv_rows(
                path, encoding, dialect.separator, max([len(names), *map(len, rows)]), chunk_rows
            )
        numbered = islice(enumerate(every, 1), start, None)
        data = (row for row in numbered if not (fenced and FENCE.fullmatch("".join(row[1]))))
        return _frames(path, data, names, unit, chunk_rows)

    kind = ONE_COLUMN if dialect.separator == WHOLE_LINES else "table"
    return Table(path, kind, names, read, unit, encoding)


def _csv_rows(path: Path, encoding: str, separator: str, width: int, chunk_rows: int) -> Iterator[list[str]]:
    try:
        with _opened(path, encoding) as text:
            for frame in pd.read_csv(
                text,
                sep=separator,
                names=range(width + 1),  # One too many, so that a row which is too long shows.
                index_col=False,
                dtype=object,
                na_filter=False,
                skip_blank_lines=False,
                skipinitialspace=True,
                chunksize=chunk_rows,
            ):
                yield from frame.to_numpy().tolist()
    except (pd.errors.ParserError, pd.errors.ParserWarning) as error:
        raise FlatwordsError(
            f"{path}: {str(error).rpartition('error: ')[2].strip()}. Look there for an unclosed quotation "
            "mark, or for text that holds the separator and is not in quotes."
        ) from error


def _frames(
    path: Path, rows: Iterable[tuple[int, Sequence[str]]], names: list[str], unit: str, chunk_rows: int
) -> Iterator[pd.DataFrame]:
    """Drop empty rows and repeats of the header, pad short rows, and refuse one with too many cells."""
    width, remaining = len(names), iter(rows)
    while chunk := list(islice(remaining, chunk_rows)):
        kept = {}
        for place, cells in chunk:
            if "".join(cells[width:]).strip():
                raise FlatwordsError(
                    f"{path}, {unit} {place}: the row is too long: it has more cells than the {width} of the "
                    "others. If its text holds the separator, put it in quotes."
                )
            row = [*cells[:width], *[""] * (width - len(cells))]
            if any(map(str.strip, row)) and (width == 1 or row != names):
                kept[place] = row
        yield pd.DataFrame(list(kept.values()), list(kept), range(width), object)


def _ends_in_total(frame: pd.DataFrame) -> bool:
    """Tell a spreadsheet's total from a row for the word "total": its numbers are the sums of those above."""
    last = frame.iloc[-1]
    if not any(isinstance(cell, str) and headings.plain(cell) in headings.TOTAL for cell in last):
        return False
    numbers = frame.loc[:, last.map(kind_of).isin(["integer", "decimal"])].map(number_of).to_numpy(float)
    return (
        len(frame) > 2
        and numbers.size > 0
        and np.allclose(np.nansum(numbers[:-1], 0), numbers[-1], 0.01, 0.01)
    )


def in_memory(path: Path, kind: str, columns: Sequence[tuple[str, Any]]) -> Table:
    """Make a table of some columns, each given with its heading."""
    frame = pd.DataFrame({at: pd.Series(list(cells), dtype=object) for at, (_, cells) in enumerate(columns)})
    return Table(path, kind, [name for name, _ in columns], lambda: iter([frame.set_axis(frame.index + 1)]))


def _parquet(path: Path) -> Table:
    import pyarrow as pa
    import pyarrow.parquet as pq

    def read(rows: int = CHUNK_ROWS) -> Iterator[Any]:
        try:
            with open_seekable(path) as file:
                # Without a buffer size, a whole row group of up to a million rows is read at once.
                table = pq.ParquetFile(file, buffer_size=1 << 16, pre_buffer=False)
                yield table.schema_arrow.names
                done = 0
                for batch in table.iter_batches(rows, use_threads=False):
                    frame = batch.to_pandas(
                        ignore_metadata=True, integer_object_nulls=True, use_threads=False
                    )
                    yield frame.set_axis(range(frame.shape[1]), axis=1).set_axis(frame.index + done + 1)
                    done += len(frame)
        except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
            raise FlatwordsError(
                f"{path} is a Parquet file that is cut off or damaged. Export it again."
            ) from error

    return Table(path, "Parquet", next(read()), lambda: islice(read(), 1, None))


def _archive_columns(path: Path) -> list[tuple[str, np.ndarray]]:
    """Return the arrays of an .npz file that have as many rows as its largest table."""
    try:
        with zipfile.ZipFile(path), np.load(path, allow_pickle=False) as archive:
            arrays = {name: archive[name] for name in archive.files}
    except (ValueError, OSError, EOFError, zipfile.BadZipFile) as error:
        if "allow_pickle" in str(error):
            raise pickle_refusal(path) from error
        refuse_by_signature(path, first_bytes(path).removeprefix(b"PK"))
        raise FlatwordsError(f"{path} is cut off, or is not an .npz file. Save it again.") from error
    shaped = {name: array for name, array in arrays.items() if np.ndim(array) in (1, 2)}
    rows = len(max(shaped.values(), key=lambda array: (array.ndim, array.size), default=()))
    return [(name, array) for name, array in shaped.items() if len(array) == rows]


def _read_json(path: Path) -> Any:
    with open_unpacked(path) as stream:
        content = stream.read()
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        if "Extra data" in str(error):  # JSON Lines are often saved as .json.
            return None
        raise FlatwordsError(f"{path} is not valid JSON: {error}.") from error


def _json(path: Path, value: Any) -> Table:
    """Read a list of records or of cells, an object of columns, or one from each word to its vector or row."""
    table = partial(in_memory, path, "JSON")
    if isinstance(value, list) and value and all(isinstance(record, dict) for record in value):
        names = dict.fromkeys(chain.from_iterable(value))
        return table([(name, [record.get(name) for record in value]) for name in names])
    if isinstance(value, list):
        return table([("", value)])
    if not isinstance(value, dict):
        return _json_lines(path, "utf-8")
    if set(map(str, value.values())) == set(map(str, range(len(value)))):
        return table([("", sorted(value, key=lambda word: int(value[word])))])
    if column_kind(value.values()) == "list" and all(
        np.isscalar(cells[0]) for cells in value.values() if cells
    ):
        return table([("word", value), ("vector", value.values())])
    columns = {name: cells.values() if isinstance(cells, dict) else cells for name, cells in value.items()}
    return table([(name, cells) for name, cells in columns.items() if not np.isscalar(cells) and cells])


def _json_lines(path: Path, encoding: str) -> Table:
    def records() -> Iterator[tuple[int, dict[str, Any]]]:
        for number, line in enumerate(_lines(path, encoding), 1):
            try:
                if line.strip():
                    yield number, {**json.loads(line)}
            except (ValueError, TypeError, RecursionError) as error:
                raise FlatwordsError(
                    f"{path}, line {number}: this is not one JSON object. Mend or remove it."
                ) from error

    def read() -> Iterator[pd.DataFrame]:
        remaining = records()
        while chunk := dict(islice(remaining, CHUNK_ROWS)):
            yield pd.DataFrame(
                [list(map(record.get, names)) for record in chunk.values()], list(chunk), dtype=object
            )

    names = list(dict.fromkeys(name for _, record in islice(records(), CHUNK_ROWS) for name in record))
    return Table(path, "JSON Lines", names, read, "line", encoding)
