"""How much each word's neighbours differ between two spaces."""

from dataclasses import dataclass

import numpy as np

from flatwords.metrics.scores import headline_count, shared_counts
from flatwords.neighbours import nearest_rows, unit_rows

WIDER = 3
"""Words that share equally many neighbours are ranked by lists this many times as long."""


@dataclass(frozen=True)
class Changes:
    first: np.ndarray
    """(n, k) each row's nearest rows in the first space, nearest first."""
    second: np.ndarray
    shared: np.ndarray
    """(n,) how many of the k are in both lists."""
    ranking: np.ndarray
    """The rows, from the most changed to the least."""


def neighbour_changes(first: np.ndarray, second: np.ndarray) -> Changes:
    """Compare two tables with the same words in the same order. Their dimensions need not agree."""
    k = headline_count(len(first))
    depth = min(WIDER * k, len(first) - 1)
    before, after = (nearest_rows(unit_rows(vectors), depth)[0] for vectors in (first, second))
    shared = shared_counts(before[:, :k], after[:, :k])
    return Changes(before[:, :k], after[:, :k], shared, np.lexsort((shared_counts(before, after), shared)))
