"""word2vec binary: a header line, then each word, a space, its float32 numbers and perhaps a newline."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import numpy as np

from flatwords.errors import FlatwordsError
from flatwords.io.formats.word2vec_text import check_complete
from flatwords.io.rows import RawRecord, Record, Rows, decoded
from flatwords.io.unpack import BUFFER_BYTES

HEADER = re.compile(rb"[ \t]*(\d{1,12})[ \t]+(\d{1,12})[ \t\r]*\n")
TEXT_ROW = re.compile(rb"\d[ \t]+[-+]?[\d.,]{1,40}(?:[eE][-+]?\d+)?[ \t\r]*(?:\n|\Z)")
NOT_TEXT = re.compile(rb"[\x00-\x08\x0e-\x1f\x80-\xff]")
MAX_WORD_BYTES = 4000
WORD = re.compile(rb"[\r\n]{0,4}([^\x00 ]{0,%d}) " % MAX_WORD_BYTES)
MORE_OF_WORD = re.compile(rb"[^\x00-\x20]{0,60} ")
MAX_SPACES = 20
# A float32's last byte holds its sign and rough size. These cover zero, and about 1e-12 to 1e6.
ORDINARY_SIZES = bytes([0x00, 0x80, *range(0x2C, 0x4A), *range(0xAC, 0xCA)])


def is_binary(start: bytes) -> bool:
    """Tell word2vec's binary form from its text form, which has the same header and often the same name."""
    header = HEADER.match(start)
    if not header or not NOT_TEXT.search(start, header.end()):
        return False
    # Raw numbers spell the end of a text row now and then by chance, but not on most of their lines.
    return len(TEXT_ROW.findall(start, header.end())) * 2 < max(start.count(b"\n", header.end()), 1)


def binary_rows(path: Path, stream: IO[bytes]) -> Rows:
    """Open a file that `is_binary` has recognised."""
    promised, dims = map(int, stream.readline().split())
    withheld: Counter[str] = Counter()
    records = decoded(_records(path, stream, dims, promised), withheld)
    return Rows(path, "word2vec binary", dims, records, _parse, total=promised, withheld=withheld)


def _parse(records: list[Record]) -> np.ndarray:
    return np.frombuffer(b"".join([numbers for _, _, numbers in records]), "<f4").reshape(len(records), -1)


def _records(path: Path, stream: IO[bytes], dims: int, promised: int) -> Iterator[RawRecord]:
    size = dims * np.float32().itemsize
    probe = min(size, 64)
    longest = size + 2 * MAX_WORD_BYTES
    data, at, row = b"", 0, 0
    while True:
        if len(data) - at < longest:
            data, at = data[at:] + stream.read(max(BUFFER_BYTES, longest)), 0
            if len(data) < longest and not data.strip():
                break
        row += 1
        match = WORD.match(data, at)
        if not match or match.end() + size > len(data):
            raise _broken(path, row, dims, promised, ended=len(data) - at < longest)
        start = match.end()
        if data[start + 3 : start + probe : 4].translate(None, ORDINARY_SIZES):
            start = _after_whole_word(data, start, size)
        at = start + size
        yield data[match.start(1) : start].strip(), row, data[start:at]
    check_complete(path, f"row {row + 1}", row, promised)


def _after_whole_word(data: bytes, start: int, size: int) -> int:
    """Find where the numbers begin if the word holds spaces: read too early, they come out absurd."""
    later = start
    for _ in range(MAX_SPACES):
        more = MORE_OF_WORD.match(data, later)
        if not more or more.end() + size > len(data):
            break
        later = more.end()
        if not data[later + 3 : later + size : 4].translate(None, ORDINARY_SIZES):
            return later
    return start


def _broken(path: Path, row: int, dims: int, promised: int, ended: bool) -> FlatwordsError:
    if ended:
        return FlatwordsError(
            f"{path}, row {row}: the file is cut off or damaged at this row, of the {promised:,} that its "
            "first line promises. Download or copy it again."
        )
    return FlatwordsError(
        f"{path}, row {row}: the rows do not follow the header, which promises a word and {dims} float32 "
        "numbers in each. The file is damaged, or holds another type of number. Export it again, as text."
    )
