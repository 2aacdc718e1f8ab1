"""A map that keeps as many true neighbours as it can, by searching on that very count."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from joblib import cpu_count
from scipy import fft

from flatwords.neighbours import NeighbourIndex
from flatwords.reducers.faithful import annealing
from flatwords.reducers.faithful.correlation import make_compact_term, make_correlation_term
from flatwords.reducers.faithful.expansion import expanded_map
from flatwords.reducers.faithful.initialisation import initial_map
from flatwords.reducers.faithful.sweep import SIZES

THOROUGH_ROWS = 5000
"""Larger maps take a quicker start and a shorter search."""
ROWS_PER_STRIP = 10_000


def fit(index: NeighbourIndex, dims: int, seed: int, *, effort: float = 1) -> np.ndarray:
    """Lay the rows out in 2 or 3 dimensions. Returns (n, dims); the same seed gives the same map.

    `effort` multiplies the length of the search.
    """
    random = np.random.default_rng(seed)
    fit_map = _fit_small if len(index) <= THOROUGH_ROWS else _fit_large
    points = fit_map(index, dims, effort, random).astype(np.float64)
    return points - points.mean(axis=0)


def _fit_small(index: NeighbourIndex, dims: int, effort: float, random: np.random.Generator) -> np.ndarray:
    true, start = index.neighbours[:, : SIZES[-1]], initial_map(index, dims, random)
    return annealing.anneal(true, start, make_correlation_term(index), annealing.THOROUGH, effort, random)


def _fit_large(index: NeighbourIndex, dims: int, effort: float, random: np.random.Generator) -> np.ndarray:
    # Only the maps of an approximate index may depend on the number of cores.
    cores = cpu_count() if index.approximate else 1
    strips = max(2, min(cores, len(index) // ROWS_PER_STRIP))
    true, correlation = index.neighbours[:, : SIZES[-1]], make_compact_term(index, random)
    with ThreadPoolExecutor(strips) as threads, fft.set_workers(cores):
        start = expanded_map(true, correlation, dims, effort, random, threads)
        # Numbered by their places on the map, points that meet lie together in memory.
        order = np.lexsort((start[:, 0], start[:, 1] // 10))
        place = np.argsort(order).astype(np.int32)
        true, start, correlation = place[true[order]], start[order], correlation.reordered(order)
        return annealing.anneal(true, start, correlation, annealing.QUICK, effort, random, threads, strips)[
            place
        ]
