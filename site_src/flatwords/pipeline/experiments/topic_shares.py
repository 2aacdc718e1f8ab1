"""How the topics' shares differ by group, and by each column that the author chose to show."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from flatwords.column_types import Column, typed_column
from flatwords.experiments import ExperimentContext, FlatwordsError, rounded, suggestion
from flatwords.pipeline.experiments._inputs import only_one
from flatwords.records import Points
from flatwords.topic_records import Topics, row_topics
from flatwords.topics.shares import shares_against_chance

MOST_CATEGORIES = 100
MOST_PERIODS = 8
ROWS_PER_PERIOD = 50


def run(context: ExperimentContext, together: str | None = None) -> dict[str, Any]:
    """Reads one [maps] table. Rows that agree in the `show` column `together` are not taken as independent."""
    spaces = {str(one.facets["space"]): one for one in context.maps(only_one(context, "maps"))}
    return {space: topic_shares(one.points, one.topics, together) for space, one in spaces.items()}


def topic_shares(points: Points, topics: Topics | None, together: str | None = None) -> list[dict[str, Any]]:
    """Return a record for each column that divides the rows. That of the groups has no `column`.

    `spans` has the first and last of `typed_column`'s bins in each of ours. Each level has `counts` by topic and
    bin, with the `low` and `high` counts that chance allows, and each topic's `trend`.
    """
    shown = points.get("details", {}).get("columns", {})
    if together and together not in shown:
        raise FlatwordsError(f'together: no `show` column is "{together}". {suggestion(together, shown)}')
    if not topics or not topics["levels"]:
        return []
    units = _unit_numbers(shown[together]) if together else None
    labelings, found = np.array(row_topics(topics)), []
    for heading, cells in [(None, points["groups"] or []), *shown.items()]:
        column = typed_column(cells)
        spans = _spans(column)
        if len(spans) < 2 or (together and heading == together):
            continue
        bin_of = {code: at for at, (first, last) in enumerate(spans) for code in range(first, last + 1)}
        bins = np.array([bin_of.get(code, -1) for code in column.codes])
        filled = bins >= 0
        sizes, levels = np.bincount(bins[filled]), []
        for level, labels in zip(topics["levels"], labelings, strict=True):
            shares = shares_against_chance(
                labels[filled],
                len(level),
                bins[filled],
                None if units is None else units[filled],
                ordered=column.kind != "category",
            )
            # Rounding outwards keeps a count on the very edge inside the range, on any processor.
            low, high = np.ceil(shares.low * sizes - 0.01), np.floor(shares.high * sizes + 0.01)
            levels.append(
                {
                    "counts": shares.counts,
                    "low": low.astype(int),
                    "high": high.astype(int),
                    "trend": rounded(shares.trend, 2),
                }
            )
        found.append({"column": heading, "spans": spans, "sizes": sizes, "levels": levels})
    return found


def _unit_numbers(cells: Sequence[str]) -> np.ndarray:
    """Number the distinct cells. A blank one stands alone."""
    numbers: dict[str | int, int] = {}
    return np.array([numbers.setdefault(cell or row, len(numbers)) for row, cell in enumerate(cells)])


def _spans(column: Column) -> list[tuple[int, int]]:
    """Take the commonest categories as they are, and join numbers or dates into a few periods."""
    if column.kind in ("category", "text"):
        return [(code, code) for code in range(min(len(column.bins), MOST_CATEGORIES))]
    count, used = len(column.bins), set(column.codes)
    periods = min(MOST_PERIODS, max(3, sum(code >= 0 for code in column.codes) // ROWS_PER_PERIOD))
    spans = (span.tolist() for span in np.array_split(np.arange(count), periods))
    return [(span[0], span[-1]) for span in spans if used.intersection(span)]
