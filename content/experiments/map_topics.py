"""Topics that are cut from a map, against topics that are found in the full space."""

from itertools import combinations
from typing import Any

import numpy as np
from sklearn.cluster import KMeans

from flatwords.experiments import ExperimentContext, FlatwordsError, group_mates, rounded, unit_rows
from flatwords.experiments.topics import row_topics

from .maths.groupings import share_moved

NEAREST_TO = 10
"""The level compared is the one with about so many topics."""


def run(context: ExperimentContext, *, seeds: int = 5) -> dict[str, Any]:
    """k-means cuts each map, and the full space, into as many groups as one level has topics.

    `shown` is the share of a row's neighbours on the map that are in its group, and `true` that of its true ones.
    """
    (space,), (words,), (study,) = context.declared.spaces, context.declared.words, context.declared.maps
    maps, units = context.maps(study), unit_rows(context.select(space, words).matrix)
    if not maps[0].topics or not maps[0].topics["levels"]:
        raise FlatwordsError(f"[maps.{study}] has no topics to compare.")
    topics = min(map(np.array, row_topics(maps[0].topics)), key=lambda one: abs(one.max() + 1 - NEAREST_TO))
    count, true = int(topics.max() + 1), np.array(maps[0].points["neighbours"])

    def cut(rows: Any, seed: int = 0) -> np.ndarray:
        return KMeans(count, n_init=10, random_state=seed).fit_predict(rows)

    def together(neighbours: Any, groups: np.ndarray) -> float:
        return rounded(group_mates(np.array(neighbours), groups).mean() / true.shape[1])

    cuts = {one.layout["reducer"]: cut(one.layout["coords"]) for one in maps}
    full = [cut(units, seed) for seed in range(seeds)]
    rows = [
        {"map": one.layout["title"], "reducer": one.layout["reducer"], "found": found, "where": where}
        | {"share": together(neighbours, groups)}
        for one in maps
        for found, groups in (("map", cuts[one.layout["reducer"]]), ("k-means", full[0]), ("topics", topics))
        for where, neighbours in (("shown", one.layout["nearest"]), ("true", true))
    ]
    return {
        "count": count,
        "rows": rows,
        "moved": {f"{a}-{b}": rounded(share_moved(cuts[a], cuts[b])) for a, b in combinations(cuts, 2)},
        "moved_in_full": rounded(np.mean([share_moved(*pair) for pair in combinations(full, 2)])),
    }
