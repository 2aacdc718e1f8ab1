"""The plain words of a space, ready for an experiment to look up by name."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from flatwords.analysis.analogies import nearest_to_sum
from flatwords.errors import FlatwordsError
from flatwords.io.matching import is_whole_word
from flatwords.neighbours import unit_rows
from flatwords.pipeline.context import ExperimentContext


@dataclass(frozen=True)
class Lexicon:
    title: str
    words: list[str]
    units: np.ndarray
    """A unit vector per word."""

    @cached_property
    def row_of(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    def row(self, word: str) -> int:
        if word not in self.row_of:
            raise FlatwordsError(f'{self.title} has no word "{word}" that can be shown. Choose another.')
        return self.row_of[word]

    def vectors(self, words: Iterable[str]) -> np.ndarray:
        return self.units[[self.row(word) for word in words]]

    def cosine(self, first: str, second: str) -> float:
        return float(self.units[self.row(first)] @ self.units[self.row(second)])

    def nearest(self, word: str, count: int) -> list[str]:
        rows, _ = nearest_to_sum(self.units, [self.row(word)], barred=True, count=count)
        return [self.words[row] for row in rows]


def read_lexicon(lab: ExperimentContext, space: str, first: int | None = None) -> Lexicon:
    """Keep a space's whole lower-case words that are not blocked, in its own order, or the first so many of them."""
    vectors = lab.vectors(space)
    rows = [
        row
        for row, word in enumerate(vectors.words)
        if is_whole_word(word) and word == word.lower() and word not in lab.blocked
    ][:first]
    return Lexicon(lab.title(space), [vectors.words[row] for row in rows], unit_rows(vectors.matrix[rows]))


def shared_words(first: Lexicon, *others: Lexicon) -> list[str]:
    return [word for word in first.words if all(word in other.row_of for other in others)]
