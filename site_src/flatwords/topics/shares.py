"""How topics are shared out over groups or periods, against what shuffling the rows would give."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import random_table

SHUFFLES = 999
FALSE_ALARMS = 0.01
"""How often shuffled rows leave the range of chance anywhere in a table."""


@dataclass(frozen=True, eq=False)
class Shares:
    """All but `trend` are (topics, bins)."""

    counts: np.ndarray
    low: np.ndarray
    """The least share of a bin's rows that chance puts in a topic, from 0 to 1."""
    high: np.ndarray
    trend: np.ndarray
    """(topics,) how far each leans to the later bins, where chance reaches from -1 to 1. 0 if bins have no order."""


def shares_against_chance(
    topics: np.ndarray,
    topic_count: int,
    bins: np.ndarray,
    units: np.ndarray | None = None,
    *,
    ordered: bool = False,
    seed: int = 0,
) -> Shares:
    """Count the rows by topic and bin, and find the range in which chance keeps every share at once.

    `topics` and `bins` number each row's from 0, and no bin is empty. Rows with the same number in `units`, such
    as the paragraphs of one speech, are shuffled together, provided that no unit lies in two bins.
    The range comes from the largest standardised deviation in each shuffled table (Westfall and Young 1993).
    """
    random = np.random.default_rng(seed)
    counts = _table(topics, bins, topic_count)
    if units is not None and len(np.unique(units * counts.shape[1] + bins)) == len(np.unique(units)):
        _, first, unit = np.unique(units, return_index=True, return_inverse=True)
        shuffled = np.array(
            [_table(topics, random.permutation(bins[first])[unit], topic_count) for _ in range(SHUFFLES)]
        )
    else:
        # Drawing whole tables is the same as shuffling rows, and takes no longer for a million of them.
        shuffled = np.zeros((SHUFFLES, *counts.shape), np.int32)
        used = counts.any(axis=1)
        shuffled[:, used] = random_table.rvs(
            counts.sum(axis=1)[used], counts.sum(axis=0), size=SHUFFLES, random_state=random
        )
    tables = np.concatenate([counts[None], shuffled], dtype=np.float32)
    # Anscombe's transform, and a floor of its usual spread, keep the tiny cells from setting the range for all.
    angles = np.arcsin(np.sqrt((tables + 3 / 8) / (tables.sum(axis=1, keepdims=True) + 3 / 4)))
    sizes = counts.sum(axis=0)
    middle = angles.mean(axis=0, dtype=np.float64)
    spread = np.maximum(angles.std(axis=0), np.sqrt((1 - sizes / sizes.sum()) / (4 * sizes + 2)))
    # A steady rise can be plain though no one bin stands out.
    leans = _leans(tables) if ordered else np.zeros(tables.shape[:2])
    largest = np.maximum((np.abs(angles - middle) / spread).max(axis=(1, 2)), np.abs(leans).max(axis=1))
    limit = max(np.quantile(largest, 1 - FALSE_ALARMS, method="higher"), 1)
    reach = limit * spread
    low, high = (
        np.clip((np.sin(np.clip(edge, 0, np.pi / 2)) ** 2 * (sizes + 3 / 4) - 3 / 8) / sizes, 0, 1)
        for edge in (middle - reach, middle + reach)
    )
    return Shares(counts, low, high, leans[0] / limit)


def _leans(tables: np.ndarray) -> np.ndarray:
    """Return (tables, topics): the sum of the bins of a topic's rows (Armitage 1955), standardised over the tables."""
    places = np.arange(tables.shape[2], dtype=float)
    sums = tables @ places
    sums -= tables.sum(axis=2) * (sums.sum(axis=1) / tables[0].sum())[:, None]
    return (sums - sums.mean(axis=0)) / np.maximum(sums.std(axis=0), 1e-6)


def _table(topics: np.ndarray, bins: np.ndarray, topic_count: int) -> np.ndarray:
    width = bins.max() + 1
    return np.bincount(topics * width + bins, minlength=topic_count * width).reshape(topic_count, width)
