"""The graph that joins each point to its nearest neighbours, which several reducers start from."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from flatwords.errors import CannotFlatten
from flatwords.records import reason


def connected_graph(neighbours: np.ndarray, weights: np.ndarray) -> csr_array:
    """Return the (n, n) graph with these (n, k) edges. One in pieces is refused: each piece would collapse."""
    count, k = neighbours.shape
    starts = np.arange(0, count * k + 1, k, dtype=np.int32)
    graph = csr_array((weights.flatten(), neighbours.flatten(), starts), shape=(count, count))
    pieces = connected_components(graph, directed=False, return_labels=False)
    if pieces > 1:
        raise CannotFlatten(reason("islands", neighbours=k, count=int(pieces)))
    return graph
