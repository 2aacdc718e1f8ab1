"""UMAP (McInnes, Healy and Melville 2018), on the shared neighbour search."""

import threading
import warnings

import numpy as np
from tqdm import tqdm
from umap import UMAP

from flatwords.neighbours import NeighbourIndex

# Even hidden, UMAP's progress bar takes a lock between processes, which a worker would leak when it is stopped.
tqdm.set_lock(threading.RLock())


def fit(index: NeighbourIndex, dims: int, seed: int, *, n_neighbors: int, min_dist: float) -> np.ndarray:
    """Return the map from umap-learn's 0.5 optimiser, asked for by name because the default is due to change."""
    model = UMAP(
        n_neighbors=n_neighbors,
        n_components=dims,
        min_dist=min_dist,
        precomputed_knn=neighbours_with_self(index, n_neighbors),
        # The spectral start needs more points than it has eigenvectors to find.
        init="spectral" if len(index) > dims + 2 else "random",
        compatibility_layout=True,
        random_state=seed,
        n_jobs=1,
    )
    with warnings.catch_warnings():
        # We never place new points, which is all that the missing search index would be for.
        warnings.filterwarnings("ignore", message=r"precomputed_knn\[2\]")
        return model.fit_transform(index.vectors)


def neighbours_with_self(index: NeighbourIndex, count: int) -> tuple[np.ndarray, np.ndarray]:
    """UMAP counts a point as its own first neighbour, and quietly does worse unless that distance is exactly 0."""
    neighbours, distances = index.nearest(count - 1)
    if index.metric == "cosine":
        distances = distances**2 / 2
    itself = np.arange(len(index), dtype=np.int32)[:, None]
    return np.hstack([itself, neighbours]), np.pad(distances, ((0, 0), (1, 0)))
