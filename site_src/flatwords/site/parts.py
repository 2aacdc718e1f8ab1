"""Cutting a large download into parts, as hosts refuse files over 50 MB."""

import gzip
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath
from typing import Any

from flatwords.files import json_text

PART_ROWS = 100_000
PART_BYTES = 40_000_000


def json_parts(path: str, head: Mapping[str, Any], by_row: Mapping[str, Any], rows: int) -> dict[str, bytes]:
    """Return `head` at `path`, with the names of compressed `parts` that hold `by_row` for a run of rows each.

    `by_row` holds lists with an item for each row, or tables of such lists.
    """

    def compressed(start: int, stop: int) -> Iterator[bytes]:
        part = gzip.compress(json_text(_sliced(by_row, slice(start, stop))).encode(), 4, mtime=0)
        if len(part) <= PART_BYTES or stop - start == 1:
            yield part
        else:
            yield from compressed(start, (start + stop) // 2)
            yield from compressed((start + stop) // 2, stop)

    runs = [(start, min(start + PART_ROWS, rows)) for start in range(0, rows, PART_ROWS)]
    parts = [part for run in runs for part in compressed(*run)]
    files = {_part_path(path, number) + ".gz": part for number, part in enumerate(parts, 1)}
    names = [PurePosixPath(name).name for name in files]
    return {path: json_text({**head, "rows": rows, "parts": names}).encode(), **files}


def csv_parts(path: str, content: bytes) -> dict[str, bytes]:
    """Return a CSV file at `path`, and if it is large the rest of it as part 2 onwards, each with the headings."""
    start = content.index(b"\n") + 1
    headings, files = content[:start], dict[str, bytes]()
    while start < len(content) or not files:
        stop = content.find(b"\n", start + PART_BYTES) + 1 or len(content)
        # After an odd number of quotes, a line break is inside a cell.
        while content.count(b'"', start, stop) % 2 and stop < len(content):
            stop = content.find(b"\n", stop) + 1 or len(content)
        files[_part_path(path, len(files) + 1) if files else path] = headings + content[start:stop]
        start = stop
    return files


def _part_path(path: str, number: int) -> str:
    stem, _, suffix = path.rpartition(".")
    return f"{stem}.part-{number}.{suffix}"


def _sliced(lists: Any, rows: slice) -> Any:
    return (
        {key: _sliced(value, rows) for key, value in lists.items()}
        if isinstance(lists, Mapping)
        else lists[rows]
    )
