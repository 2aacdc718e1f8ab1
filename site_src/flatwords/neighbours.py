"""Points in their full space, with the one exact neighbour search that reducers and scores share."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from flatwords.records import Metric

SEARCH_DEPTH = 91
"""Neighbours found in advance: enough for t-SNE, which wants three times its usual perplexity of 30."""

BLOCK_CELLS = 2_000_000
"""Cells of an all-pairs table held at once, so that memory grows with the words and not with the pairs."""

Found = TypeVar("Found")


@dataclass(frozen=True, eq=False)
class NeighbourIndex:
    """Normalised vectors and their nearest neighbours. `make_index` makes one."""

    vectors: np.ndarray
    """(n, d) float32, normalised so that Euclidean distance ranks as the metric does and is of the order of 1."""
    metric: Metric
    unit: float
    """What a distance of 1 between `vectors` measures in the units of `source`. Under cosine it is 1."""
    source: np.ndarray
    """The vectors as they were given."""

    def __len__(self) -> int:
        return len(self.vectors)

    def precise_vectors(self) -> np.ndarray:
        """Return `vectors` in float64, in which equal distances stay equal to twelve decimals."""
        if self.metric == "cosine":
            return unit_rows(self.source, np.float64)
        return _standardised(self.source)[0]

    @cached_property
    def content_ranks(self) -> np.ndarray:
        """(n,) a rank for each row that follows from its vector alone. Equal vectors share one."""
        # Adding zero turns -0.0 into 0.0, whose bytes differ.
        rows = np.add(self.source, 0, order="C")
        as_bytes = rows.view(f"V{rows.shape[1] * rows.itemsize}").ravel()
        _, firsts, inverse = np.unique(as_bytes, return_index=True, return_inverse=True)
        # Unlike the order of their bytes, the order along a fixed direction survives rounding of the vectors.
        direction = np.random.default_rng(0).normal(size=self.vectors.shape[1])
        heights = np.einsum("ij,j->i", self.vectors[firsts], direction)
        return np.argsort(np.argsort(heights, kind="stable"))[inverse]

    def _find(self, k: int) -> tuple[np.ndarray, np.ndarray]:
        # Beside one far outlier or one dominant column, float32 could not tell the nearest rows apart.
        return nearest_rows(self.vectors if self.metric == "cosine" else self.precise_vectors(), k)

    @cached_property
    def _search(self) -> tuple[np.ndarray, np.ndarray]:
        # Lazy, because the search compares every pair, and a projection such as PCA does not need it.
        return self._find(min(SEARCH_DEPTH, len(self) - 1))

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
            return self._find(k)
        return self.neighbours[:, :k], self.distances[:, :k]


def make_index(vectors: np.ndarray, metric: Metric = "cosine") -> NeighbourIndex:
    """Prepare (n, d) vectors for reducers and scores.

    Under "cosine" each row is scaled to unit length. Under "euclidean" all rows are moved and scaled alike, so
    that a reducer's settings mean the same whatever the data's units.
    """
    if metric == "cosine":
        return NeighbourIndex(unit_rows(vectors), metric, 1.0, vectors)
    standardised, unit = _standardised(vectors)
    return NeighbourIndex(standardised.astype(np.float32), metric, unit, vectors)


def _standardised(vectors: np.ndarray) -> tuple[np.ndarray, float]:
    """Centre on the median and divide by the median distance from it, which outliers do not sway."""
    offsets = vectors.astype(np.float64, order="C")
    offsets -= np.median(offsets, axis=0)
    largest = np.abs(offsets).max()
    if not largest:
        return offsets, 1.0
    offsets /= largest  # Or the squares of extreme values would overflow.
    lengths = np.linalg.norm(offsets, axis=1)
    typical = np.median(lengths[lengths > 0])
    offsets /= typical
    return offsets, float(largest * typical)


def canonical_order(index: NeighbourIndex, *columns: np.ndarray) -> np.ndarray:
    """Return the rows in a pseudo-random order that depends on their content, and not on the order given.

    Rows with equal vectors are ordered by the (n,) `columns`, the first of which counts most.
    """
    by_content = np.lexsort([*reversed(columns), index.content_ranks])
    return np.random.default_rng(0).permutation(by_content)


def once_per_index(find: Callable[[NeighbourIndex], Found]) -> Callable[[NeighbourIndex], Found]:
    """Cache what `find` returns for each index, for as long as that index lives."""
    found: WeakKeyDictionary[NeighbourIndex, Found] = WeakKeyDictionary()

    def cached(index: NeighbourIndex) -> Found:
        if index not in found:
            found[index] = find(index)
        return found[index]

    return cached


def unit_rows(vectors: np.ndarray, dtype: type = np.float32) -> np.ndarray:
    """Scale each row to length 1. A row of zeros stays zero."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors, dtype=np.float64))[:, None]
    return np.divide(vectors, np.where(lengths > 0, lengths, 1), out=np.empty(vectors.shape, dtype))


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
