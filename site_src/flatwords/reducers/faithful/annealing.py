"""Simulated annealing on the exact count of true neighbours that the map keeps."""

import numpy as np
from scipy.spatial import KDTree

from flatwords.neighbours import NeighbourIndex
from flatwords.reducers.faithful.correlation import make_correlation_term
from flatwords.reducers.faithful.simd import WIDTH
from flatwords.reducers.faithful.state import DEPTH, NO_POINT, UNRANKED, make_state
from flatwords.reducers.faithful.sweep import (
    EVERYWHERE,
    SIZES,
    RandomDraws,
    SweepSettings,
    make_scratch,
    sweep,
)

SWEEPS = {500: 450, 1000: 320, 3000: 270, 5000: 270, 5001: 40, 20_000: 15}
"""Sweeps by the number of points. More always help a little, and small maps can afford them."""
# The weight of neighbours kept at each of SIZES, in the first sweep and in the last. Small k starts low,
# because a point that is bound to its very nearest neighbours from the start cannot move far.
FIRST_WEIGHTS = (0.45, 0.2, 0.1, 0.05, 1.1, 0.05, 3, 0.1, 0.5, 2)
LAST_WEIGHTS = (0.95, 0.35, 0.2, 0.15, 1.2, 0.1, 3, 0.1, 0.35, 1.5)
CORRELATION_WEIGHT = 0.2
TEMPERATURES = (0.21, 0.02)
STEP_SIZES = (0.35, 0.06)
JUMP_STEP = 0.3
JUMP_CHANCE = 0.5
MIN_GAP = 0.05
"""As a share of the cutoff. That is about a quarter of the spacing of evenly spread points."""
FILL = 0.7
"""How far off a typical point's last tracked neighbour lies at the start, as a share of the cutoff."""
SAMPLES = 8192


def anneal(index: NeighbourIndex, start: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Improve an (n, 2) or (n, 3) map."""
    count, dims = start.shape
    true = index.neighbours[:, : SIZES[-1]]
    state = make_state(_scaled_to_cutoff(start), true)
    points = state.points[:, :3]
    correlation, scratch, samples = (
        make_correlation_term(index),
        make_scratch(count),
        make_samples(dims, random),
    )
    sweeps = int(np.interp(count, list(SWEEPS), list(SWEEPS.values())))
    for turn, progress in enumerate(np.linspace(0, 1, sweeps)):
        if turn % 10 == 0:
            centre = points.mean(axis=0)
            coefficients = (CORRELATION_WEIGHT * correlation.coefficients(points - centre)).astype(
                np.float32, order="C"
            )
            # Visiting points strip by strip keeps each point's surroundings in the processor's cache.
            order = np.lexsort((points[:, 0], points[:, 1] // 2))
        settings = SweepSettings(
            reward_table(np.average([FIRST_WEIGHTS, LAST_WEIGHTS], axis=0, weights=[1 - progress, progress])),
            coefficients,
            centre,
            step=np.float32(np.interp(progress, (0, 1), STEP_SIZES)),
            jump_step=np.float32(JUMP_STEP),
            min_gap=np.float32(MIN_GAP),
            # The last few sweeps accept only improvements.
            temperature=np.float32(np.interp(progress, (0, 0.98, 0.99), (*TEMPERATURES, 0))),
        )
        starts = random.integers(0, SAMPLES - 2 * WIDTH, (count,))
        sweep(
            state,
            settings,
            RandomDraws(order, _jump_targets(true, random), samples, starts),
            scratch,
            EVERYWHERE,
        )
    return points[:, :dims]


def reward_table(weights: np.ndarray) -> np.ndarray:
    """Share each k's weight among the k true neighbours that count towards it."""
    ranks = np.arange(UNRANKED + 1)[:, None]
    return ((ranks < SIZES) * weights / SIZES).T.astype(np.float32, order="C")


def _scaled_to_cutoff(points: np.ndarray) -> np.ndarray:
    reach = KDTree(points).query(points, [min(DEPTH + 1, len(points))])[0]
    return (points - points.mean(axis=0)) * (FILL / np.median(reach))


def make_samples(dims: int, random: np.random.Generator) -> np.ndarray:
    """Draw offsets of every length up to 1, short ones as often as long, and Gumbel noise to go with them."""
    directions = random.normal(size=(dims, SAMPLES))
    samples = np.zeros((4, SAMPLES), np.float32)
    samples[:dims] = directions / np.linalg.norm(directions, axis=0) * random.random(SAMPLES)
    samples[3] = random.gumbel(size=SAMPLES)
    return samples


def _jump_targets(true: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Pick for some points a true neighbour to jump to, mostly a close one. Jumps escape local optima."""
    count, depth = true.shape
    ranks = (random.random(count) ** 1.5 * depth).astype(np.int64)
    jump_targets = true[np.arange(count), ranks].astype(np.int64)
    return np.where(random.random(count) < JUMP_CHANCE, jump_targets, NO_POINT)
