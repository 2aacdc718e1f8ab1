"""Locally linear embedding (Roweis and Saul 2000).

scikit-learn factorises this matrix as a sparse one. For word vectors the factors fill in almost
completely, so a dense factorisation gives the same map several times sooner.
"""

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.sparse import eye_array
from scipy.sparse.linalg import LinearOperator, eigsh

from flatwords.neighbours import NeighbourIndex, row_blocks
from flatwords.reducers.graph import fixed_start, joined_graph, with_fixed_signs

SHIFT = 1e-10
"""The cost matrix always has an eigenvalue of zero. This lifts it clear of rounding error."""


def fit(index: NeighbourIndex, dims: int, seed: int, *, n_neighbors: int, reg: float) -> np.ndarray:
    neighbours, _ = index.nearest(n_neighbors)
    count = len(index)
    miss = eye_array(count) - joined_graph(neighbours, _recipes(index.vectors, neighbours, reg))
    cost = (miss.T @ miss + SHIFT * eye_array(count)).toarray(order="F")
    factor = cho_factor(cost, overwrite_a=True, check_finite=False)

    def solve(vector: np.ndarray) -> np.ndarray:
        # Taking the mean away removes the useless answer that puts every word on one spot.
        solved = cho_solve(factor, vector - vector.mean(), check_finite=False)
        return solved - solved.mean()

    _, axes = eigsh(LinearOperator((count, count), solve, dtype=float), dims, v0=fixed_start(count), tol=1e-8)
    return with_fixed_signs(axes[:, ::-1])


def _recipes(vectors: np.ndarray, neighbours: np.ndarray, reg: float) -> np.ndarray:
    """The weights, summing to 1, with which each point is best mixed from its neighbours."""
    count, k = neighbours.shape
    weights = np.empty((count, k))
    for block in row_blocks(count, k * max(k, vectors.shape[1])):
        offsets = vectors[neighbours[block]].astype(np.float64) - vectors[block, None]
        gram = offsets @ offsets.transpose(0, 2, 1)
        trace = np.trace(gram, axis1=1, axis2=2)
        gram += (reg * np.where(trace > 0, trace, 1))[:, None, None] * np.eye(k)
        weights[block] = np.linalg.solve(gram, np.ones(k))
    return weights / weights.sum(axis=1, keepdims=True)
