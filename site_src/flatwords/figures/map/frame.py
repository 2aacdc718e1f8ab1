"""How a figure's layouts fill the stage: each turned to face the others, so that a reader can follow a word.

Only rotation, reflection and one scale for all axes are used. They change no score.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from flatwords.figures.map.facets import MapSelection
from flatwords.records import Map

FEWEST_SHARED_WORDS = 3


@dataclass(frozen=True)
class Frame:
    """How a layout fills the stage: turned, centred, and scaled alike on all axes."""

    rotation: np.ndarray
    centre: np.ndarray
    radius: float

    def fit(self, coords: Sequence[Sequence[float]]) -> np.ndarray:
        """Return (n, 3) points on the stage."""
        placed = (np.array(coords, dtype=float) @ self.rotation - self.centre) / self.radius
        return np.pad(placed, ((0, 0), (0, 3 - placed.shape[1])))


def frame_of(map_: Map, rotation: np.ndarray | None) -> Frame | None:
    """Fit a map to the stage, if it was drawn. A 3-D one fits a sphere, so that no turn takes it off."""
    if map_.layout["failure"]:
        return None
    rotation = np.eye(map_.layout["dims"]) if rotation is None else rotation
    coords = np.array(map_.layout["coords"], dtype=float) @ rotation
    centre = (coords.min(axis=0) + coords.max(axis=0)) / 2
    coords -= centre
    radius = np.linalg.norm(coords, axis=1).max() if coords.shape[1] == 3 else np.abs(coords).max()
    return Frame(rotation, centre, float(radius) or 1)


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


def align(selection: MapSelection) -> list[np.ndarray | None]:
    """Return each map's rotation matrix, or None where it stays as saved.

    Starting from the map shown first, each is aligned to the nearest (by its facets) of those already aligned.
    So each frame of a slider is aligned to the frame before it, which it resembles most.
    """
    maps = selection.maps
    rotations: list[np.ndarray | None] = [None] * len(maps)
    drawn = [index for index, map_ in enumerate(maps) if not map_.layout["failure"]]
    placed: dict[int, np.ndarray] = {}
    for index in sorted(drawn, key=lambda index: selection.steps_between(index, selection.first)):
        coords = np.array(maps[index].layout["coords"], dtype=float)
        if placed:
            guide = min(placed, key=lambda other: selection.steps_between(index, other))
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
