"""How well groups stand apart. These scores reward separation, whether or not it is true."""

import warnings
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csc_array
from sklearn import config_context
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import davies_bouldin_score, silhouette_score
from threadpoolctl import threadpool_limits

from flatwords.metrics.scores import sample_size
from flatwords.metrics.truth import PreciseRows, headline_count
from flatwords.neighbours import NeighbourIndex, canonical_order, row_blocks
from flatwords.progress import announce
from flatwords.records import EXACT_ROWS, Reason, Scores, reason

GROUP_SCORES = ("silhouette", "davies_bouldin", "consistency")
NO_GROUP = -1
MOST_CLUSTERS = 1000
"""On a large map. Their cost grows as rows times clusters."""


def group_numbers(groups: Sequence[object]) -> np.ndarray:
    """Number the groups in order of appearance. An empty name means that the row has no group."""
    numbers: dict[object, int] = {}
    return np.array(
        [NO_GROUP if name in ("", None) else numbers.setdefault(name, len(numbers)) for name in groups]
    )


def why_unscorable(labels: np.ndarray) -> Reason | None:
    """Say why these group numbers can have no separation scores, or return None if they can."""
    grouped = labels[labels != NO_GROUP]
    distinct = len(np.unique(grouped))
    if distinct < 2:
        return reason("too_few_groups")
    if distinct == len(grouped):
        return reason("no_group_of_two")
    return None


def cluster_count(labels: np.ndarray) -> int:
    """How many k-means clusters to score: as many as there are groups, or else one per five rows, up to ten."""
    return min(10, max(2, len(labels) // 5)) if why_unscorable(labels) else int(labels.max()) + 1


def kmeans_labels(index: NeighbourIndex, count: int) -> np.ndarray:
    """Split the rows into at most `count` k-means clusters, which do not depend on the order of the rows."""
    order = canonical_order(index)
    distinct = int(index.content_ranks.max()) + 1
    count = min(count, distinct, MOST_CLUSTERS if index.approximate else count)
    model = KMeans(count, n_init=10 if len(index) <= 1000 else 1, random_state=0)
    # Sums that are split over threads round differently from run to run.
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        if index.approximate:
            announce("Finding clusters")
            labels = model.fit(index.vectors[order[:EXACT_ROWS]]).predict(index.vectors)
        else:
            labels = model.fit_predict(index.vectors[order])[np.argsort(order)]
    return group_numbers(labels.tolist())


def distances_to_centre(vectors: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    """Return each row's distance to the mean of its cluster. Clusters are numbered from 0."""
    sums = np.zeros((clusters.max() + 1, vectors.shape[1]))
    members = csc_array((np.ones(len(clusters)), (clusters, np.arange(len(clusters)))))
    blocks = list(row_blocks(*vectors.shape))
    for block in blocks:
        sums += members[:, block] @ vectors[block]
    means = sums / np.bincount(clusters)[:, None]
    return np.concatenate(
        [np.linalg.norm(vectors[block] - means[clusters[block]], axis=1) for block in blocks]
    )


def group_mates(neighbours: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """For each row, count those of its neighbours that have its own label."""
    return (labels[neighbours] == labels[:, None]).sum(axis=1)


def consistency(neighbours: np.ndarray, labels: np.ndarray) -> float:
    """The share of a grouped word's neighbours that are in its own group: 0 to 1, higher is tidier."""
    count = headline_count(len(labels))
    return float(group_mates(neighbours[:, :count], labels)[labels != NO_GROUP].mean() / count)


def group_scores(positions: np.ndarray | PreciseRows, neighbours: np.ndarray, labels: np.ndarray) -> Scores:
    """Score rows in canonical order, whose nearest others are `neighbours`.

    Silhouette runs from -1 to 1, and higher is tidier. Davies-Bouldin runs from 0 up, and lower is tidier.
    """
    if why_unscorable(labels):
        return {}
    return _separation(positions, labels) | {"consistency": consistency(neighbours, labels)}


def _separation(positions: np.ndarray | PreciseRows, labels: np.ndarray) -> Scores:
    grouped = np.flatnonzero(labels != NO_GROUP)
    sample = grouped[: sample_size(len(grouped))]
    if why_unscorable(labels[sample]):
        return {}
    # Davies-Bouldin compares groups and not rows, so it needs the sample only if the groups are very many.
    rows = grouped[:EXACT_ROWS] if labels.max() < len(sample) else sample
    # By default it holds all the distances at once, which takes five times as long as blocks that fit the cache.
    with config_context(working_memory=16):
        silhouette = silhouette_score(positions[sample], labels[sample])
    return {
        "silhouette": float(silhouette),
        # It gives its best score, 0, when groups share one centre or have no width: that is no measurement.
        "davies_bouldin": davies_bouldin_score(positions[rows], labels[rows]) or None,
    }


def group_scores_by_chance(labels: np.ndarray) -> Scores:
    """What a random scatter in two dimensions scores: exactly for consistency, else a mean of seeded draws."""
    if why_unscorable(labels):
        return {}
    count = len(labels)
    random = np.random.default_rng(0)
    draws = [_separation(random.normal(size=(count, 2)), labels) for _ in range(min(10, 1 + 1500 // count))]
    sizes = np.bincount(labels[labels != NO_GROUP])
    return {
        **{name: float(np.mean([draw[name] or 0 for draw in draws])) for name in draws[0]},
        "consistency": float((sizes * (sizes - 1)).sum() / sizes.sum() / (count - 1)),
    }
