"""A shadow cast in a random direction: what a map is worth when nobody has tried."""

import numpy as np

from flatwords.neighbours import NeighbourIndex


def fit(index: NeighbourIndex, dims: int, seed: int) -> np.ndarray:
    return index.vectors @ np.random.default_rng(seed).normal(size=(index.vectors.shape[1], dims))
