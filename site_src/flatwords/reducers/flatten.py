"""Running a reducer: once with given settings, or on a grid to find its best."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from statistics import fmean
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from flatwords.errors import CannotFlatten
from flatwords.metrics.describe import describe_layout, failed_layout, rounded
from flatwords.metrics.layouts import check_layout, to_grid
from flatwords.metrics.scores import neighbours_kept
from flatwords.neighbours import NeighbourIndex
from flatwords.progress import announce
from flatwords.records import Layout, Points, reason
from flatwords.reducers.drlim import Pairs
from flatwords.reducers.fitting import fit_function
from flatwords.reducers.registry import Reducer, fallback_settings, find_reducer, resolve_settings

TUNING_SEEDS = 5
"""Settings are compared on seeds 0 to 4, whichever seeds are drawn, so that the choice does not depend on those."""

USUAL_SPREAD = 0.25
"""Over the square root of the rows, the usual range of neighbours kept over many seeds: 0.02 for 140 rows, and
0.008 for 1,000. A few seeds often agree more closely by luck, so no smaller spread is believed."""

ROUNDING_MARGIN = 0.005
"""The lead that a reducer with no seed needs, since another processor's rounding can swap a few neighbours."""


def flatten(
    index: NeighbourIndex,
    name: str,
    dims: int,
    seed: int,
    given: Mapping[str, Any],
    pairs: Pairs | None = None,
    kept: Layout | None = None,
) -> tuple[np.ndarray, dict[str, Any]]:
    """Return (n, dims) coordinates and the settings really used, or raise CannotFlatten.

    `kept` is an earlier map by the same reducer and seed. If the settings are its own, so are the coordinates.
    """
    reducer = find_reducer(name)
    used = resolve_settings(reducer, given, len(index))
    if not np.ptp(index.vectors, axis=0).any():
        raise CannotFlatten(reason("same_vector"))
    fit = fit_function(name)

    def attempt(settings: dict[str, Any]) -> tuple[np.ndarray, dict[str, Any]]:
        if kept and kept["coords"] and _same_settings(reducer, settings, kept["params"]):
            return np.array(kept["coords"]), settings
        if index.approximate:
            announce(f"Running {reducer.title}")
        # Sums split over threads round differently, and these methods turn a rounding into another picture.
        with threadpool_limits(None if index.approximate else 1):
            coords = fit(index, dims, seed, **settings, **({"pairs": pairs} if pairs else {}))
        check_layout(index, coords)
        return np.asarray(coords, dtype=np.float64), settings

    *earlier, last = used, *fallback_settings(reducer, used, given, len(index))
    for settings in earlier:
        with suppress(CannotFlatten):
            return attempt(settings)
    return attempt(last)


def _same_settings(reducer: Reducer, settings: Mapping[str, Any], params: Mapping[str, Any]) -> bool:
    return all(settings.get(name) == params.get(name) for name in reducer.settings)


def choose_setting(score: Callable[[int, int], float | None], count: int, seeds: int, margin: float) -> int:
    """Return which of `count` settings to use, given `score(setting, seed)`, which is None where there is no map.

    The first setting with a map stands until a later one displaces it. That one's mean score must lead by more
    than `margin`, and by more than either setting's range over the seeds. It must do so after each of the `seeds`
    in turn, so that a tie costs few runs. If no setting has a map, the last is returned.
    """

    def displaces(later: int, earlier: int) -> bool:
        for tried in range(1, seeds + 1):
            ours, theirs = ([score(one, seed) or 0.0 for seed in range(tried)] for one in (later, earlier))
            spread = max(max(ours) - min(ours), max(theirs) - min(theirs), margin)
            if fmean(ours) - fmean(theirs) <= spread:
                return False
        return True

    chosen, *others = [one for one in range(count) if score(one, 0) is not None] or [count - 1]
    for later in others:
        if displaces(later, chosen):
            chosen = later
    return chosen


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
    kept: Layout | None = None,
) -> Layout:
    """Choose among the candidate settings by neighbours kept, and return the scored map for the choice.

    `positive` names a row for each axis in turn. The axis is flipped if that row lies below its mean.
    `kept` is an earlier version of this map, whose coordinates stay if the same settings are chosen.
    """
    reducer = find_reducer(name)
    first_seed = 0 if reducer.seeded and len(candidates) > 1 else seed
    grid: list[dict[str, Any]] = [{"params": dict(given)} for given in candidates]

    @cache
    def fit(candidate: int, run: int) -> tuple[np.ndarray, dict[str, Any]] | CannotFlatten:
        try:
            return flatten(
                index, name, dims, run, candidates[candidate], pairs, kept if run == seed else None
            )
        except CannotFlatten as error:
            return error

    @cache
    def score(candidate: int, run: int) -> float | None:
        fitted = fit(candidate, first_seed + run)
        if isinstance(fitted, CannotFlatten):
            grid[candidate] |= {} if run else {"failure": fitted.reason}
            return None
        share = neighbours_kept(index, to_grid(fitted[0]))
        runs = [*grid[candidate].get("by_seed", []), rounded(share, 6)]
        grid[candidate] = {"params": fitted[1], "kept_10": runs[0], "by_seed": runs}
        return share

    seeds, margin = (
        (TUNING_SEEDS, USUAL_SPREAD / len(index) ** 0.5) if reducer.seeded else (1, ROUNDING_MARGIN)
    )
    chosen = choose_setting(score, len(candidates), seeds, margin)
    fitted = fit(chosen, seed)
    if isinstance(fitted, CannotFlatten):
        params = candidates[chosen]
        layout = failed_layout(
            fitted.reason, reducer=name, title=reducer.title, dims=dims, seed=seed, params=params
        )
    else:
        coords, used = fitted
        for axis, row in enumerate(positive[:dims]):
            coords[:, axis] *= 1 if coords[row, axis] >= coords[:, axis].mean() else -1
        layout = describe_layout(
            index, points, coords, reducer=name, title=reducer.title, seed=seed, params=used
        )
    layout["grid"] = grid
    return layout
