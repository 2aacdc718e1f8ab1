"""A Gaussian random projection: the baseline that uses nothing about the data."""

import numpy as np

from flatwords.neighbours import NeighbourIndex


def fit(index: NeighbourIndex, dims: int, seed: int) -> np.ndarray:
    """Multiply the vectors by a seeded Gaussian matrix."""
    matrix = np.random.default_rng(seed).normal(size=(index.vectors.shape[1], dims))
    # A float64 matrix makes NumPy copy all the vectors.
    return index.vectors @ (matrix.astype(np.float32) if index.approximate else matrix)
