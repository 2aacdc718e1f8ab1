"""The exact expectation of each fidelity score when rows are assigned to a map's positions at random.

Ties in the full space raise it, because any of the tied rows counts as a true neighbour.
"""

from collections.abc import Callable
from functools import partial
from math import comb

import numpy as np

from flatwords.metrics.scores import score_from_excess
from flatwords.metrics.truth import Truth, kept_sizes, rank_count
from flatwords.records import Scores


def fidelity_by_chance(truth: Truth) -> Scores:
    """Return the expected neighbours kept, trustworthiness, continuity and distance correlation."""
    count, k = len(truth), rank_count(len(truth))
    return {
        **{
            name: float(kept_by_chance(truth, size).mean() / size) for name, size in kept_sizes(count).items()
        },
        "trustworthiness": score_from_excess(_per_row(truth, k, _false_excess).mean() / k, count),
        "continuity": score_from_excess(_per_row(truth, k, _lost_excess).mean() / k, count),
        "distance_correlation": 0.0,
    }


def kept_by_chance(truth: Truth, k: int) -> np.ndarray:
    """Return, for each row in canonical order, the expected number of its k true neighbours that are kept."""
    return _per_row(truth, k, _kept)


def _per_row(truth: Truth, k: int, expectation: Callable[[int, int, int, int], float]) -> np.ndarray:
    _, places, tied = truth.boundaries[k]
    cases, case_of_row = np.unique(np.column_stack([places, tied]), axis=0, return_inverse=True)
    expect = partial(expectation, len(truth) - 1, k)
    return np.array([expect(*case) for case in cases.tolist()])[case_of_row]


def _unfilled(others: int, drawn: int, places: int, tied: int) -> float:
    """The expected number of places that `drawn` random rows leave without a tied row: a hypergeometric sum."""
    hits = range(min(places, drawn + 1))
    ways = sum((places - hit) * comb(tied, hit) * comb(others - tied, drawn - hit) for hit in hits)
    return ways / comb(others, drawn)


def _kept(others: int, k: int, places: int, tied: int) -> float:
    return k * (k - places) / others + places - _unfilled(others, k, places, tied)


def _false_excess(others: int, k: int, places: int, tied: int) -> float:
    """The expected sum of true ranks beyond k, over k random rows."""
    last_tied = k - places + tied
    beyond_the_tie = k / others * (others - last_tied) * ((last_tied + 1 + others) / 2 - k)
    surplus = k * tied / others - places + _unfilled(others, k, places, tied)
    return beyond_the_tie + surplus * (last_tied + 1 - k) / 2


def _lost_excess(others: int, k: int, places: int, tied: int) -> float:
    """The expected sum of random map ranks beyond k, over the nearer rows and the best placed of the tied ones."""
    of_nearer = (k - places) * (others - k) * (others - k + 1) / 2 / others
    # The jth lowest of the tied rows' ranks averages j (others + 1) / (tied + 1). Its part up to k is free.
    ranks = places * (places + 1) / 2 * (others + 1) / (tied + 1)
    return of_nearer + ranks - sum(_unfilled(others, drawn, places, tied) for drawn in range(k))
