"""How faithful a map is to the full space: its neighbours, its ranks and its distances.

Where a function takes a `Truth`, the map's rows are in canonical order too. Rows that tie in the full space are
equally true neighbours. Rows that tie on the map are taken in canonical order, which is as good as at random.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist, pdist

from flatwords.metrics.ranks import rank_bounds, tags_and_ranks
from flatwords.metrics.truth import (
    Truth,
    comparable,
    comparable_tables,
    exact_truth,
    find_truth,
    headline_count,
    kept_sizes,
    rank_count,
    smallest_columns,
)
from flatwords.neighbours import NeighbourIndex, canonical_order, once_per_index, row_blocks
from flatwords.progress import counted
from flatwords.records import NEIGHBOURS, Scores

ALL_PAIRS_LIMIT = 5000
SAMPLE_SIZE = 2500
Z_95 = 1.96


def sample_size(rows: int) -> int:
    """How many rows the all-pairs scores are measured on. They are the first in canonical order."""
    return rows if rows <= ALL_PAIRS_LIMIT else SAMPLE_SIZE


def map_neighbours(coords: np.ndarray, k: int) -> np.ndarray:
    """Return the (n, k) nearest other rows on a map, nearest first. A tie goes to the lower row."""
    count = len(coords)
    nearest = np.empty((count, k), dtype=np.int32)
    listed = _lowest_on_each_spot(coords, k + 1)
    tree = KDTree(coords[listed])
    rows, depth = np.arange(count), k + 2
    while len(rows):
        depth = min(depth, len(listed))
        still_tied = []
        for block in counted("Finding neighbours on the map", row_blocks(len(rows), depth * coords.shape[1])):
            chosen = rows[block]
            found = listed[np.sort(tree.query(coords[chosen], depth)[1], axis=1)]
            squares = np.square(coords[found] - coords[chosen, None]).sum(axis=2)
            farthest = squares.max(axis=1)
            squares[found == chosen[:, None]] = np.inf
            order = np.argsort(squares, axis=1, kind="stable")[:, :k]
            nearest[chosen] = np.take_along_axis(found, order, axis=1)
            # Where the last place ties with the edge of the search, a lower row may lie just outside it.
            still_tied.append(chosen[np.take_along_axis(squares, order[:, -1:], axis=1)[:, 0] == farthest])
        rows, depth = np.concatenate(still_tied) if depth < len(listed) else rows[:0], depth * 4
    return nearest


def _lowest_on_each_spot(coords: np.ndarray, most: int) -> np.ndarray:
    """Leave out the rows of a pile that can be no row's neighbour. Searching among them takes quadratic time."""
    by_spot = np.lexsort(coords.T)
    surplus = (coords[by_spot[most:]] == coords[by_spot[:-most]]).all(axis=1)
    return np.delete(np.arange(len(coords)), by_spot[most:][surplus])


def shared_counts(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """For two (n, k) tables of neighbours, count in each row those that are in both."""
    both = np.sort(np.hstack([first, second]), axis=1)
    return (both[:, 1:] == both[:, :-1]).sum(axis=1)


def share_kept(true: np.ndarray, shown: np.ndarray, k: int) -> float:
    """The mean share of the first k of one table of neighbours that are in the first k of another. Ignores ties."""
    return float(shared_counts(true[:, :k], shown[:, :k]).mean() / k)


def kept_counts(truth: Truth, shown: np.ndarray, k: int) -> np.ndarray:
    """Count for each row of `truth` how many of its k nearest on the map are true neighbours."""
    true, shown = truth.neighbours[:, :k], shown[: len(truth.neighbours), :k]
    kept = shared_counts(true, shown)
    last, places, tied = truth.boundaries[k]
    rows = np.flatnonzero(tied > places)
    squares = comparable(truth.squares(rows, shown[rows]))
    # A nearer row that an approximate search missed is listed as false, and so does not count here either.
    nearer = shared_counts(true[rows], np.where(squares < last[rows, None], shown[rows], -1 - np.arange(k)))
    kept[rows] = nearer + np.minimum((squares == last[rows, None]).sum(axis=1), places[rows])
    return kept


class Estimate(NamedTuple):
    """A share of neighbours kept."""

    value: float
    margin: float | None
    """Half the width of a 95% interval. None if the value is exact."""


def estimate_kept(index: NeighbourIndex, shown: np.ndarray, k: int) -> Estimate:
    """Return the share of the k exact neighbours that a map keeps, given its own in canonical order.

    Where the search is approximate, the count over all rows is corrected by its mean error on the rows that were
    searched exactly. That is as unbiased as counting those rows alone, and far more precise.
    """
    counts = kept_counts(find_truth(index), shown, k)
    if not index.approximate:
        return Estimate(float(counts.mean() / k), None)
    exact = kept_counts(exact_truth(index), shown, k)
    errors = exact - counts[: len(exact)]
    # A sample with no error does not show that there is none, so one wholly wrong row is added to its spread.
    spread = (np.square(errors - errors.mean()).sum() + k**2) ** 0.5 / len(errors)
    return Estimate(float(np.clip((counts.mean() + errors.mean()) / k, 0, 1)), float(Z_95 * spread / k))


def search_recall(index: NeighbourIndex) -> float:
    """The share of the ten exact nearest that the index's search found, on the rows of `exact_truth`."""
    return float(
        kept_counts(exact_truth(index), find_truth(index).neighbours, NEIGHBOURS).mean() / NEIGHBOURS
    )


def neighbours_kept(index: NeighbourIndex, coords: np.ndarray) -> float:
    """The headline score alone, for coordinates in the index's own order: 0 to 1, higher is better."""
    k = headline_count(len(index))
    return estimate_kept(index, map_neighbours(coords[canonical_order(index, *coords.T)], k), k).value


def fidelity_scores(index: NeighbourIndex, coords: np.ndarray, shown: np.ndarray) -> Scores:
    """Score a map in canonical order, whose nearest neighbours are `shown`.

    Trustworthiness and continuity (Venna and Kaski 2001) run from 0 to 1, and are about 0.5 by chance.
    """
    truth, count = exact_truth(index), len(index)
    k, sample = rank_count(count), min(sample_size(count), len(truth.neighbours))
    false = lost = 0.0
    for block, true in _true_tables(index, sample):
        false += _false_excess(true, shown[block, :k])
        lost += _lost_excess(truth, block, true, coords)
    return {
        **{name: estimate_kept(index, shown, n).value for name, n in kept_sizes(count).items()},
        "trustworthiness": score_from_excess(false / sample / k, count),
        "continuity": score_from_excess(lost / sample / k, count),
        "distance_correlation": distance_correlation(index, coords),
    }


def score_from_excess(mean_excess: float, rows: int) -> float:
    """Turn the mean amount by which neighbours' ranks exceed k into trustworthiness or continuity."""
    return float(1 - 2 * mean_excess / (2 * rows - 3 * rank_count(rows) - 1))


def _false_excess(true: np.ndarray, shown: np.ndarray) -> float:
    """Sum how far the true ranks of the map's neighbours exceed k."""
    k = shown.shape[1]
    nearer, as_near = rank_bounds(true, shown)
    # Rows that tie for the last places are free until those are full. Otherwise tied rows share their mean rank.
    contenders = (nearer < k) & (as_near > k)
    free = (as_near <= k) | (contenders & (contenders.cumsum(axis=1) <= k - nearer))
    return float(((np.maximum(nearer, k) + 1 + as_near) / 2 - k)[~free].sum())


def _lost_excess(truth: Truth, block: slice, true: np.ndarray, coords: np.ndarray) -> float:
    """Sum how far the map ranks of the true neighbours exceed k."""
    k = rank_count(len(truth))
    drawn = cdist(coords[block], coords, "sqeuclidean").astype(np.float32)
    np.fill_diagonal(drawn[:, block], np.inf)
    neighbours = truth.neighbours[block, :k].copy()
    last, places, tied = (field[block] for field in truth.boundaries[k])
    rows = np.flatnonzero(tied > places)
    # Of the rows that tie for the last places, those drawn nearest take them.
    choice = np.select(
        [true[rows] < last[rows, None], true[rows] == last[rows, None]], [-1, drawn[rows]], np.inf
    )
    neighbours[rows] = smallest_columns(choice, k)

    nearer, as_near = rank_bounds(drawn, neighbours)
    for row, place in np.argwhere(as_near > nearer + 1).tolist():
        column = neighbours[row, place]
        nearer[row, place] += np.count_nonzero(drawn[row, :column] == drawn[row, column])
    return float(np.maximum(nearer + 1 - k, 0).sum())


def _true_tables(index: NeighbourIndex, sample: int) -> Iterable[tuple[slice, np.ndarray]]:
    """The true squared distances from the sampled rows to all rows, in blocks."""
    if sample < len(index):
        return comparable_tables(find_truth(index).vectors, np.arange(sample))
    return _sample_table(index)


@once_per_index
def _sample_table(index: NeighbourIndex) -> list[tuple[slice, np.ndarray]]:
    """The true squared distances among the sampled rows, in blocks: 100 MB at most."""
    sample = sample_size(len(index))
    return list(comparable_tables(find_truth(index).vectors[:sample], np.arange(sample)))


def distance_correlation(index: NeighbourIndex, coords: np.ndarray) -> float | None:
    """Spearman's correlation of the distances on a map in canonical order with the true ones: -1 to 1.

    It is None if either side's distances are all equal.
    """
    true_ranks, true_spread = _true_pair_ranks(index)
    distances = pdist(coords[: sample_size(len(index))], "sqeuclidean")
    agreement = spread = 0.0
    for true, ranks in tags_and_ranks(distances, true_ranks):
        agreement += _dot(true, ranks)
        spread += _dot(ranks, ranks)
    return agreement / (true_spread * spread) ** 0.5 if spread and true_spread else None


@once_per_index
def _true_pair_ranks(index: NeighbourIndex) -> tuple[np.ndarray, float]:
    """Ranks of all sampled pairs, in pdist's order, and the sum of their squares."""
    distances = np.concatenate(
        [
            row[own + 1 :]
            for block, table in _sample_table(index)
            for own, row in enumerate(table, block.start)
        ]
    )
    # Each pair is tagged with its place. The tags are copied before the first rank overwrites one.
    ranks = np.arange(len(distances), dtype=np.int32)
    for places, found in tags_and_ranks(distances, ranks):
        ranks[places] = found.astype(np.int32)
    return ranks, _dot(ranks, ranks)


def _dot(first: np.ndarray, second: np.ndarray) -> float:
    return float(np.einsum("i,i->", first, second, dtype=np.float64))
