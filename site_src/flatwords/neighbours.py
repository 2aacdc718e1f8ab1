"""Points in their full space, with the one exact neighbour search that reducers and scores share."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar
from weakref import WeakKeyDictionary

import numpy as np

SEARCH_DEPTH = 91
"""Neighbours found in advance: enough for t-SNE, which wants three times its usual perplexity of 30."""

BLOCK_CELLS = 2_000_000
"""Cells of an all-pairs table held at once, so that memory grows with the words and not with the pairs."""

Found = TypeVar("Found")


@dataclass(frozen=True, eq=False)
class NeighbourIndex:
    vectors: np.ndarray
    """(n, d) float32. Under the cosine metric rows have unit length, so distance ranks as cosine does."""
    metric: str

    def __len__(self) -> int:
        return len(self.vectors)

    @cached_property
    def _search(self) -> tuple[np.ndarray, np.ndarray]:
        # Not before it is needed: the search compares every pair, and a projection such as PCA does without it.
        return nearest_rows(self.vectors, min(SEARCH_DEPTH, len(self) - 1))

    @property
    def neighbours(self) -> np.ndarray:
        """(n, k) the nearest other rows, nearest first."""
        return self._search[0]

    @property
    def distances(self) -> np.ndarray:
        """(n, k) Euclidean distances to them."""
        return self._search[1]

    def nearest(self, k: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the k nearest other rows of every row, and the distances to them."""
        if k > self.neighbours.shape[1]:
            return nearest_rows(self.vectors, k)
        return self.neighbours[:, :k], self.distances[:, :k]


def make_index(vectors: np.ndarray, metric: str = "cosine") -> NeighbourIndex:
    """Prepare vectors for flattening. "euclidean" leaves their lengths alone, for shapes that are not words."""
    rows = unit_rows(vectors) if metric == "cosine" else np.ascontiguousarray(vectors, dtype=np.float32)
    return NeighbourIndex(rows, metric)


def once_per_index(find: Callable[[NeighbourIndex], Found]) -> Callable[[NeighbourIndex], Found]:
    """Share what `find` returns among all the maps of a index, and let it go when the index goes."""
    found: WeakKeyDictionary[NeighbourIndex, Found] = WeakKeyDictionary()

    def remembered(index: NeighbourIndex) -> Found:
        if index not in found:
            found[index] = find(index)
        return found[index]

    return remembered


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    """Scale each row to length 1, as float32. A row of zeros stays zero."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors, dtype=np.float64))[:, None]
    return np.divide(vectors, np.where(lengths > 0, lengths, 1), out=np.empty(vectors.shape, np.float32))


def row_blocks(rows: int, columns: int) -> Iterator[slice]:
    """Cut the rows of a rows-by-columns table into slices that are small enough to hold."""
    step = max(64, BLOCK_CELLS // max(columns, 1))
    return (slice(start, min(start + step, rows)) for start in range(0, rows, step))


def squared_distances(vectors: np.ndarray, rows: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
    """Yield squared distances from the chosen rows to all rows, in blocks. A row is infinitely far from itself."""
    # Centring moves no distance, and keeps float32 exact enough where all vectors lean the same way.
    centred = vectors - vectors.mean(axis=0)
    lengths = np.einsum("ij,ij->i", centred, centred)
    for block in row_blocks(len(rows), len(vectors)):
        chosen = rows[block]
        table = (-2 * centred[chosen]) @ centred.T
        table += lengths
        table += lengths[chosen, None]
        table[np.arange(len(chosen)), chosen] = np.inf
        yield block, table


def nearest_rows(
    vectors: np.ndarray, k: int, rows: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Find the k nearest other rows of every row, or of the chosen ones, exactly. Returns them and their distances."""
    rows = np.arange(len(vectors)) if rows is None else rows
    neighbours = np.empty((len(rows), k), dtype=np.int32)
    distances = np.empty((len(rows), k), dtype=np.float32)
    for block, table in squared_distances(vectors, rows):
        found = np.sort(np.argpartition(table, k - 1, axis=1)[:, :k], axis=1)
        squares = np.take_along_axis(table, found, axis=1)
        order = np.argsort(squares, axis=1, kind="stable")
        neighbours[block] = np.take_along_axis(found, order, axis=1)
        distances[block] = np.sqrt(np.maximum(np.take_along_axis(squares, order, axis=1), 0))
    return neighbours, distances
