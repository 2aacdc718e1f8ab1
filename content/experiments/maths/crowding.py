"""How distances bunch up as dimensions are added (Beyer et al. 1999)."""

import numpy as np
from scipy.spatial.distance import pdist, squareform


def relative_distances(points: np.ndarray) -> np.ndarray:
    """Every pair's distance as a multiple of the mean distance, in the order of scipy's pdist."""
    distances = pdist(points)
    return distances / distances.mean()


def nearest_to_farthest(distances: np.ndarray) -> float:
    """A typical point's nearest distance as a share of its farthest: towards 1, "near" means nothing."""
    table = squareform(distances)
    farthest = table.max(axis=1)
    np.fill_diagonal(table, np.inf)
    return float(np.median(table.min(axis=1) / farthest))
