"""How much t-SNE and UMAP care about each of a point's neighbours, before either draws anything."""

import numpy as np
from openTSNE.affinity import joint_probabilities_nn
from umap.umap_ import smooth_knn_dist

from flatwords.experiments import NeighbourIndex


def tsne_shares(index: NeighbourIndex, perplexity: float) -> np.ndarray:
    """Return (n, k) Gaussian similarities to each row's neighbours, nearest first. Each row sums to 1."""
    neighbours, distances = index.nearest(min(len(index) - 1, int(3 * perplexity)))
    table = joint_probabilities_nn(
        neighbours, distances.astype(np.float64), [perplexity], symmetrize=False, normalization="point-wise"
    )
    return np.take_along_axis(table.toarray(), neighbours, axis=1)


def umap_strengths(index: NeighbourIndex, n_neighbors: int) -> np.ndarray:
    """Return (n, n_neighbors - 1) strengths of each row's own links, nearest first. The first is always 1."""
    # UMAP takes cosine distances, and counts each row as its own first neighbour.
    distances = np.pad(index.nearest(n_neighbors - 1)[1] ** 2 / 2, ((0, 0), (1, 0)))
    widths, nearest = smooth_knn_dist(distances, float(n_neighbors))[:2]
    return np.exp(-np.maximum(distances[:, 1:] - nearest[:, None], 0) / widths[:, None])
