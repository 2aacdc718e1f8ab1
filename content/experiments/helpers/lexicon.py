"""The plain words of a space, ready for an experiment to look up by name."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from flatwords.experiments import ExperimentContext, FlatwordsError, Title, unit_rows
from flatwords.experiments.language import is_whole_word

from ..maths.analogies import nearest_to_sum


@dataclass(frozen=True)
class Lexicon:
    """Some words of a space, with their unit vectors."""

    space: str
    title: Title
    words: list[str]
    units: np.ndarray
    """A unit vector per word."""

    @cached_property
    def row_of(self) -> dict[str, int]:
        """Each word's row."""
        return {word: row for row, word in enumerate(self.words)}

    def row(self, word: str) -> int:
        """A word's row, or an error that names the word."""
        if word not in self.row_of:
            raise FlatwordsError(
                f'[spaces.{self.space}] has no word "{word}" that can be shown. Choose another.'
            )
        return self.row_of[word]

    def vectors(self, words: Iterable[str]) -> np.ndarray:
        """The unit vectors of some words, in their order."""
        return self.units[[self.row(word) for word in words]]

    def cosine(self, first: str, second: str) -> float:
        """The cosine between two words."""
        return float(self.units[self.row(first)] @ self.units[self.row(second)])

    def nearest(self, word: str, count: int) -> list[str]:
        """The other words that are nearest to a word, nearest first."""
        rows, _ = nearest_to_sum(self.units, [self.row(word)], barred=True, count=count)
        return [self.words[row] for row in rows]


def read_lexicon(context: ExperimentContext, space: str, first: int | None = None) -> Lexicon:
    """Keep a space's whole lower-case words that are not blocked, in its own order, or the first so many of them."""
    vectors = context.vectors(space)
    rows = [
        row
        for row, word in enumerate(vectors.words)
        if is_whole_word(word) and word == word.lower() and word not in context.blocked
    ][:first]
    return Lexicon(
        space, context.title(space), [vectors.words[row] for row in rows], unit_rows(vectors.matrix[rows])
    )


def shared_words(first: Lexicon, *others: Lexicon) -> list[str]:
    """The words that every lexicon has, in the order of the first."""
    return [word for word in first.words if all(word in other.row_of for other in others)]
