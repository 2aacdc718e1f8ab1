"""A word and its numbers on each line: word2vec text, GloVe, fastText .vec and Numberbatch."""

import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from io import TextIOBase
from itertools import chain, islice, repeat, takewhile
from pathlib import Path
from statistics import median_low
from typing import IO, Any

import numpy as np

from flatwords.errors import FlatwordsError
from flatwords.io.encoding import MAX_LINE_BYTES, overlong_line
from flatwords.io.rows import RawRecord, Record, Rows, decoded
from flatwords.io.tables import cells
from flatwords.io.tables.delimited import holds_numbers, numbers_its_columns
from flatwords.terminal import shorten

Line = tuple[int, bytes]

HEADER = re.compile(rb"\s*(\d{1,12})[ \t]+(\d{1,12})\s*")
NUMBER = re.compile(cells.NUMBER.pattern.encode())
# No word goes on with a number as precise as this, so the rest of such a line need not be looked at.
PLAIN_WORD = re.compile(rb"(\S+)[ \t]+(?=-?\d+\.\d{3})")
PRECISE_DECIMALS = 3
SAMPLE_LINES = 25
WORTH_ARROW = 400_000


def is_table(opening: list[list[str]]) -> bool:
    """Tell lines with a header, with quotes or with no words, as R and NumPy write them, from words and numbers."""
    if len(opening) < 2:
        return False
    if all(cells.kind_of(row[0]) in cells.NUMERIC for row in opening):
        # Whole numbers before fractions are words, such as the nodes of a graph.
        fractions = [any("." in cell for cell in column) for column in zip(*opening, strict=False)]
        return len(opening[0]) == len(opening[1]) and (fractions[0] or not any(fractions))
    if HEADER.fullmatch(" ".join(opening[0]).encode()):
        return False
    quoted = all(row[0].startswith('"') for row in opening)
    # A lone word above rows of numbers is a faulty row, and no header.
    lone = len(opening[0]) == 1 < len(opening[1]) and not set(opening[0][0]) & set(",;|")
    headed = not (lone or holds_numbers(opening[0][1:])) or numbers_its_columns(opening[0], opening[1])
    return quoted or headed


def text_rows(path: Path, stream: IO[bytes] | IO[str]) -> Rows:
    """Open a text file of words and numbers. UTF-8 comes as bytes, since word2vec cuts words mid-character."""
    read: Iterator[Any] = takewhile(bool, map(stream.readline, repeat(MAX_LINE_BYTES)))
    lines: Iterator[Line] = enumerate(map(str.encode, read) if isinstance(stream, TextIOBase) else read, 1)
    sample = list(islice((line for line in lines if line[1].removeprefix(BOM_UTF8).strip()), SAMPLE_LINES))
    if not sample:
        raise FlatwordsError(f"{path} is empty. Download or export it again.")
    sample[0] = sample[0][0], sample[0][1].removeprefix(BOM_UTF8)
    if b"\r" in sample[0][1].strip():
        raise FlatwordsError(
            f"{path}, line 1: lines end in CR alone. Save the file with LF or CRLF line ends."
        )
    header = HEADER.fullmatch(sample[0][1])
    sample = sample[1:] if header else sample
    dims = _count_dims(path, sample, int(header[2]) if header else None)
    promised = int(header[1]) if header else None
    withheld: Counter[str] = Counter()
    return Rows(
        path,
        format="word2vec text" if header else "text with no header (GloVe)",
        dims=dims,
        records=decoded(_records(path, chain(sample, lines), dims, promised), withheld),
        parse=partial(parse_numbers, path, dims),
        unit="line",
        total=promised,
        withheld=withheld,
    )


def check_complete(path: Path, where: str, found: int, promised: int | None) -> None:
    """Refuse a file that has fewer rows than its header promises."""
    # Exporters often count the header or a padding row, so one row too few is no sign of damage.
    if promised is not None and found < promised - 1:
        raise FlatwordsError(
            f"{path}, {where}: the file is cut off after {found:,} of the {promised:,} rows that its first "
            "line promises. Download it again or, if you shortened it yourself, correct that line."
        )


def parse_numbers(path: Path, dims: int, records: list[Record], unit: str = "line") -> np.ndarray:
    """Parse records that each hold the bytes of `dims` numbers with white space between them."""
    lines = [numbers.strip() for _, _, numbers in records]
    # Arrow is the faster, but is slow to import and takes only single spaces between numbers.
    parsers = (
        [_parse_with_arrow, _parse_with_numpy] if len(lines) * dims > WORTH_ARROW else [_parse_with_numpy]
    )
    for parser in parsers if all(lines) else ():
        with suppress(ValueError):
            if (matrix := parser(lines, dims)).shape == (len(lines), dims):
                return matrix
    # Going row by row is slow, but finds the line and the cause.
    return np.array([_checked(path, dims, record, unit) for record in records], np.float32)


def _parse_with_numpy(lines: list[bytes], dims: int) -> np.ndarray:
    return np.loadtxt(lines, np.float32, comments=None, ndmin=2)


def _parse_with_arrow(lines: list[bytes], dims: int) -> np.ndarray:
    import pyarrow as pa
    from pyarrow import csv

    text = b"\n".join(lines)
    names = list(map(str, range(dims)))
    table = csv.read_csv(
        pa.BufferReader(text),
        csv.ReadOptions(column_names=names, use_threads=False, block_size=len(text) + 1),
        csv.ParseOptions(delimiter=" ", quote_char=False),
        # By way of float64, as NumPy goes, so that a row has the same bits however it was asked for.
        csv.ConvertOptions(column_types=dict.fromkeys(names, pa.float64()), null_values=[]),
    )
    return np.asarray(table.combine_chunks().to_batches()[0].to_tensor())


def _checked(path: Path, dims: int, record: Record, unit: str = "line") -> list[float]:
    word, number, numbers = record
    fields = numbers.split()
    start = f'{path}, {unit} {number}: the row for "{shorten(word)}"'
    if b"..." in fields or "…".encode() in fields:
        raise FlatwordsError(
            f'{start} was cut short with "..." when it was printed, so most of its numbers are lost. Save the table '
            'again with whole lists: table["embedding"].map(lambda v: v.tolist()), or table.to_parquet(...).'
        )
    if len(fields) < dims and not numbers.endswith(b"\n"):
        raise FlatwordsError(
            f"{start} is short, and the file ends there after {len(fields)} of {dims} numbers. "
            "It looks cut off: download or copy it again."
        )
    if len(fields) != dims:
        raise FlatwordsError(
            f"{start} is too {'short' if len(fields) < dims else 'long'}: it has {len(fields):,} numbers "
            f"where the others have {dims}. Mend or remove that line."
        )
    for field in fields:
        if not NUMBER.fullmatch(field):
            raise FlatwordsError(
                f'{start} has "{shorten(field.decode(errors="replace"))}" where one of its {dims} numbers '
                "should be. Mend or remove that line."
            )
    return [float(field) for field in fields]


def _count_dims(path: Path, sample: list[Line], promised: int | None) -> int:
    """Go by what most of the opening rows have, so that a faulty first row is the one that gets the blame."""
    if not sample:
        raise FlatwordsError(f"{path}, line 1: the file is cut off after its header. Download it again.")
    rows = [line.split() for _, line in sample]
    counts = Counter(len(list(takewhile(NUMBER.fullmatch, fields[:0:-1]))) for fields in rows)
    dims = counts.most_common(1)[0][0]
    if promised and (promised in counts or len(sample) == 1):
        return promised
    if dims < 2:
        number, line = sample[0]
        quoted = shorten(line.decode(errors="replace").strip())
        raise FlatwordsError(
            f'{path}, line {number}: "{quoted}" is not a word followed '
            "by its numbers, with spaces between them and points for decimals. If this is a table, end its "
            "name with .csv; if it is a list of words, pass it with --words."
        )
    if promised and abs(promised - dims) > 1:
        raise FlatwordsError(
            f"{path}, line {sample[0][0]}: the rows have {dims} numbers, but the header promises {promised}. "
            "Export the vectors again, or correct the first line."
        )
    return dims


def _records(path: Path, lines: Iterable[Line], dims: int, promised: int | None) -> Iterator[RawRecord]:
    plain_word = PLAIN_WORD.match
    found = number = 0
    for number, line in lines:
        if len(line) >= MAX_LINE_BYTES:
            raise overlong_line(path, number)
        if match := plain_word(line):
            token, numbers = match[1], line[match.end() :]
        elif line.isspace():
            continue
        else:
            token, numbers = _split(line, dims)
        found += 1
        # Wanted or not, it may be where a download broke.
        if not numbers.endswith(b"\n") or numbers.isspace():
            _checked(path, dims, (token.decode(errors="replace"), number, numbers))
        yield token, number, numbers
    check_complete(path, f"line {number}", found, promised)


def _split(line: bytes, dims: int) -> tuple[bytes, bytes]:
    """Part a line from its end, as its word may hold spaces (". . .", "route 66") or be one."""
    end = b"\n" if line.endswith(b"\n") else b""
    token, *fields = line.rsplit(None, dims)
    token = token.strip()
    if len(fields) == dims - 1 and line[:1].isspace() and NUMBER.fullmatch(token):
        return b"", line
    if len(words := token.split()) > 1 and _passes_for_one_of(words[-1], fields):
        token, fields = words[0], words[1:] + fields
    return token, b" ".join(fields) + end


def _passes_for_one_of(field: bytes, numbers: list[bytes]) -> bool:
    """Tell a surplus number, which is an error, from the end of a word such as "web 2.0"."""
    if not NUMBER.fullmatch(field):
        return False
    decimals = [len(number.partition(b".")[2]) for number in (field, *numbers)]
    return decimals[0] >= min(PRECISE_DECIMALS, median_low(decimals[1:]))
