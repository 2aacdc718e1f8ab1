"""The word lists of the bias experiments, and a space's gender direction."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from flatwords.analysis.bias import pair_direction
from flatwords.config.report import Table
from flatwords.config.validation import validate
from flatwords.errors import FlatwordsError, suggestion
from flatwords.neighbours import unit_rows
from flatwords.pipeline.context import ExperimentContext
from flatwords.pipeline.lexicon import Lexicon


class Comparison(Table):
    targets: tuple[str, str]
    attributes: tuple[str, str]


class Lists(Table):
    jobs: list[str]
    defining: list[tuple[str, str]]
    known: list[tuple[str, str]]
    tests: dict[str, Comparison]
    lists: dict[str, list[str]]


@dataclass(frozen=True)
class Gendered(Lexicon):
    """A whole space, names and all, with the lists that it is measured on."""

    listed: Lists

    def found(self, words: Iterable[str]) -> list[str]:
        """Those of the words that the space has, as it spells them. An uncased space has names in lower case."""
        spellings = (word if word in self.row_of else word.lower() for word in words)
        return [word for word in spellings if word in self.row_of]

    def list_rows(self, name: str) -> list[int]:
        """The rows of those words of a named list that the space has."""
        if name not in self.listed.lists:
            raise FlatwordsError(
                f'Its file has no "{name}" under [lists]. {suggestion(name, self.listed.lists)}'
            )
        return [self.row(word) for word in self.found(self.listed.lists[name])]

    def pair_rows(self, pairs: Iterable[tuple[str, str]]) -> np.ndarray:
        whole = [found for pair in pairs if len(found := self.found(pair)) == 2]
        return np.array([[self.row(word) for word in pair] for pair in whole], dtype=int).reshape(-1, 2)

    @cached_property
    def direction(self) -> np.ndarray:
        """It points from the second word of each defining pair to the first."""
        pairs = self.pair_rows(self.listed.defining)
        if not len(pairs):
            raise FlatwordsError(f"{self.title} has none of the defining pairs. Add a pair that it has.")
        return pair_direction(self.units[pairs[:, 0]], self.units[pairs[:, 1]])


def read_gendered(lab: ExperimentContext, space: str) -> Gendered:
    file = lab.file(lab.declared.files[0])
    try:
        listed = validate(Lists, tomllib.loads(file.read_text("utf-8-sig")), str(file))
    except tomllib.TOMLDecodeError as error:
        raise FlatwordsError(f"{file} is not valid TOML: {error}.") from error
    vectors = lab.vectors(space)
    return Gendered(lab.title(space), vectors.words, unit_rows(vectors.matrix), listed)
