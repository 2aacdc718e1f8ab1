"""Isomap: keeps distances as walked from neighbour to neighbour (Tenenbaum, de Silva and Langford 2000)."""

import numpy as np
from scipy.sparse.csgraph import shortest_path
from sklearn.manifold import ClassicalMDS

from flatwords.neighbours import NeighbourIndex
from flatwords.reducers.graph import connected_graph


def fit(index: NeighbourIndex, dims: int, seed: int, *, n_neighbors: int) -> np.ndarray:
    """Return classical scaling of the shortest paths through the neighbour graph."""
    walked = shortest_path(connected_graph(*index.nearest(n_neighbors)), directed=False)
    with np.errstate(invalid="ignore"):  # An axis with a negative eigenvalue has no length, and lies flat.
        return np.nan_to_num(ClassicalMDS(dims, metric="precomputed").fit_transform(walked))
