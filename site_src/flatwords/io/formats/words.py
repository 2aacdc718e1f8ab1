"""The words of text and binary files, which arrive as bytes."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from flatwords.errors import FlatwordsError
from flatwords.io.rows import Record

RawRecord = tuple[bytes, int, Any]


def decoded(records: Iterable[RawRecord], withheld: Counter[str]) -> Iterator[Record]:
    """Decode each record's word, and show Numberbatch's English keys (/c/en/cat) as words."""
    for token, place, numbers in records:
        try:
            word = token.decode()
        except UnicodeDecodeError:  # word2vec cuts long words at a byte limit, even within a character.
            withheld["word cut mid-character or not in UTF-8"] += 1
        else:
            yield word.removeprefix("/c/en/"), place, numbers


def check_complete(path: Path, where: str, found: int, promised: int | None) -> None:
    """Refuse a file that has fewer rows than its header promises."""
    # Exporters often count the header or a padding row, so one row too few is no sign of damage.
    if promised is not None and found < promised - 1:
        raise FlatwordsError(
            f"{path}, {where}: the file is cut off after {found:,} of the {promised:,} rows that its first "
            "line promises. Download it again or, if you shortened it yourself, correct that line."
        )
