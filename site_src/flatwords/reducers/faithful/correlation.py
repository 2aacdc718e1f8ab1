"""The objective's global term: the correlation of the map's squared distances with the true ones.

The correlation runs over all pairs, but squared distances are polynomials in the coordinates, so it follows
from a few moments and no pair is ever visited. Taking its log asks for the same proportional gain from
spaces that flatten well and from those that do not.
"""

from dataclasses import dataclass

import numpy as np
from sklearn.utils.extmath import randomized_svd

from flatwords.neighbours import NeighbourIndex, row_blocks

TINY = 1e-12
WEAKEST = 0.15
"""Below this correlation the log goes on as a straight line, so that its slope stays finite."""
COMPONENTS = 32
SAMPLE_SIZE = 4000


@dataclass(frozen=True)
class CorrelationTerm:
    """Centred vectors, scaled so that their squared distances have a standard deviation of 1."""

    vectors: np.ndarray
    excess_squares: np.ndarray
    """Each point's squared distance from the centre, less the mean of these."""

    def coefficients(self, points: np.ndarray) -> np.ndarray:
        """Say how n/2 times the log of the correlation would change if one point of a centred map moved.

        Row i is (a, b, c...): point i contributes a|y|^4 + b|y|^2 + c.y at y, with the exact gradient where it is.
        """
        count = len(points)
        squares = np.square(points).sum(axis=1)
        spread = points.T @ points / count
        shared = self.vectors.T @ points / count
        variance = _pair_variance(squares, spread) + TINY
        covariance = 2 * self.excess_squares @ squares / count + 4 * np.square(shared).sum()
        ratio = covariance / variance
        towards = 4 * self.vectors @ shared - 2 * self.excess_squares @ points / count
        away = 4 * points @ spread - 2 * squares.mean() * points - 2 * squares @ points / count
        terms = [np.full_like(squares, -ratio / 2), self.excess_squares, towards - ratio * away]
        return np.column_stack(terms) / max(covariance, WEAKEST * variance**0.5)

    def reordered(self, order: np.ndarray) -> "CorrelationTerm":
        """Return the term for the same points in another order."""
        return CorrelationTerm(self.vectors[order], self.excess_squares[order])

    def gradient(self, points: np.ndarray) -> np.ndarray:
        """The gradient of n/2 times the log of the correlation."""
        centred = points - points.mean(axis=0)
        coefficients = self.coefficients(centred)
        outwards = 4 * coefficients[:, 0] * np.square(centred).sum(axis=1) + 2 * coefficients[:, 1]
        return outwards[:, None] * centred + coefficients[:, 2:]


def make_correlation_term(index: NeighbourIndex) -> CorrelationTerm:
    """Precompute the moments of the full space that the correlation needs."""
    vectors = index.vectors - np.median(index.vectors, axis=0)
    _clip_outliers(vectors, _outlier_limit(vectors))
    vectors -= vectors.mean(axis=0)
    # Fourth powers of very long or very short vectors would leave float32's range.
    vectors /= np.abs(vectors).max() or 1
    squares = np.einsum("ij,ij->i", vectors, vectors)
    # Both products have the same sum of squares, so take the smaller.
    spread = vectors.T @ vectors if len(vectors) > vectors.shape[1] else vectors @ vectors.T
    deviation = (_pair_variance(squares, spread / len(vectors)) + TINY) ** 0.5
    return CorrelationTerm(vectors / deviation**0.5, (squares - squares.mean()) / deviation)


def make_compact_term(index: NeighbourIndex, random: np.random.Generator) -> CorrelationTerm:
    """The same for a large map, keeping only each vector's length and its leading principal components.

    The map follows no other direction enough to matter, and a copy of the whole vectors could take gigabytes.
    """
    sample = index.vectors[random.permutation(len(index))[:SAMPLE_SIZE]]
    middle = np.median(sample, axis=0)
    sample -= middle
    limit = _outlier_limit(sample) or 1.0
    _clip_outliers(sample, limit)
    mean = sample.mean(axis=0)
    sample -= mean
    axes = randomized_svd(sample, min(COMPONENTS, sample.shape[1]), n_iter=2, random_state=0)[2].T
    vectors, squares = np.empty((len(index), axes.shape[1]), np.float32), np.empty(len(index), np.float32)
    for block in row_blocks(*index.vectors.shape):
        offsets = index.vectors[block] - middle
        _clip_outliers(offsets, limit)
        offsets -= mean
        vectors[block], squares[block] = offsets @ axes, np.einsum("ij,ij->i", offsets, offsets)
    vectors -= vectors.mean(axis=0)
    deviation = (_pair_variance(squares, vectors.T @ vectors / len(vectors)) + TINY) ** 0.5
    return CorrelationTerm(vectors / deviation**0.5, (squares - squares.mean()) / deviation)


def _outlier_limit(offsets: np.ndarray) -> float:
    return 1.5 * np.quantile(np.linalg.norm(offsets, axis=1), 0.95)


def _clip_outliers(offsets: np.ndarray, limit: float) -> None:
    """Shorten far outliers, which would dominate the correlation and be placed far from all else."""
    lengths = np.linalg.norm(offsets, axis=1)
    far = lengths > limit
    offsets[far] *= (limit / lengths[far])[:, None]


def _pair_variance(squares: np.ndarray, spread: np.ndarray) -> float:
    """The variance of all squared distances, from centred points' squared lengths and covariance."""
    return float(2 * squares.var() + 4 * np.square(spread).sum())
