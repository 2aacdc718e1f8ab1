"""PCA on a Gaussian measure of likeness, in place of the vectors (Schölkopf, Smola and Müller 1998)."""

import numpy as np
from sklearn.decomposition import KernelPCA

from flatwords.neighbours import NeighbourIndex


def fit(index: NeighbourIndex, dims: int, seed: int, *, gamma: float) -> np.ndarray:
    """Return the leading components under the kernel exp(-gamma * squared distance), on normalised vectors."""
    model = KernelPCA(dims, kernel="rbf", gamma=gamma, random_state=0)
    # Rounding in float32 can give a small table negative eigenvalues, which scikit-learn refuses.
    return model.fit_transform(index.vectors.astype(np.float64 if len(index) <= 1000 else np.float32))
