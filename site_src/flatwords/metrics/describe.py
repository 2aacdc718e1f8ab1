"""Turning arrays into the records that are saved: some points, and a scored layout of them."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from flatwords.errors import CannotFlatten
from flatwords.metrics import grouping, scores
from flatwords.metrics.chance import fidelity_by_chance
from flatwords.metrics.layouts import GRID_STEPS, check_layout, to_grid
from flatwords.metrics.pairs import random_pairs
from flatwords.metrics.truth import KEPT_AT, comparable, exact_truth, find_truth, headline_count
from flatwords.neighbours import NeighbourIndex, canonical_order
from flatwords.records import COORD_DECIMALS, NEIGHBOURS, Layout, Points, Reason, Scores, Search, reason

LABELLINGS = ("groups", "kmeans")
SCORE_NAMES = (
    "kept",
    *(f"kept_{k}" for k in KEPT_AT),
    "trustworthiness",
    "continuity",
    "distance_correlation",
    *(f"{score}_{labelling}" for labelling in LABELLINGS for score in grouping.GROUP_SCORES),
)
SHEPARD_PAIRS = 400

Groups = Sequence[object] | None
"""A name for each row, where "" and None mean no group. None alone means that no row has one."""


def rounded(values: Any, decimals: int = 4) -> Any:
    """Return plain rounded numbers or lists of them. Float32 must widen first, or it prints with a long tail."""
    return (np.round(np.asarray(values, dtype=np.float64), decimals) + 0.0).tolist()


def describe_points(
    index: NeighbourIndex, words: Sequence[str], groups: Sequence[str] | None = None
) -> Points:
    """Return the rows' true neighbours and clusters, and the scores of chance and of the full space."""
    truth, order = find_truth(index), _order(index, groups)
    position = np.argsort(order)
    neighbours = truth.neighbours[position, : headline_count(len(index))]
    clusters = find_clusters(index, groups)
    labellings = _labellings(order, groups, clusters)
    chance = fidelity_by_chance(exact_truth(index))
    unscored = {
        f"kept_{k}": reason("too_few_rows", count=k + 2) for k in KEPT_AT if f"kept_{k}" not in chance
    }
    for labelling, labels in labellings.items():
        if why := grouping.why_unscorable(labels):
            unscored |= {f"{score}_{labelling}": why for score in grouping.GROUP_SCORES}
    in_full = _per_labelling(
        labellings, lambda labels: grouping.group_scores(truth.vectors, truth.neighbours, labels)
    )
    points: Points = {
        "words": list(words),
        "groups": list(groups) if groups is not None and any(groups) else None,
        "kmeans": clusters.tolist(),
        "to_centre": rounded(grouping.distances_to_centre(index.vectors, clusters)),
        "dims": index.vectors.shape[1],
        "metric": index.metric,
        "neighbours": _interned(order[neighbours]).tolist(),
        "closeness": _interned(_closeness(index, truth.squares(position, neighbours))).tolist(),
        "chance": _tidy(chance | _per_labelling(labellings, grouping.group_scores_by_chance)),
        "full": _tidy(dict.fromkeys(chance, 1.0) | in_full),
        "unscored": unscored,
    }
    if search := describe_search(index):
        points["search"] = search
    return points


def describe_search(index: NeighbourIndex) -> Search | None:
    """Say how good the index's search is, or return None if it is exact."""
    if not index.approximate:
        return None
    return {"recall": rounded(scores.search_recall(index)), "checked": len(exact_truth(index).neighbours)}


def find_clusters(index: NeighbourIndex, groups: Groups) -> np.ndarray:
    """Return the k-means clusters that maps are scored on: as many as there are groups, if there are any."""
    return grouping.kmeans_labels(index, grouping.cluster_count(_group_labels(np.arange(len(index)), groups)))


class Scored(NamedTuple):
    """A map's scores, with what they were worked out from."""

    scores: Scores
    margin: float | None
    """Of the headline score."""
    order: np.ndarray
    """The row at each position of the canonical order."""
    shown: np.ndarray
    """For each position, the positions that are nearest on the map."""


def score_coords(index: NeighbourIndex, coords: np.ndarray, groups: Groups, clusters: np.ndarray) -> Scored:
    """Return every score of a map. `coords` must be within float32's range."""
    order = _order(index, groups, *coords.T)
    coords = coords[order]
    shown = scores.map_neighbours(coords, min(max(KEPT_AT), len(index) - 1))
    separation = _per_labelling(
        _labellings(order, groups, clusters), lambda labels: grouping.group_scores(coords, shown, labels)
    )
    fidelity = scores.fidelity_scores(index, coords, shown)
    margin = scores.estimate_kept(index, shown, NEIGHBOURS).margin if index.approximate else None
    return Scored(dict.fromkeys(SCORE_NAMES) | fidelity | separation, margin, order, shown)


def sampled_rows(index: NeighbourIndex) -> int | None:
    """How many rows the all-pairs scores are measured on, or None if on all."""
    return sample if (sample := scores.sample_size(len(index))) < len(index) else None


def failed_layout(
    failure: Reason | None,
    *,
    reducer: str,
    dims: int,
    seed: int = 0,
    params: Mapping[str, Any] | None = None,
    title: str = "",
) -> Layout:
    """Return a layout that has a reason in place of coordinates and scores."""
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
    seed: int = 0,
    params: Mapping[str, Any] | None = None,
    title: str = "",
    scored: Scored | None = None,
) -> Layout:
    """Score any (n, 2) or (n, 3) coordinates. Collapsed or non-finite ones give a failed layout.

    They are scored at the precision at which they are saved, unless they are `scored` already.
    """
    layout = failed_layout(None, reducer=reducer, title=title, dims=coords.shape[1], seed=seed, params=params)
    try:
        check_layout(index, coords)
    except CannotFlatten as error:
        layout["failure"] = error.reason
        return layout
    steps = to_grid(coords)
    scored = scored or score_coords(index, steps, points["groups"], np.array(points["kmeans"]))
    layout["coords"] = rounded(steps / GRID_STEPS, COORD_DECIMALS)
    layout["scores"] = _tidy(scored.scores)
    layout["sampled"] = sampled_rows(index)
    if scored.margin:
        layout["margin"] = rounded(scored.margin, 6)
    layout["shepard"] = _shepard_pairs(index, steps / GRID_STEPS)
    _add_neighbours(layout, index, np.array(points["neighbours"]), scored)
    return layout


def _add_neighbours(layout: Layout, index: NeighbourIndex, true: np.ndarray, scored: Scored) -> None:
    """Fill in what `records.compare_neighbours` reads, so that its lists agree with the counts."""
    truth, k, position = find_truth(index), true.shape[1], np.argsort(scored.order)
    shown = scored.shown[position, :k]
    nearest, squares = scored.order[shown], truth.squares(position, shown)
    kept = scores.kept_counts(truth, scored.shown, k)[position]
    listed = (nearest[:, :, None] == true[:, None, :]).any(axis=2)
    tied = ~listed & (comparable(squares) == truth.boundaries[k].square[position, None])
    tied &= tied.cumsum(axis=1) <= (kept - listed.sum(axis=1))[:, None]
    layout["kept"] = kept.tolist()
    layout["nearest"] = _interned(nearest).tolist()
    if tied.any():
        layout["ties"] = {
            str(row): nearest[row, tied[row]].tolist() for row in np.flatnonzero(tied.any(axis=1))
        }
    layout["false_closeness"] = [
        values[false].tolist()
        for values, false in zip(_interned(_closeness(index, squares)), ~listed & ~tied, strict=True)
    ]


def _interned(values: np.ndarray) -> np.ndarray:
    """Give equal values one Python object. In the lists of a million rows, that saves a gigabyte."""
    distinct = np.unique(values)
    return distinct.astype(object)[distinct.searchsorted(values)]


def _order(index: NeighbourIndex, groups: Groups, *columns: np.ndarray) -> np.ndarray:
    if groups is None:
        return canonical_order(index, *columns)
    names = [str(name) for name in groups]
    ranks = {name: rank for rank, name in enumerate(sorted(set(names)))}
    return canonical_order(index, *columns, np.array([ranks[name] for name in names]))


def _group_labels(order: np.ndarray, groups: Groups) -> np.ndarray:
    return grouping.group_numbers([None if groups is None else groups[row] for row in order])


def _labellings(order: np.ndarray, groups: Groups, clusters: np.ndarray) -> dict[str, np.ndarray]:
    return {
        "groups": _group_labels(order, groups),
        "kmeans": grouping.group_numbers(clusters[order].tolist()),
    }


def _shepard_pairs(index: NeighbourIndex, coords: np.ndarray) -> list[list[float]]:
    first, second = random_pairs(len(index), SHEPARD_PAIRS).T
    true, shown = (np.linalg.norm(space[first] - space[second], axis=1) for space in (index.vectors, coords))
    return np.column_stack([_in_own_units(index, true), rounded(shown, 3)]).tolist()


def _closeness(index: NeighbourIndex, squares: np.ndarray) -> np.ndarray:
    if index.metric == "cosine":
        return np.round(1 - squares / 2, 3) + 0.0
    return _in_own_units(index, np.sqrt(squares))


def _in_own_units(index: NeighbourIndex, distances: np.ndarray) -> np.ndarray:
    """Round distances between the index's vectors: Euclidean ones to four significant figures in the data's units."""
    if index.metric == "cosine":
        return np.round(distances.astype(np.float64), 3)
    own = (distances.astype(np.float64) * index.unit).ravel()
    return np.fromiter((float(f"{one:.3e}") for one in own), float, len(own)).reshape(distances.shape)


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
