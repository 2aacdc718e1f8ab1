"""How far a space agrees with people's ratings, and with another space."""

import numpy as np
from scipy.stats import pearsonr, rankdata

from flatwords.experiments import nearest_rows, share_kept, unit_rows

RESAMPLES = 1000


def rank_correlation(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Spearman's correlation along the last axis: 1 for the same order, 0 for none, -1 for the reverse."""
    # SciPy's spearmanr would set every sample against every other.
    return pearsonr(rankdata(first, axis=-1), rankdata(second, axis=-1), axis=-1).statistic


def resampled_correlations(cosines: np.ndarray, ratings: np.ndarray) -> np.ndarray:
    """The rank correlation in each of many bootstrap samples of the pairs (Efron 1979).

    Equally many pairs always get the same samples, so subtracting two spaces' results gives a paired test.
    """
    drawn = np.random.default_rng(0).integers(len(ratings), size=(RESAMPLES, len(ratings)))
    return rank_correlation(cosines[drawn], ratings[drawn])


def likely_range(samples: np.ndarray) -> np.ndarray:
    """The ends of the middle 95% of some samples."""
    return np.quantile(samples, [0.025, 0.975])


def neighbours_shared(first: np.ndarray, second: np.ndarray, k: int) -> float:
    """For two spaces' vectors of the same words, the mean share of k cosine neighbours that both name.

    It runs from 0 to 1, and is k / (words - 1) by chance. The spaces may differ in their number of dimensions.
    """
    return share_kept(nearest_rows(unit_rows(first), k)[0], nearest_rows(unit_rows(second), k)[0], k)
