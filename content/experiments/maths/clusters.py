"""Ways to sort unit vectors into clusters, and measures of the outcome.

Clusters are numbered from 0, largest first. A row that is in none has the label NO_GROUP.
"""

import numpy as np
from scipy import sparse
from scipy.cluster import hierarchy
from sklearn.cluster import DBSCAN, KMeans
from sklearn.metrics import adjusted_mutual_info_score
from sknetwork.clustering import Louvain

from flatwords.experiments import NO_GROUP, row_blocks, unit_rows


def by_size(labels: np.ndarray) -> np.ndarray:
    """Renumber clusters from the largest down. A cluster of one row is no cluster."""
    names, members, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    sizes[names == NO_GROUP] = 0
    ranks = np.argsort(np.argsort(-sizes, kind="stable"))
    return np.where(sizes > 1, ranks, NO_GROUP)[members]


def ward_tree(units: np.ndarray) -> np.ndarray:
    """Merge rows by Ward's (1963) rule, and return SciPy's linkage matrix.

    The distances come from a matrix product: 10,000 rows of 768 take 5 seconds, against 25 with SciPy's own.
    """
    count = len(units)
    distances = np.empty(count * (count - 1) // 2)
    filled = 0
    for block in row_blocks(count, count):
        table = np.sqrt(np.maximum(2 - 2 * (units[block] @ units[block.start :].T), 0))
        later = table[np.triu(np.ones(table.shape, dtype=bool), 1)]
        distances[filled : filled + len(later)] = later
        filled += len(later)
    return hierarchy.linkage(distances, "ward")


def cut_tree(tree: np.ndarray, clusters: int) -> np.ndarray:
    """Undo the last merges of a linkage matrix, to leave at most so many clusters."""
    return by_size(hierarchy.fcluster(tree, clusters, "maxclust"))


def kmeans(units: np.ndarray, clusters: int, seed: int = 0) -> np.ndarray:
    """Cluster rows by one run of k-means."""
    return by_size(KMeans(clusters, n_init=1, random_state=seed).fit_predict(units))


def cosine_graph(units: np.ndarray, threshold: float) -> sparse.csr_matrix:
    """Link every two rows whose cosine reaches `threshold`, which is above 0. A link's weight is that cosine."""
    parts = []
    for block in row_blocks(len(units), len(units)):
        table = np.triu(units[block] @ units[block.start :].T, 1)
        rows, columns = np.nonzero(table >= threshold)
        links = (table[rows, columns], (rows, columns + block.start))
        parts.append(sparse.csr_matrix(links, shape=(len(table), len(units))))
    upper = sparse.vstack(parts, format="csr")
    return upper + upper.T


def stronger_links(graph: sparse.csr_matrix, threshold: float) -> sparse.csr_matrix:
    """The graph of a higher threshold, without another pass over all pairs."""
    kept = graph.copy()
    kept.data[kept.data < threshold] = 0
    kept.eliminate_zeros()
    return kept


def dbscan(graph: sparse.csr_matrix, crowd: int) -> np.ndarray:
    """Grow clusters along links (Ester et al. 1996), through rows that have `crowd` or more, counting themselves."""
    # Every link is near enough already, so all may be given one length.
    lengths = graph.sign() + sparse.identity(graph.shape[0], format="csr")
    return by_size(DBSCAN(eps=2, min_samples=crowd, metric="precomputed").fit_predict(lengths))


def louvain(graph: sparse.csr_matrix, resolution: float, seed: int = 0) -> np.ndarray:
    """Find communities (Blondel et al. 2008). A higher resolution gives smaller ones."""
    if not graph.nnz:
        return np.full(graph.shape[0], NO_GROUP)
    method = Louvain(
        resolution,
        "newman",
        shuffle_nodes=True,
        return_probs=False,
        return_aggregate=False,
        random_state=seed,
    )
    return by_size(method.fit_predict(graph))


def cluster_sizes(labels: np.ndarray) -> np.ndarray:
    """The number of rows in each cluster."""
    return np.bincount(labels[labels != NO_GROUP])


def _cluster_sums(units: np.ndarray, labels: np.ndarray) -> np.ndarray:
    rows = np.flatnonzero(labels != NO_GROUP)
    membership = sparse.csr_matrix(
        (np.ones(len(rows), np.float32), (labels[rows], rows)), shape=(labels.max() + 1, len(units))
    )
    return membership @ units


def silhouettes(units: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Each row's silhouette (Rousseeuw 1987) by cosine distance: -1 to 1, higher is more clearly in its cluster.

    It is NaN for a row in no cluster, and for every row if there is only one. A row's mean cosine to a cluster is its
    product with the cluster's mean, so this is exact without visiting any pair: 10,000 rows of 768 take 0.04
    seconds, against 4 with scikit-learn, and the sweeps score some sixty clusterings.
    """
    sizes = cluster_sizes(labels)
    found = np.full(len(units), np.nan)
    if len(sizes) < 2:
        return found
    sums = _cluster_sums(units, labels)
    clustered = np.flatnonzero(labels != NO_GROUP)
    for block in row_blocks(len(clustered), len(sizes)):
        rows = clustered[block]
        own = (np.arange(len(rows)), labels[rows])
        distances = sizes - units[rows] @ sums.T
        inside = distances[own] / (sizes[labels[rows]] - 1)
        distances[own] = np.inf
        outside = (distances / sizes).min(axis=1)
        found[rows] = (outside - inside) / np.maximum(inside, outside)
    return found


def members_from_the_centre(units: np.ndarray, labels: np.ndarray) -> list[np.ndarray]:
    """Each cluster's rows, from the most typical to the least."""
    centres = unit_rows(_cluster_sums(units, labels))
    members = [np.flatnonzero(labels == cluster) for cluster in range(len(centres))]
    return [
        rows[np.argsort(-(units[rows] @ centre), kind="stable")]
        for rows, centre in zip(members, centres, strict=True)
    ]


def pairs_together(labels: np.ndarray, pairs: np.ndarray) -> tuple[float, float]:
    """The share of some (m, 2) pairs of rows that lie in one cluster, and the share of all pairs that do.

    The first less the second is 0 for one giant cluster, for no clusters and for random ones.
    """
    first, second = labels[pairs].T
    sizes = cluster_sizes(labels)
    chance = (sizes * (sizes - 1)).sum() / (len(labels) * (len(labels) - 1))
    return float(((first == second) & (first != NO_GROUP)).mean()), float(chance)


def agreement(first: np.ndarray, second: np.ndarray) -> float:
    """Adjusted mutual information (Vinh et al. 2010): 1 for the same clusters, about 0 for unrelated ones.

    Rows in no cluster count as clusters of one, so leaving two rows out is not taken for grouping them.
    """
    apart = [np.where(labels == NO_GROUP, -1 - np.arange(len(labels)), labels) for labels in (first, second)]
    return float(adjusted_mutual_info_score(*apart))
