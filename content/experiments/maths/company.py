"""The company that words keep in a text."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from scipy.sparse import csr_array


def count_meetings(paragraphs: Sequence[Sequence[str]], words: Sequence[str], window: int) -> csr_array:
    """Count how often each two of the words stand at most `window` places apart in one paragraph.

    The table is symmetric, with a row per word. Unlisted words keep their places, but are not counted.
    """
    row_of = {word: row for row, word in enumerate(words)}
    gap = [-1] * window
    rows = np.fromiter(
        chain.from_iterable([row_of.get(word, -1) for word in paragraph] + gap for paragraph in paragraphs),
        np.int32,
    )
    counts = csr_array((len(words), len(words)), dtype=np.int32)
    for step in range(1, window + 1):
        left, right = rows[:-step], rows[step:]
        listed = (left >= 0) & (right >= 0)
        counts += csr_array(
            (np.ones(listed.sum(), np.int32), (left[listed], right[listed])), shape=counts.shape
        )
    return counts + counts.T


def companions(meetings: csr_array, k: int, fewest: int) -> list[list[int]]:
    """For each word, up to k others that it meets most beyond chance, the strongest first.

    The measure is pointwise mutual information (Church and Hanks 1990). It overrates rare coincidences, so a
    pair must meet at least `fewest` times.
    """
    totals = meetings.sum(axis=1).astype(np.float64)
    everything = totals.sum()
    found = []
    for row, total in enumerate(totals):
        cells = slice(meetings.indptr[row], meetings.indptr[row + 1])
        others, counts = meetings.indices[cells], meetings.data[cells]
        times_chance = counts * everything / (total * totals[others])
        order = np.lexsort((others, -times_chance))
        qualifies = (counts >= fewest) & (others != row) & (times_chance > 1)
        found.append(others[order[qualifies[order]]][:k].tolist())
    return found
