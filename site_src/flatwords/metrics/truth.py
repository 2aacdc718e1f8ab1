"""The true neighbours that every map of some rows is scored against, with their ties.

Rows are numbered here by their position in `canonical_order`, so nothing depends on the order in which they came.
Distances are worked out in float64 and then rounded, so that those which are equal in theory compare equal.

Where the search is approximate, so is `find_truth`. `exact_truth` then holds the first rows only, as a check on it.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from sklearn.metrics import euclidean_distances

from flatwords.neighbours import (
    NeighbourIndex,
    canonical_order,
    once_per_index,
    row_blocks,
    squared_distances,
)
from flatwords.progress import counted
from flatwords.records import NEIGHBOURS

KEPT_AT = (1, 5, 10, 20, 30)
SEARCH_ERROR = 1e-5
"""A generous bound on the error of a squared distance of the order of 1 in the index's float32 search."""
CHECKED_ROWS = 1000
"""The rows that are searched exactly, where the search is approximate."""
TABLE_CELLS = 64_000_000
"""Distances worked out in one pass over a large index: 256 MB."""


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
class PreciseRows:
    """Stands for a large index's float64 vectors in canonical order, and works out those that are asked for."""

    index: NeighbourIndex
    order: np.ndarray

    def __len__(self) -> int:
        return len(self.order)

    @property
    def shape(self) -> tuple[int, ...]:
        """(n, d)."""
        return self.index.vectors.shape

    def __getitem__(self, positions: np.ndarray | slice) -> np.ndarray:
        rows = self.order[positions]
        return self.index.precise_vectors(rows.ravel()).reshape(*rows.shape, self.shape[1])


@dataclass(frozen=True, eq=False)
class Truth:
    """The full space, in canonical order."""

    vectors: np.ndarray | PreciseRows
    """(n, d) float64."""
    neighbours: np.ndarray
    """(rows, k) for the largest k that is scored, nearest first. A tie goes to the lower position."""
    boundaries: dict[int, Boundary]
    """For each k that is scored."""

    def __len__(self) -> int:
        return len(self.vectors)

    def squares(self, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
        """Return the squared distances from each of m rows to its (m, k) others."""
        found = np.empty(others.shape)
        for block in counted(
            "Measuring distances", row_blocks(len(rows), others.shape[1] * self.vectors.shape[1])
        ):
            offsets = self.vectors[others[block]] - self.vectors[rows[block]][:, None]
            found[block] = np.einsum("ijk,ijk->ij", offsets, offsets)
        return found


@once_per_index
def find_truth(index: NeighbourIndex) -> Truth:
    """Take the index's neighbours, and search again precisely for the rows where it is a close call."""
    count = len(index)
    sizes = sorted({*kept_sizes(count).values(), rank_count(count)})
    order = canonical_order(index)
    # The cache holds this result as long as the index lives, and so the result must not hold the index itself.
    vectors = PreciseRows(replace(index), order) if index.approximate else index.precise_vectors(order)
    found, distances = index.nearest(sizes[-1] + 1)
    candidates = np.argsort(order).astype(np.int32)[found[order]]
    last, beyond = (np.square(distances[:, np.add(sizes, step)][order]) for step in (-1, 0))
    boundaries = {
        k: Boundary(last[:, at].copy(), *np.ones((2, count), np.int32)) for at, k in enumerate(sizes)
    }
    truth = Truth(vectors, candidates[:, :-1], boundaries)

    close = np.flatnonzero(((beyond - last) / np.maximum(beyond, 1)).min(axis=1) < SEARCH_ERROR)
    if index.approximate:
        # Searching all rows again would take quadratic time, so only those that were found are compared.
        found = np.sort(candidates[close], axis=1)
        _settle(truth, close, comparable(truth.squares(close, found)), found)
    else:
        for block, table in comparable_tables(vectors, close):
            _settle(truth, close[block], table)
    return truth


@once_per_index
def exact_truth(index: NeighbourIndex) -> Truth:
    """Return `find_truth` if that is exact, and otherwise the exact truth of its first CHECKED_ROWS rows."""
    found = find_truth(index)
    if not index.approximate:
        return found
    rows = np.arange(len(index))[:CHECKED_ROWS]
    boundaries = {k: Boundary(*(field[rows] for field in one)) for k, one in found.boundaries.items()}
    truth = Truth(found.vectors, found.neighbours[rows], boundaries)
    for block, table in comparable_tables(truth.vectors, rows):
        _settle(truth, rows[block], table)
    return truth


def _settle(truth: Truth, rows: np.ndarray, table: np.ndarray, others: np.ndarray | None = None) -> None:
    """Fill in some rows' neighbours and boundaries from their distances to all rows, or to rising `others`."""
    columns = smallest_columns(table, truth.neighbours.shape[1])
    truth.neighbours[rows] = columns if others is None else np.take_along_axis(others, columns, axis=1)
    nearest = np.take_along_axis(table, columns, axis=1)
    for k, boundary in truth.boundaries.items():
        boundary.square[rows] = nearest[:, k - 1]
        boundary.places[rows] = (nearest[:, :k] == nearest[:, [k - 1]]).sum(axis=1)
        boundary.tied[rows] = (table == nearest[:, [k - 1]]).sum(axis=1)


def comparable(squares: np.ndarray) -> np.ndarray:
    """Round float64 squared distances to float32 and to twelve decimals, which removes their rounding errors."""
    return np.abs(np.round(squares, 12), dtype=np.float32)


def comparable_tables(
    vectors: np.ndarray | PreciseRows, rows: np.ndarray
) -> Iterator[tuple[slice, np.ndarray]]:
    """Yield `comparable` squared distances from the chosen rows to all rows, in blocks."""
    if isinstance(vectors, PreciseRows):
        return _large_tables(vectors, rows)
    return ((block, comparable(table)) for block, table in squared_distances(vectors, rows))


def _large_tables(vectors: PreciseRows, rows: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
    """Each pass over the vectors must work them out anew, so it serves many rows, which are yielded a few at a time."""
    count, width = vectors.shape
    for block in counted(
        "Checking against an exact search", row_blocks(len(rows), count, TABLE_CELLS // count)
    ):
        chosen = vectors[rows[block]]
        table = np.empty((len(chosen), count), np.float32)
        for columns in row_blocks(count, 4 * max(width, len(chosen))):
            table[:, columns] = comparable(euclidean_distances(chosen, vectors[columns], squared=True))
        table[np.arange(len(chosen)), rows[block]] = np.inf
        for part in row_blocks(len(table), count, least=1):
            yield slice(block.start + part.start, block.start + part.stop), table[part].copy()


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
