"""Making and scoring maps in an experiment, and gathering them into the record that figures read."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from flatwords.experiments.usage import earlier_maps, record_method
from flatwords.metrics import describe
from flatwords.metrics.layouts import same_geometry
from flatwords.neighbours import NeighbourIndex
from flatwords.records import Layout, Points
from flatwords.reducers import flatten
from flatwords.reducers.drlim import Pairs
from flatwords.reducers.registry import REDUCERS, find_reducer
from flatwords.titles import Title


def describe_points(
    index: NeighbourIndex, words: Sequence[str] | None = None, groups: Sequence[str] | None = None
) -> Points:
    """Find what all maps of these rows are scored against. Without `words`, the rows are "dot 1", "dot 2" and so on."""
    record_method("points", "scores")
    return describe.describe_points(index, words or [f"dot {row + 1}" for row in range(len(index))], groups)


def make_layout(
    index: NeighbourIndex,
    points: Points,
    reducer: str,
    *,
    dims: int = 2,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    tune: bool = False,
    pairs: Pairs | None = None,
    positive: Sequence[int] = (),
) -> Layout:
    """Run a reducer and score its map. If it has none to give, the layout has a `failure`.

    `tune` tries the reducer's grid for whatever `settings` leaves open. `pairs` are for DrLIM to learn from, and
    other reducers ignore them. `positive` names, for each axis in turn, a row that is to lie on its positive side.
    """
    found = find_reducer(reducer)
    record_method(f"reducer.{reducer}", "scores")
    if tune:
        record_method("tuning")
    candidates = [{**tried, **(settings or {})} for tried in (found.grid if tune else [{}])]
    taught = pairs if found.learns_from_pairs else None
    kept = None if taught else _earlier_layout(points, reducer, dims, seed, settings or {})
    return flatten.make_layout(
        index, points, reducer, dims, seed, candidates, pairs=taught, positive=positive, kept=kept
    )


def _earlier_layout(
    points: Points, reducer: str, dims: int, seed: int, settings: Mapping[str, Any]
) -> Layout | None:
    """Find this map among those of the saved result, so that a new way to score does not move it."""
    for found in earlier_maps():
        if found["points"]["words"] == points["words"] and same_geometry(found["points"], points):
            for layout in (entry["layout"] for entry in found["layouts"]):
                same_run = (layout["reducer"], layout["dims"], layout["seed"]) == (reducer, dims, seed)
                # Only `make_layout` saves a grid. Other layouts hold the experiment's own coordinates.
                if same_run and "grid" in layout and settings.items() <= layout["params"].items():
                    return layout
    return None


def score_layout(
    index: NeighbourIndex,
    points: Points,
    coords: np.ndarray,
    reducer: str,
    *,
    title: str | None = None,
    seed: int = 0,
    params: Mapping[str, Any] | None = None,
) -> Layout:
    """Score (n, 2) or (n, 3) coordinates. `reducer` is one of Flatwords' names, or any other if it has a `title`."""
    record_method("scores")
    title = title or find_reducer(reducer).title
    return describe.describe_layout(
        index, points, coords, reducer=reducer, title=title, seed=seed, params=params
    )


def faceted(layout: Layout, **facets: str | int | float) -> dict[str, Any]:
    """Name a layout by its reducer and the given facets, by which figures and chapters choose among maps."""
    # Shepard pairs are half of a layout's size.
    saved: dict[str, Any] = {key: value for key, value in layout.items() if key != "shepard"}
    if layout["reducer"] in REDUCERS:
        saved["title"] = Title("reducer", layout["reducer"])
    return {"facets": {"reducer": layout["reducer"], **facets}, "layout": saved}


def map_set(title: Title | str, points: Points, layouts: Iterable[dict[str, Any]]) -> dict[str, Any]:
    """Gather `faceted` layouts of one set of points. Return a list of these under the key "maps"."""
    return {"title": title, "points": points, "layouts": list(layouts)}
