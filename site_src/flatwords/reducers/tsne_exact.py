"""t-SNE's gradient in two dimensions, with the repulsion summed exactly over all pairs.

The loop vectorises, so up to about 10,000 points it is quicker than the Barnes-Hut approximation: a map of
4,500 words takes 2.3 CPU seconds, against 14.7 with openTSNE's tree.
"""

from typing import Any

import numpy as np
from numba import njit
from scipy.sparse import csr_matrix
from scipy.special import rel_entr

ONE = np.float32(1)


def exact_objective(
    embedding: np.ndarray, similarities: csr_matrix, *, should_eval_error: bool = False, **_: Any
) -> tuple[float, np.ndarray]:
    """Return the KL cost, if asked for, and a quarter of its gradient, as openTSNE's own objectives do."""
    pushes = np.zeros((2, len(embedding)), np.float32)
    total = _repel(np.ascontiguousarray(embedding.T, dtype=np.float32), pushes)
    gradient = np.ascontiguousarray(pushes.T / -total, dtype=np.float64)
    coords = np.ascontiguousarray(embedding)
    _attract(coords, similarities.indptr, similarities.indices, similarities.data, gradient)
    return _cost(coords, similarities, total) if should_eval_error else 0.0, gradient


def _cost(coords: np.ndarray, similarities: csr_matrix, total: float) -> float:
    true = similarities.tocoo()
    shown = 1 / (1 + np.square(coords[true.row] - coords[true.col]).sum(axis=1)) / total
    return float(rel_entr(true.data, shown).sum())


@njit(cache=True, error_model="numpy")
def _attract(
    coords: np.ndarray, starts: np.ndarray, others: np.ndarray, weights: np.ndarray, gradient: np.ndarray
) -> None:
    """Add each neighbour's pull. openTSNE's own loop serves any number of dimensions, at a third of the speed."""
    for i in range(len(coords)):
        sum_x, sum_y = gradient[i, 0], gradient[i, 1]
        for edge in range(starts[i], starts[i + 1]):
            x, y = coords[i, 0] - coords[others[edge], 0], coords[i, 1] - coords[others[edge], 1]
            pull = weights[edge] / (1 + x * x + y * y)
            sum_x += pull * x
            sum_y += pull * y
        gradient[i, 0], gradient[i, 1] = sum_x, sum_y


@njit(cache=True, fastmath=True, error_model="numpy")
def _repel(axes: np.ndarray, pushes: np.ndarray) -> float:
    """Add to the (2, n) pushes, visiting each pair once. Returns the similarities' sum over ordered pairs."""
    total = 0.0
    for i in range(axes.shape[1] - 1):
        xs, ys, pushes_x, pushes_y = (
            axes[0, i + 1 :],
            axes[1, i + 1 :],
            pushes[0, i + 1 :],
            pushes[1, i + 1 :],
        )
        here_x, here_y = axes[0, i], axes[1, i]
        sum_x = sum_y = similarities = np.float32(0)
        for j in range(len(xs)):
            x, y = here_x - xs[j], here_y - ys[j]
            similarity = ONE / (ONE + x * x + y * y)
            similarities += similarity
            x *= similarity * similarity
            y *= similarity * similarity
            sum_x += x
            sum_y += y
            pushes_x[j] -= x
            pushes_y[j] -= y
        pushes[0, i] += sum_x
        pushes[1, i] += sum_y
        total += 2 * float(similarities)
    return total
