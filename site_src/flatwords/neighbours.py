"""Points in their full space, with the one neighbour search that reducers and scores share."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from flatwords.progress import announce, counted
from flatwords.records import EXACT_ROWS, Metric

SEARCH_DEPTH = 91
"""Neighbours found in advance: enough for t-SNE, which wants three times its usual perplexity of 30."""

APPROXIMATE_DEPTH = 31
"""The same for an approximate search, whose time grows with its depth: enough for the scores and `faithful`."""

BLOCK_CELLS = 2_000_000
"""Cells of an all-pairs table held at once, so that memory grows with the words and not with the pairs."""


class Scaling(NamedTuple):
    """How the Euclidean metric moves and scales all rows alike."""

    centre: np.ndarray
    largest: float
    """The largest offset from the centre. Without a division by it, the squares of extreme values would overflow."""
    typical: float
    """The median distance from the centre, as a share of `largest`."""

    def apply(self, rows: np.ndarray) -> np.ndarray:
        """Return the rows normalised, in float64."""
        return (rows.astype(np.float64, order="C") - self.centre) / self.largest / self.typical


@dataclass(frozen=True, eq=False)
class NeighbourIndex:
    """Normalised vectors and their nearest neighbours. `make_index` makes one."""

    vectors: np.ndarray
    """(n, d) float32, normalised so that Euclidean distance ranks as the metric does and is of the order of 1."""
    source: np.ndarray
    """The vectors as they were given."""
    scaling: Scaling | None
    """None under cosine, which scales each row by itself."""

    def __len__(self) -> int:
        return len(self.vectors)

    @property
    def metric(self) -> Metric:
        """What "near" means."""
        return "euclidean" if self.scaling else "cosine"

    @property
    def unit(self) -> float:
        """What a distance of 1 between `vectors` measures in the units of `source`. Under cosine it is 1."""
        return self.scaling.largest * self.scaling.typical if self.scaling else 1.0

    @property
    def approximate(self) -> bool:
        """Whether there are too many rows to compare every pair, so that the search may miss a neighbour."""
        return len(self) > EXACT_ROWS

    def precise_vectors(self, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Return rows of `vectors` in float64, in which equal distances stay equal to twelve decimals."""
        chosen = self.source[rows]
        return self.scaling.apply(chosen) if self.scaling else unit_rows(chosen, np.float64)

    @cached_property
    def content_ranks(self) -> np.ndarray:
        """(n,) a rank for each row that follows from its vector alone. Equal vectors share one."""
        count, width = self.source.shape
        keys = []
        for block in counted("Finding repeated rows", row_blocks(count, width)):
            # Adding zero turns -0.0 into 0.0, whose bytes differ.
            rows = np.add(self.source[block], 0, order="C")
            if self.approximate:  # Sorting the rows themselves would take three copies of them.
                keys.append(
                    np.frombuffer(b"".join(blake2b(row, digest_size=16).digest() for row in rows), "V16")
                )
            else:
                keys.append(rows.view(f"V{width * rows.itemsize}").ravel())
        _, firsts, inverse = np.unique(np.concatenate(keys), return_index=True, return_inverse=True)
        # Unlike the order of their bytes, the order along a fixed direction survives rounding of the vectors.
        heights = np.einsum("ij,j->i", self.vectors, np.random.default_rng(0).normal(size=width))[firsts]
        return np.argsort(np.argsort(heights, kind="stable"))[inverse]

    def _find(self, k: int) -> tuple[np.ndarray, np.ndarray]:
        if self.approximate:
            return _approximate_nearest(self, k)
        # Beside one far outlier or one dominant column, float32 could not tell the nearest rows apart.
        return nearest_rows(self.vectors if self.metric == "cosine" else self.precise_vectors(), k)

    @cached_property
    def _search(self) -> tuple[np.ndarray, np.ndarray]:
        # Lazy, because the search is slow, and a projection such as PCA does not need it.
        return self._find(APPROXIMATE_DEPTH if self.approximate else min(SEARCH_DEPTH, len(self) - 1))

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
        # Sentence vectors come normalised, and a copy of a million takes gigabytes.
        shared = len(vectors) > EXACT_ROWS and _are_unit_rows(vectors)
        return NeighbourIndex(vectors if shared else unit_rows(vectors), vectors, None)
    scaling, normalised = _find_scaling(vectors), np.empty(vectors.shape, np.float32)
    for block in row_blocks(*vectors.shape):
        normalised[block] = scaling.apply(vectors[block])
    return NeighbourIndex(normalised, vectors, scaling)


def _are_unit_rows(vectors: np.ndarray) -> bool:
    if vectors.dtype != np.float32 or not (vectors.flags.c_contiguous and vectors.flags.writeable):
        return False
    return bool(np.abs(np.einsum("ij,ij->i", vectors, vectors) - 1).max() < 4e-6)


def _find_scaling(vectors: np.ndarray) -> Scaling:
    """Centre on the median and divide by the median distance from it, which outliers do not sway."""
    count, width = vectors.shape
    centre = np.array([np.median(column.astype(np.float64)) for column in vectors.T])
    largest = float(max((vectors.max(axis=0) - centre).max(), (centre - vectors.min(axis=0)).max()))
    if not largest:
        return Scaling(centre, 1.0, 1.0)
    offsets = (Scaling(centre, largest, 1.0).apply(vectors[block]) for block in row_blocks(count, width))
    lengths = np.concatenate([np.linalg.norm(rows, axis=1) for rows in offsets])
    return Scaling(centre, largest, float(np.median(lengths[lengths > 0])))


def canonical_order(index: NeighbourIndex, *columns: np.ndarray) -> np.ndarray:
    """Return the rows in a pseudo-random order that depends on their content, and not on the order given.

    Rows with equal vectors are ordered by the (n,) `columns`, the first of which counts most.
    """
    by_content = np.lexsort([*reversed(columns), index.content_ranks])
    return np.random.default_rng(0).permutation(by_content)


def once_per_index[Found](find: Callable[[NeighbourIndex], Found]) -> Callable[[NeighbourIndex], Found]:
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


def row_blocks(rows: int, columns: int, least: int = 64) -> Iterator[slice]:
    """Cut the rows of a rows-by-columns table into slices that are small enough to hold."""
    step = max(least, BLOCK_CELLS // max(columns, 1))
    return (slice(start, min(start + step, rows)) for start in range(0, rows, step))


def squared_distances(vectors: np.ndarray, rows: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
    """Yield squared distances from the chosen rows to all rows, in blocks. A row is infinitely far from itself."""
    # Centring moves no distance, and keeps float32 exact enough where all vectors lean the same way.
    centred = vectors - vectors.mean(axis=0)
    lengths = np.einsum("ij,ij->i", centred, centred)
    for block in counted("Comparing rows", row_blocks(len(rows), len(vectors))):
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


def _approximate_nearest(index: NeighbourIndex, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Find nearly all of the k nearest other rows of every row, by NN-descent (Dong, Charikar and Li 2011)."""
    announce("Finding neighbours (the first time, compiling adds a minute or two)")
    from pynndescent import NNDescent  # Slow to load.

    with warnings.catch_warnings():
        warnings.filterwarnings(
            "ignore", message="Failed to correctly find"
        )  # Those rows are searched below.
        found, distances = NNDescent(index.vectors, n_neighbors=k + 1, random_state=0).neighbor_graph
    # A row comes first among its own neighbours, unless it has copies: then it may come later, or not at all.
    others = found != np.arange(len(found))[:, None]
    others[others.all(axis=1), -1] = False
    found, distances = (table[others].reshape(-1, k) for table in (found, distances))
    if len(short := np.flatnonzero((found < 0).any(axis=1))):
        found[short], distances[short] = nearest_rows(index.vectors, k, short)
    return found.astype(np.int32, copy=False), distances.astype(np.float32, copy=False)
