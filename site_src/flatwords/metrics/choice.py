"""Telling which metric a given layout was made with."""

import numpy as np

from flatwords.metrics.scores import headline_count, map_neighbours, shared_counts
from flatwords.neighbours import canonical_order, make_index
from flatwords.records import FEWEST_WORDS, Metric

SAMPLE_SIZE = 2000
LEAST_LEAD = 0.02
"""The share of neighbours by which Euclidean distance must lead, however many rows vouch for the lead."""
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
    leads = _share_kept(vectors, coords, "euclidean") - _share_kept(vectors, coords, "cosine")
    noise = leads.std(ddof=1) / np.sqrt(len(rows))
    return "euclidean" if leads.mean() > max(LEAST_LEAD, STANDARD_ERRORS * noise) else "cosine"


def _share_kept(vectors: np.ndarray, coords: np.ndarray, metric: Metric) -> np.ndarray:
    count = headline_count(len(vectors))
    return shared_counts(make_index(vectors, metric).nearest(count)[0], map_neighbours(coords, count)) / count
