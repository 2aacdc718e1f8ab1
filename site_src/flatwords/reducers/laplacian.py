"""Laplacian eigenmaps (Belkin and Niyogi 2003).

The Laplacian's smallest eigenvectors are the largest of the normalised graph. Asking for those needs no
factorisation, which is where scikit-learn spends its time, and so this scales to any map.
"""

import numpy as np
from scipy.sparse import diags_array
from scipy.sparse.linalg import eigsh

from flatwords.neighbours import NeighbourIndex
from flatwords.reducers.graph import fixed_start, joined_graph, with_fixed_signs


def fit(index: NeighbourIndex, dims: int, seed: int, *, n_neighbors: int) -> np.ndarray:
    neighbours, _ = index.nearest(n_neighbors)
    directed = joined_graph(neighbours, np.ones(neighbours.shape))
    graph = (directed + directed.T) / 2
    scale = diags_array(graph.sum(axis=1) ** -0.5)
    _, axes = eigsh(scale @ graph @ scale, dims + 1, which="LA", v0=fixed_start(len(index)), tol=1e-10)
    # The very largest puts every word on one spot, and is left out.
    return with_fixed_signs(scale @ axes[:, -2::-1])
