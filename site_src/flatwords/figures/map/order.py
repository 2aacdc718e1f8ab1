"""The order in which a map's rows are shipped, so that a page needs few pieces of them for any one view."""

import math
from dataclasses import dataclass

import numpy as np

from flatwords.figures.map.points import labels_of
from flatwords.records import Map

WHOLE_ROWS = 25_000
"""A map of more rows opens on a sample of them."""
SAMPLE_ROWS = 20_000
FIRST_ROWS = 10_000
"""The explorer draws so many rows at once, and the others as they arrive."""
WHOLE_NAME_CHARACTERS = 200_000
"""Names and labels that are longer than this together come in pieces."""
ONE_PIECE_ROWS = 2_000
PIECE_CHARACTERS = 24_000
MOST_PIECES = 2_000
CURVE_BITS = 16


@dataclass(frozen=True)
class RowOrder:
    """A page knows a row by its position in this order. Links know it by its name."""

    rows: np.ndarray
    """The saved row at each position."""
    positions: np.ndarray
    """The position of each saved row."""
    opening: int
    """How many rows, from the first, the page opens with."""
    piece: int
    """How many rows a piece holds."""
    named: bool
    """Whether the page opens with every name. If so, the order is the saved one."""


def row_order(map_: Map, whole: bool = False) -> RowOrder:
    """Order a map's rows. With `whole`, or if they are few and short, they stay as they are.

    Otherwise the first piece keeps the first rows, which in a vocabulary are the commonest words. Next comes an
    even sample, and then the rest, each along a curve through the map, so that a piece covers one small region.
    """
    points = map_.points
    count = len(points["words"])
    characters = sum(map(len, labels_of(points)))
    rows = np.arange(count)
    if whole or (count <= WHOLE_ROWS and characters <= WHOLE_NAME_CHARACTERS):
        opening = min(count, FIRST_ROWS) if whole else count
        return RowOrder(rows, rows, opening, count if count <= ONE_PIECE_ROWS else ONE_PIECE_ROWS // 2, True)
    piece = max(int(np.clip(PIECE_CHARACTERS * count // characters, 32, 256)), math.ceil(count / MOST_PIECES))
    opening = count if count <= WHOLE_ROWS else SAMPLE_ROWS
    if map_.layout["coords"]:
        later = piece + np.argsort(_z_order(np.array(map_.layout["coords"])[piece:, :2]), kind="stable")
        sampled = np.zeros(len(later), bool)
        sampled[np.linspace(0, len(later) - 1, opening - piece).round().astype(int)] = True
        rows = np.concatenate([rows[:piece], later[sampled], later[~sampled]])
    return RowOrder(rows, np.argsort(rows), opening, piece, False)


def _z_order(coords: np.ndarray) -> np.ndarray:
    """Each point's place on Morton's curve, for coordinates from -1 to 1."""
    cells = ((coords.clip(-1, 1) + 1) / 2 * (2**CURVE_BITS - 1)).astype(np.int64)
    places = np.zeros(len(cells), np.int64)
    for bit in range(CURVE_BITS):
        places |= ((cells >> bit & 1) @ (1, 2)) << 2 * bit
    return places
