"""The start of a large map: t-SNE's forces, on a map that is made to grow from a speck to its full size.

While the map is small, a pull reaches across it and groups gather. As it grows, finer and finer structure settles.
Left to its forces, it would take the more steps to grow the more points it has.
"""

from concurrent.futures import Executor

import numpy as np
from numba import njit
from scipy import sparse

from flatwords.progress import counted
from flatwords.reducers.faithful.correlation import CorrelationTerm
from flatwords.reducers.faithful.initialisation import PULL, initial_view
from flatwords.reducers.faithful.mesh import make_mesh, push
from flatwords.reducers.faithful.state import neighbour_matrix

STAGES = 16
"""The map has one size and one mesh in each."""
STEPS = 15
FIRST_RADIUS = 1.5
LAST_RADIUS = {2: 0.36, 3: 0.55}
"""By dimensions, the root mean square radius at the end, over the square or cube root of the number of points."""
RIMS = (1.6, 2.4)
"""The nearest and farthest rim, in root mean square radii. An even disc ends at 1.41."""
SPACING = 0.6
"""Of the mesh. The push is strongest at a distance of 0.58, and a coarser mesh lets points clump."""
GATHERING_PUSH = 0.4
"""As a share of the push at which the map would neither shrink nor grow. A weak one lets groups gather."""
SPREADING_PUSH = 0.22
"""The least push in the last stages, times the density. Less leaves tight specks, and more an even disc."""
RATE = 3.0
MOMENTUM = 0.85
NOISE = 0.15
CORRELATION_WEIGHT = 0.1


def expanded_map(
    true: np.ndarray,
    correlation: CorrelationTerm,
    dims: int,
    effort: float,
    random: np.random.Generator,
    threads: Executor,
) -> np.ndarray:
    """Return (n, dims) points with about the right neighbours, given the (n, k) true ones."""
    count = len(true)
    links = neighbour_matrix(true, (PULL[: true.shape[1]] / PULL.sum() / 2).astype(np.float32))
    links += links.T
    # A hub is pulled by many points at once, so its steps are divided by its total weight.
    rates = (RATE / np.maximum(links.sum(axis=1), 1)).astype(np.float32)[:, None].repeat(dims, axis=1)
    noise = random.standard_normal((2 * count, dims), np.float32)
    points = initial_view(correlation.vectors, dims, random)
    points = _resized(points, FIRST_RADIUS) + NOISE * noise[:count]
    velocity = np.zeros_like(points)
    radii = np.geomspace(FIRST_RADIUS, LAST_RADIUS[dims] * count ** (1 / dims), STAGES).tolist()
    for stage, radius in counted("Laying out the map", enumerate(radii)):
        points = _resized(points, radius)
        # The rim gives way to a large island, which it would otherwise press flat.
        outer = np.quantile(np.einsum("ij,ij->i", points, points), 0.99) ** 0.5
        rim = float(np.clip(1.1 * outer / radius, *RIMS)) * radius
        mesh = make_mesh(1.05 * rim, min(SPACING, radius / 10), dims)
        # It is held for a whole stage, over which a strong force would overshoot.
        global_force = np.clip(CORRELATION_WEIGHT * correlation.gradient(points), -0.1, 0.1).astype(
            np.float32
        )
        least_push = float(np.interp(stage / STAGES, (0.6, 0.9), (0, SPREADING_PUSH))) * radius**dims / count
        for _ in range(round(STEPS * effort**0.5)):
            first = random.integers(count)
            points += NOISE * (1 - stage / STAGES) * noise[first : first + count]
            pulling = threads.submit(pull, links, points)
            away, towards = push(mesh, points), pulling.result()
            strength = max(-GATHERING_PUSH * _dot(towards, points) / _dot(away, points), least_push)
            velocity *= MOMENTUM
            velocity += rates * (towards + strength * away + global_force)
            points += velocity
            _keep_within(points, rim)
    return points


def _dot(first: np.ndarray, second: np.ndarray) -> float:
    return float(np.einsum("ij,ij->", first, second))


def _resized(points: np.ndarray, radius: float) -> np.ndarray:
    centred = points - points.mean(axis=0)
    return centred * (radius / (_dot(centred, centred) / len(points) or 1) ** 0.5)


def _keep_within(points: np.ndarray, rim: float) -> None:
    """Draw points beyond the rim half way back. Nothing else holds a group that has no links to the rest."""
    squares = np.einsum("ij,ij->i", points, points)
    beyond = np.flatnonzero(squares > rim**2)
    points[beyond] *= (1 + rim / np.sqrt(squares[beyond, None])) / 2


def pull(links: sparse.csr_array, points: np.ndarray) -> np.ndarray:
    """For each of (n, dims) float32 points, sum weight * offset / (1 + distance²) over its links."""
    force = np.empty_like(points)
    _pull(links.indptr.view(np.uint32), links.indices.view(np.uint32), links.data, points, force)
    return force


@njit(cache=True, fastmath=True, nogil=True, error_model="numpy")
def _pull(
    starts: np.ndarray, others: np.ndarray, weights: np.ndarray, points: np.ndarray, force: np.ndarray
) -> None:
    deep = points.shape[1] == 3
    for i in range(len(points)):
        sum_x = sum_y = sum_z = np.float32(0)
        for link in range(starts[i], starts[i + 1]):
            j = others[link]
            x, y = points[j, 0] - points[i, 0], points[j, 1] - points[i, 1]
            z = points[j, 2] - points[i, 2] if deep else np.float32(0)
            strength = weights[link] / (np.float32(1) + x * x + y * y + z * z)
            sum_x += strength * x
            sum_y += strength * y
            sum_z += strength * z
        force[i, 0], force[i, 1] = sum_x, sum_y
        if deep:
            force[i, 2] = sum_z
