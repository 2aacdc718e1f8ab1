"""Telling which metric a given layout was made with."""

import numpy as np

from flatwords.metrics.chance import kept_by_chance
from flatwords.metrics.scores import kept_counts, map_neighbours
from flatwords.metrics.truth import find_truth, headline_count
from flatwords.neighbours import canonical_order, make_index
from flatwords.records import FEWEST_WORDS, Metric

SAMPLE_SIZE = 2000
LEAST_LEAD = 0.02
"""The share of neighbours by which Euclidean distance must lead, however many rows there are."""
STANDARD_ERRORS = 2.5


def choose_metric(vectors: np.ndarray, coords: np.ndarray) -> Metric:
    """Return "euclidean" if the layout keeps clearly more neighbours by that metric, and otherwise "cosine".

    `vectors` is (n, d) and `coords` (n, 2) or (n, 3). Both metrics are tried on the same sample of rows, which
    does not depend on their order. Rows of zeros have no cosine, and take no part.
    """
    coords = np.asarray(coords, dtype=np.float64)
    rows = canonical_order(make_index(vectors), *coords.T)
    rows = rows[np.count_nonzero(vectors, axis=1)[rows] > 0][:SAMPLE_SIZE]
    if len(rows) < FEWEST_WORDS:
        return "cosine"
    vectors, coords = vectors[rows], coords[rows]
    leads = _gains(vectors, coords, "euclidean") - _gains(vectors, coords, "cosine")
    noise = leads.std(ddof=1) / np.sqrt(len(rows))
    return "euclidean" if leads.mean() > max(LEAST_LEAD, STANDARD_ERRORS * noise) else "cosine"


def _gains(vectors: np.ndarray, coords: np.ndarray, metric: Metric) -> np.ndarray:
    """Each row's share of neighbours kept beyond chance. Chance differs between the metrics where rows tie."""
    index, k = make_index(vectors, metric), headline_count(len(vectors))
    truth, order = find_truth(index), canonical_order(index, *coords.T)
    gains = kept_counts(truth, map_neighbours(coords[order], k), k) - kept_by_chance(truth, k)
    return gains[np.argsort(order)] / k
