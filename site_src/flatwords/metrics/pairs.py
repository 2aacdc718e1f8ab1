"""Pairs of rows: drawn at random or looked up from people's ratings, and the cosines between them."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np

from flatwords.neighbours import row_blocks


def random_partners(rows: np.ndarray, words: int, random: np.random.Generator) -> np.ndarray:
    """For each of some rows, draw any other among so many words."""
    return (rows + random.integers(1, words, size=len(rows))) % words


def random_pairs(words: int, count: int, seed: int = 0) -> np.ndarray:
    """Return (count, 2) pairs of different rows."""
    random = np.random.default_rng(seed)
    first = random.integers(words, size=count)
    return np.column_stack([first, random_partners(first, words, random)])


def rated_pairs(
    words: Sequence[str], rated: Iterable[tuple[str, str, float]], held_out: Collection[str] = ()
) -> tuple[np.ndarray, np.ndarray]:
    """Return (m, 2) rows and m ratings for the pairs whose words are both there, and not held out in any case."""
    barred = {word.casefold() for word in held_out}
    row_of = {word: row for row, word in enumerate(words) if word.casefold() not in barred}
    found = [(row_of[a], row_of[b], rating) for a, b, rating in rated if a in row_of and b in row_of]
    table = np.array(found).reshape(-1, 3)
    return table[:, :2].astype(int), table[:, 2]


def pair_cosines(units: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """The cosine between the two rows that open each row of `pairs`."""
    cosines = np.empty(len(pairs), dtype=np.float32)
    for block in row_blocks(len(pairs), units.shape[1]):
        cosines[block] = np.einsum("ij,ij->i", units[pairs[block, 0]], units[pairs[block, 1]])
    return cosines
