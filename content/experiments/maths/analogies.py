"""Word arithmetic. The explorer does the same sums in the browser, and is tested against these."""

from collections.abc import Sequence

import numpy as np

from flatwords.experiments import unit_rows


def word_sum(vectors: np.ndarray, plus: Sequence[int], minus: Sequence[int] = ()) -> np.ndarray:
    """Scale each named row to length 1, add and subtract them, and scale the result to length 1."""
    total = unit_rows(vectors[list(plus)]).sum(axis=0) - unit_rows(vectors[list(minus)]).sum(axis=0)
    return unit_rows(total[None])[0]


def nearest_to_sum(
    units: np.ndarray, plus: Sequence[int], minus: Sequence[int] = (), *, barred: bool, count: int = 10
) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows of unit vectors nearest to a sum, best first, and their cosines. A tie goes to the lower row.

    `barred` leaves the sum's own words out of the answer, as published accuracies do.
    """
    cosines = units @ word_sum(units, plus, minus)
    order = np.argsort(-cosines, kind="stable")
    if barred:
        order = order[~np.isin(order, [*plus, *minus])]
    return order[:count], cosines[order[:count]]
