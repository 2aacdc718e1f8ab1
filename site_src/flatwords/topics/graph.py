"""The neighbour graph in which topics are sought, the same whatever the order of the rows."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from flatwords.neighbours import NeighbourIndex, nearest_rows, row_blocks

MOST_LINKS = 30
SPARE_CANDIDATES = 5


@dataclass(frozen=True)
class Sample:
    """Distinct vectors, each with its nearest others."""

    vectors: np.ndarray
    neighbours: np.ndarray
    """Nearest first, and more than are linked, so that a subsample needs no search of its own."""


def link_count(rows: int) -> int:
    """Return how many neighbours each row is linked to: 4 of 30 rows, 13 of 1,000, and at most 30."""
    return min(MOST_LINKS, round(1.3 * rows ** (1 / 3)))


def search_depth(rows: int) -> int:
    """Return how many neighbours nearly always leave `link_count` of them in a subsample."""
    return min(rows - 1, link_count(rows) * 3 // 2 + 3)


def distinct_rows(index: NeighbourIndex) -> tuple[np.ndarray, np.ndarray]:
    """Return a row for each distinct vector, shuffled by content, and every row's place among them."""
    place = np.random.default_rng(0).permutation(index.content_ranks.max() + 1)[index.content_ranks]
    return np.unique(place, return_index=True)[1], place


def distinct_sample(index: NeighbourIndex, first: np.ndarray, place: np.ndarray) -> Sample:
    """Restate the shared neighbour search for the distinct vectors, as `distinct_rows` gives them.

    Copies of a row would otherwise be each other's only neighbours, and pass for a perfectly stable topic.
    """
    vectors, depth = index.vectors[first], search_depth(len(first))
    wanted = min(depth + SPARE_CANDIDATES, len(first) - 1)
    found = place[index.neighbours[first]]
    by_row = np.argsort(found, axis=1, kind="stable")
    fresh = np.empty(found.shape, bool)
    np.put_along_axis(fresh, by_row, np.diff(np.take_along_axis(found, by_row, 1), prepend=-1) > 0, 1)
    fresh &= found != np.arange(len(first))[:, None]
    enough = fresh.sum(axis=1) >= wanted
    candidates = np.empty((len(first), wanted), np.int32)
    candidates[enough] = found[fresh & (fresh.cumsum(axis=1) <= wanted) & enough[:, None]].reshape(-1, wanted)
    if not enough.all():
        candidates[~enough] = nearest_rows(vectors, wanted, np.flatnonzero(~enough))[0]
    # The search's rounding depends on the order of the rows, and one swapped link can change the communities.
    candidates.sort(axis=1)
    for block in row_blocks(len(vectors), wanted * vectors.shape[1]):
        gaps = vectors[candidates[block]] - vectors[block, None]
        order = np.argsort(np.einsum("ijk,ijk->ij", gaps, gaps), axis=1, kind="stable")
        candidates[block] = np.take_along_axis(candidates[block], order, 1)
    return Sample(vectors, candidates[:, :depth])


def neighbour_graph(sample: Sample, kept: np.ndarray | None = None) -> sparse.csr_matrix:
    """Link each row (or each that the mask keeps) to its nearest. The k-th link weighs 1/√k; both ways add up."""
    kept = np.ones(len(sample.vectors), bool) if kept is None else kept
    neighbours = sample.neighbours[kept]
    rank = kept[neighbours].cumsum(axis=1)
    linked = kept[neighbours] & (rank <= link_count(len(kept)))
    ends = (linked.nonzero()[0], (kept.cumsum() - 1)[neighbours[linked]])
    graph = sparse.csr_matrix((rank[linked] ** -0.5, ends), (len(neighbours), len(neighbours)))
    return graph + graph.T


def membership(labels: np.ndarray, count: int | None = None) -> sparse.csr_matrix:
    """Return the (rows, groups) matrix with a 1 where a row is in a group."""
    shape = (len(labels), count or labels.max() + 1)
    return sparse.csr_matrix((np.ones(len(labels), np.float32), (np.arange(len(labels)), labels)), shape)


def centres(vectors: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Return the mean vector of each group."""
    return membership(labels).T @ vectors / np.bincount(labels)[:, None]
