"""The map that annealing starts from: gradient descent on t-SNE's cost, with weights by rank and sampled repulsion."""

import numpy as np
from numba import njit

from flatwords.neighbours import NeighbourIndex
from flatwords.reducers.faithful.correlation import CorrelationTerm, make_correlation_term

STEPS = 600
MOMENTUM = 0.85
EXAGGERATIONS = (2.5, 1)
"""How much the pull outweighs the push at first and later on. Groups gather before they spread."""
NOISE = 0.6
"""The initial standard deviation of the noise that lets points pass one another. It falls to zero."""
BATCH = 1024
"""Each point is pushed by so many others, drawn afresh at every step."""
CORRELATION_WEIGHT = 0.3
PULL = np.repeat([1.8, 1, 0.22], [1, 9, 20]) / np.arange(1, 31) ** 0.4
"""How hard each true neighbour pulls. From the 2nd to the 10th it is far flatter than t-SNE's Gaussian."""

ONE = np.float32(1)


def initial_map(index: NeighbourIndex, dims: int, random: np.random.Generator) -> np.ndarray:
    """Return (n, dims) points with about the right neighbours."""
    count = len(index)
    neighbours = np.ascontiguousarray(index.neighbours[:, : len(PULL)], dtype=np.uint32)
    pull = PULL[: neighbours.shape[1]].astype(np.float32)
    pull /= 2 * pull.sum()
    # A hub is pulled by many points at once, so its steps are divided by its total weight.
    weight_sums = np.maximum(np.bincount(neighbours.ravel(), np.tile(pull, count), count), 1).astype(
        np.float32
    )
    correlation = make_correlation_term(index)

    # The compiled loops always see three axes, so they are compiled once. A flat map's third stays zero.
    space = np.zeros((count, 3), np.float32)
    points = space[:, :dims]
    points += initial_view(correlation.vectors, dims, random)
    points /= points[:, 0].std() or 1
    velocity = np.zeros_like(points)
    for step in range(STEPS):
        progress = step / STEPS
        points += NOISE * (1 - progress) * random.standard_normal(points.shape, np.float32)
        if step % 8 == 0:
            global_force = _global_force(correlation, points)
        exaggeration = float(np.interp(progress, (0, 0.6), EXAGGERATIONS))
        towards, away = forces(space, neighbours, pull, random.permutation(count))
        velocity *= MOMENTUM
        velocity += (towards[:, :dims] + (away[:, :dims] + global_force) / exaggeration) / weight_sums[
            :, None
        ]
        points += velocity
    return points


def _global_force(correlation: CorrelationTerm, points: np.ndarray) -> np.ndarray:
    """The correlation's gradient, turned inwards at the rim: a few points far out would shrink the rest to a dot."""
    # The forces that hold a map together weaken as it grows, so this one must too.
    weight = CORRELATION_WEIGHT * min(1, 1500 / len(points)) ** 0.5
    force = weight * correlation.gradient(points)
    centred = points - points.mean(axis=0)
    radii = np.linalg.norm(centred, axis=1)
    rim = 1.25 * np.quantile(radii, 0.8)
    beyond = radii > rim
    force[beyond] = -centred[beyond] * (1 - rim / radii[beyond, None]) / rim
    # It is held for several steps, over which a strong force would overshoot.
    return np.clip(force, -0.1, 0.1)


def initial_view(centred: np.ndarray, dims: int, random: np.random.Generator) -> np.ndarray:
    """A random view, turned most of the way to the principal components. It differs with the seed."""
    view = random.standard_normal((len(centred), dims), np.float32)
    for _ in range(12):
        view = centred @ np.linalg.qr(centred.T @ view)[0]
    return np.pad(view, ((0, 0), (0, dims - view.shape[1])))


def forces(
    points: np.ndarray, neighbours: np.ndarray, pull: np.ndarray, order: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The pull and the push on (n, 3) points. Together they are -n/4 times the gradient of t-SNE's cost."""
    towards, away = np.zeros_like(points), np.empty_like(points)
    _attract(points, neighbours, pull, towards)
    total = _repel(points.take(order, axis=0).T.copy(), order, min(BATCH, len(points)), away)
    return towards, away * (len(points) / total)


@njit(cache=True, fastmath=True, error_model="numpy")
def _attract(points: np.ndarray, neighbours: np.ndarray, pull: np.ndarray, force: np.ndarray) -> None:
    for i in range(len(points)):
        here_x, here_y, here_z = points[i, 0], points[i, 1], points[i, 2]
        sum_x = sum_y = sum_z = np.float32(0)
        for rank in range(len(pull)):
            j = neighbours[i, rank]
            x, y, z = points[j, 0] - here_x, points[j, 1] - here_y, points[j, 2] - here_z
            strength = pull[rank] / (ONE + x * x + y * y + z * z)
            sum_x += strength * x
            sum_y += strength * y
            sum_z += strength * z
            force[j, 0] -= strength * x
            force[j, 1] -= strength * y
            force[j, 2] -= strength * z
        force[i, 0] += sum_x
        force[i, 1] += sum_y
        force[i, 2] += sum_z


@njit(cache=True, fastmath=True, error_model="numpy")
def _repel(axes: np.ndarray, order: np.ndarray, batch: int, force: np.ndarray) -> float:
    """Push apart each run of `batch` shuffled points, given as (3, n). Returns their total similarity."""
    count = len(order)
    total = 0.0
    for i in range(count):
        first = min(i // batch * batch, count - batch)
        xs, ys, zs = axes[0, first:], axes[1, first:], axes[2, first:]
        sum_x = sum_y = sum_z = similarities = np.float32(0)
        for j in range(batch):
            x, y, z = axes[0, i] - xs[j], axes[1, i] - ys[j], axes[2, i] - zs[j]
            similarity = ONE / (ONE + x * x + y * y + z * z)
            similarities += similarity
            sum_x += similarity * similarity * x
            sum_y += similarity * similarity * y
            sum_z += similarity * similarity * z
        force[order[i], 0], force[order[i], 1], force[order[i], 2] = sum_x, sum_y, sum_z
        total += float(similarities) - 1  # Less its similarity to itself.
    return total
