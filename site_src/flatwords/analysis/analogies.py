"""Word arithmetic: a is to b as c is to what? (Mikolov, Yih and Zweig 2013)

A question is three rows (a, b, c) of a table of unit vectors. Its answers are the rows with the highest cosine
to b - a + c. The explorer does the same sums in the browser, and is tested against these.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from flatwords.neighbours import unit_rows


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


def find_questions(words: Sequence[str], questions: Sequence[Sequence[str]]) -> np.ndarray:
    """Return (n, 4) rows for the questions whose every word is there, as spelt or else in lower case."""
    rows = {word: row for row, word in enumerate(words)}
    found = [[rows.get(word, rows.get(word.lower(), -1)) for word in question] for question in questions]
    table = np.array(found, dtype=np.intp).reshape(-1, 4)
    return table[(table >= 0).all(axis=1)]


@dataclass(frozen=True)
class Answers:
    """The best row for each question, under three sets of rules."""

    allowed: np.ndarray
    barred: np.ndarray
    no_sum: np.ndarray
    """The nearest row to c alone, with the inputs barred: what one gets for no arithmetic (Linzen 2016)."""


def answer_questions(units: np.ndarray, questions: np.ndarray) -> Answers:
    """Answer many questions at once. Memory grows with their distinct words, so ask one kind at a time."""
    # Questions reuse a few words, and a cosine to a sum ranks as the sum of the cosines does.
    distinct, places = np.unique(questions[:, :3], return_inverse=True)
    places = places.reshape(-1, 3)
    cosines = units[distinct] @ units.T
    allowed, barred, no_sum = np.empty((3, len(questions)), dtype=np.intp)
    for index, ((a, b, c), inputs) in enumerate(zip(places, questions[:, :3], strict=True)):
        summed, alone = cosines[b] - cosines[a] + cosines[c], cosines[c].copy()
        allowed[index] = summed.argmax()
        summed[inputs] = alone[inputs] = -np.inf
        barred[index], no_sum[index] = summed.argmax(), alone.argmax()
    return Answers(allowed, barred, no_sum)
