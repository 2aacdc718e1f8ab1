"""A word list or a layout as a report keeps it: only the rows and columns that its site publishes."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from flatwords.io.columns import is_numbered
from flatwords.io.wordlist import CHECKED_HEADINGS, WordList, label_check

if TYPE_CHECKING:
    from flatwords.io.selection import Selection


def by_row_numbers(listed: WordList, found: "Selection") -> WordList:
    """Restate a list by the numbers of the rows that it picked, so that it holds no id."""
    return WordList(tuple(found.words), tuple(found.groups) if listed.groups and found.groups else None)


def list_copy(listed: WordList, labels: Sequence[str] | None = None) -> bytes:
    """Write a list under headings that are never ambiguous. Numbered rows get a check, to show if they move."""
    columns = [listed.words, listed.groups or [""] * len(listed.words)]
    if labels and is_numbered(listed.words):
        columns.append(list(map(label_check, labels)))
    return _csv([CHECKED_HEADINGS[: len(columns)], *zip(*columns, strict=True)])


def layout_copy(coords: Mapping[str, Sequence[float]], labels: Mapping[str, str]) -> bytes:
    """Write the coordinates of rows by name. Numbered rows take their labels along, to show if the source changes."""
    axes = "xyz"[: len(next(iter(coords.values())))]
    if not is_numbered(coords):
        return _csv([("word", *axes), *((name, *place) for name, place in coords.items())])
    return _csv(
        [("row", "label", *axes), *((name, labels.get(name, ""), *place) for name, place in coords.items())]
    )


def _csv(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()
