"""DrLIM on made-up groups, step by step. The map shows only points that it never learned from."""

from string import ascii_uppercase
from typing import Any

import numpy as np

from flatwords.experiments import (
    NEIGHBOURS,
    ExperimentContext,
    describe_points,
    faceted,
    make_index,
    map_set,
    score_layout,
)
from flatwords.experiments.reducers import place, train_drlim

from .maths.learning import HIDDEN, all_pairs
from .maths.shapes import blobs

GROUPS, DIMS, WIDTH, TAUGHT_EACH = 8, 50, 0.6, 100


def run(context: ExperimentContext, *, stops: list[int], seed: int = 0) -> dict[str, Any]:
    """Makes a map after each number of training steps in `stops`."""
    centres = np.random.default_rng(seed).normal(size=(GROUPS, DIMS))
    pairs = all_pairs(blobs(centres, [WIDTH] * GROUPS, TAUGHT_EACH, seed + 1).positions)
    # A point's true neighbours are then the rest of its group, so a map that parts the groups keeps them all.
    unseen = blobs(centres, [WIDTH] * GROUPS, NEIGHBOURS + 1, seed + 2)
    index = make_index(unseen.positions)
    points = describe_points(index, groups=[f"group {ascii_uppercase[group]}" for group in unseen.groups])
    layouts = []
    for step in stops:
        # One seed draws the same batches, so each run repeats the shorter ones and carries on.
        coords = place(train_drlim(pairs, seed=seed, steps=step, hidden=HIDDEN), index.vectors)
        params = {"steps": step, "hidden": HIDDEN}
        layout = score_layout(index, points, coords, "drlim", seed=seed, params=params)
        layouts.append(faceted(layout, step=step))
    return {
        "groups": GROUPS,
        "taught": len(pairs.vectors),
        "maps": [map_set("Made-up groups", points, layouts)],
    }
