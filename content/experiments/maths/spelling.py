"""Whether words that are spelt alike have like vectors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from flatwords.experiments import row_blocks

GENDERED_ENDINGS = (
    ("man", "woman"),
    ("men", "women"),
    ("", "ess"),
    ("e", "ess"),
    ("er", "ress"),
    ("or", "ress"),
)
ONE_EDIT_KINDS = (
    "Adds -s",
    "Adds another last letter",
    "Changes the last letter",
    "First letter",
    "Middle letter",
)


@dataclass(frozen=True, eq=False)
class EditProfile:
    """What `edit_profile` finds of spelling and cosines."""

    cosines: np.ndarray
    """(tables, words, farthest) each word's mean cosine to the words 1, 2, ... edits away, or NaN if there are none."""
    pairs: np.ndarray
    """(m, 3) every pair that is within the listed distance: two rows, the lower first, and their edit distance."""


def edit_profile(
    words: Sequence[str], tables: Sequence[np.ndarray], farthest: int, listed: int
) -> EditProfile:
    """Compare all pairs of some distinct words, in each table of their unit vectors.

    An edit adds, drops or changes one letter (Levenshtein 1966). The last distance stands for itself and all beyond.
    """
    count, steps = len(words), farthest + 1
    sums = np.zeros((len(tables), count * steps))
    totals = np.zeros(count * steps)
    pairs = []
    for block in row_blocks(count, count):
        # Each pair is visited once, from its lower row, and is credited to both of its words.
        later = slice(block.start, count)
        edits = cdist(
            words[block], words[later], scorer=Levenshtein.distance, score_cutoff=farthest - 1, dtype=np.uint8
        )
        edits = np.triu(edits, 1)
        first, second = np.nonzero((edits > 0) & (edits <= listed))
        pairs.append(np.column_stack([first + block.start, second + block.start, edits[first, second]]))
        cosines = [(units[block] @ units[later].T).ravel().astype(np.float64) for units in tables]
        for owners in (np.arange(count)[block, None], np.arange(count)[None, later]):
            cells = (owners * steps + edits).ravel()
            totals += np.bincount(cells, minlength=len(totals))
            for total, weights in zip(sums, cosines, strict=True):
                total += np.bincount(cells, weights, minlength=len(totals))
    means = np.divide(sums, totals, out=np.full(sums.shape, np.nan), where=totals > 0)
    return EditProfile(means.reshape(len(tables), count, steps)[:, :, 1:], np.concatenate(pairs))


def one_edit_kind(first: str, second: str) -> str:
    """Say which of ONE_EDIT_KINDS separates two words that are one edit apart."""
    adds_s, adds_other, changes_last, at_start, inside = ONE_EDIT_KINDS
    short, long = sorted((first, second), key=len)
    if long[:-1] == short:
        return adds_s if long.endswith("s") else adds_other
    if long[:-1] == short[:-1]:
        return changes_last
    return inside if short[0] == long[0] else at_start


def gendered_pairs(words: Sequence[str]) -> np.ndarray:
    """(m, 2) rows of the words that are spelt like a masculine and a feminine form. Some only look the part."""
    row_of = {word: row for row, word in enumerate(words)}
    candidates = (
        (row, word.removesuffix(masculine) + feminine)
        for row, word in enumerate(words)
        for masculine, feminine in GENDERED_ENDINGS
        if word.endswith(masculine)
    )
    return np.array([(row, row_of[other]) for row, other in candidates if other in row_of], int).reshape(
        -1, 2
    )


def share_letters(first: str, second: str, run: int) -> bool:
    """Tell whether two words have a run of so many letters in common."""
    return any(first[start : start + run] in second for start in range(len(first) - run + 1))
