"""For experiments that look inside a reducer: t-SNE step by step, and DrLIM's network."""

from collections.abc import Collection, Sequence

import numpy as np

from flatwords.experiments.usage import record_method
from flatwords.io.simlex import SIMLEX_ALIKE, simlex_pairs
from flatwords.io.vectors import Vectors
from flatwords.metrics.pairs import rated_pairs
from flatwords.neighbours import NeighbourIndex, unit_rows
from flatwords.reducers import drlim, tsne
from flatwords.reducers.drlim import Network, Pairs, neighbour_pairs, place
from flatwords.reducers.registry import find_reducer, resolve_settings
from flatwords.reducers.tsne import EXAGGERATED_STEPS

__all__ = [
    "EXAGGERATED_STEPS",
    "Network",
    "Pairs",
    "judged_pairs",
    "neighbour_pairs",
    "place",
    "train_drlim",
    "tsne_snapshots",
]


def tsne_snapshots(
    index: NeighbourIndex, stops: Sequence[int], *, seed: int = 0, **settings: float | str
) -> dict[int, np.ndarray]:
    """Run t-SNE once, and return its (n, 2) coordinates after each of the given numbers of steps."""
    record_method("reducer.tsne")
    used = resolve_settings(find_reducer("tsne"), settings, len(index))
    del used["max_iter"]
    return dict(tsne.descend(tsne.start(index, 2, seed, **used), list(stops)))


def train_drlim(pairs: Pairs, *, steps: int, hidden: int, seed: int = 0, rate: float = 0.005) -> Network:
    """Train DrLIM's network on some pairs. `place` then gives any vectors their places on a flat map."""
    record_method("reducer.drlim")
    return drlim.train(pairs, 2, seed, steps=steps, hidden=hidden, rate=rate)


def judged_pairs(vectors: Vectors, held_out: Collection[str]) -> Pairs:
    """Return the SimLex-999 pairs that a space has, without any that holds one of the `held_out` words."""
    rows, ratings = rated_pairs(vectors.words, simlex_pairs(), held_out)
    return Pairs(unit_rows(vectors.matrix), rows, ratings >= SIMLEX_ALIKE)
