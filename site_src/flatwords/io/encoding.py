"""Bytes to text, as editors and spreadsheets save it."""

import codecs
import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO

import chardet

from flatwords.errors import FlatwordsError, refusing
from flatwords.io.unpack import open_unpacked

MAX_LINE_BYTES = 1 << 21
EVIDENCE_BYTES = 200_000
UNINFORMATIVE = b"0123456789+-.," + bytes([*range(1, 9), *range(14, 32)])
"""Numbers would drown the few letters that show an encoding, and a stray control code would pass for binary."""

# What Excel and Notepad write. Allowing rarer encodings makes short lists come out wrong.
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "cp874", "cp932", "gb18030", "cp949", "big5"),
    *(f"cp{page}" for page in range(1250, 1259)),
)


def find_encoding(lines: Iterable[bytes], name: str | Path, override: str | None = None) -> str:
    """Return the encoding of some text: "utf-8", or another of Python's names.

    `override` replaces the answer unless that is Unicode, so that one option can serve all of a report's files.
    """
    evidence = bytearray()
    for line in lines:
        if len(evidence) < (EVIDENCE_BYTES // 10 if line.isascii() else EVIDENCE_BYTES):
            evidence += line.translate(None, UNINFORMATIVE)
    if evidence.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        del evidence[2:]  # With single bytes taken out, the rest is no longer UTF-16.
    found = chardet.detect(evidence, max_bytes=len(evidence) + 1, include_encodings=ENCODINGS)["encoding"]
    if not (found := found or override):
        raise FlatwordsError(f"{name} is not text in an encoding that Flatwords reads. Save it as UTF-8.")
    found = codecs.lookup(found).name
    if found in ("ascii", "utf-8-sig"):
        return "utf-8"
    return found if found.startswith("utf") else override or found


def file_encoding(path: Path, override: str | None) -> str:
    """As `find_encoding`, for a file of any size. Latin-1 lets every byte through, so that its lines can be cut."""
    return find_encoding((line.encode("latin-1") for line in read_lines(path, "latin-1")), path, override)


def decode_text(content: bytes, name: str | Path, override: str | None = None) -> tuple[str, str]:
    """Return the text of some bytes, and the encoding that they were read in."""
    encoding = find_encoding(io.BytesIO(content), name, override)
    with as_text(io.BytesIO(content), name, encoding) as text:
        return text.read(), encoding


def read_lines(path: Path, encoding: str) -> Iterator[str]:
    """Stream a file's lines. One over the limit is refused before anything tries to hold it."""
    with open_unpacked(path) as stream, as_text(stream, path, encoding) as text:
        for number, line in enumerate(iter(partial(text.readline, MAX_LINE_BYTES), ""), 1):
            if len(line) >= MAX_LINE_BYTES:
                raise overlong_line(path, number)
            yield line


@contextmanager
def as_text(stream: IO[bytes], name: str | Path, encoding: str, errors: str = "strict") -> Iterator[IO[str]]:
    """Read a stream as text, with LF line ends and no byte-order mark."""
    advice = "Save it as UTF-8, or name its encoding with --encoding."
    with refusing(f"{name} is not all in the encoding {encoding}. {advice}", UnicodeError):
        yield io.TextIOWrapper(stream, "utf-8-sig" if encoding == "utf-8" else encoding, errors)


def encoding_note(name: str | None, encoding: str, texts: Iterable[str]) -> list[str]:
    """Name an encoding other than UTF-8, with a sample that shows whether it is the right one."""
    if encoding == "utf-8":
        return []
    sample = ", ".join(text[:30] for text in sorted(texts, key=str.isascii)[:3])
    note = f'Read as {encoding}, which gives "{sample}". If that is wrong, name another with --encoding.'
    return [f"{name}: {note}" if name else note]


def overlong_line(path: Path, number: int) -> FlatwordsError:
    """The error for a line that reaches the limit."""
    return FlatwordsError(
        f"{path}, line {number}: the line is over {MAX_LINE_BYTES >> 20} MB long. "
        "The file is damaged, or does not have one row on each line."
    )
