"""The Python interface: flatten any vectors, and score any map."""

from collections.abc import Iterable, Sized
from itertools import combinations
from numbers import Integral
from typing import Any, get_args

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import issparse

from flatwords.errors import CannotFlatten, FlatwordsError, suggestion
from flatwords.metrics.choice import choose_metric
from flatwords.metrics.describe import Scored, describe_search, find_clusters, sampled_rows, score_coords
from flatwords.metrics.layouts import check_layout
from flatwords.neighbours import NeighbourIndex, make_index
from flatwords.reasons import explain
from flatwords.records import FEWEST_WORDS, MAX_WORDS, Metric
from flatwords.reducers.flatten import flatten
from flatwords.reducers.registry import REDUCERS

MOST_SPARSE_CELLS = 500_000_000
"""A sparse matrix is made dense, and this many cells take 2 to 4 GB."""


def project(
    vectors: ArrayLike,
    reducer: str = "tsne",
    dims: int = 2,
    seed: int = 0,
    *,
    metric: Metric = "cosine",
    **params: Any,
) -> np.ndarray:
    """Flatten (n, d) vectors to (n, dims) coordinates, where dims is 2 or 3.

    `metric` says what "near" means among the vectors: "cosine" or "euclidean". The same seed gives the same
    map on the same machine. A layout that collapses is never returned: FlatwordsError says what went wrong.
    """
    if dims not in (2, 3):
        raise FlatwordsError(f"dims must be 2 or 3, not {dims!r}.")
    if not isinstance(seed, Integral) or not 0 <= seed < 2**32:
        raise FlatwordsError(f"seed must be a whole number from 0 to {2**32 - 1}, not {seed!r}.")
    try:
        return flatten(
            checked_index(checked_vectors(vectors), metric), reducer, int(dims), int(seed), params
        )[0]
    except CannotFlatten as error:
        raise FlatwordsError(f"{REDUCERS[reducer].title} made no map. {explain(error.reason)}") from None


def score(
    vectors: ArrayLike,
    coords: ArrayLike,
    groups: Iterable[Any] | None = None,
    *,
    metric: Metric | None = None,
) -> dict[str, Any]:
    """Measure how true the map `coords` is to `vectors`, which have a row each for the same things.

    `groups` gives a name per row, or a missing value for a row with no group. Without a `metric`, the map is
    judged by Euclidean distance if it follows that clearly better, and otherwise by cosine.

    Returns the scores by name, with None for one that cannot be measured; the `metric` used; and `sampled`,
    which is None or the number of rows behind the all-pairs scores. Above 20,000 rows the neighbour search is
    approximate: `recall` is then the share of true neighbours that it found, and `margin` is half the width of a
    95% interval around `kept`. Both are None for fewer rows.
    """
    table = checked_vectors(vectors)
    checked_row_index(len(table), vectors=vectors, coords=coords, groups=groups)
    names = None if groups is None else checked_column(groups, "groups", len(table))
    index, positions = checked_layout(table, coords, metric)
    return score_record(index, score_coords(index, rescaled(positions), names, find_clusters(index, names)))


def score_record(index: NeighbourIndex, scored: Scored) -> dict[str, Any]:
    """Return what `score` does, given the scores."""
    search = describe_search(index)
    return {
        **scored.scores,
        "metric": index.metric,
        "sampled": sampled_rows(index),
        "recall": search["recall"] if search else None,
        "margin": scored.margin,
    }


def checked_layout(
    table: np.ndarray, coords: ArrayLike, metric: Metric | None
) -> tuple[NeighbourIndex, np.ndarray]:
    """Return the index that a caller's map is judged by, and that map, or say why it cannot be scored."""
    positions = _table(coords, "coords").astype(np.float64)
    _check_length(positions, "coords", len(table))
    if positions.shape[1] > max(3, table.shape[1]):
        raise FlatwordsError(
            "coords has more columns than vectors. Give the vectors first, and then the map."
        )
    index = checked_index(table, choose_metric(table, positions) if metric is None else metric)
    try:
        check_layout(index, positions)
    except CannotFlatten as error:
        raise FlatwordsError(f"coords cannot be scored. {explain(error.reason)}") from None
    return index, positions


def rescaled(positions: np.ndarray) -> np.ndarray:
    """Bring any units into float32's range by a power of two, which rounds no tie away."""
    return np.ldexp(positions, -np.frexp(np.ptp(positions, axis=0).max())[1])


def checked_column(values: Any, name: str, rows: int) -> list[Any]:
    """Return a caller's value for each row, with None for a missing one."""
    if not isinstance(values, Iterable) or getattr(values, "ndim", 1) != 1:
        raise FlatwordsError(
            f"{name} must have one value for each row, as a list or a column of a data frame has."
        )
    column = [None if pd.isna(value) is True else value for value in values]
    _check_length(column, name, rows)
    return column


def checked_row_index(rows: int, **given: Any) -> pd.Index:
    """Return the first index among a caller's arguments that is not 0, 1, 2 and so on, or else that one.

    The same index in two orders is refused, since rows could then be meant to match by position or by index.
    """
    indexes = {name: one.index for name, one in given.items() if isinstance(one, pd.Series | pd.DataFrame)}
    for (first, index), (name, other) in combinations(indexes.items(), 2):
        if len(other) == len(index) and not other.equals(index) and set(other) == set(index):
            raise FlatwordsError(
                f"{name} has the index of {first} in another order. To match their rows by index, pass "
                f"{name}.loc[{first}.index]. To match them by position, pass {name}.to_numpy()."
            )
    plain = pd.RangeIndex(rows)
    return next((index.copy() for index in indexes.values() if not index.equals(plain)), plain)


def _check_length(values: Sized, name: str, rows: int) -> None:
    if len(values) != rows:
        raise FlatwordsError(f"vectors has {rows:,} rows but {name} has {len(values):,}. They must match.")


def checked_vectors(vectors: ArrayLike) -> np.ndarray:
    """Return a caller's vectors as an array of finite numbers, or say what is wrong with them."""
    # Converting a table that is too long could itself take minutes.
    if shape := getattr(vectors, "shape", (len(vectors),) if isinstance(vectors, list) else ()):
        _check_rows(shape[0], fewest=0)
    table = _table(vectors, "vectors")
    _check_rows(len(table))
    return table


def _check_rows(count: int, fewest: int = FEWEST_WORDS) -> None:
    if not fewest <= count <= MAX_WORDS:
        raise FlatwordsError(f"vectors has {count:,} rows. It needs from {FEWEST_WORDS} to {MAX_WORDS:,}.")


def checked_index(table: np.ndarray, metric: Metric) -> NeighbourIndex:
    """Return the index of some checked vectors, or say why the metric does not suit them."""
    if metric not in get_args(Metric):
        raise FlatwordsError(f"metric cannot be {metric!r}. {suggestion(str(metric), get_args(Metric))}")
    if metric == "cosine" and not (filled := table.any(axis=1)).all():
        raise FlatwordsError(
            f"Row {filled.argmin()} of vectors is all zeros, and so has no cosine. "
            'Leave it out, or pass metric="euclidean".'
        )
    return make_index(table, metric)


def _table(values: Any, name: str) -> np.ndarray:
    if issparse(values):
        if np.prod(values.shape, dtype=float) > MOST_SPARSE_CELLS:
            raise FlatwordsError(
                f"{name} is a sparse matrix of shape {values.shape}, which is too large to hold dense. "
                "Reduce it to a few hundred columns first, as with scikit-learn's TruncatedSVD."
            )
        values = values.toarray()
    try:
        table = np.asarray(values)
        if table.dtype == object:  # As a Series of lists is, or a data frame of nullable columns.
            table = np.array(table.tolist())
        table = np.ascontiguousarray(table, np.float32 if table.dtype == np.float32 else np.float64)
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
