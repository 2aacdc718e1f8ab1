"""The Python interface: flatten any vectors, and score any map."""

from collections.abc import Iterable
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from flatwords.errors import FlatwordsError
from flatwords.metrics.describe import find_labellings, score_coords, snap
from flatwords.metrics.scores import scored_rows
from flatwords.neighbours import NeighbourIndex, make_index
from flatwords.records import FEWEST_WORDS, Scores
from flatwords.reducers.flatten import flatten

MOST_ROWS = 100_000


def project(
    vectors: ArrayLike, reducer: str = "tsne", dims: int = 2, seed: int = 0, **params: Any
) -> np.ndarray:
    """Flatten (n, d) vectors to (n, dims) coordinates, where dims is 2 or 3.

    Rows are scaled to unit length first, so "near" means cosine. The same seed gives the same map on the
    same machine. A layout that collapses is never returned: FlatwordsError says what went wrong.
    """
    if dims not in (2, 3):
        raise FlatwordsError(f"dims must be 2 or 3, not {dims!r}.")
    if not isinstance(seed, Integral) or not 0 <= seed < 2**32:
        raise FlatwordsError(f"seed must be a whole number from 0 to {2**32 - 1}, not {seed!r}.")
    return flatten(_cloud(vectors), reducer, int(dims), int(seed), params)[0]


def score(vectors: ArrayLike, coords: ArrayLike, groups: Iterable[Any] | None = None) -> Scores:
    """Measure how true the map `coords` is to `vectors`, which have a row each for the same things.

    `groups` gives a name per row, or None for a row with no group. Returns the scores by name, with None for
    one that cannot be measured. `sampled` is None, or the number of rows behind the all-pairs scores.
    """
    index = _cloud(vectors)
    positions = _table(coords, "coords").astype(np.float64)
    # A data frame marks an empty cell with NaN, the one value that differs from itself.
    names = None if groups is None else [None if name != name else name for name in groups]
    for name, rows in (("coords", positions), ("groups", names)):
        if rows is not None and len(rows) != len(index):
            raise FlatwordsError(
                f"vectors has {len(index):,} rows but {name} has {len(rows):,}. They must match."
            )
    if positions.shape[1] > max(3, index.vectors.shape[1]):
        raise FlatwordsError(
            "coords has more columns than vectors. Give the vectors first, and then the map."
        )
    snap(index, positions)
    # A power of two brings any units into float32's range without rounding a single tie away.
    positions = np.ldexp(positions, -np.frexp(np.ptp(positions, axis=0).max())[1])
    sample = len(scored_rows(len(index)))
    measured, _ = score_coords(index, positions, find_labellings(index, names))
    return measured | {"sampled": sample if sample < len(index) else None}


def _cloud(vectors: ArrayLike) -> NeighbourIndex:
    table = _table(vectors, "vectors")
    if not FEWEST_WORDS <= len(table) <= MOST_ROWS:
        raise FlatwordsError(
            f"vectors has {len(table):,} rows. It needs from {FEWEST_WORDS} to {MOST_ROWS:,}."
        )
    if not (filled := table.any(axis=1)).all():
        raise FlatwordsError(
            f"Row {filled.argmin()} of vectors is all zeros, and so has no cosine. Leave it out."
        )
    return make_index(table)


def _table(values: ArrayLike, name: str) -> np.ndarray:
    try:
        table = np.asarray(values)
        table = table if table.dtype == np.float32 else table.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise FlatwordsError(
            f"{name} must be a table of numbers, with rows of equal length ({error})."
        ) from error
    if table.ndim != 2 or not table.shape[1]:
        raise FlatwordsError(f"{name} must be a table with a row per item, but its shape is {table.shape}.")
    if not (finite := np.isfinite(table).all(axis=1)).all():
        raise FlatwordsError(
            f"Row {finite.argmin()} of {name} holds NaN or infinity. Mend it or leave it out."
        )
    return table
