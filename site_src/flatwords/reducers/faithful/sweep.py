"""One sweep of annealing: each point scores trial positions by the exact change in the objective, and takes one."""

from typing import Any, NamedTuple

import numpy as np

from flatwords.reducers.faithful.simd import WIDTH, aligned_zeros, if_less, load, store
from flatwords.reducers.faithful.state import (
    NO_POINT,
    MapState,
    compiled,
    find_nearby,
    inlined,
    insert_point,
    rank_of,
    remove_point,
    set_ranks,
)

SIZES = (1, 2, 3, 4, 5, 7, 10, 15, 21, 30)
"""The k at which neighbours kept are counted. Fixed, so that the loops over them unroll."""
CROWDING_COST = np.float32(8)
"""The penalty for two points on one position. It exceeds any reward that coinciding could bring."""
SCORE = 3
"""The row of a table of trials that holds their scores, after x, y and z."""


class SweepSettings(NamedTuple):
    """The objective and the step sizes of one sweep."""

    rewards: np.ndarray
    """(len(SIZES), 32) the reward for a neighbour of each true rank that is among each k nearest on the map."""
    coefficients: np.ndarray
    """(n, 5) the correlation term, as a polynomial in each point's position. See `CorrelationTerm.coefficients`."""
    centre: np.ndarray
    step: np.float32
    """How far trial positions lie from a point, as a share of the radius of its neighbourhood."""
    jump_step: np.float32
    """The same, for trial positions beside its jump target."""
    min_gap: np.float32
    """The distance below which two points are penalised for crowding."""
    temperature: np.float32


class RandomDraws(NamedTuple):
    """The order of the points and the random numbers for one sweep."""

    order: np.ndarray
    jump_targets: np.ndarray
    """(n,) the true neighbour beside which each point also tries positions, or NO_POINT."""
    samples: np.ndarray
    """(4, many) offsets within the unit ball, and Gumbel noise in the last row."""
    starts: np.ndarray
    """(n,) the column of `samples` at which each point starts to read."""


class Strip(NamedTuple):
    """The part of the map, between two values of one coordinate, in which a point and its jump target must lie."""

    axis: int
    low: float
    high: float


EVERYWHERE = Strip(0, -np.inf, np.inf)


class Scratch(NamedTuple):
    """Working arrays, allocated once so that the compiled code never allocates."""

    buffers: np.ndarray
    squares: np.ndarray
    trials: np.ndarray


def make_scratch(count: int) -> Scratch:
    """Allocate the working arrays for a map of `count` points."""
    return Scratch(np.empty((2, count), np.uint32), aligned_zeros(count + 3, WIDTH), aligned_zeros(4, WIDTH))


@inlined
def _two_nearer(squares: np.ndarray, row: int, square: Any) -> Any:
    return if_less(load(squares, row, 0), square, 1, 0) + if_less(load(squares, row + 1, 0), square, 1, 0)


@compiled
def score_trials(
    state: MapState, settings: SweepSettings, point: int, radius: float, nearby: np.ndarray, scratch: Scratch
) -> None:
    """Score each position in `scratch.trials` by what the objective would gain if the removed point lay there."""
    trials, squares, rewards, coefficients = (
        scratch.trials,
        scratch.squares,
        settings.rewards,
        settings.coefficients,
    )
    xs, ys, zs = load(trials, 0, 0), load(trials, 1, 0), load(trials, 2, 0)

    x, y, z = xs - settings.centre[0], ys - settings.centre[1], zs - settings.centre[2]
    square = x * x + y * y + z * z
    score = square * (square * coefficients[point, 0] + coefficients[point, 1])
    score = score + x * coefficients[point, 2] + y * coefficients[point, 3] + z * coefficients[point, 4]

    crowded = settings.min_gap * settings.min_gap
    # Entering another point's k nearest pushes out its kth.
    for place in range(len(nearby)):
        other = nearby[place]
        x, y, z = xs - state.points[other, 0], ys - state.points[other, 1], zs - state.points[other, 2]
        square = x * x + y * y + z * z
        store(squares, place, 0, square)
        gain = if_less(square, crowded, square * (CROWDING_COST / crowded) - CROWDING_COST, 0)
        rank = state.rank_received[other]
        for size in range(len(SIZES)):
            kth = state.nearest[other, SIZES[size]]
            gain = gain + if_less(square, kth, rewards[size, rank] - rewards[size, rank_of(kth)], 0)
        score = score + gain

    for spare in range(3):
        store(squares, len(nearby) + spare, 0, xs * 0 + np.inf)

    # The point's own true neighbours count if few enough others are nearer.
    for place in range(len(nearby)):
        rank = state.rank_given[nearby[place]]
        if rank < SIZES[-1]:
            square = load(squares, place, 0)
            nearer = if_less(square, radius * radius, 0, SIZES[-1])
            for compared in range(0, len(nearby), 4):
                nearer = nearer + (
                    _two_nearer(squares, compared, square) + _two_nearer(squares, compared + 2, square)
                )
            for size in range(len(SIZES)):
                score = score + if_less(nearer, SIZES[size], rewards[size, rank], 0)
    store(trials, SCORE, 0, score)


@inlined
def _within(strip: Strip, points: np.ndarray, point: int) -> bool:
    return point == NO_POINT or strip.low < points[point, strip.axis] < strip.high


@compiled
def sweep(
    state: MapState, settings: SweepSettings, draws: RandomDraws, scratch: Scratch, strip: Strip
) -> int:
    """Offer each point of `draws.order` one move. Those that `strip` bars go to its front, and are counted."""
    points, trials, barred = state.points, scratch.trials, 0
    for point in draws.order:
        if not (_within(strip, points, point) and _within(strip, points, draws.jump_targets[point])):
            draws.order[barred] = point
            barred += 1
            continue
        set_ranks(state, point, np.bool_(True))
        best, best_radius, best_nearby = -np.inf, np.float32(0), scratch.buffers[0]
        for jump in range(1 if draws.jump_targets[point] == NO_POINT else 2):
            centre = draws.jump_targets[point] if jump else point
            # A little beyond the last known neighbour, so that the radius can grow where points have spread.
            radius = min(np.float32(1), points[centre, 3] * np.float32(1.05))
            step = radius * (settings.jump_step if jump else settings.step)
            start = draws.starts[point] + jump * WIDTH
            for axis in range(3):
                store(trials, axis, 0, load(draws.samples, axis, start) * step + points[centre, axis])
            buffer = scratch.buffers[jump]
            nearby = buffer[: find_nearby(state, point, centre, radius, step, buffer)]
            if not jump:
                remove_point(state, point, nearby)
                for axis in range(3):
                    trials[axis, 0] = points[point, axis]  # The first trial is the current position.
            score_trials(state, settings, point, radius, nearby, scratch)
            # The best score after Gumbel noise is a draw with odds of exp(score / temperature).
            for trial in range(WIDTH):
                score = trials[SCORE, trial] + settings.temperature * draws.samples[SCORE, start + trial]
                if score > best:
                    best, best_radius, best_nearby = score, radius, nearby
                    for axis in range(3):
                        points[point, axis] = trials[axis, trial]
        insert_point(state, point, best_radius, best_nearby)
        set_ranks(state, point, np.bool_(False))
    return barred
