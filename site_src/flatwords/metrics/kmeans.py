"""k-means (Lloyd 1982) from greedy k-means++ starts (Arthur and Vassilvitskii 2007).

Every set of scores needs it, and importing scikit-learn takes longer than scoring 2,000 words. The draws and the
stopping rule are those of its `KMeans(random_state=0)`, so the two find the same clusters in small tables. Among ten
thousand rows or a great many clusters, a rounding can send them to different ones that fit as well.
"""

import numpy as np
from scipy.sparse import csc_array

from flatwords.neighbours import row_blocks

MOST_STEPS = 300
SETTLED = 1e-4
"""The centres have settled once their squared moves sum to this share of an average column's variance."""


def kmeans(vectors: np.ndarray, count: int, starts: int) -> np.ndarray:
    """Return each row's cluster, from the start that ends with the rows nearest to their centres."""
    centred = vectors - vectors.mean(axis=0)
    lengths = np.einsum("ij,ij->i", centred, centred, dtype=np.float64)
    random = np.random.RandomState(0)
    least_move = SETTLED * lengths.sum() / centred.size
    runs = (_settle(centred, _spread_out(centred, lengths, count, random), least_move) for _ in range(starts))
    return min(runs, key=lambda run: run[1])[0]


def group_centres(positions: np.ndarray, labels: np.ndarray, count: int) -> np.ndarray:
    """Return the mean position of each of the labels below `count`. One with no rows is put at the origin."""
    rows = len(labels)
    members = csc_array((np.ones(rows, positions.dtype), labels, np.arange(rows + 1)), shape=(count, rows))
    return members @ positions / np.maximum(members.sum(axis=1), 1)[:, None]


def _spread_out(
    vectors: np.ndarray, lengths: np.ndarray, count: int, random: np.random.RandomState
) -> np.ndarray:
    """Draw a few rows, the far ones more often, and take as the next centre the one that helps most."""
    centres = []
    nearest = np.full(len(vectors), np.inf)
    drawn = np.array([int(random.uniform() * len(vectors))])
    while True:
        gaps = np.clip(lengths[drawn, None] + lengths - 2 * (vectors[drawn] @ vectors.T), 0, nearest)
        best = gaps.sum(axis=1).argmin()
        centres.append(vectors[drawn[best]])
        if len(centres) == count:
            return np.array(centres)
        nearest = gaps[best]
        running = np.cumsum(nearest)
        drawn = running.searchsorted(random.uniform(size=2 + int(np.log(count))) * running[-1])


def _settle(vectors: np.ndarray, centres: np.ndarray, least_move: float) -> tuple[np.ndarray, float]:
    labels, cost = _assign(vectors, centres)
    for _ in range(MOST_STEPS):
        before, centres = centres, group_centres(vectors, labels, len(centres))
        labels, cost = _assign(vectors, centres)
        if np.square(centres - before).sum() <= least_move:
            break
    return labels, cost


def _assign(vectors: np.ndarray, centres: np.ndarray) -> tuple[np.ndarray, float]:
    """Return each row's nearest centre, and the sum of squared distances, short of a part that never changes."""
    labels, cost = np.empty(len(vectors), dtype=np.intp), 0.0
    for block in row_blocks(len(vectors), len(centres)):
        table = vectors[block] @ (-2 * centres.T) + np.square(centres).sum(axis=1)
        labels[block] = table.argmin(axis=1)
        cost += np.take_along_axis(table, labels[block, None], axis=1).sum(dtype=np.float64)
    return labels, cost
