"""Flat shapes that need no flattening, and what t-SNE and UMAP make of them all the same."""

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
    score_layout,
)

from .maths.shapes import blobs, clumpiness, gap_ratio, width_ratio


def run(context: ExperimentContext, *, reach: int = 10, seed: int = 0) -> dict[str, Any]:
    """`reach` is t-SNE's perplexity and UMAP's n_neighbors."""
    sizes = blobs(np.array([[-30, 0], [8, 0]]), [1, 8], 60, seed)
    gaps = blobs(np.array([[0, 0], [10, 0], [70, 0]]), [1, 1, 1], 40, seed)
    even = np.random.default_rng(seed).uniform(size=(200, 2))
    cases = {
        "Sizes": (
            sizes.positions,
            [("tight", "wide")[group] for group in sizes.groups],
            lambda coords: width_ratio(coords, sizes.groups),
        ),
        "Gaps": (
            gaps.positions,
            [("left", "middle", "far right")[group] for group in gaps.groups],
            lambda coords: gap_ratio(coords, gaps.groups),
        ),
        "No groups": (even, None, clumpiness),
    }
    maps, measured = [], {}
    for name, (positions, groups, measure) in cases.items():
        index = make_index(positions, "euclidean")
        points = describe_points(index, groups=groups)
        layouts = [
            score_layout(index, points, positions, "truth", title="The truth"),
            make_layout(index, points, "tsne", seed=seed, settings={"perplexity": reach}),
            make_layout(index, points, "umap", seed=seed, settings={"n_neighbors": reach}),
        ]
        measured[name] = {one["reducer"]: rounded(measure(np.array(one["coords"]))) for one in layouts}
        maps.append(map_set(name, points, (faceted(layout, shape=name) for layout in layouts)))
    return {"measured": measured, "maps": maps}
