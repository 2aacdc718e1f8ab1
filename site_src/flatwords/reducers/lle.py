"""Locally linear embedding (Roweis and Saul 2000).

scikit-learn factorises this matrix as a sparse one. For word vectors the factors fill in almost
completely, so a dense factorisation gives the same map sooner: 1.6 CPU seconds for 4,500 words, against 8.0.
"""

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.sparse import eye_array
from scipy.sparse.linalg import LinearOperator, eigsh

from flatwords.neighbours import NeighbourIndex, row_blocks
from flatwords.reducers.graph import connected_graph

SHIFT = 1e-10
"""The cost matrix always has an eigenvalue of zero. This lifts it clear of rounding error."""


def fit(index: NeighbourIndex, dims: int, seed: int, *, n_neighbors: int, reg: float) -> np.ndarray:
    """Return the coordinates in which each row is best rebuilt from its neighbours, by the same weights."""
    neighbours, _ = index.nearest(n_neighbors)
    count = len(index)
    residual = eye_array(count) - connected_graph(
        neighbours, _reconstruction_weights(index.vectors, neighbours, reg)
    )
    cost = (residual.T @ residual + SHIFT * eye_array(count)).toarray(order="F")
    factor = cho_factor(cost, overwrite_a=True, check_finite=False)

    def solve(vector: np.ndarray) -> np.ndarray:
        # Taking the mean away removes the trivial eigenvector, which puts every word on one spot.
        solved = cho_solve(factor, vector - vector.mean(), check_finite=False)
        return solved - solved.mean()

    # Without a fixed start and fixed signs, the eigensolver would give another map on each run.
    start = np.random.default_rng(0).uniform(-1, 1, count)
    axes = eigsh(LinearOperator((count, count), solve, dtype=float), dims, v0=start, tol=1e-8)[1][:, ::-1]
    return axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(dims)])


def _reconstruction_weights(vectors: np.ndarray, neighbours: np.ndarray, reg: float) -> np.ndarray:
    """The weights, summing to 1, with which each point is best rebuilt from its neighbours."""
    count, k = neighbours.shape
    weights = np.empty((count, k))
    for block in row_blocks(count, k * max(k, vectors.shape[1])):
        offsets = vectors[neighbours[block]].astype(np.float64) - vectors[block, None]
        gram = offsets @ offsets.transpose(0, 2, 1)
        trace = np.trace(gram, axis1=1, axis2=2)
        gram += (reg * np.where(trace > 0, trace, 1))[:, None, None] * np.eye(k)
        weights[block] = np.linalg.solve(gram, np.ones(k))
    return weights / weights.sum(axis=1, keepdims=True)
