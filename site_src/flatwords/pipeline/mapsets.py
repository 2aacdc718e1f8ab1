"""Gathering the layouts that an experiment makes into the record that figures read."""

from collections.abc import Iterable, Sequence

from flatwords.metrics.describe import describe_points
from flatwords.neighbours import NeighbourIndex
from flatwords.records import FacetedLayout, Layout, MapSet, Points


def faceted(layout: Layout, **facets: str | int | float) -> FacetedLayout:
    """Name a layout by its reducer and the given facets. Its Shepard pairs, which are half its size, are dropped."""
    layout.pop("shepard", None)
    return {"facets": {"reducer": layout["reducer"], **facets}, "layout": layout}


def map_set(title: str, points: Points, layouts: Iterable[FacetedLayout]) -> MapSet:
    return {"title": title, "points": points, "layouts": list(layouts)}


def describe_dots(index: NeighbourIndex, groups: Sequence[str] | None = None) -> Points:
    """Describe made-up points, which have numbers for names."""
    return describe_points(index, [f"dot {row + 1}" for row in range(len(index))], groups)
