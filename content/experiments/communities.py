"""Louvain's communities in a vocabulary, over a sweep of its two settings, raw and centred."""

from typing import Any

from flatwords.experiments import ExperimentContext, rounded, unit_rows

from .helpers.cluster_marks import browse, browser_rows, mark, read_vocabulary
from .maths import clusters
from .maths.isotropy import centred_units


def run(
    context: ExperimentContext,
    *,
    raw: list[float],
    centred: list[float],
    resolutions: list[float],
    seeds: int = 5,
) -> dict[str, Any]:
    """`raw` and `centred` are the thresholds to try on each. The best setting is run again with further seeds."""
    vocabulary = read_vocabulary(context)
    units = {"raw": unit_rows(vocabulary.matrix), "centred": centred_units(vocabulary.matrix)}
    sweep, graphs = [], {}
    for vectors, thresholds in {"raw": raw, "centred": centred}.items():
        graphs[vectors] = clusters.cosine_graph(units[vectors], min(thresholds))
        for threshold in thresholds:
            graph = clusters.stronger_links(graphs[vectors], threshold)
            for resolution in resolutions:
                marks = mark(vocabulary, units[vectors], clusters.louvain(graph, resolution))
                setting = {"vectors": vectors, "threshold": threshold, "resolution": resolution}
                sweep.append(
                    {**setting, "links": graph.nnz // 2, **marks, **_product(marks, len(vocabulary.words))}
                )

    best = max(sweep, key=lambda row: row["pair_score"])
    chosen = units[best["vectors"]]
    graph = clusters.stronger_links(graphs[best["vectors"]], best["threshold"])
    runs = [clusters.louvain(graph, best["resolution"], seed) for seed in range(seeds)]
    return {
        "sweep": sweep,
        "best": {"method": "Louvain", **best},
        "by_seed": [mark(vocabulary, chosen, labels)["pair_score"] for labels in runs],
        "browser": browser_rows("Louvain", browse(vocabulary, chosen, runs[0])),
    }


def _product(marks: dict[str, Any], words: int) -> dict[str, Any]:
    """The tempting measure that cannot choose. Louvain itself counts a lone word as a community."""
    communities = marks["clusters"] + marks["alone"]
    mean_size = words / communities
    return {
        "communities": communities,
        "mean_size": rounded(mean_size, 2),
        "product": round(communities * mean_size),
    }
