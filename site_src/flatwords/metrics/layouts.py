"""The precision at which layouts are saved, and the test of whether a layout is a map at all."""

import numpy as np

from flatwords.errors import CannotFlatten
from flatwords.neighbours import NeighbourIndex
from flatwords.records import COORD_DECIMALS, Points, reason

GRID_STEPS = 10**COORD_DECIMALS
SAME_VECTOR = 1e-3
"""Normalised vectors that are nearer than this may fairly share a spot."""


def to_grid(coords: np.ndarray) -> np.ndarray:
    """Centre and scale a layout to whole numbers within ±GRID_STEPS, the precision at which it is saved.

    Saved scores are measured on these, so that they are true of the saved coordinates to the last tie.
    """
    coords = np.asarray(coords, dtype=np.float64)
    centred = coords - (coords.max(axis=0) + coords.min(axis=0)) / 2
    return np.round(centred / (np.abs(centred).max() or 1) * GRID_STEPS)


def check_layout(index: NeighbourIndex, coords: np.ndarray) -> None:
    """Raise CannotFlatten if a layout has a position that is not finite, or has collapsed onto a few spots."""
    if not np.isfinite(coords).all():
        raise CannotFlatten(reason("no_position"))
    spots = len(np.unique(np.round(to_grid(coords) / 10), axis=0))
    # The first comparison only spares a sound layout the neighbour search.
    if spots < 2 or (spots < len(index) / 2 and spots < (index.distances[:, 0] > SAME_VECTOR).sum() / 2):
        raise CannotFlatten(reason("collapsed", rows=len(index), count=spots))


def same_geometry(old: Points, new: Points) -> bool:
    """Tell whether two results describe the same vectors in the same order, by each row's nearest distance.

    Unlike a hash, this survives another processor's rounding, and works on results of every format.
    """
    before, after = ([row[0] for row in points["closeness"]] for points in (old, new))
    same_shape = (len(before), old["dims"]) == (len(after), new["dims"])
    # Cosines are saved to three decimals, and distances to four significant figures.
    return same_shape and np.allclose(before, after, rtol=2e-3, atol=2e-3 * (new["metric"] == "cosine"))
