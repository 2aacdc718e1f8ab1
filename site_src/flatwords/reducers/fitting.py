"""The code of each reducer in `registry.REDUCERS`."""

from collections.abc import Callable

import numpy as np

from flatwords.reducers import drlim, isomap, kernel_pca, laplacian, lle, mds, pca, random

Fit = Callable[..., np.ndarray]
"""`fit(index, dims, seed, **settings)` returns (n, dims) coordinates, or raises CannotFlatten."""

FITS: dict[str, Fit] = {
    "pca": pca.fit,
    "kernel-pca": kernel_pca.fit,
    "lle": lle.fit,
    "laplacian": laplacian.fit,
    "drlim": drlim.fit,
    "isomap": isomap.fit,
    "mds": mds.fit,
    "random": random.fit,
}


def fit_function(name: str) -> Fit:
    """Return a reducer's `fit`. Those that need openTSNE or Numba, which are slow to load, are imported on demand."""
    if name == "tsne":
        from flatwords.reducers import tsne

        return tsne.fit
    if name == "umap":
        from flatwords.reducers import umap

        return umap.fit
    if name == "faithful":
        from flatwords.reducers import faithful

        return faithful.fit
    return FITS[name]
