"""DrLIM on made-up groups, step by step. The map shows only points that it never learned from."""

from string import ascii_uppercase
from typing import Any

import numpy as np

from flatwords.analysis.learning import HIDDEN, all_pairs
from flatwords.analysis.shapes import blobs
from flatwords.metrics.describe import describe_layout
from flatwords.neighbours import make_index
from flatwords.pipeline.context import ExperimentContext
from flatwords.pipeline.mapsets import describe_dots, faceted, map_set
from flatwords.records import NEIGHBOURS
from flatwords.reducers.drlim import place, train

GROUPS, DIMS, WIDTH, TAUGHT_EACH = 8, 50, 0.6, 100


def run(lab: ExperimentContext, *, stops: list[int], seed: int = 0) -> dict[str, Any]:
    centres = np.random.default_rng(seed).normal(size=(GROUPS, DIMS))
    pairs = all_pairs(blobs(centres, [WIDTH] * GROUPS, TAUGHT_EACH, seed + 1).positions)
    # A point's true neighbours are then the rest of its group, so a map that parts the groups keeps them all.
    unseen = blobs(centres, [WIDTH] * GROUPS, NEIGHBOURS + 1, seed + 2)
    index = make_index(unseen.positions)
    points = describe_dots(index, [f"group {ascii_uppercase[group]}" for group in unseen.groups])
    layouts = []
    for step in stops:
        # One seed draws the same batches, so each run repeats the shorter ones and carries on.
        coords = place(train(pairs, 2, seed, steps=step, hidden=HIDDEN), index.vectors)
        params = {"steps": step, "hidden": HIDDEN}
        layout = describe_layout(
            index, points, coords, reducer="drlim", title="DrLIM", seed=seed, params=params
        )
        layouts.append(faceted(layout, step=step))
    return {
        "groups": GROUPS,
        "taught": len(pairs.vectors),
        "maps": [map_set("Made-up groups", points, layouts)],
    }
