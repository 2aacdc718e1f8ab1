"""A learning curve for DrLIM: more and more pairs to learn from, and a test on words that none of them holds."""

from collections.abc import Collection, Sequence

import numpy as np
from sklearn.metrics import roc_auc_score

from flatwords.experiments import make_index
from flatwords.experiments.reducers import Network, Pairs, neighbour_pairs, train_drlim

from .variance import principal_directions

HIDDEN = 64
RATE = 0.015
FEWEST_STEPS, MOST_STEPS = 300, 2000
PAIRS_PER_STEP = 5


def spare_rows(words: Sequence[str], held_out: Collection[str], seed: int) -> np.ndarray:
    """Return, shuffled, the rows of lower-case words that are not held out in any letter case."""
    barred = {word.casefold() for word in held_out}
    rows = [
        row
        for row, word in enumerate(words)
        if word.isalpha() and word.islower() and word.casefold() not in barred
    ]
    return np.random.default_rng(seed).permutation(np.array(rows, dtype=np.intp))


def all_pairs(vectors: np.ndarray) -> Pairs:
    """Pair each row with its neighbours among these rows alone, and with as many others at random."""
    return neighbour_pairs(make_index(vectors), seed=0)


def some_pairs(pairs: Pairs, count: int, seed: int) -> Pairs:
    """Draw pairs without repeats. With one seed, a larger draw holds every smaller one."""
    chosen = np.random.default_rng(seed).permutation(len(pairs.rows))[:count]
    return Pairs(pairs.vectors, pairs.rows[chosen], pairs.alike[chosen])


def steps_for(pairs: int) -> int:
    """A few pairs are soon known by heart, and further steps change nothing."""
    return int(np.clip(pairs // PAIRS_PER_STEP, FEWEST_STEPS, MOST_STEPS))


def learn(pairs: Pairs, seed: int) -> Network:
    """Train DrLIM for as many steps as suit the number of pairs."""
    return train_drlim(pairs, seed=seed, steps=steps_for(len(pairs.rows)), hidden=HIDDEN, rate=RATE)


def principal_axes(pairs: Pairs) -> np.ndarray:
    """Return the (d, 2) axes of PCA, fitted on just the words that the pairs hold."""
    seen = pairs.vectors[np.unique(pairs.rows)]
    return principal_directions(seen - seen.mean(axis=0))[:2].T


def pairs_in_order(coords: np.ndarray, pairs: Pairs) -> float:
    """How often an alike pair is drawn closer than an unlike one (the AUC): 1 at best, and 0.5 by chance."""
    lengths = np.linalg.norm(coords[pairs.rows[:, 0]] - coords[pairs.rows[:, 1]], axis=1)
    return float(roc_auc_score(pairs.alike, -lengths))
