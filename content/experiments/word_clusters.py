"""A vocabulary cut up by Ward's merging, by k-means and by DBSCAN."""

from typing import Any

import numpy as np

from flatwords.experiments import ExperimentContext, rounded

from .helpers.cluster_marks import browse, browser_rows, mark, read_vocabulary
from .maths import clusters
from .maths.isotropy import centred_units


def run(
    context: ExperimentContext, *, thresholds: list[float], few: int = 10, many: int = 100, crowd: int = 5
) -> dict[str, Any]:
    """DBSCAN tries each cosine in `thresholds`, and keeps the one with the best pair score."""
    vocabulary = read_vocabulary(context)
    units = centred_units(vocabulary.matrix)
    tree = clusters.ward_tree(units)
    graph = clusters.cosine_graph(units, min(thresholds))
    dense = {at: clusters.dbscan(clusters.stronger_links(graph, at), crowd) for at in thresholds}
    tried = [{"threshold": at, **mark(vocabulary, units, labels)} for at, labels in dense.items()]
    threshold = max(tried, key=lambda row: row["pair_score"])["threshold"]
    merged, means = clusters.cut_tree(tree, many), clusters.kmeans(units, many)
    found = {
        "merged_many": (f"Agglomerative, {many}", merged),
        "merged_few": (f"Agglomerative, {few}", clusters.cut_tree(tree, few)),
        "kmeans": (f"k-means, {many}", means),
        "dbscan": ("DBSCAN", dense[threshold]),
    }
    described = {name: browse(vocabulary, units, labels) for name, (_, labels) in found.items()}
    return {
        "words": len(units),
        "alike_pairs": len(vocabulary.alike),
        "labelled_words": len(vocabulary.labelled),
        "methods": {
            name: {
                "method": title,
                **mark(vocabulary, units, labels),
                "clearest": described[name][:1],
                "muddiest": described[name][-1:],
            }
            for name, (title, labels) in found.items()
        },
        "shuffled": {
            "method": f"Shuffled, {many}",
            **mark(vocabulary, units, np.random.default_rng(0).permutation(merged)),
        },
        "dbscan": {"threshold": threshold, "crowd": crowd, "tried": tried},
        "merged_with_kmeans": rounded(clusters.agreement(merged, means)),
        "browser": [
            row for name, (title, _) in found.items() for row in browser_rows(title, described[name])
        ],
    }
