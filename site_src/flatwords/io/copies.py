"""A word list or a layout as a report keeps it: only the rows and columns that its site publishes."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from flatwords.files import digest
from flatwords.io.columns import is_numbered, with_role
from flatwords.io.wordlist import CHECKED_HEADINGS, WordList, label_check

if TYPE_CHECKING:
    from flatwords.io.rows import Rows
    from flatwords.io.selection import Selection


def by_row_numbers(listed: WordList, found: "Selection") -> WordList:
    """Restate a list by the numbers of the rows that it picked, so that it holds no id. Checks show if they move."""
    groups = tuple(found.groups) if listed.groups and found.groups else None
    checks = tuple(zip(found.words, map(label_check, found.labels or ()), strict=False))
    return WordList(tuple(found.words), groups, checks=checks)


def id_order(rows: "Rows", count: int | None = None) -> str | None:
    """Return a count and one hash of a source's ids, or of the first `count`. None if its rows have no ids.

    A hash for each row would give away ids that can be guessed.
    """
    if not (rows.numbered and (column := with_role(rows.columns, "id"))):
        return None
    ids = column.values[:count]
    return f"{len(ids)}:{digest(ids)[:10]}"


def ids_have_moved(rows: "Rows", recorded: str) -> bool:
    """Whether a source's ids differ from those of a recorded `id_order`. Rows added at the end move none."""
    return id_order(rows, int(recorded.partition(":")[0])) not in (None, recorded)


def list_copy(listed: WordList) -> bytes:
    """Write a list under headings that are never ambiguous."""
    columns = [listed.words, listed.groups or [""] * len(listed.words)]
    if checks := dict(listed.checks):
        columns.append([checks.get(word, "") for word in listed.words])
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
