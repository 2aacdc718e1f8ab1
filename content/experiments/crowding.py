"""Distances between random points as dimensions are added, and between as many real words."""

from typing import Any

import numpy as np

from flatwords.experiments import ExperimentContext, nearest_rows, rounded, unit_rows

from .helpers.histogram import histogram_rows
from .helpers.lexicon import read_lexicon
from .maths.crowding import nearest_to_farthest, relative_distances

EDGES = np.linspace(0, 3, 76)
"""Wide enough for the diagonal of a square, which is 2.7 times the mean distance in it."""


def run(context: ExperimentContext, *, dims: list[int], points: int = 1000) -> dict[str, Any]:
    """Scatter so many `points` in a box of each number of `dims`."""
    random = np.random.default_rng(0)
    lexicon = read_lexicon(context, context.declared.spaces[0])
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
