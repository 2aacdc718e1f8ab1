"""Laplacian eigenmaps (Belkin and Niyogi 2003), by scikit-learn on the shared neighbour search."""

import warnings

import numpy as np
from sklearn.manifold import spectral_embedding

from flatwords.neighbours import NeighbourIndex
from flatwords.reducers.graph import connected_graph


def fit(index: NeighbourIndex, dims: int, seed: int, *, n_neighbors: int) -> np.ndarray:
    """Return the smoothest eigenvectors of the neighbour graph's normalised Laplacian."""
    neighbours, _ = index.nearest(n_neighbors)
    directed = connected_graph(neighbours, np.ones(neighbours.shape))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message="The problem size")  # It goes on with a dense solver.
        # The default solver factorises the Laplacian, which takes 6.5 s for 4,500 words. This one takes 0.1 s.
        return spectral_embedding(
            (directed + directed.T) / 2,
            n_components=dims,
            eigen_solver="lobpcg",
            eigen_tol=1e-7,
            random_state=0,
        )
