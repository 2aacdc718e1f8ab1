"""Rounding vectors to a few bits a number, so that a phone can fetch them, and measuring what that costs."""

from dataclasses import dataclass

import numpy as np
from sklearn.cluster import KMeans

from flatwords.metrics.analogies import answer_questions
from flatwords.metrics.describe import rounded
from flatwords.metrics.scores import share_kept
from flatwords.metrics.truth import headline_count
from flatwords.neighbours import nearest_rows, row_blocks, unit_rows

MOST_NUMBERS_AT_EIGHT_BITS = 2_000_000
FITTED_NUMBERS = 200_000
FITTED_DECIMALS = 3
DENSITY_BINS = 1024
DECIMALS = 6
TRIALS = 1000


@dataclass(frozen=True, eq=False)
class Quantised:
    """Row r, column c stands for centres[c] + spreads[c] * levels[codes[r, c]]."""

    codes: np.ndarray
    levels: np.ndarray
    centres: np.ndarray
    spreads: np.ndarray

    def restored(self) -> np.ndarray:
        """Return the unit vectors that a browser works with."""
        levels, centres, spreads = (p.astype(np.float32) for p in (self.levels, self.centres, self.spreads))
        return unit_rows(centres + spreads * levels[self.codes])


def bits_for(rows: int, dims: int) -> int:
    """Eight bits are all but exact. Four halve a download that would keep a reader waiting."""
    return 8 if rows * dims <= MOST_NUMBERS_AT_EIGHT_BITS else 4


def quantise(units: np.ndarray, bits: int) -> Quantised:
    """Standardise each column, and round every number to the nearest of 2 ** bits shared levels."""
    centres = np.array(rounded(units.mean(axis=0, dtype=np.float64), DECIMALS))
    spreads = np.array(rounded(units.std(axis=0), DECIMALS))

    def standard(rows: np.ndarray) -> np.ndarray:
        return (rows - centres) / np.where(spreads > 0, spreads, 1)

    levels = _fit_levels(standard(units[:: max(1, units.size // FITTED_NUMBERS)]), 2**bits)
    codes = np.empty(units.shape, np.uint8)
    for block in row_blocks(*units.shape):
        codes[block] = np.searchsorted((levels[1:] + levels[:-1]) / 2, standard(units[block]))
    return Quantised(codes, levels, centres, spreads)


def _fit_levels(sample: np.ndarray, count: int) -> np.ndarray:
    """Return the `count` levels, in rising order, that k-means finds for some numbers (Lloyd 1982)."""
    numbers, weights = np.unique(sample.round(FITTED_DECIMALS), return_counts=True)
    if len(numbers) <= count:
        return np.pad(numbers, (0, count - len(numbers)), "edge")
    # From a random start, many levels would take thousands of rounds to settle. The best levels are as dense
    # as the cube root of the numbers' density (Panter and Dite 1951), so they start there.
    density, cuts = np.histogram(sample, DENSITY_BINS)
    due = np.concatenate([[0], np.cbrt(density).cumsum()])
    start = np.interp((np.arange(count) + 0.5) / count * due[-1], due, cuts)
    means = KMeans(count, init=start[:, None], tol=0).fit(numbers[:, None], sample_weight=weights)
    return np.array(rounded(np.sort(means.cluster_centers_[:, 0]), DECIMALS))


def pack(codes: np.ndarray, bits: int) -> bytes:
    """Write codes row after row, highest bit first, with zeros to fill the last byte."""
    return np.packbits(np.unpackbits(codes.reshape(-1, 1), axis=1)[:, 8 - bits :]).tobytes()


def agreement(exact: np.ndarray, rough: np.ndarray) -> dict[str, float]:
    """Compare two tables of unit vectors on a seeded sample of words, in a way that suits any vocabulary.

    `neighbours` is the share of each word's nearest that both find. `sums` is how often both give one best answer
    to b - a + c with its inputs barred, where c is the sampled word, a is any word and b is the nearest to a.
    `cosine_error` is the mean gap between their cosines from each word to its true nearest.
    """
    random = np.random.default_rng(0)
    words = random.permutation(len(exact))[:TRIALS]
    count = headline_count(len(exact))
    true, found = (nearest_rows(units, count, words)[0] for units in (exact, rough))
    partners = np.roll(np.arange(len(words)), 1)
    questions = np.column_stack([words[partners], true[partners, 0], words])
    cosines = [np.einsum("wd,wkd->wk", units[words], units[true]) for units in (exact, rough)]
    return {
        "trials": len(words),
        "neighbours": rounded(share_kept(true, found, count)),
        "sums": rounded(np.mean(best_answers(exact, questions) == best_answers(rough, questions))),
        "cosine_error": rounded(np.abs(cosines[0] - cosines[1]).mean(), 5),
    }


def best_answers(units: np.ndarray, questions: np.ndarray) -> np.ndarray:
    """The row nearest to b - a + c for each question (a, b, c), with those three barred."""
    blocks = row_blocks(len(questions), 3 * len(units))
    return np.concatenate([answer_questions(units, questions[block]).barred for block in blocks])
