"""A map on which one word at a time is lifted and put down, and every word knows who is nearest to it.

Lengths are in horizons: a word sees nothing more than 1 away, so every move is a local matter.
"""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numba import njit

from flatwords.reducers.faithful.lanes import WIDTH, if_less, lane_table, load, store

DEPTH = 32
"""Map neighbours that each word keeps track of."""
STRANGER = 31
"""The rank of any word that is not among the true neighbours. Ranks count from 0 and fit in five bits."""
CELL = 0.625
NOBODY = -1

# Nothing here allocates, and counting references to the arrays would take longer than the work on them.
_without_counting: Any = partial(njit, error_model="numpy", _nrt=False)
compiled = _without_counting(cache=True)
inlined = _without_counting(forceinline=True, no_cpython_wrapper=True)


class Board(NamedTuple):
    points: np.ndarray
    """(n, 4) x, y, z and how far the word's row of `nearest` reaches."""
    nearest: np.ndarray
    """For each word a zero, the `entry` of each map neighbour in rising order, and a limit.

    Every word nearer than the limit is listed. Spare places repeat the limit, which ranks as a stranger.
    """
    first_in_cell: np.ndarray
    """A grid that wraps round at its edges. Each cell starts a chain of the words that lie in it."""
    next_in_cell: np.ndarray
    true: np.ndarray
    """(n, k) true neighbours."""
    fan_starts: np.ndarray
    fans: np.ndarray
    """Word j is a true neighbour of the words fans[fan_starts[j] : fan_starts[j + 1]], at `fan_ranks`."""
    fan_ranks: np.ndarray
    rank_given: np.ndarray
    """(n,) where the word in hand truly ranks each word."""
    rank_received: np.ndarray
    """(n,) where each word truly ranks the word in hand."""
    unsorted: np.ndarray
    """(2, n) room for the entries of the word in hand, and under them their places."""


def make_board(points: np.ndarray, true: np.ndarray) -> Board:
    count, dims = points.shape
    edges = np.argsort(true.ravel(), kind="stable")
    fans, fan_ranks = np.divmod(edges, true.shape[1])
    board = Board(
        points=np.zeros((count, 4), np.float32),
        nearest=lane_table(count, DEPTH + 2, first=1),
        first_in_cell=np.full((1, 128, 128) if dims == 2 else (32, 32, 32), NOBODY, np.int32),
        next_in_cell=np.full(count, NOBODY, np.int32),
        true=np.ascontiguousarray(true, dtype=np.uint32),
        fan_starts=np.searchsorted(true.ravel()[edges], np.arange(count + 1)),
        fans=fans.astype(np.uint32),
        fan_ranks=fan_ranks.astype(np.uint8),
        rank_given=np.full(count, STRANGER, np.uint8),
        rank_received=np.full(count, STRANGER, np.uint8),
        unsorted=lane_table(2, count),
    )
    board.points[:, :dims] = points
    _deal(board, np.empty(count, np.uint32))
    return board


@inlined
def entry(square: float, rank: int) -> np.float32:
    """Hide a true rank in the last five bits of a squared distance, so that one sort carries both."""
    return np.int32((np.float32(square).view(np.int32) & ~STRANGER) | rank).view(np.float32)


@inlined
def rank_of(listed: float) -> np.uint32:
    return np.uint32(np.float32(listed).view(np.int32) & STRANGER)


@inlined
def _square(points: np.ndarray, word: int, spot: tuple[float, float, float]) -> float:
    x, y, z = points[word, 0] - spot[0], points[word, 1] - spot[1], points[word, 2] - spot[2]
    return x * x + y * y + z * z


@inlined
def spot_of(board: Board, word: int) -> tuple[float, float, float]:
    return board.points[word, 0], board.points[word, 1], board.points[word, 2]


@inlined
def _line(coordinate: float) -> int:
    return int(np.floor(coordinate * (1 / CELL)))


@inlined
def _wrap(grid: np.ndarray, x: int, y: int, z: int) -> tuple[int, int, int]:
    return z & (grid.shape[0] - 1), y & (grid.shape[1] - 1), x & (grid.shape[2] - 1)


@inlined
def _cell(board: Board, word: int) -> tuple[int, int, int]:
    x, y, z = spot_of(board, word)
    return _wrap(board.first_in_cell, _line(x), _line(y), _line(z))


@compiled
def note_ranks(board: Board, word: int, in_hand: bool) -> None:
    """Fill in the true ranks between a word and all others, or wipe them again."""
    for edge in range(board.fan_starts[word], board.fan_starts[word + 1]):
        board.rank_received[board.fans[edge]] = board.fan_ranks[edge] if in_hand else STRANGER
    for rank in range(board.true.shape[1]):
        board.rank_given[board.true[word, rank]] = rank if in_hand else STRANGER


@compiled
def gather(board: Board, word: int, centre: int, sight: float, stride: float, room: np.ndarray) -> int:
    """List in `room`, and count, all who could see or be seen by a word put within `stride` of `centre`."""
    spot = x, y, z = spot_of(board, centre)
    grid, radius, found = board.first_in_cell, 1 + stride, 0
    lowest = _line(z - radius)
    for layer in range(lowest, min(_line(z + radius) + 1, lowest + len(grid))):
        for row in range(_line(y - radius), _line(y + radius) + 1):
            for column in range(_line(x - radius), _line(x + radius) + 1):
                link = grid[_wrap(grid, column, row, layer)]
                while link != NOBODY:
                    other = np.uint32(link)
                    reach = max(board.points[other, 3], sight) + stride
                    # Writing first and counting after spares the processor a guess that it would get wrong.
                    room[found] = other
                    found += (_square(board.points, other, spot) < reach * reach) & (other != word)
                    link = board.next_in_cell[other]
    return found


@compiled
def lift(board: Board, word: int, around: np.ndarray) -> None:
    """Take the word in hand off the board. `around` holds the others that `gather` found about it."""
    cell = _cell(board, word)
    link = board.first_in_cell[cell]
    if link == word:
        board.first_in_cell[cell] = board.next_in_cell[word]
    else:
        while board.next_in_cell[link] != word:
            link = board.next_in_cell[link]
        board.next_in_cell[link] = board.next_in_cell[word]

    spot, nearest = spot_of(board, word), board.nearest
    for other in around:
        gone = entry(_square(board.points, other, spot), board.rank_received[other])
        for place in range(1, DEPTH + 1, WIDTH):
            here = load(nearest, other, place)
            store(nearest, other, place, if_less(here, gone, here, load(nearest, other, place + 1)))


@inlined
def _set_limit(board: Board, word: int, square: float) -> None:
    board.nearest[word, DEPTH + 1] = entry(square, STRANGER)
    # A hair more, so that rounding never hides a listed word from `gather`.
    board.points[word, 3] = np.sqrt(square) * np.float32(1.0001)


@inlined
def _insert(board: Board, word: int, new: float) -> None:
    nearest = board.nearest
    _set_limit(board, word, min(nearest[word, DEPTH + 1], max(nearest[word, DEPTH], new)))
    for place in range(DEPTH + 1 - WIDTH, 0, -WIDTH):
        here, before = load(nearest, word, place), load(nearest, word, place - 1)
        lower = if_less(here, new, here, new)
        store(nearest, word, place, if_less(lower, before, before, lower))


@inlined
def _list_afresh(board: Board, word: int, seen: int, limit: float) -> None:
    """Sort entries into a word's row by counting the smaller ones, which takes no branches."""
    nearest, unsorted = board.nearest, board.unsorted
    for first in range(0, seen, WIDTH):
        entries = load(unsorted, 0, first)
        places = if_less(entries, 0, 1, 1)
        for rival in range(seen):
            places = places + if_less(unsorted[0, rival], entries, 1, 0)
        store(unsorted, 1, first, if_less(places, DEPTH + 2, places, 0))
    for place in range(1, DEPTH + 2):
        nearest[word, place] = 0 if place <= seen else limit
    for index in range(seen):
        nearest[word, np.uint32(unsorted[1, index])] = unsorted[0, index]
    # Those that did not fit were sent to place 0. Equal entries share a place, and leave a gap after it.
    nearest[word, 0] = latest = np.float32(0)
    for place in range(1, DEPTH + 2):
        nearest[word, place] = latest = max(latest, nearest[word, place])
    _set_limit(board, word, latest)


@compiled
def put_down(board: Board, word: int, sight: float, around: np.ndarray) -> None:
    """Put the word in hand on the board, at its row of `points`, among the words that `gather` found."""
    spot, limit = spot_of(board, word), entry(sight * sight, STRANGER)
    for index in range(len(around)):
        other = around[index]
        square = _square(board.points, other, spot)
        _insert(board, other, entry(square, board.rank_received[other]))
        board.unsorted[0, index] = min(entry(square, board.rank_given[other]), limit)
    _list_afresh(board, word, len(around), limit)
    cell = _cell(board, word)
    board.next_in_cell[word] = board.first_in_cell[cell]
    board.first_in_cell[cell] = word


@compiled
def _deal(board: Board, room: np.ndarray) -> None:
    horizon = np.float32(1)
    for word in range(len(room)):
        note_ranks(board, word, np.bool_(True))
        put_down(board, word, horizon, room[: gather(board, word, word, horizon, np.float32(0), room)])
        note_ranks(board, word, np.bool_(False))
