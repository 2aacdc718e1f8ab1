"""How faithful a map is to the full space: its neighbours, its ranks and its distances."""

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist, pdist

from flatwords.metrics.ranks import ranks_in_rows, tags_and_ranks
from flatwords.neighbours import NeighbourIndex, once_per_index, row_blocks, squared_distances
from flatwords.records import NEIGHBOURS, Scores

KEPT_AT = (1, 5, 10, 20, 30)
ALL_PAIRS_LIMIT = 5000
SAMPLE_SIZE = 2500


def headline_count(words: int) -> int:
    """How many neighbours the headline counts. Among 11 words, any map at all would keep 10 of 10."""
    return NEIGHBOURS if words > NEIGHBOURS + 1 else (words - 1) // 2


def rank_count(words: int) -> int:
    """How many neighbours trustworthiness counts. Its formula needs fewer than half of the words."""
    return min(NEIGHBOURS, (words - 1) // 2)


def scored_rows(words: int) -> np.ndarray:
    """The rows on which all-pairs scores are measured: all of them, or a seeded sample of a great many."""
    if words <= ALL_PAIRS_LIMIT:
        return np.arange(words)
    return np.sort(np.random.default_rng(0).choice(words, SAMPLE_SIZE, replace=False))


def map_neighbours(coords: np.ndarray, k: int) -> np.ndarray:
    """Return the (n, k) nearest other rows on a map, nearest first. A tie goes to the lower row."""
    count = len(coords)
    nearest = np.empty((count, k), dtype=np.int32)
    tree = KDTree(coords)
    rows, depth = np.arange(count), k + 2
    while len(rows):
        depth = min(depth, count)
        unsettled = []
        for block in row_blocks(len(rows), depth * coords.shape[1]):
            chosen = rows[block]
            found = np.sort(tree.query(coords[chosen], depth)[1], axis=1)
            squares = np.square(coords[found] - coords[chosen, None]).sum(axis=2)
            farthest = squares.max(axis=1)
            squares[found == chosen[:, None]] = np.inf
            order = np.argsort(squares, axis=1, kind="stable")[:, :k]
            nearest[chosen] = np.take_along_axis(found, order, axis=1)
            # Where the last place ties with the edge of the search, a lower row may lie just outside it.
            unsettled.append(chosen[np.take_along_axis(squares, order[:, -1:], axis=1)[:, 0] == farthest])
        rows, depth = np.concatenate(unsettled) if depth < count else rows[:0], depth * 4
    return nearest


def shared_counts(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """For two (n, k) tables of neighbours, count in each row those that are in both."""
    both = np.sort(np.hstack([first, second]), axis=1)
    return (both[:, 1:] == both[:, :-1]).sum(axis=1)


def share_kept(true: np.ndarray, shown: np.ndarray, k: int) -> float:
    """The mean share of k true neighbours that are also shown as such: 0 to 1, higher is better."""
    return float(shared_counts(true[:, :k], shown[:, :k]).mean() / k)


def trustworthiness(index: NeighbourIndex, shown: np.ndarray) -> float:
    """How near the map's neighbours really are (Venna and Kaski 2001): 0 to 1, and about 0.5 by chance."""
    k, rows = rank_count(len(index)), scored_rows(len(index))
    tables = _whole_table(index) if len(rows) == len(index) else squared_distances(index.vectors, rows)
    ranks = [ranks_in_rows(table, shown[rows[block], :k]) for block, table in tables]
    return _rank_score(np.vstack(ranks), len(index))


@once_per_index
def _whole_table(index: NeighbourIndex) -> list[tuple[slice, np.ndarray]]:
    """All true squared distances. It is only for clouds that need no sampling, which bounds it at 100 MB."""
    return list(squared_distances(index.vectors, np.arange(len(index))))


def continuity(index: NeighbourIndex, coords: np.ndarray) -> float:
    """How near the true neighbours are drawn (Venna and Kaski 2001): 0 to 1, and about 0.5 by chance."""
    k, rows = rank_count(len(index)), scored_rows(len(index))
    ranks = []
    for block in row_blocks(len(rows), len(index)):
        chosen = rows[block]
        table = cdist(coords[chosen], coords, "sqeuclidean").astype(np.float32)
        table[np.arange(len(chosen)), chosen] = np.inf
        ranks.append(ranks_in_rows(table, index.neighbours[chosen, :k]))
    return _rank_score(np.vstack(ranks), len(index))


def _rank_score(ranks: np.ndarray, words: int) -> float:
    k = ranks.shape[1]
    return _penalty_score(float(np.maximum(ranks - k, 0).mean()), words, k)


def _penalty_score(mean_excess: float, words: int, k: int) -> float:
    return 1 - 2 * mean_excess / (2 * words - 3 * k - 1)


def distance_correlation(index: NeighbourIndex, coords: np.ndarray) -> float | None:
    """Spearman's correlation of all distances on the map with the true ones: -1 to 1, and 0 by chance."""
    true_ranks, true_spread = _true_pair_ranks(index)
    distances = pdist(coords[scored_rows(len(index))], "sqeuclidean")
    agreement = spread = 0.0
    for true, ranks in tags_and_ranks(distances, true_ranks):
        agreement += _dot(true, ranks)
        spread += _dot(ranks, ranks)
    return agreement / (true_spread * spread) ** 0.5 if spread and true_spread else None


@once_per_index
def _true_pair_ranks(index: NeighbourIndex) -> tuple[np.ndarray, float]:
    """Ranks of all scored pairs, in pdist's order, and the sum of their squares."""
    rows = scored_rows(len(index))
    columns = np.arange(len(rows))
    tables = (
        _whole_table(index) if len(rows) == len(index) else squared_distances(index.vectors[rows], columns)
    )
    distances = np.concatenate(
        [row[own + 1 :] for block, table in tables for own, row in enumerate(table, block.start)]
    )
    np.maximum(distances, 0, out=distances)
    # Each pair is tagged with its place. The tags are copied before the first rank overwrites one.
    ranks = np.arange(len(distances), dtype=np.int32)
    for places, found in tags_and_ranks(distances, ranks):
        ranks[places] = found.astype(np.int32)
    return ranks, _dot(ranks, ranks)


def _dot(first: np.ndarray, second: np.ndarray) -> float:
    return float(np.einsum("i,i->", first, second, dtype=np.float64))


def kept_counts(words: int) -> dict[str, int]:
    """The k behind each neighbours-kept score that means something for so many words."""
    return {"kept": headline_count(words)} | {f"kept_{k}": k for k in KEPT_AT if k < words - 1}


def fidelity_scores(index: NeighbourIndex, coords: np.ndarray, shown: np.ndarray) -> Scores:
    """Score a map whose nearest neighbours are `shown`."""
    return {
        **{name: share_kept(index.neighbours, shown, k) for name, k in kept_counts(len(index)).items()},
        "trustworthiness": trustworthiness(index, shown),
        "continuity": continuity(index, coords),
        "distance_correlation": distance_correlation(index, coords),
    }


def fidelity_by_chance(words: int) -> Scores:
    """The exact expectation of each fidelity score when the words are dealt out at random."""
    k = rank_count(words)
    # A random neighbour is as likely to have any one rank from 1 to words - 1 as any other.
    by_rank = _penalty_score((words - 1 - k) * (words - k) / 2 / (words - 1), words, k)
    return {
        **{name: count / (words - 1) for name, count in kept_counts(words).items()},
        "trustworthiness": by_rank,
        "continuity": by_rank,
        "distance_correlation": 0.0,
    }
