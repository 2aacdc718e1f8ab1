"""A map that keeps as many true neighbours as it can, by searching on that very count."""

import numpy as np

from flatwords.neighbours import NeighbourIndex
from flatwords.reducers.faithful.annealing import anneal
from flatwords.reducers.faithful.initialisation import initial_map


def fit(index: NeighbourIndex, dims: int, seed: int, *, effort: float = 1) -> np.ndarray:
    """Lay the rows out in 2 or 3 dimensions. Returns (n, dims); the same seed gives the same map."""
    random = np.random.default_rng(seed)
    points = anneal(index, initial_map(index, dims, random), random).astype(np.float64)
    return points - points.mean(axis=0)
