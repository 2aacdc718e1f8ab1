"""Whether the arrows of an analogy point the same way, in the full space or on a map.

A question is four rows (a, b, c, d). Its arrows run from a to b and from c to d.
"""

import numpy as np

from flatwords.experiments import row_blocks, unit_rows


def arrow_angles(positions: np.ndarray, questions: np.ndarray) -> np.ndarray:
    """Return each question's angle in degrees: 0 if parallel, 180 if opposed, 90 if an arrow has no length."""
    cosines = np.empty(len(questions))
    for block in row_blocks(len(questions), 4 * positions.shape[1]):
        a, b, c, d = positions[questions[block].T]
        cosines[block] = np.einsum("ij,ij->i", unit_rows(b - a), unit_rows(d - c))
    return np.degrees(np.arccos(cosines.clip(-1, 1)))


def random_questions(words: int, count: int, seed: int) -> np.ndarray:
    """Return up to `count` questions, each of four different rows picked at random."""
    return _distinct(np.random.default_rng(seed).integers(words, size=(count, 4)))


def mismatched_questions(questions: np.ndarray, seed: int) -> np.ndarray:
    """Give the words of one kind of question the wrong partners, as in Athens to Norway and Oslo to Peru.

    Such arrows still run from one crowd of words to another. If they are as parallel as the true ones, then
    parallel arrows say nothing about the pairs (Fournier, Dupoux and Dunbar 2020).
    """
    random = np.random.default_rng(seed)
    mixed = questions.copy()
    mixed[:, 1], mixed[:, 3] = random.permutation(questions[:, 1]), random.permutation(questions[:, 3])
    true_pairs = set(map(tuple, questions.reshape(-1, 2).tolist()))
    wrong = [(a, b) not in true_pairs and (c, d) not in true_pairs for a, b, c, d in mixed.tolist()]
    return _distinct(mixed[wrong])


def _distinct(questions: np.ndarray) -> np.ndarray:
    """Drop the questions that repeat a word, whose arrows would agree for that reason alone."""
    return questions[(np.diff(np.sort(questions, axis=1), axis=1) > 0).all(axis=1)]
