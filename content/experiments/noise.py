"""Maps of random numbers, in which there is nothing to find."""

from typing import Any

import numpy as np

from flatwords.experiments import (
    ExperimentContext,
    describe_points,
    faceted,
    make_index,
    make_layout,
    map_set,
    rounded,
)

from .maths.shapes import clumpiness


def run(
    context: ExperimentContext, *, lengths: list[int], reach: int, count: int = 140, seed: int = 0
) -> dict[str, Any]:
    """Each of `lengths` is how many numbers a point has. `reach` is t-SNE's perplexity and UMAP's n_neighbors."""
    settings: dict[str, dict[str, int]] = {
        "pca": {},
        "tsne": {"perplexity": reach},
        "umap": {"n_neighbors": reach},
        "faithful": {},
    }
    maps, clumps = [], []
    for length in lengths:
        index = make_index(np.random.default_rng(seed).normal(size=(count, length)))
        points = describe_points(index)
        layouts = [
            make_layout(index, points, name, seed=seed, settings=given) for name, given in settings.items()
        ]
        clumps.append({one["reducer"]: rounded(clumpiness(np.array(one["coords"]))) for one in layouts})
        maps.append(map_set("Random numbers", points, (faceted(one, numbers=length) for one in layouts)))
    return {"clumpiness": clumps, "maps": maps}
