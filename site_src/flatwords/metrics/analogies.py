"""Answering analogy questions: a is to b as c is to what? (Mikolov, Yih and Zweig 2013)

A question is three rows (a, b, c) of a table of unit vectors. Its answer is the row with the highest cosine
to b - a + c.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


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
