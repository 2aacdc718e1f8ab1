"""Distances between random points as dimensions are added, and between as many real words."""

from typing import Any

import numpy as np

from flatwords.analysis.crowding import nearest_to_farthest, relative_distances
from flatwords.metrics.describe import rounded
from flatwords.neighbours import nearest_rows, unit_rows
from flatwords.pipeline.context import ExperimentContext
from flatwords.pipeline.experiments._histogram import histogram_rows
from flatwords.pipeline.lexicon import read_lexicon

EDGES = np.linspace(0, 3, 76)
"""Wide enough for the diagonal of a square, which is 2.7 times the mean distance in it."""


def run(lab: ExperimentContext, *, dims: list[int], points: int = 1000) -> dict[str, Any]:
    random = np.random.default_rng(0)
    lexicon = read_lexicon(lab, lab.declared.spaces[0])
    words = random.permutation(lexicon.units)[:points]
    scattered = {count: relative_distances(random.random((points, count))) for count in dims}
    # Words are unit vectors, so their fair control is random unit vectors and not points in a box.
    directions = unit_rows(random.normal(size=words.shape))
    return {
        "points": points,
        "ratio": {
            str(count): rounded(nearest_to_farthest(distances)) for count, distances in scattered.items()
        },
        "histograms": [
            row
            for count, distances in scattered.items()
            for row in histogram_rows(distances, EDGES, "distance", dims=count)
        ],
        "words": {
            "dims": words.shape[1],
            "nearest": _nearest_cosine(words),
            "by_chance": _nearest_cosine(directions),
        },
    }


def _nearest_cosine(units: np.ndarray) -> float:
    """A typical row's cosine to its nearest neighbour."""
    _, distances = nearest_rows(units, 1)
    return rounded(1 - np.median(distances) ** 2 / 2)
