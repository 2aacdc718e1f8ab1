"""The true neighbours that every map of some rows is scored against, with their ties.

Rows are numbered here by their position in `canonical_order`, so nothing depends on the order in which they came.
Distances are worked out in float64 and then rounded, so that those which are equal in theory compare equal.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from flatwords.neighbours import (
    NeighbourIndex,
    canonical_order,
    once_per_index,
    row_blocks,
    squared_distances,
)
from flatwords.records import NEIGHBOURS

KEPT_AT = (1, 5, 10, 20, 30)
SEARCH_ERROR = 1e-5
"""A generous bound on the error of a squared distance of the order of 1 in the index's float32 search."""


def headline_count(rows: int) -> int:
    """How many neighbours the headline counts. Among 11 rows, any map at all would keep 10 of 10."""
    return NEIGHBOURS if rows > NEIGHBOURS + 1 else (rows - 1) // 2


def rank_count(rows: int) -> int:
    """How many neighbours trustworthiness counts. Its formula needs fewer than half of the rows."""
    return min(NEIGHBOURS, (rows - 1) // 2)


def kept_sizes(rows: int) -> dict[str, int]:
    """The k behind each neighbours-kept score that means something for so many rows."""
    return {"kept": headline_count(rows)} | {f"kept_{k}": k for k in KEPT_AT if k < rows - 1}


class Boundary(NamedTuple):
    """Where each row's k nearest neighbours end. Every field has a value for each row."""

    square: np.ndarray
    """The squared distance to the kth neighbour."""
    places: np.ndarray
    """How many of the k are that far away."""
    tied: np.ndarray
    """How many rows in all are that far away. If more than `places`, any of them may fill those."""


@dataclass(frozen=True, eq=False)
class Truth:
    """The full space, in canonical order."""

    vectors: np.ndarray
    """(n, d) float64."""
    neighbours: np.ndarray
    """(n, k) for the largest k that is scored, nearest first. A tie goes to the lower position."""
    boundaries: dict[int, Boundary]
    """For each k that is scored."""

    def __len__(self) -> int:
        return len(self.vectors)

    def squares(self, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
        """Return the squared distances from each of m rows to its (m, k) others."""
        found = np.empty(others.shape)
        for block in row_blocks(len(rows), others.shape[1] * self.vectors.shape[1]):
            offsets = self.vectors[others[block]] - self.vectors[rows[block], None]
            found[block] = np.einsum("ijk,ijk->ij", offsets, offsets)
        return found


@once_per_index
def find_truth(index: NeighbourIndex) -> Truth:
    """Take the index's neighbours, and search again precisely for the rows where it is a close call."""
    count = len(index)
    sizes = sorted({*kept_sizes(count).values(), rank_count(count)})
    order = canonical_order(index)
    vectors = index.precise_vectors()[order]
    found, distances = index.nearest(sizes[-1] + 1)
    neighbours, squares = np.argsort(order)[found[order, :-1]], np.square(distances[order])
    boundaries = {k: Boundary(squares[:, k - 1].copy(), *np.ones((2, count), int)) for k in sizes}

    gaps = (np.diff(squares) / np.maximum(squares[:, 1:], 1))[:, np.subtract(sizes, 1)]
    close = np.flatnonzero(gaps.min(axis=1) < SEARCH_ERROR)
    for block, table in comparable_tables(vectors, close):
        rows = close[block]
        neighbours[rows] = smallest_columns(table, sizes[-1])
        nearest = np.take_along_axis(table, neighbours[rows], axis=1)
        for k, boundary in boundaries.items():
            boundary.square[rows] = nearest[:, k - 1]
            boundary.places[rows] = (nearest[:, :k] == nearest[:, [k - 1]]).sum(axis=1)
            boundary.tied[rows] = (table == nearest[:, [k - 1]]).sum(axis=1)
    return Truth(vectors, neighbours, boundaries)


def comparable(squares: np.ndarray) -> np.ndarray:
    """Round float64 squared distances to float32 and to twelve decimals, which removes their rounding errors."""
    return np.abs(np.round(squares, 12), dtype=np.float32)


def comparable_tables(vectors: np.ndarray, rows: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
    """Yield `comparable` squared distances from the chosen rows to all rows, in blocks."""
    return ((block, comparable(table)) for block, table in squared_distances(vectors, rows))


def smallest_columns(table: np.ndarray, k: int) -> np.ndarray:
    """Return the columns of each row's k smallest cells, smallest first. A tie goes to the lower column."""
    kth = np.partition(table, k - 1, axis=1)[:, [k - 1]]
    smaller, equal = table < kth, table == kth
    places = k - smaller.sum(axis=1, keepdims=True)
    columns = np.nonzero(smaller | (equal & (equal.cumsum(axis=1, dtype=np.int32) <= places)))[1].reshape(
        -1, k
    )
    order = np.argsort(np.take_along_axis(table, columns, axis=1), axis=1, kind="stable")
    return np.take_along_axis(columns, order, axis=1)
