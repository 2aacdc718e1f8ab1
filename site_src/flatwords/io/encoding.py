"""Bytes to text, as editors and spreadsheets save it."""

import codecs
import io
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import IO

import chardet

from flatwords.errors import FlatwordsError

MAX_LINE_BYTES = 1 << 21
EVIDENCE_BYTES = 200_000
UNINFORMATIVE = b"0123456789+-.," + bytes([*range(1, 9), *range(14, 32)])
"""Numbers would drown the few letters that show an encoding, and a stray control code would pass for binary."""

# What Excel and Notepad write. Allowing rarer encodings makes short lists come out wrong.
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "cp874", "cp932", "gb18030", "cp949", "big5"),
    *(f"cp{page}" for page in range(1250, 1259)),
)


def find_encoding(content: bytes | IO[bytes], name: str, override: str | None = None) -> str:
    """Return the encoding of some text: "utf-8", or another of Python's names.

    `override` replaces the answer unless that is Unicode, so that one option can serve all of a report's files.
    In a stream, a line over the limit is refused here, before anything tries to hold it.
    """
    evidence = bytearray()
    stream = io.BytesIO(content) if isinstance(content, bytes) else content
    with io.TextIOWrapper(stream, "latin-1", newline="") as lines:  # Any line end, and every byte as it is.
        for number, line in enumerate(iter(partial(lines.readline, MAX_LINE_BYTES), ""), 1):
            if stream is content:
                check_line_length(name, number, len(line))
            if len(evidence) < (EVIDENCE_BYTES // 10 if line.isascii() else EVIDENCE_BYTES):
                evidence += line.encode("latin-1").translate(None, UNINFORMATIVE)
    if evidence.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        del evidence[2:]  # With single bytes taken out, the rest is no longer UTF-16.
    found = chardet.detect(evidence, max_bytes=len(evidence) + 1, include_encodings=ENCODINGS)["encoding"]
    if found is None:
        raise FlatwordsError(f"{name} is not text in an encoding that Flatwords reads. Save it as UTF-8.")
    found = codecs.lookup(found).name
    if found in ("ascii", "utf-8-sig"):
        return "utf-8"
    return found if found.startswith("utf") else override or found


def open_text(stream: IO[bytes], encoding: str, errors: str = "strict") -> io.TextIOWrapper:
    """Read a stream as text, with LF line ends and no byte-order mark."""
    return io.TextIOWrapper(stream, "utf-8-sig" if encoding == "utf-8" else encoding, errors)


def decode_text(content: bytes, name: str, encoding: str | None = None) -> str:
    """Return the text of some bytes, in the given encoding or else the one that they appear to have."""
    encoding = encoding or find_encoding(content, name)
    try:
        with open_text(io.BytesIO(content), encoding) as text:
            return text.read()
    except UnicodeError as error:
        raise wrong_encoding(name, encoding) from error


def wrong_encoding(name: str, encoding: str) -> FlatwordsError:
    """The error for a file that stops being text in its encoding."""
    return FlatwordsError(
        f"{name} is not all in the encoding {encoding}. Save it as UTF-8, or name its encoding with --encoding."
    )


def encoding_note(path: Path | None, encoding: str, texts: Iterable[str]) -> list[str]:
    """Name an encoding other than UTF-8, with a sample that shows whether it is the right one."""
    if encoding == "utf-8":
        return []
    sample = ", ".join(text[:30] for text in sorted(texts, key=str.isascii)[:3])
    note = f'Read as {encoding}, which gives "{sample}". If that is wrong, name another with --encoding.'
    return [f"{path.name}: {note}" if path else note]


def check_line_length(name: str, number: int, length: int) -> None:
    """Refuse a line that was cut at the limit."""
    if length >= MAX_LINE_BYTES:
        raise FlatwordsError(
            f"{name}, line {number}: the line is over {MAX_LINE_BYTES >> 20} MB long. "
            "The file is damaged, or does not have one row on each line."
        )
