"""How evenly vectors spread over the directions of their space, and how to spread them more evenly."""

from collections.abc import Iterator, Sequence

import numpy as np

from flatwords.experiments import unit_rows

from .variance import principal_directions, without_directions


def centred_units(vectors: np.ndarray) -> np.ndarray:
    """Subtract the mean row, then scale each row to length 1."""
    return unit_rows(vectors - vectors.mean(axis=0, dtype=np.float64).astype(np.float32))


def mean_cosine(units: np.ndarray) -> float:
    """The exact mean cosine over all pairs of different rows: 0 for an even spread, 1 for a single direction.

    The squared length of the rows' sum is the sum of every pair's cosine, so no pair need be visited.
    """
    count = len(units)
    total = units.sum(axis=0, dtype=np.float64)
    return float((total @ total - count) / (count * (count - 1)))


def isotropy_ratio(units: np.ndarray) -> float:
    """Mu and Viswanath's (2018) ratio: 1 if every principal direction is equally crowded, and lower if not.

    A direction's crowding is the sum of exp(direction · row). An eigenvector's sign is arbitrary, so both are tried.
    """
    weights = np.exp(units @ principal_directions(units).T)
    crowding = np.concatenate([part.sum(axis=0, dtype=np.float64) for part in (weights, 1 / weights)])
    return float(crowding.min() / crowding.max())


def all_but_the_top(vectors: np.ndarray, counts: Sequence[int]) -> Iterator[np.ndarray]:
    """For each count, yield unit rows without their mean and that many principal components."""
    centred = vectors - vectors.mean(axis=0)
    components = principal_directions(centred)
    for count in counts:
        yield unit_rows(without_directions(centred, components[:count]))
