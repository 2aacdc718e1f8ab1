"""What is in each of the k-means clusters that every set of points already has."""

import math
from collections import Counter
from typing import Any

import numpy as np
from sklearn.metrics import adjusted_rand_score

from flatwords.errors import FlatwordsError
from flatwords.metrics.describe import rounded
from flatwords.metrics.grouping import NO_GROUP, group_mates, group_numbers, why_unscorable
from flatwords.pipeline.context import ExperimentContext
from flatwords.pipeline.experiments._labels import distinct_labels
from flatwords.records import Points

MOST_CLUSTERS = 20
TYPICAL = 6
MOST_MARKED = 200
"""More marks than this would hide a map, and take long to label. A larger cluster gives an even sample."""


def run(lab: ExperimentContext) -> dict[str, Any]:
    """Reads one [maps] table, and describes the clusters of each of its spaces."""
    if len(lab.declared.maps) != 1:
        raise FlatwordsError('Name one table in "maps".')
    spaces = {str(one.facets["space"]): one.points for one in lab.maps(lab.declared.maps[0])}
    return {space: describe_clusters(points) for space, points in spaces.items()}


def describe_clusters(points: Points) -> dict[str, Any]:
    """List the largest clusters first, and measure how well all of them agree with the author's groups."""
    clusters = np.array(points["kmeans"])
    groups = points["groups"] or [""] * len(clusters)
    names = distinct_labels(points["words"], points.get("labels"))
    at_home = group_mates(np.array(points["neighbours"]), clusters)
    rows, members = [], {}
    for place, (cluster, size) in enumerate(Counter(clusters.tolist()).most_common(MOST_CLUSTERS), start=1):
        inside = sorted(np.flatnonzero(clusters == cluster), key=lambda row: -at_home[row])
        commonest = Counter(groups[row] for row in inside if groups[row]).most_common(1)
        members[f"Cluster {place}"] = [
            points["words"][row] for row in inside[:: math.ceil(size / MOST_MARKED)]
        ]
        rows.append(
            {
                "cluster": f"Cluster {place}",
                "size": size,
                "typical": [names[row] for row in inside[:TYPICAL]],
                "group": "{} ({:,})".format(*commonest[0]) if commonest else "none",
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
