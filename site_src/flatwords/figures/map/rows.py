"""What all the maps of some rows have in common, worked out once for a build."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from flatwords.column_types import Column, typed_column
from flatwords.figures.map.order import RowOrder, row_order
from flatwords.figures.map.points import labels_of
from flatwords.figures.map.topic_colours import topic_colours
from flatwords.records import Map, Points

LONG_LABEL = 20
"""Labels of more characters than this, on average, are texts. They show only once the reader has zoomed in."""


@dataclass(frozen=True)
class Rows:
    """Some rows, as figures show them."""

    order: RowOrder
    columns: dict[str, Column]
    """The `show` columns, by heading."""
    topic_colours: list[list[str]]
    """Laid out like the topics' levels, and empty if there are none."""
    are_texts: bool


def best_map(maps: Sequence[Map], points: Points) -> Map:
    """Return the map of these points that keeps most neighbours, preferring a flat one."""
    own = [map_ for map_ in maps if map_.points is points]
    drawn = [map_ for map_ in own if not map_.layout["failure"]]
    return min(drawn, key=lambda m: (m.layout["dims"], -(m.layout["scores"]["kept"] or 0)), default=own[0])


def rows_of(map_: Map, study: Sequence[Map], shared: dict[Any, Any], whole: bool = False) -> Rows:
    """Describe a map's rows by the best of the study's maps, so that all its figures share files and colours."""
    points = map_.points
    best = best_map([*study, map_], points)
    key = "rows", id(points), id(best.layout["coords"]), id(best.placements), whole
    if key not in shared:
        labels = labels_of(points)
        columns = points.get("details", {}).get("columns", {})
        rows = Rows(
            row_order(best, whole),
            {heading: typed_column(cells) for heading, cells in columns.items()},
            topic_colours(best),
            sum(map(len, labels)) > LONG_LABEL * len(labels),
        )
        # Keeping the map alive stops Python from reusing the ids.
        shared[key] = rows, best
    found: Rows = shared[key][0]
    return found
