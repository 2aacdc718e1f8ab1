"""Principal component analysis: the flat view that keeps the most spread (Pearson 1901)."""

import numpy as np
from sklearn.decomposition import PCA

from flatwords.neighbours import NeighbourIndex


def fit(index: NeighbourIndex, dims: int, seed: int) -> np.ndarray:
    """Return the leading principal components, with zeros for any that the data lacks."""
    count, width = index.vectors.shape
    found = min(dims, width)
    # Both solvers are exact. The default one turns approximate on tables of our size.
    solver = "covariance_eigh" if count > width else "full"
    # A large table is used as it is, since a copy in float64 could take gigabytes.
    vectors = index.vectors if index.approximate else index.vectors.astype(np.float64)
    coords = PCA(found, svd_solver=solver).fit_transform(vectors).astype(np.float64)
    return np.pad(coords, ((0, 0), (0, dims - found)))
