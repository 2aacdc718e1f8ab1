"""The push between all pairs of points, by the particle-mesh method (Hockney and Eastwood 1988), in linear time.

Points are spread over the corners of their cells, the mesh is convolved with t-SNE's push, and each point reads
the result back from the same corners.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from scipy import fft

PADDING = 1.3
"""The convolution wraps around. So much empty mesh keeps the map's far side too distant to be felt."""
MOST_CELLS = 20_000_000
"""About 600 MB in all. Only a 3-D map of some 100,000 rows or more needs wider cells to stay within it."""


class Mesh(NamedTuple):
    """A square or cube of cells, centred on the origin."""

    reach: float
    """How far from the origin a point may lie along each axis."""
    spacing: float
    kernels: np.ndarray
    """The Fourier transform of the push along each axis."""


def make_mesh(reach: float, spacing: float, dims: int) -> Mesh:
    """Return a mesh for points within `reach` of the origin, whose cells are `spacing` wide if they can be."""
    spacing = max(spacing, 2 * PADDING * reach / MOST_CELLS ** (1 / dims))
    side = 2 * fft.next_fast_len(int(PADDING * reach / spacing) + 2, real=True)
    offsets = (fft.fftfreq(side) * side * spacing).astype(np.float32)
    axes = np.meshgrid(*[offsets] * dims, indexing="ij", sparse=True)
    strength = (1 + sum(np.square(axis) for axis in axes)) ** -2
    return Mesh(reach, spacing, np.stack([fft.rfftn(strength * axis) for axis in axes]))


def push(mesh: Mesh, points: np.ndarray) -> np.ndarray:
    """For each of (n, dims) float32 points, sum offset / (1 + distance²)² over all others."""
    dims, side = points.shape[1], mesh.kernels.shape[1]
    places = (np.clip(points, -mesh.reach, mesh.reach) + np.float32(mesh.reach)) / np.float32(mesh.spacing)
    strides = tuple(side**axis for axis in reversed(range(dims)))
    density = np.zeros((side,) * dims, np.float32)
    _spread(places, strides, density.ravel())
    spectrum, force = fft.rfftn(density), np.empty_like(points)
    for axis, kernel in enumerate(mesh.kernels):
        _read(places, strides, fft.irfftn(spectrum * kernel, overwrite_x=True).ravel(), force[:, axis])
    return force


@njit(fastmath=True, forceinline=True)
def _corner(
    places: np.ndarray, point: int, strides: tuple[int, ...], corner: int
) -> tuple[np.uint64, np.float32]:
    """One corner of a point's cell, whose bits say which end of each axis, and the point's share in it."""
    cell, share = np.int64(0), np.float32(1)
    for axis in range(len(strides)):
        low, upper = np.int32(places[point, axis]), (corner >> axis) & 1
        beyond = places[point, axis] - np.float32(low)
        cell += (low + upper) * strides[axis]
        share *= beyond if upper else np.float32(1) - beyond
    return np.uint64(cell), share


@njit(cache=True, fastmath=True, nogil=True)
def _spread(places: np.ndarray, strides: tuple[int, ...], density: np.ndarray) -> None:
    for point in range(len(places)):
        for corner in range(1 << len(strides)):
            cell, share = _corner(places, point, strides, corner)
            density[cell] += share


@njit(cache=True, fastmath=True, nogil=True)
def _read(places: np.ndarray, strides: tuple[int, ...], field: np.ndarray, values: np.ndarray) -> None:
    for point in range(len(places)):
        total = np.float32(0)
        for corner in range(1 << len(strides)):
            cell, share = _corner(places, point, strides, corner)
            total += share * field[cell]
        values[point] = total
