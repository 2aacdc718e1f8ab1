"""Running a reducer: once with given settings, or on a grid to find its best."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib import import_module
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from flatwords.errors import CannotFlatten
from flatwords.metrics import scores
from flatwords.metrics.describe import describe_layout, failed_layout, rounded, snap
from flatwords.neighbours import NeighbourIndex
from flatwords.records import Layout, Points
from flatwords.reducers.drlim import Pairs
from flatwords.reducers.registry import find_reducer, second_tries, settle


def flatten(
    index: NeighbourIndex,
    name: str,
    dims: int,
    seed: int,
    given: Mapping[str, Any],
    pairs: Pairs | None = None,
) -> tuple[np.ndarray, dict[str, Any]]:
    """Return (n, dims) coordinates and the settings really used, or raise CannotFlatten."""
    reducer = find_reducer(name)
    used = settle(reducer, given, len(index))
    if not np.ptp(index.vectors, axis=0).any():
        raise CannotFlatten("Every word has the same vector, so there is nothing to lay out.")
    fit = import_module(f"flatwords.reducers.{reducer.module}").fit

    def attempt(settings: dict[str, Any]) -> tuple[np.ndarray, dict[str, Any]]:
        # Sums split over threads round differently, and these methods turn a rounding into another picture.
        with threadpool_limits(1):
            coords = fit(index, dims, seed, **settings, **({"pairs": pairs} if pairs else {}))
        snap(index, coords)
        return np.asarray(coords, dtype=np.float64), settings

    *earlier, last = used, *second_tries(reducer, used, given, len(index))
    for settings in earlier:
        with suppress(CannotFlatten):
            return attempt(settings)
    return attempt(last)


def make_layout(
    index: NeighbourIndex,
    points: Points,
    name: str,
    dims: int = 2,
    seed: int = 0,
    candidates: Sequence[Mapping[str, Any]] = ({},),
    *,
    pairs: Pairs | None = None,
    positive: Sequence[int] = (),
) -> Layout:
    """Fit each candidate setting, and score the one that keeps the most neighbours.

    `positive` names a row for each axis in turn. The axis is flipped if that row lies below its mean.
    """
    title = find_reducer(name).title
    count = scores.headline_count(len(index))
    grid: list[dict[str, Any]] = []
    fits = []
    for given in candidates:
        try:
            coords, used = flatten(index, name, dims, seed, given, pairs)
        except CannotFlatten as reason:
            grid.append({"params": dict(given), "failure": str(reason)})
            continue
        kept = scores.share_kept(index.neighbours, scores.map_neighbours(snap(index, coords), count), count)
        grid.append({"params": used, "kept_10": rounded(kept, 6)})
        fits.append((kept, coords, used))
    if fits:
        _, coords, used = max(fits, key=lambda fit: fit[0])
        for axis, row in enumerate(positive[:dims]):
            coords[:, axis] *= 1 if coords[row, axis] >= coords[:, axis].mean() else -1
        layout = describe_layout(index, points, coords, reducer=name, title=title, seed=seed, params=used)
    else:
        last = grid[-1]
        layout = failed_layout(
            last["failure"], reducer=name, title=title, dims=dims, seed=seed, params=last["params"]
        )
    layout["grid"] = grid
    return layout
