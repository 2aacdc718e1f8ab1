"""Whether the uses of one word fall into senses, and whether its lone vector is a mixture of them.

Every function takes unit vectors with a row per use. `senses` numbers each row's sense from 0.
"""

import numpy as np
from scipy.optimize import nnls

from flatwords.experiments import unit_rows


def sense_centres(uses: np.ndarray, senses: np.ndarray) -> np.ndarray:
    """The mean direction of each sense, as unit rows."""
    return unit_rows(np.array([uses[senses == sense].mean(axis=0) for sense in range(senses.max() + 1)]))


def held_out_cosines(uses: np.ndarray, senses: np.ndarray) -> np.ndarray:
    """Each use's cosine to each sense's centre, with that use left out so that it cannot vouch for itself."""
    return np.array(
        [
            sense_centres(np.delete(uses, row, axis=0), np.delete(senses, row)) @ use
            for row, use in enumerate(uses)
        ]
    )


def nearest_senses(uses: np.ndarray, senses: np.ndarray, known: np.ndarray) -> np.ndarray:
    """The sense whose centre is nearest to each use. Only the other `known` uses make up the centres."""
    cosines = uses @ sense_centres(uses[known], senses[known]).T
    cosines[known] = held_out_cosines(uses[known], senses[known])
    return cosines.argmax(axis=1)


def share_placed(uses: np.ndarray, senses: np.ndarray) -> float:
    """The share of uses that lie nearest to their own sense's centre: about a half for two senses by chance."""
    return float((held_out_cosines(uses, senses).argmax(axis=1) == senses).mean())


def share_placed_shuffled(uses: np.ndarray, senses: np.ndarray, shuffles: int = 100) -> float:
    """The mean of `share_placed` when the senses are dealt out at random."""
    random = np.random.default_rng(0)
    return float(np.mean([share_placed(uses, random.permutation(senses)) for _ in range(shuffles)]))


def best_blend(target: np.ndarray, centres: np.ndarray) -> tuple[np.ndarray, float]:
    """Mix the centres to come closest to a unit vector. Returns each one's share, and the mixture's cosine to it.

    No centre may count negatively. If no mixture points the target's way at all, the shares and cosine are 0.
    """
    weights, _ = nnls(centres.T, target)
    if not weights.any():
        return weights, 0.0
    # A least-squares fit is a projection, so its length is its cosine to the unit target.
    return weights / weights.sum(), float(np.linalg.norm(weights @ centres))
