"""How well groups stand apart. These scores reward separation, whether or not it is true."""

from collections.abc import Sequence

import numpy as np

from flatwords.metrics.kmeans import group_centres, kmeans
from flatwords.metrics.scores import headline_count, scored_rows
from flatwords.neighbours import squared_distances
from flatwords.records import Scores

GROUP_SCORES = ("silhouette", "davies_bouldin", "consistency")
NO_GROUP = -1
ROUNDING = 1e-8
"""A distance below this is taken for none at all."""


def group_numbers(groups: Sequence[object]) -> np.ndarray:
    """Number the groups in order of appearance. An empty name means that the row has no group."""
    numbers: dict[object, int] = {}
    return np.array(
        [NO_GROUP if name in ("", None) else numbers.setdefault(name, len(numbers)) for name in groups]
    )


def why_unscorable(labels: np.ndarray) -> str | None:
    grouped = labels[labels != NO_GROUP]
    distinct = len(np.unique(grouped))
    if distinct < 2:
        return "It needs at least two groups."
    if distinct == len(grouped):
        return "It needs a group with at least two members."
    return None


def kmeans_groups(vectors: np.ndarray, labelled: np.ndarray) -> np.ndarray:
    """Cluster the full space into as many groups as were labelled, or else into at most ten."""
    count = min(10, max(2, len(vectors) // 5)) if why_unscorable(labelled) else int(labelled.max()) + 1
    count = min(count, len(np.unique(vectors @ np.random.default_rng(0).normal(size=vectors.shape[1]))))
    starts = 10 if len(vectors) <= 1000 else 1
    return group_numbers(kmeans(vectors, count, starts).tolist())


def group_mates(neighbours: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """For each row, count those of its neighbours that have its own label."""
    return (labels[neighbours] == labels[:, None]).sum(axis=1)


def consistency(neighbours: np.ndarray, labels: np.ndarray) -> float:
    """The share of a grouped word's neighbours that are in its own group: 0 to 1, higher is tidier."""
    count = headline_count(len(labels))
    return float(group_mates(neighbours[:, :count], labels)[labels != NO_GROUP].mean() / count)


def group_scores(positions: np.ndarray, neighbours: np.ndarray, labels: np.ndarray) -> Scores:
    """Silhouette (-1 to 1, higher is tidier), Davies-Bouldin (0 upwards, lower is tidier) and consistency."""
    if why_unscorable(labels):
        return {}
    grouped = labels != NO_GROUP
    sample = np.flatnonzero(grouped)[scored_rows(int(grouped.sum()))]
    return {
        "silhouette": None
        if why_unscorable(labels[sample])
        else silhouette(positions[sample], labels[sample]),
        # Davies-Bouldin gives its best score, 0, when groups share one centre: that is no measurement.
        "davies_bouldin": davies_bouldin(positions[grouped], labels[grouped]) or None,
        "consistency": consistency(neighbours, labels),
    }


def silhouette(positions: np.ndarray, labels: np.ndarray) -> float:
    """How much nearer a row is to its own group than to the next (Rousseeuw 1987). One that is alone counts 0."""
    order = np.argsort(labels, kind="stable")
    _, starts, groups, sizes = np.unique(
        labels[order], return_index=True, return_inverse=True, return_counts=True
    )
    total = 0.0
    for block, table in squared_distances(positions[order].astype(np.float64), np.arange(len(order))):
        rows, own = np.arange(len(table)), groups[block]
        table[rows, rows + block.start] = 0
        sums = np.add.reduceat(np.sqrt(np.maximum(table, 0, out=table), out=table), starts, axis=1)
        within = sums[rows, own] / np.maximum(sizes[own] - 1, 1)
        sums[rows, own] = np.inf
        between = (sums / sizes).min(axis=1)
        larger = np.maximum(within, between)
        counted = (sizes[own] > 1) & (larger > 0)
        total += float(((between - within)[counted] / larger[counted]).sum())
    return total / len(order)


def davies_bouldin(positions: np.ndarray, labels: np.ndarray) -> float:
    """Two groups' radii over the gap between them, for each group's worst rival (Davies and Bouldin 1979)."""
    _, groups, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    centres = group_centres(positions.astype(np.float64), groups, len(sizes))
    radii = np.bincount(groups, np.linalg.norm(positions - centres[groups], axis=1)) / sizes
    worst = [
        ((radii[block, None] + radii) / np.sqrt(np.where(gaps > ROUNDING**2, gaps, np.inf))).max(axis=1)
        for block, gaps in squared_distances(centres, np.arange(len(sizes)))
    ]
    return float(np.concatenate(worst).mean()) if radii.max() > ROUNDING else 0.0


def group_scores_by_chance(labels: np.ndarray) -> Scores:
    """What a random scatter in two dimensions scores: exactly for consistency, else a mean of seeded draws."""
    if why_unscorable(labels):
        return {}
    words = len(labels)
    random = np.random.default_rng(0)
    anyone = np.zeros((words, headline_count(words)), dtype=int)
    draws = [
        group_scores(random.normal(size=(words, 2)), anyone, labels)
        for _ in range(min(10, 1 + 1500 // words))
    ]
    sizes = np.bincount(labels[labels != NO_GROUP])
    return {
        **{
            name: float(np.mean([draw[name] or 0 for draw in draws]))
            for name in ("silhouette", "davies_bouldin")
        },
        "consistency": float((sizes * (sizes - 1)).sum() / sizes.sum() / (words - 1)),
    }
