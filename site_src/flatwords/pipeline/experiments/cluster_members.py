"""What is in each of the k-means clusters that every set of points already has."""

import math
from collections import Counter
from typing import Any

import numpy as np
from sklearn.metrics import adjusted_rand_score

from flatwords.experiments import NO_GROUP, ExperimentContext, Points, group_mates, group_numbers, rounded
from flatwords.metrics.grouping import why_unscorable
from flatwords.pipeline.experiments._inputs import only_one
from flatwords.pipeline.experiments._labels import shorten

MOST_CLUSTERS = 20
TYPICAL = 6
MOST_MARKED = 200
"""More marks than this would hide a map, and take long to label. A larger cluster gives an even sample."""


def run(context: ExperimentContext) -> dict[str, Any]:
    """Reads one [maps] table, and describes the clusters of each of its spaces."""
    spaces = {str(one.facets["space"]): one.points for one in context.maps(only_one(context, "maps"))}
    return {space: describe_clusters(points) for space, points in spaces.items()}


def describe_clusters(points: Points) -> dict[str, Any]:
    """List the largest clusters first, and measure how well all of them agree with the author's groups."""
    clusters = np.array(points["kmeans"])
    groups = points["groups"] or [""] * len(clusters)
    labels = points.get("labels") or points["words"]
    by_cluster: dict[int, list[int]] = {}
    for row in _most_typical_first(points):
        by_cluster.setdefault(clusters[row], []).append(row)
    rows, members = [], {}
    for place, inside in enumerate(
        sorted(by_cluster.values(), key=len, reverse=True)[:MOST_CLUSTERS], start=1
    ):
        commonest = Counter(groups[row] for row in inside if groups[row]).most_common(1)
        # Links name a cluster by this.
        name = f"Cluster {place}"
        members[name] = [points["words"][row] for row in inside[:: math.ceil(len(inside) / MOST_MARKED)]]
        rows.append(
            {
                "cluster": name,
                "size": len(inside),
                "typical": list(dict.fromkeys(shorten(labels[row]) for row in inside))[:TYPICAL],
                "group": "{} ({:,})".format(*commonest[0]) if commonest else None,
            }
        )
    numbers = group_numbers(groups)
    grouped = numbers != NO_GROUP
    return {
        "count": len(np.unique(clusters)),
        "groups": len(np.unique(numbers[grouped])),
        "agreement": None
        if why_unscorable(numbers)
        else rounded(adjusted_rand_score(numbers[grouped], clusters[grouped])),
        "rows": rows,
        "members": members,
        "sampled": bool(np.bincount(clusters).max() > MOST_MARKED),
    }


def _most_typical_first(points: Points) -> list[int]:
    """Order rows by their neighbours inside their own cluster, then by nearness to its centre, then by label."""
    inside = group_mates(np.array(points["neighbours"]), np.array(points["kmeans"]))
    # Points saved by 0.1 lack the distance to the centre. Near neighbours mark the middle of a cluster too.
    closeness = np.sum(points["closeness"], axis=1)
    distance: Any = points.get("to_centre") or (-closeness if points["metric"] == "cosine" else closeness)
    labels = points.get("labels") or points["words"]
    return sorted(range(len(labels)), key=lambda row: (-inside[row], distance[row], labels[row]))
