"""Simulated annealing on the exact count of true neighbours that the map keeps."""

from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from flatwords.progress import counted
from flatwords.reducers.faithful.correlation import CorrelationTerm
from flatwords.reducers.faithful.simd import WIDTH
from flatwords.reducers.faithful.state import DEPTH, NO_POINT, UNRANKED, for_another_thread, make_state
from flatwords.reducers.faithful.strips import hash_side, sweep_in_strips
from flatwords.reducers.faithful.sweep import (
    EVERYWHERE,
    SIZES,
    RandomDraws,
    SweepSettings,
    make_scratch,
    sweep,
)

CORRELATION_WEIGHT = 0.2
JUMP_STEP = 0.3
MIN_GAP = 0.05
"""As a share of the cutoff. That is about a quarter of the spacing of evenly spread points."""
SAMPLES = 8192
MEASURED_POINTS = 5000
"""Enough to tell a map's typical spacing."""


@dataclass(frozen=True)
class Schedule:
    """How to anneal. Each pair gives the value in the first sweep and in the last."""

    sweeps: Mapping[int, int]
    """By the number of points. More always help a little, and small maps can afford them."""
    weights: tuple[tuple[float, ...], tuple[float, ...]]
    """Of neighbours kept at each of SIZES."""
    temperatures: tuple[float, float]
    steps: tuple[float, float]
    jump_chance: float
    fill: Mapping[int, float]
    """By dimensions, how far off a typical point's 32nd neighbour lies at the start, as a share of the cutoff."""


THOROUGH = Schedule(
    sweeps={500: 450, 1000: 320, 3000: 270},
    # Small k starts low, because a point that is bound to its very nearest neighbours from the start cannot move far.
    weights=(
        (0.45, 0.2, 0.1, 0.05, 1.1, 0.05, 3, 0.1, 0.5, 2),
        (0.95, 0.35, 0.2, 0.15, 1.2, 0.1, 3, 0.1, 0.35, 1.5),
    ),
    temperatures=(0.21, 0.02),
    steps=(0.35, 0.06),
    jump_chance=0.5,
    fill={2: 0.7, 3: 0.7},
)
QUICK = Schedule(
    sweeps={5000: 120, 10_000: 50, 20_000: 30, 40_000: 20},
    weights=(
        (0.1, 0.05, 0.05, 0.05, 0.4, 0.05, 4, 0.4, 0.2, 0.2),
        (0.3, 0.1, 0.05, 0.05, 0.6, 0.05, 4, 0.3, 0.2, 0.2),
    ),
    temperatures=(0.12, 0.02),
    steps=(0.6, 0.2),
    jump_chance=0.8,
    # With about 18 points inside the cutoff, a move costs less than half what it does with 65.
    fill={2: 1.35, 3: 1.15},
)


def anneal(
    true: np.ndarray,
    start: np.ndarray,
    correlation: CorrelationTerm,
    schedule: Schedule,
    effort: float,
    random: np.random.Generator,
    threads: Executor | None = None,
    strips: int = 1,
) -> np.ndarray:
    """Improve an (n, 2) or (n, 3) map of points with (n, k) `true` neighbours, in `strips` if there are `threads`."""
    count, dims = start.shape
    start = _scaled_to_cutoff(start, schedule.fill[dims])
    state = make_state(start, true, hash_side(start) if threads else None)
    lanes = [(for_another_thread(state), make_scratch(count)) for _ in range(strips)]
    points, samples = state.points[:, :3], make_samples(dims, random)
    sweeps = int(effort * np.interp(count, list(schedule.sweeps), list(schedule.sweeps.values())))
    for turn, progress in counted("Improving the map", enumerate(np.linspace(0, 1, sweeps))):
        if turn % 10 == 0:
            centre = points.mean(axis=0)
            coefficients = (CORRELATION_WEIGHT * correlation.coefficients(points - centre)).astype(
                np.float32, order="C"
            )
            # Visiting points band by band keeps each point's surroundings in the processor's cache.
            order = np.lexsort((points[:, 0], points[:, 1] // 2))
        settings = SweepSettings(
            reward_table(np.average(schedule.weights, axis=0, weights=[1 - progress, progress])),
            coefficients,
            centre,
            step=np.float32(np.interp(progress, (0, 1), schedule.steps)),
            jump_step=np.float32(JUMP_STEP),
            min_gap=np.float32(MIN_GAP),
            # The last few sweeps accept only improvements.
            temperature=np.float32(np.interp(progress, (0, 0.98, 0.99), (*schedule.temperatures, 0))),
        )
        starts = random.integers(0, SAMPLES - 2 * WIDTH, (count,))
        draws = RandomDraws(order, _jump_targets(true, schedule.jump_chance, random), samples, starts)
        if threads:
            sweep_in_strips(lanes, settings, draws, threads)
        else:
            sweep(lanes[0][0], settings, draws, lanes[0][1], EVERYWHERE)
    return points[:, :dims]


def reward_table(weights: np.ndarray) -> np.ndarray:
    """Share each k's weight among the k true neighbours that count towards it."""
    ranks = np.arange(UNRANKED + 1)[:, None]
    return ((ranks < SIZES) * weights / SIZES).T.astype(np.float32, order="C")


def _scaled_to_cutoff(points: np.ndarray, fill: float) -> np.ndarray:
    measured = points[:: -(-len(points) // MEASURED_POINTS)]
    reach = KDTree(points).query(measured, [min(DEPTH + 1, len(points))])[0]
    return (points - points.mean(axis=0)) * (fill / np.median(reach))


def make_samples(dims: int, random: np.random.Generator) -> np.ndarray:
    """Draw offsets of every length up to 1, short ones as often as long, and Gumbel noise to go with them."""
    directions = random.normal(size=(dims, SAMPLES))
    samples = np.zeros((4, SAMPLES), np.float32)
    samples[:dims] = directions / np.linalg.norm(directions, axis=0) * random.random(SAMPLES)
    samples[3] = random.gumbel(size=SAMPLES)
    return samples


def _jump_targets(true: np.ndarray, chance: float, random: np.random.Generator) -> np.ndarray:
    """Pick for some points a true neighbour to jump to, mostly a close one. Jumps escape local optima."""
    count, depth = true.shape
    ranks = (random.random(count) ** 1.5 * depth).astype(np.int64)
    jump_targets = true[np.arange(count), ranks].astype(np.int64)
    return np.where(random.random(count) < chance, jump_targets, NO_POINT)
