"""A map's points with their nearest neighbours, kept up to date as one point at a time is removed and inserted.

Lengths are scaled to the cutoff: points more than 1 apart are never neighbours, so a move takes constant time.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from flatwords.reducers.faithful.simd import WIDTH, aligned_zeros, if_less, load, store

DEPTH = 32
"""Map neighbours that each point keeps track of."""
UNRANKED = 31
"""The rank of any point that is not among the true neighbours. Ranks count from 0 and fit in five bits."""
CELL = 0.625
"""The side of a cell of the spatial hash."""
NO_POINT = -1

compiled: Any = njit(error_model="numpy", cache=True, nogil=True)
inlined: Any = njit(error_model="numpy", forceinline=True)


class MapState(NamedTuple):
    """The arrays that the compiled functions update. The active point is the one being moved."""

    points: np.ndarray
    """(n, 4) x, y, z and how far the point's row of `nearest` reaches."""
    nearest: np.ndarray
    """For each point a zero, the `entry` of each map neighbour in rising order, and a limit.

    Every point nearer than the limit is listed. Unused places repeat the limit, with the rank UNRANKED.
    """
    first_in_cell: np.ndarray
    """A spatial hash: a grid that wraps at its edges. Each cell heads a linked list of the points in it."""
    next_in_cell: np.ndarray
    true: np.ndarray
    """(n, k) true neighbours."""
    reverse_starts: np.ndarray
    reverse_rows: np.ndarray
    """The reverse of `true` in CSR form: for each point, those that have it as a neighbour, and at what rank."""
    reverse_ranks: np.ndarray
    rank_given: np.ndarray
    """(n,) where the active point truly ranks each point."""
    rank_received: np.ndarray
    """(n,) where each point truly ranks the active point."""
    unsorted: np.ndarray
    """(2, n) scratch space: the active point's entries, and their sorted places."""


def make_state(points: np.ndarray, true: np.ndarray, side: int | None = None) -> MapState:
    """Index (n, 2) or (n, 3) points, whose (n, k) true neighbours are `true`.

    `side` is the number of cells along each axis of the spatial hash, a power of two.
    """
    count, dims = points.shape
    side = side or (128 if dims == 2 else 32)
    reverse = neighbour_matrix(true, np.arange(true.shape[1], dtype=np.uint8)).tocsc()
    state = MapState(
        points=np.zeros((count, 4), np.float32),
        nearest=aligned_zeros(count, DEPTH + 2, first=1),
        first_in_cell=np.full((1 if dims == 2 else side, side, side), NO_POINT, np.int32),
        next_in_cell=np.full(count, NO_POINT, np.int32),
        true=np.ascontiguousarray(true, dtype=np.uint32),
        reverse_starts=reverse.indptr.astype(np.int64),
        reverse_rows=reverse.indices.astype(np.uint32),
        reverse_ranks=reverse.data,
        rank_given=np.full(count, UNRANKED, np.uint8),
        rank_received=np.full(count, UNRANKED, np.uint8),
        unsorted=aligned_zeros(2, count),
    )
    state.points[:, :dims] = points
    _insert_all(state, np.empty(count, np.uint32))
    return state


def for_another_thread(state: MapState) -> MapState:
    """Share the map, but not the arrays that describe the active point."""
    return state._replace(
        rank_given=state.rank_given.copy(),
        rank_received=state.rank_received.copy(),
        unsorted=aligned_zeros(*state.unsorted.shape),
    )


def neighbour_matrix(neighbours: np.ndarray, by_rank: np.ndarray) -> csr_array:
    """Return the (n, n) matrix that holds a value for each of (n, k) neighbours, by its rank."""
    count, depth = neighbours.shape
    starts = np.arange(0, count * depth + 1, depth, dtype=np.int32)
    return csr_array((np.tile(by_rank, count), neighbours.astype(np.int32).ravel(), starts), (count, count))


@inlined
def entry(square: float, rank: int) -> np.float32:
    """Pack a true rank into the last five bits of a squared distance, so that one sort carries both."""
    return np.int32((np.float32(square).view(np.int32) & ~UNRANKED) | rank).view(np.float32)


@inlined
def rank_of(listed: float) -> np.uint32:
    """Unpack the true rank from an `entry`."""
    return np.uint32(np.float32(listed).view(np.int32) & UNRANKED)


@inlined
def _square(points: np.ndarray, point: int, position: tuple[float, float, float]) -> float:
    x, y, z = points[point, 0] - position[0], points[point, 1] - position[1], points[point, 2] - position[2]
    return x * x + y * y + z * z


@inlined
def _position_of(state: MapState, point: int) -> tuple[float, float, float]:
    return state.points[point, 0], state.points[point, 1], state.points[point, 2]


@inlined
def _cell_coordinate(coordinate: float) -> int:
    return int(np.floor(coordinate * (1 / CELL)))


@inlined
def _wrap(grid: np.ndarray, x: int, y: int, z: int) -> tuple[int, int, int]:
    return z & (grid.shape[0] - 1), y & (grid.shape[1] - 1), x & (grid.shape[2] - 1)


@inlined
def _cell(state: MapState, point: int) -> tuple[int, int, int]:
    x, y, z = _position_of(state, point)
    return _wrap(state.first_in_cell, _cell_coordinate(x), _cell_coordinate(y), _cell_coordinate(z))


@compiled
def set_ranks(state: MapState, point: int, active: bool) -> None:
    """Fill in the true ranks between a point and all others, or clear them again."""
    for edge in range(state.reverse_starts[point], state.reverse_starts[point + 1]):
        state.rank_received[state.reverse_rows[edge]] = state.reverse_ranks[edge] if active else UNRANKED
    for rank in range(state.true.shape[1]):
        state.rank_given[state.true[point, rank]] = rank if active else UNRANKED


@compiled
def find_nearby(
    state: MapState, point: int, centre: int, radius: float, step: float, buffer: np.ndarray
) -> int:
    """List in `buffer`, and count, the points whose neighbours can change if `point` goes within `step` of `centre`."""
    position = x, y, z = _position_of(state, centre)
    grid, span, found = state.first_in_cell, 1 + step, 0
    lowest = _cell_coordinate(z - span)
    for layer in range(lowest, min(_cell_coordinate(z + span) + 1, lowest + len(grid))):
        for row in range(_cell_coordinate(y - span), _cell_coordinate(y + span) + 1):
            for column in range(_cell_coordinate(x - span), _cell_coordinate(x + span) + 1):
                link = grid[_wrap(grid, column, row, layer)]
                while link != NO_POINT:
                    other = np.uint32(link)
                    reach = max(state.points[other, 3], radius) + step
                    # Always write, and count only on a hit: a branch here would often be mispredicted.
                    buffer[found] = other
                    found += (_square(state.points, other, position) < reach * reach) & (other != point)
                    link = state.next_in_cell[other]
    return found


@compiled
def remove_point(state: MapState, point: int, nearby: np.ndarray) -> None:
    """Remove the active point from the hash and from the lists of the points `nearby`."""
    cell = _cell(state, point)
    link = state.first_in_cell[cell]
    if link == point:
        state.first_in_cell[cell] = state.next_in_cell[point]
    else:
        while state.next_in_cell[link] != point:
            link = state.next_in_cell[link]
        state.next_in_cell[link] = state.next_in_cell[point]

    position, nearest = _position_of(state, point), state.nearest
    for other in nearby:
        gone = entry(_square(state.points, other, position), state.rank_received[other])
        for place in range(1, DEPTH + 1, WIDTH):
            here = load(nearest, other, place)
            store(nearest, other, place, if_less(here, gone, here, load(nearest, other, place + 1)))


@inlined
def _set_limit(state: MapState, point: int, square: float) -> None:
    state.nearest[point, DEPTH + 1] = entry(square, UNRANKED)
    # Slightly more, so that rounding never hides a listed point from `find_nearby`.
    state.points[point, 3] = np.sqrt(square) * np.float32(1.0001)


@inlined
def _insert(state: MapState, point: int, new: float) -> None:
    nearest = state.nearest
    _set_limit(state, point, min(nearest[point, DEPTH + 1], max(nearest[point, DEPTH], new)))
    for place in range(DEPTH + 1 - WIDTH, 0, -WIDTH):
        here, before = load(nearest, point, place), load(nearest, point, place - 1)
        lower = if_less(here, new, here, new)
        store(nearest, point, place, if_less(lower, before, before, lower))


@inlined
def _rebuild_list(state: MapState, point: int, seen: int, limit: float) -> None:
    """Sort entries into a point's row by counting the smaller ones, which takes no branches."""
    nearest, unsorted = state.nearest, state.unsorted
    for first in range(0, seen, WIDTH):
        entries = load(unsorted, 0, first)
        places = if_less(entries, 0, 1, 1)
        for compared in range(seen):
            places = places + if_less(unsorted[0, compared], entries, 1, 0)
        store(unsorted, 1, first, if_less(places, DEPTH + 2, places, 0))
    for place in range(1, DEPTH + 2):
        nearest[point, place] = 0 if place <= seen else limit
    for index in range(seen):
        nearest[point, np.uint32(unsorted[1, index])] = unsorted[0, index]
    # Those that did not fit were sent to place 0. Equal entries share a place, and leave a gap after it.
    nearest[point, 0] = latest = np.float32(0)
    for place in range(1, DEPTH + 2):
        nearest[point, place] = latest = max(latest, nearest[point, place])
    _set_limit(state, point, latest)


@compiled
def insert_point(state: MapState, point: int, radius: float, nearby: np.ndarray) -> None:
    """Insert the active point at its row of `points`, among the points `nearby`."""
    position, limit = _position_of(state, point), entry(radius * radius, UNRANKED)
    for index in range(len(nearby)):
        other = nearby[index]
        square = _square(state.points, other, position)
        _insert(state, other, entry(square, state.rank_received[other]))
        state.unsorted[0, index] = min(entry(square, state.rank_given[other]), limit)
    _rebuild_list(state, point, len(nearby), limit)
    cell = _cell(state, point)
    state.next_in_cell[point] = state.first_in_cell[cell]
    state.first_in_cell[cell] = point


@compiled
def _insert_all(state: MapState, buffer: np.ndarray) -> None:
    cutoff = np.float32(1)
    for point in range(len(buffer)):
        set_ranks(state, point, np.bool_(True))
        insert_point(
            state, point, cutoff, buffer[: find_nearby(state, point, point, cutoff, np.float32(0), buffer)]
        )
        set_ranks(state, point, np.bool_(False))
