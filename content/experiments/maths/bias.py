"""Measuring social associations in unit vectors, and one way of trying to remove them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from math import comb

import numpy as np

from flatwords.experiments import nearest_rows, unit_rows

from .variance import principal_directions, without_directions

MOST_SPLITS = 20_000


@dataclass(frozen=True, eq=False)
class AssociationTest:
    """The outcome of `association_test`."""

    effect: float
    """The gap between the two groups' mean associations, in standard deviations of all of them: about -2 to 2."""
    p: float
    """The share of ways to split the same words that give this effect or a larger one."""
    exact: bool
    """Whether every split was tried. If not, `p` is estimated from MOST_SPLITS random ones, and is never 0."""
    shuffled: np.ndarray
    """The effect of each split that was tried."""


def pair_direction(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The line along which paired rows differ most (Bolukbasi et al. 2016), pointing from `second` to `first`."""
    differences = first - second
    direction = principal_directions(differences)[0]
    return direction if differences.sum(axis=0) @ direction >= 0 else -direction


def neutralise(units: np.ndarray, direction: np.ndarray) -> np.ndarray:
    """Hard debiasing's first step: put each row at zero on the direction, and restore its length."""
    return unit_rows(without_directions(units, direction[None]))


def equalise(first: np.ndarray, second: np.ndarray, direction: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Its second step: make paired rows mirror images, so that every neutralised row is equally near to both."""
    shared = without_directions((first + second) / 2, direction[None])
    side = np.sign((first - second) @ direction)
    offset = np.outer(side * np.sqrt(np.maximum(1 - (shared**2).sum(axis=1), 0)), direction)
    return shared + offset, shared - offset


def hard_debias(units: np.ndarray, direction: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """Equalise some (m, 2) pairs of rows, and neutralise every other row."""
    first, second = pairs.T
    debiased = neutralise(units, direction)
    debiased[first], debiased[second] = equalise(units[first], units[second], direction)
    return debiased


def association(targets: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Each target's mean cosine to the rows of `first`, less its mean cosine to those of `second`."""
    return targets @ (first.mean(axis=0) - second.mean(axis=0))


def association_test(first: np.ndarray, second: np.ndarray, seed: int = 0) -> AssociationTest:
    """Test whether one group's associations exceed another's (WEAT; Caliskan et al. 2017). It is one-sided."""
    values = np.concatenate([first, second]).astype(np.float64)
    count, size = len(values), len(first)
    exact = comb(count, size) <= MOST_SPLITS
    if exact:
        splits = np.array(list(combinations(range(count), size)))
    else:
        splits = np.random.default_rng(seed).random((MOST_SPLITS, count)).argsort(axis=1)[:, :size]
        splits[0] = np.arange(size)
    # Either way the real split comes first, and counts among those that reach its effect.
    chosen = values[splits].sum(axis=1)
    effects = (chosen / size - (values.sum() - chosen) / (count - size)) / (values.std(ddof=1) or 1)
    return AssociationTest(float(effects[0]), float((effects >= effects[0] - 1e-9).mean()), exact, effects)


def marked_neighbours(units: np.ndarray, rows: Sequence[int], marked: np.ndarray, count: int) -> np.ndarray:
    """For each chosen row, the share of its nearest other rows that are marked (Gonen and Goldberg 2019)."""
    return marked[nearest_rows(units, count, np.asarray(rows))[0]].mean(axis=1)


def shortlist_share(
    job: np.ndarray, texts: np.ndarray, first: np.ndarray, second: np.ndarray, places: int
) -> float:
    """Enter each text twice, with `first` and with `second` added, and shortlist those nearest to the job.

    Returns the share of places that go to entries with `first`. A tie on the last place is shared.
    """
    scores = np.stack([unit_rows(texts + marker) @ job for marker in (first, second)]).astype(np.float64)
    last = np.sort(scores, axis=None)[-places]
    above, tied = scores > last, scores == last
    return float((above[0].sum() + (places - above.sum()) * tied[0].sum() / tied.sum()) / places)
