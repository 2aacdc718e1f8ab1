"""Rounding vectors to a few bits a number, so that a phone can fetch them, and measuring what that costs."""

from dataclasses import dataclass

import numpy as np

from flatwords.metrics.analogies import answer_questions
from flatwords.metrics.describe import rounded
from flatwords.metrics.scores import headline_count, share_kept
from flatwords.neighbours import nearest_rows, row_blocks, unit_rows

MOST_NUMBERS_AT_EIGHT_BITS = 2_000_000
FITTED_NUMBERS = 200_000
FITTING_ROUNDS = 60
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
        codes[block] = np.searchsorted(_between(levels), standard(units[block]))
    return Quantised(codes, levels, centres, spreads)


def _between(levels: np.ndarray) -> np.ndarray:
    return (levels[1:] + levels[:-1]) / 2


def _fit_levels(sample: np.ndarray, count: int) -> np.ndarray:
    """Lloyd's method: move each level to the mean of the numbers that round to it, again and again."""
    numbers = np.sort(sample, axis=None)
    totals = np.concatenate([[0], numbers.cumsum()])
    # Many levels would take thousands of rounds to find their places. In theory they crowd as the cube root of
    # the numbers' density does, so they start there.
    density, cuts = np.histogram(numbers, DENSITY_BINS)
    due = np.concatenate([[0], np.cbrt(density).cumsum()])
    levels = np.interp((np.arange(count) + 0.5) / count * due[-1], due, cuts)
    for _ in range(FITTING_ROUNDS):
        edges = np.concatenate([[0], np.searchsorted(numbers, _between(levels)), [len(numbers)]])
        sizes = np.diff(edges)
        levels = np.where(sizes > 0, np.diff(totals[edges]) / np.maximum(sizes, 1), levels)
    return np.array(rounded(levels, DECIMALS))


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
    blocks = row_blocks(len(questions), 3 * len(units))
    return np.concatenate([answer_questions(units, questions[block]).barred for block in blocks])
