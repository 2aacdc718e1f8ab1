"""The graph that joins each point to its nearest neighbours, which several reducers start from."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from flatwords.errors import CannotFlatten


def joined_graph(neighbours: np.ndarray, weights: np.ndarray) -> csr_array:
    """Return the (n, n) graph with these (n, k) edges. One in pieces is refused: each piece would collapse."""
    count, k = neighbours.shape
    starts = np.arange(0, count * k + 1, k, dtype=np.int32)
    graph = csr_array((weights.flatten(), neighbours.flatten(), starts), shape=(count, count))
    pieces = connected_components(graph, directed=False, return_labels=False)
    if pieces > 1:
        raise CannotFlatten(
            f"Joining each word to its {k} nearest leaves {pieces} separate islands, "
            "and this method cannot place one island against another. A larger n_neighbors may join them."
        )
    return graph


def fixed_start(count: int) -> np.ndarray:
    """A starting vector for an eigensolver, which would otherwise draw another one on each run."""
    return np.random.default_rng(0).uniform(-1, 1, count)


def with_fixed_signs(axes: np.ndarray) -> np.ndarray:
    """An eigenvector's sign is arbitrary. Make the entry farthest from zero positive."""
    return axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])])
