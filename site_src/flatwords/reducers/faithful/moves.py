"""One sweep of the search: every word weighs some trial spots by the exact count, and moves to one."""

from typing import Any, NamedTuple

import numpy as np

from flatwords.reducers.faithful.board import (
    NOBODY,
    Board,
    compiled,
    gather,
    inlined,
    lift,
    note_ranks,
    put_down,
    rank_of,
)
from flatwords.reducers.faithful.lanes import WIDTH, if_less, lane_table, load, store

SIZES = (1, 2, 3, 4, 5, 7, 10, 15, 21, 30)
"""The k at which neighbours kept are counted. Fixed, so that the loops over them unroll."""
CROWDING_COST = np.float32(8)
"""What two words on one spot pay: more than a pile could earn them."""
SCORE = 3
"""The row of a table of trials that holds their scores, after x, y and z."""


class Rules(NamedTuple):
    worth: np.ndarray
    """(len(SIZES), 32) what a neighbour of each true rank earns by being among each k nearest on the map."""
    terrain: np.ndarray
    """(n, 5) what each word earns by its place on the whole map. See `Overview.terrain`."""
    centre: np.ndarray
    stride: np.float32
    """How far from home a word looks, as a share of its sight."""
    leap_stride: np.float32
    """The same, round the word to which it might leap."""
    elbow_room: np.float32
    """The distance below which two words start to pay for crowding."""
    temperature: np.float32


class Dice(NamedTuple):
    order: np.ndarray
    hosts: np.ndarray
    """(n,) the word beside which each word may try its luck, or NOBODY."""
    throws: np.ndarray
    """(4, many) offsets within the unit ball, and under them Gumbel noise."""
    starts: np.ndarray
    """(n,) the column of `throws` at which each word starts to read."""


class Scratch(NamedTuple):
    rooms: np.ndarray
    squares: np.ndarray
    trials: np.ndarray


def make_scratch(count: int) -> Scratch:
    return Scratch(np.empty((2, count), np.uint32), lane_table(count + 3, WIDTH), lane_table(4, WIDTH))


@inlined
def _two_nearer(squares: np.ndarray, row: int, square: Any) -> Any:
    return if_less(load(squares, row, 0), square, 1, 0) + if_less(load(squares, row + 1, 0), square, 1, 0)


@compiled
def weigh(board: Board, rules: Rules, word: int, sight: float, around: np.ndarray, scratch: Scratch) -> None:
    """Score each spot in `scratch.trials` by what the whole map would gain if the lifted word lay there."""
    trials, squares, worth, terrain = scratch.trials, scratch.squares, rules.worth, rules.terrain
    xs, ys, zs = load(trials, 0, 0), load(trials, 1, 0), load(trials, 2, 0)

    x, y, z = xs - rules.centre[0], ys - rules.centre[1], zs - rules.centre[2]
    square = x * x + y * y + z * z
    score = square * (square * terrain[word, 0] + terrain[word, 1])
    score = score + x * terrain[word, 2] + y * terrain[word, 3] + z * terrain[word, 4]

    crowded = rules.elbow_room * rules.elbow_room
    # Entering another word's k nearest pushes out its kth.
    for place in range(len(around)):
        other = around[place]
        x, y, z = xs - board.points[other, 0], ys - board.points[other, 1], zs - board.points[other, 2]
        square = x * x + y * y + z * z
        store(squares, place, 0, square)
        gain = if_less(square, crowded, square * (CROWDING_COST / crowded) - CROWDING_COST, 0)
        rank = board.rank_received[other]
        for size in range(len(SIZES)):
            kth = board.nearest[other, SIZES[size]]
            gain = gain + if_less(square, kth, worth[size, rank] - worth[size, rank_of(kth)], 0)
        score = score + gain

    for spare in range(3):
        store(squares, len(around) + spare, 0, xs * 0 + np.inf)

    # The word's own true neighbours count if few enough others are nearer.
    for place in range(len(around)):
        rank = board.rank_given[around[place]]
        if rank < SIZES[-1]:
            square = load(squares, place, 0)
            nearer = if_less(square, sight * sight, 0, SIZES[-1])
            for rival in range(0, len(around), 4):
                nearer = nearer + (
                    _two_nearer(squares, rival, square) + _two_nearer(squares, rival + 2, square)
                )
            for size in range(len(SIZES)):
                score = score + if_less(nearer, SIZES[size], worth[size, rank], 0)
    store(trials, SCORE, 0, score)


@compiled
def sweep(board: Board, rules: Rules, dice: Dice, scratch: Scratch) -> None:
    """Give every word one turn."""
    points, trials = board.points, scratch.trials
    for word in dice.order:
        note_ranks(board, word, np.bool_(True))
        best, best_sight, best_around = -np.inf, np.float32(0), scratch.rooms[0]
        for leap in range(1 if dice.hosts[word] == NOBODY else 2):
            centre = dice.hosts[word] if leap else word
            # A little beyond the last known neighbour, so that sight can grow where the crowd has thinned.
            sight = min(np.float32(1), points[centre, 3] * np.float32(1.05))
            stride = sight * (rules.leap_stride if leap else rules.stride)
            start = dice.starts[word] + leap * WIDTH
            for axis in range(3):
                store(trials, axis, 0, load(dice.throws, axis, start) * stride + points[centre, axis])
            room = scratch.rooms[leap]
            around = room[: gather(board, word, centre, sight, stride, room)]
            if not leap:
                lift(board, word, around)
                for axis in range(3):
                    trials[axis, 0] = points[word, axis]  # Staying put is always on offer.
            weigh(board, rules, word, sight, around, scratch)
            # The best score after Gumbel noise is a draw with odds of exp(score / temperature).
            for trial in range(WIDTH):
                score = trials[SCORE, trial] + rules.temperature * dice.throws[SCORE, start + trial]
                if score > best:
                    best, best_sight, best_around = score, sight, around
                    for axis in range(3):
                        points[word, axis] = trials[axis, trial]
        put_down(board, word, best_sight, best_around)
        note_ranks(board, word, np.bool_(False))
