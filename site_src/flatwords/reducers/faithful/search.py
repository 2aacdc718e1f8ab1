"""Simulated annealing on the exact count of true neighbours that the map keeps."""

import numpy as np
from scipy.spatial import KDTree

from flatwords.neighbours import NeighbourIndex
from flatwords.reducers.faithful.board import DEPTH, NOBODY, STRANGER, make_board
from flatwords.reducers.faithful.lanes import WIDTH
from flatwords.reducers.faithful.moves import SIZES, Dice, Rules, make_scratch, sweep
from flatwords.reducers.faithful.overview import make_overview

SWEEPS = {500: 450, 1000: 320, 3000: 270}
"""Sweeps by the number of words. More always help a little, and small maps can afford them."""
# What neighbours kept at each of SIZES is worth, in the first sweep and in the last. Wide neighbourhoods
# settle early, and a word that was tied to its very nearest from the start could not roam.
FIRST_WEIGHTS = (0.45, 0.2, 0.1, 0.05, 1.1, 0.05, 3, 0.1, 0.5, 2)
LAST_WEIGHTS = (0.95, 0.35, 0.2, 0.15, 1.2, 0.1, 3, 0.1, 0.35, 1.5)
OVERVIEW_WEIGHT = 0.2
TEMPERATURES = (0.21, 0.02)
STRIDES = (0.35, 0.06)
LEAP_STRIDE = 0.3
LEAP_CHANCE = 0.5
ELBOW_ROOM = 0.05
"""In horizons. That is about a quarter of the spacing of evenly spread words."""
FILL = 0.7
"""How far off a typical word's last tracked neighbour lies at the start, in horizons."""
THROWS = 8192


def anneal(index: NeighbourIndex, start: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Improve an (n, 2) or (n, 3) map."""
    count, dims = start.shape
    true = index.neighbours[:, : SIZES[-1]]
    board = make_board(_in_horizons(start), true)
    points = board.points[:, :3]
    overview, scratch, throws = make_overview(index), make_scratch(count), make_throws(dims, random)
    sweeps = int(np.interp(count, list(SWEEPS), list(SWEEPS.values())))
    for turn, progress in enumerate(np.linspace(0, 1, sweeps)):
        if turn % 10 == 0:
            centre = points.mean(axis=0)
            terrain = (OVERVIEW_WEIGHT * overview.terrain(points - centre)).astype(np.float32, order="C")
            # Taking turns strip by strip keeps each word's surroundings in the processor's cache.
            order = np.lexsort((points[:, 0], points[:, 1] // 2))
        rules = Rules(
            worth_table(np.average([FIRST_WEIGHTS, LAST_WEIGHTS], axis=0, weights=[1 - progress, progress])),
            terrain,
            centre,
            stride=np.float32(np.interp(progress, (0, 1), STRIDES)),
            leap_stride=np.float32(LEAP_STRIDE),
            elbow_room=np.float32(ELBOW_ROOM),
            # The last few sweeps take only what gains.
            temperature=np.float32(np.interp(progress, (0, 0.98, 0.99), (*TEMPERATURES, 0))),
        )
        starts = random.integers(0, THROWS - 2 * WIDTH, (count,))
        sweep(board, rules, Dice(order, _hosts(true, random), throws, starts), scratch)
    return points[:, :dims]


def worth_table(weights: np.ndarray) -> np.ndarray:
    """Share each k's weight among the k true neighbours that can earn it."""
    ranks = np.arange(STRANGER + 1)[:, None]
    return ((ranks < SIZES) * weights / SIZES).T.astype(np.float32, order="C")


def _in_horizons(points: np.ndarray) -> np.ndarray:
    reach = KDTree(points).query(points, [min(DEPTH + 1, len(points))])[0]
    return (points - points.mean(axis=0)) * (FILL / np.median(reach))


def make_throws(dims: int, random: np.random.Generator) -> np.ndarray:
    """Draw offsets of every length up to 1, short ones as often as long, and Gumbel noise to go with them."""
    directions = random.normal(size=(dims, THROWS))
    throws = np.zeros((4, THROWS), np.float32)
    throws[:dims] = directions / np.linalg.norm(directions, axis=0) * random.random(THROWS)
    throws[3] = random.gumbel(size=THROWS)
    return throws


def _hosts(true: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Offer some words a leap to a true neighbour, mostly a close one. This is what rescues the stranded."""
    count, depth = true.shape
    ranks = (random.random(count) ** 1.5 * depth).astype(np.int64)
    hosts = true[np.arange(count), ranks].astype(np.int64)
    return np.where(random.random(count) < LEAP_CHANCE, hosts, NOBODY)
