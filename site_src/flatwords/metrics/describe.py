"""Turning arrays into the records that are saved: some points, and a scored layout of them."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from flatwords.errors import CannotFlatten
from flatwords.metrics import grouping, scores
from flatwords.metrics.pairs import random_pairs
from flatwords.neighbours import NeighbourIndex
from flatwords.records import COORD_DECIMALS, Layout, Points, Scores

LABELLINGS = ("groups", "kmeans")
SCORE_NAMES = (
    "kept",
    *(f"kept_{k}" for k in scores.KEPT_AT),
    "trustworthiness",
    "continuity",
    "distance_correlation",
    *(f"{score}_{labelling}" for labelling in LABELLINGS for score in grouping.GROUP_SCORES),
)
SHEPARD_PAIRS = 400
STEPS = 10**COORD_DECIMALS


def rounded(values: Any, decimals: int = 4) -> Any:
    """Return plain rounded numbers or lists of them. Float32 must widen first, or it prints with a long tail."""
    return (np.round(np.asarray(values, dtype=np.float64), decimals) + 0.0).tolist()


def describe_points(
    index: NeighbourIndex, words: Sequence[str], groups: Sequence[str] | None = None
) -> Points:
    count = scores.headline_count(len(index))
    neighbours, distances = index.nearest(count)
    labellings = find_labellings(index, groups)
    chance = scores.fidelity_by_chance(len(index))
    unscored = {
        f"kept_{k}": f"It needs at least {k + 2} words." for k in scores.KEPT_AT if f"kept_{k}" not in chance
    }
    for labelling, labels in labellings.items():
        if reason := grouping.why_unscorable(labels):
            unscored |= {f"{score}_{labelling}": reason for score in grouping.GROUP_SCORES}
    in_full = _per_labelling(
        labellings, lambda labels: grouping.group_scores(index.vectors, neighbours, labels)
    )
    return {
        "words": list(words),
        "groups": list(groups) if groups is not None and any(groups) else None,
        "kmeans": labellings["kmeans"].tolist(),
        "dims": index.vectors.shape[1],
        "metric": index.metric,
        "neighbours": neighbours.tolist(),
        "closeness": _closeness(index, distances),
        "chance": _tidy(chance | _per_labelling(labellings, grouping.group_scores_by_chance)),
        "full": _tidy(dict.fromkeys(chance, 1.0) | in_full),
        "unscored": unscored,
    }


def find_labellings(index: NeighbourIndex, groups: Sequence[object] | None) -> dict[str, np.ndarray]:
    labelled = grouping.group_numbers([""] * len(index) if groups is None else groups)
    return {"groups": labelled, "kmeans": grouping.kmeans_groups(index.vectors, labelled)}


def score_coords(
    index: NeighbourIndex, coords: np.ndarray, labellings: Mapping[str, np.ndarray]
) -> tuple[Scores, np.ndarray]:
    """Return every score of a map, and the neighbours that it shows."""
    shown = scores.map_neighbours(coords, min(max(scores.KEPT_AT), len(index) - 1))
    separation = _per_labelling(labellings, lambda labels: grouping.group_scores(coords, shown, labels))
    return dict.fromkeys(SCORE_NAMES) | scores.fidelity_scores(index, coords, shown) | separation, shown


def snap(index: NeighbourIndex, coords: np.ndarray) -> np.ndarray:
    """Return a layout as whole numbers of the steps in which it is saved, or refuse it as no map at all.

    Scores are measured on these, so that they are true of the saved coordinates to the last tie.
    """
    if not np.isfinite(coords).all():
        raise CannotFlatten("It gave some words no position at all.")
    coords = np.asarray(coords, dtype=np.float64)
    centred = coords - (coords.max(axis=0) + coords.min(axis=0)) / 2
    steps = np.round(centred / (np.abs(centred).max() or 1) * STEPS)
    spots = len(np.unique(np.round(steps / 10), axis=0))
    # Rows with equal vectors may fairly share a spot.
    if spots < 2 or (spots < len(index) / 2 and spots < (index.distances[:, 0] > 1e-3).sum() / 2):
        raise CannotFlatten(f"It collapsed: {len(index):,} words fell on {spots:,} spot{'s' * (spots > 1)}.")
    return steps


def failed_layout(
    failure: str,
    *,
    reducer: str,
    title: str,
    dims: int,
    seed: int = 0,
    params: Mapping[str, Any] | None = None,
) -> Layout:
    return {
        "reducer": reducer,
        "title": title,
        "dims": dims,
        "seed": seed,
        "params": dict(params or {}),
        "failure": failure,
        "coords": [],
        "scores": {},
        "kept": [],
        "nearest": [],
        "sampled": None,
    }


def describe_layout(
    index: NeighbourIndex,
    points: Points,
    coords: np.ndarray,
    *,
    reducer: str,
    title: str,
    seed: int = 0,
    params: Mapping[str, Any] | None = None,
) -> Layout:
    """Score any (n, 2) or (n, 3) coordinates. Collapsed or non-finite ones give a failed layout."""
    layout = failed_layout("", reducer=reducer, title=title, dims=coords.shape[1], seed=seed, params=params)
    try:
        steps = snap(index, coords)
    except CannotFlatten as reason:
        layout["failure"] = str(reason)
        return layout
    labellings = {
        "groups": grouping.group_numbers(points["groups"] or [""] * len(index)),
        "kmeans": np.array(points["kmeans"]),
    }
    measured, shown = score_coords(index, steps, labellings)
    count = scores.headline_count(len(index))
    sample = len(scores.scored_rows(len(index)))
    layout["failure"] = None
    layout["coords"] = rounded(steps / STEPS, COORD_DECIMALS)
    layout["scores"] = _tidy(measured)
    layout["kept"] = scores.shared_counts(index.neighbours[:, :count], shown[:, :count]).tolist()
    layout["nearest"] = shown[:, :count].tolist()
    layout["sampled"] = sample if sample < len(index) else None
    layout["shepard"] = _shepard_pairs(index, steps / STEPS)
    return layout


def _shepard_pairs(index: NeighbourIndex, coords: np.ndarray) -> list[list[float]]:
    first, second = random_pairs(len(index), SHEPARD_PAIRS).T
    true, shown = (np.linalg.norm(space[first] - space[second], axis=1) for space in (index.vectors, coords))
    return np.column_stack([_in_own_units(index, true), rounded(shown, 3)]).tolist()


def _closeness(index: NeighbourIndex, distances: np.ndarray) -> Any:
    return rounded(1 - distances**2 / 2, 3) if index.metric == "cosine" else _in_own_units(index, distances)


def _in_own_units(index: NeighbourIndex, distances: np.ndarray) -> Any:
    """Round distances between the index's vectors to four significant figures in the data's own units."""
    if index.metric == "cosine":
        return rounded(distances, 3)
    return np.char.mod("%.3e", distances.astype(np.float64) * index.unit).astype(float).tolist()


def _per_labelling(labellings: Mapping[str, np.ndarray], measure: Callable[[np.ndarray], Scores]) -> Scores:
    return {
        f"{score}_{labelling}": value
        for labelling, labels in labellings.items()
        for score, value in measure(labels).items()
    }


def _tidy(measured: Scores) -> Scores:
    return {
        name: None if (value := measured.get(name)) is None else rounded(value, 6) for name in SCORE_NAMES
    }
