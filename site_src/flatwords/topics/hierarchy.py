"""A hierarchy of clusters: Louvain's communities (Blondel et al. 2008), merged by Ward's rule (1963)."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist
from sknetwork.clustering import Louvain

from flatwords.neighbours import row_blocks
from flatwords.topics.graph import centres, membership

VOTING_ROUNDS = 4


@dataclass(frozen=True)
class Hierarchy:
    """Small communities of rows, and the clusters into which they merge."""

    communities: np.ndarray
    """(rows,) each row's community."""
    clusters: np.ndarray
    """(clusters, communities) 1 where a cluster holds a community. The cluster of all rows is left out."""
    cuts: dict[int, list[int]]
    """For each count from 2 to the number of communities, the clusters that divide the rows into so many."""

    @property
    def sizes(self) -> np.ndarray:
        """(clusters,) the rows in each cluster."""
        return self.clusters @ np.bincount(self.communities)

    def labels(self, count: int) -> np.ndarray:
        """Return each row's place in `cuts[count]`."""
        return self.clusters[self.cuts[count]].argmax(axis=0)[self.communities]


def resolution_for(rows: int) -> float:
    """Return Louvain's resolution. It gives texts about √rows communities, and fewer above 10,000 rows."""
    return max(1.0, 0.45 * rows**0.25)


def build_hierarchy(vectors: np.ndarray, graph: sparse.csr_matrix, resolution: float) -> Hierarchy:
    """Find the graph's communities, then merge the pair that adds least variance until two clusters are left."""
    method = Louvain(resolution, "newman", return_probs=False, return_aggregate=False)
    communities = method.fit_predict(graph)
    sizes = np.bincount(communities).astype(float)
    means = centres(vectors, communities)
    # SciPy's linkage cannot start from groups of unequal size, so this is Lance and Williams's update.
    cost = cdist(means, means, "sqeuclidean") * np.outer(sizes, sizes) / np.add.outer(sizes, sizes)
    np.fill_diagonal(cost, np.inf)
    clusters = list(np.eye(len(sizes)))
    current = {slot: slot for slot in range(len(sizes))}
    cuts = {}
    while len(current) > 1:
        cuts[len(current)] = list(current.values())
        if len(current) == 2:
            break
        a, b = divmod(int(cost.argmin()), len(sizes))
        merged = (sizes[a] + sizes) * cost[a] + (sizes[b] + sizes) * cost[b] - sizes * cost[a, b]
        sizes[a] += sizes[b]
        cost[a] = cost[:, a] = merged / (sizes[a] + sizes)
        cost[b] = cost[:, b] = np.inf
        clusters.append(clusters[current[a]] + clusters[current.pop(b)])
        current[a] = len(clusters) - 1
    return Hierarchy(communities, np.array(clusters), cuts)


def refine_levels(graph: sparse.csr_matrix, levels: list[np.ndarray]) -> list[np.ndarray]:
    """Move each row to the cluster that it is most linked to, from the coarsest level down, keeping them nested.

    Merging whole communities leaves the few rows of each that belong on the other side of a coarser border.
    """
    refined = []
    above = settled = np.zeros(graph.shape[0], int)
    for level in levels:
        parents = np.zeros(level.max() + 1, int)
        parents[level] = above
        labels = level.copy()
        for _ in range(VOTING_ROUNDS):
            members = membership(labels, len(parents))
            for block in row_blocks(len(labels), len(parents)):
                # A row's vote for itself settles ties, and keeps two rows from trading places for ever.
                votes = (graph[block] @ members + members[block]).toarray()
                labels[block] = np.where(parents == settled[block, None], votes, -1).argmax(axis=1)
        refined.append(labels)
        above, settled = level, labels
    return refined
