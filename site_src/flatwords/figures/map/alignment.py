"""Procrustes alignment of a figure's layouts, so that a reader can follow a word from one to the next.

Only rotation and reflection are used. They change no distance, and so no score.
"""

from collections.abc import Sequence

import numpy as np

from flatwords.figures.map.choices import Choices
from flatwords.records import Map

FEWEST_SHARED_WORDS = 3


def procrustes(moving: np.ndarray, fixed: np.ndarray) -> np.ndarray:
    """Find the orthogonal matrix R that brings `moving @ R` closest to `fixed` (orthogonal Procrustes).

    Both have a row per word. `fixed` may have more or fewer columns: a 2-D map counts as a 3-D one seen from the front.
    """
    dims = moving.shape[1]
    target = np.zeros_like(moving)
    target[:, : fixed.shape[1]] = fixed[:, :dims]
    left, _, right = np.linalg.svd((moving - moving.mean(axis=0)).T @ (target - target.mean(axis=0)))
    rotation = left @ right
    if dims > fixed.shape[1] and np.linalg.det(rotation) < 0:
        # A flat map says nothing of depth, so either sign fits. Choosing one keeps the output repeatable.
        rotation[:, -1] *= -1
    return rotation


def align(choices: Choices) -> list[np.ndarray | None]:
    """Return each map's rotation matrix, or None where it stays as saved.

    Starting from the map shown first, each is aligned to the nearest (by its facets) of those already aligned.
    So each frame of a slider is aligned to the frame before it, which it resembles most.
    """
    maps = choices.maps
    rotations: list[np.ndarray | None] = [None] * len(maps)
    drawn = [index for index, map_ in enumerate(maps) if not map_.layout["failure"]]
    placed: dict[int, np.ndarray] = {}
    for index in sorted(drawn, key=lambda index: choices.steps_between(index, choices.first)):
        coords = np.array(maps[index].layout["coords"], dtype=float)
        if placed:
            guide = min(placed, key=lambda other: choices.steps_between(index, other))
            own, theirs = _shared_rows(maps[index], maps[guide])
            if len(own) >= FEWEST_SHARED_WORDS:
                rotation = rotations[index] = procrustes(coords[own], placed[guide][theirs]).round(6) + 0.0
                coords = coords @ rotation
        placed[index] = coords
    return rotations


def _shared_rows(one: Map, other: Map) -> tuple[Sequence[int], Sequence[int]]:
    if one.points is other.points:
        return (range(len(one.points["words"])),) * 2
    rows = {word: row for row, word in enumerate(other.points["words"])}
    shared = [(row, rows[word]) for row, word in enumerate(one.points["words"]) if word in rows]
    return [row for row, _ in shared], [row for _, row in shared]
