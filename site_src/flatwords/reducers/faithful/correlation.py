"""The objective's global term: the correlation of the map's squared distances with the true ones.

The correlation runs over all pairs, but squared distances are polynomials in the coordinates, so it follows
from a few moments and no pair is ever visited. Taking its log asks for the same proportional gain from
spaces that flatten well and from those that do not.
"""

from dataclasses import dataclass

import numpy as np

from flatwords.neighbours import NeighbourIndex

TINY = 1e-12
WEAKEST = 0.15
"""Below this correlation the log goes on as a straight line, so that its slope stays finite."""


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

    def gradient(self, points: np.ndarray) -> np.ndarray:
        """The gradient of n/2 times the log of the correlation."""
        centred = points - points.mean(axis=0)
        coefficients = self.coefficients(centred)
        outwards = 4 * coefficients[:, 0] * np.square(centred).sum(axis=1) + 2 * coefficients[:, 1]
        return outwards[:, None] * centred + coefficients[:, 2:]


def make_correlation_term(index: NeighbourIndex) -> CorrelationTerm:
    """Precompute the moments of the full space that the correlation needs."""
    vectors = _clip_outliers(index.vectors)
    vectors -= vectors.mean(axis=0)
    # Fourth powers of very long or very short vectors would leave float32's range.
    vectors /= np.abs(vectors).max() or 1
    squares = np.einsum("ij,ij->i", vectors, vectors)
    # Both products have the same sum of squares, so take the smaller.
    spread = vectors.T @ vectors if len(vectors) > vectors.shape[1] else vectors @ vectors.T
    deviation = (_pair_variance(squares, spread / len(vectors)) + TINY) ** 0.5
    return CorrelationTerm(vectors / deviation**0.5, (squares - squares.mean()) / deviation)


def _clip_outliers(vectors: np.ndarray) -> np.ndarray:
    """Shorten far outliers, which would dominate the correlation and be placed far from all else."""
    offsets = vectors - np.median(vectors, axis=0)
    lengths = np.linalg.norm(offsets, axis=1)
    limit = 1.5 * np.quantile(lengths, 0.95)
    far = lengths > limit
    offsets[far] *= (limit / lengths[far])[:, None]
    return offsets


def _pair_variance(squares: np.ndarray, spread: np.ndarray) -> float:
    """The variance of all squared distances, from centred points' squared lengths and covariance."""
    return float(2 * squares.var() + 4 * np.square(spread).sum())
