"""A sweep on several threads. Each takes a strip of the map, and touches no point outside it.

A move that starts or ends near an edge is put off, first to strips along the other axis and then to one thread.
The result depends on the number of strips, but not on how many of them run at once.
"""

from collections.abc import Sequence
from concurrent.futures import Executor
from itertools import pairwise

import numpy as np

from flatwords.reducers.faithful.state import CELL, MapState
from flatwords.reducers.faithful.sweep import EVERYWHERE, RandomDraws, Scratch, Strip, SweepSettings, sweep

Lane = tuple[MapState, Scratch]
"""One thread's view of the map, and its working arrays."""


def hash_side(points: np.ndarray) -> int:
    """Return a side for the spatial hash at which these centred points do not wrap around."""
    cells = 2 * (np.quantile(np.abs(points).max(axis=1), 0.999) + 4) / CELL
    return min(2 ** int(np.ceil(np.log2(cells))), 4096 if points.shape[1] == 2 else 256)


def cut_strips(
    state: MapState, settings: SweepSettings, axis: int, along: np.ndarray, count: int
) -> list[Strip]:
    """Divide coordinates `along` an axis evenly among strips, whose moves reach no cell of another strip."""
    # The strips end where the hash wraps around.
    end = state.first_in_cell.shape[-1] // 2
    sample = along[:: 1 + len(along) // 1000]
    cuts = np.clip(np.round(np.quantile(sample, np.arange(1, count) / count) / CELL), -end, end)
    margin = 1.01 + float(max(settings.step, settings.jump_step))
    return [
        Strip(axis, low * CELL + margin, high * CELL - margin)
        for low, high in pairwise([-end, *cuts.tolist(), end])
    ]


def sweep_in_strips(
    lanes: Sequence[Lane], settings: SweepSettings, draws: RandomDraws, threads: Executor
) -> None:
    """Offer every point of `draws.order` one move, with a strip for each lane."""
    (state, scratch), waiting = lanes[0], draws.order

    def sweep_strip(lane: Lane, strip: Strip, order: np.ndarray) -> np.ndarray:
        return order[: sweep(lane[0], settings, draws._replace(order=order), lane[1], strip)]

    for axis in (0, 1):
        if len(waiting):
            along = state.points[waiting, axis]
            strips = cut_strips(state, settings, axis, along, len(lanes))
            place = np.searchsorted([strip.high for strip in strips[:-1]], along)
            orders = [waiting[place == at] for at in range(len(strips))]
            waiting = np.concatenate(list(threads.map(sweep_strip, lanes, strips, orders)))
    sweep_strip((state, scratch), EVERYWHERE, waiting)
