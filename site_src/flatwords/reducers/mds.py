"""Multidimensional scaling: fits all distances, or only their order (Kruskal 1964)."""

import numpy as np
from sklearn.manifold import MDS

from flatwords.neighbours import NeighbourIndex
from flatwords.reducers import pca


def fit(index: NeighbourIndex, dims: int, seed: int, *, scaling: str) -> np.ndarray:
    """Minimise stress from a PCA start. `scaling` is "metric" or "ordinal"."""
    model = MDS(dims, metric_mds=scaling == "metric", n_init=1, init="classical_mds")
    return model.fit_transform(index.vectors.astype(np.float64), init=pca.fit(index, dims, seed))
