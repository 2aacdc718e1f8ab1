"""Made-up points whose true shape is known, and measures of what a map does to that shape."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial import ConvexHull

from flatwords.experiments import nearest_rows


@dataclass(frozen=True)
class Shape:
    """Made-up points in known groups."""

    positions: np.ndarray
    groups: np.ndarray
    """The blob that each point was drawn from, numbered from 0."""


def blobs(centres: np.ndarray, widths: Sequence[float], each: int, seed: int) -> Shape:
    """Scatter `each` points round every centre in a bell curve, whose standard deviation is its width."""
    groups = np.repeat(np.arange(len(centres)), each)
    scatter = np.random.default_rng(seed).normal(size=(len(groups), centres.shape[1]))
    return Shape(centres[groups] + scatter * np.asarray(widths)[groups, None], groups)


def width_ratio(positions: np.ndarray, groups: np.ndarray) -> float:
    """How many times as wide as blob 0 blob 1 is, by the root mean square distance from each one's middle."""
    first, second = (np.sqrt(positions[groups == group].var(axis=0).sum()) for group in (0, 1))
    return float(second / first)


def gap_ratio(positions: np.ndarray, groups: np.ndarray) -> float:
    """How many times as far from blob 1 blob 2 is as blob 0 is, from middle to middle."""
    near, middle, far = (positions[groups == group].mean(axis=0) for group in (0, 1, 2))
    return float(np.linalg.norm(far - middle) / np.linalg.norm(near - middle))


def clumpiness(positions: np.ndarray) -> float:
    """How clumped flat points look: about 1 for a random scatter, less if evenly spaced, more if in clumps.

    It is the distance to the nearest point that a random scatter over the same outline would have, divided by
    the mean distance found: the reciprocal of Clark and Evans's ratio (1954), with no correction for edges.
    """
    area = ConvexHull(positions).volume
    return float(np.sqrt(area / len(positions)) / 2 / nearest_rows(positions, 1)[1].mean())
