"""Choosing which cuts of the hierarchy become levels of topics."""

from collections.abc import Iterable

import numpy as np

from flatwords.topics.hierarchy import Hierarchy

MARGIN = 0.05
"""The lead over the control that a cluster needs, as many clusters are tested at once."""
PERFECT = 0.98
"""In few dimensions even noise can be this stable, and no cluster could lead it by the margin."""
OVERVIEW = range(4, 9)
LARGEST_OVERVIEW = 12
CLEAR_SPLIT = 0.85
"""The control has few clusters as large as a half or a third of its rows, so such cuts must also reach this."""


def beats_control(stability: np.ndarray, control: np.ndarray) -> np.ndarray:
    """Return whether each cluster is more stable than clusters in noise."""
    return stability >= np.minimum(control + MARGIN, PERFECT)


def choose_levels(hierarchy: Hierarchy, stability: np.ndarray, real: np.ndarray) -> list[int]:
    """Return up to three counts of clusters, coarsest first: the most stable cut at each of three scales.

    A cut qualifies if, of the rows in clusters that the level above lacks, most are in real ones.
    """
    sizes = hierarchy.sizes
    score = {count: np.average(stability[cut], weights=sizes[cut]) for count, cut in hierarchy.cuts.items()}

    def qualifying(above: list[int], fewest: float) -> list[int]:
        new = {count: np.setdiff1d(cut, above) for count, cut in hierarchy.cuts.items() if count >= fewest}
        return sorted(count for count, cut in new.items() if np.average(real[cut], weights=sizes[cut]) > 0.5)

    def best(counts: Iterable[int]) -> list[int]:
        return sorted(counts, key=lambda count: (round(score[count], 2), count))[-1:]

    counts = [count for count in qualifying([], 2) if count >= OVERVIEW.start or score[count] >= CLEAR_SPLIT]
    # Halving the rows is nearly always the most stable cut, but says little unless the halves are clear-cut.
    overviews = (n for n in counts if n in OVERVIEW or (n <= LARGEST_OVERVIEW and score[n] >= PERFECT))
    coarse = best(overviews) or best(counts)
    if not coarse:
        return []
    counts = qualifying(hierarchy.cuts[coarse[0]], 1.5 * coarse[0])
    fine = best(count for count in counts if count >= counts[-1] * 2 / 3 or score[count] >= PERFECT)
    middle = best(count for count in counts if 2.5 * coarse[0] <= count <= fine[0] / 2.5)
    return coarse + middle + fine
