"""The word lists of the bias experiments, and a space's gender direction."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from pydantic import BaseModel, ValidationError

from flatwords.experiments import ExperimentContext, FlatwordsError, suggestion, unit_rows

from ..maths.bias import pair_direction
from .lexicon import Lexicon


class Comparison(BaseModel, extra="forbid"):
    """The names of the four lists of an association test."""

    targets: tuple[str, str]
    attributes: tuple[str, str]


class Lists(BaseModel, extra="forbid"):
    """The contents of words/bias.toml."""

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
        """The (m, 2) rows of those pairs whose words the space has both of."""
        whole = [found for pair in pairs if len(found := self.found(pair)) == 2]
        return np.array([[self.row(word) for word in pair] for pair in whole], dtype=int).reshape(-1, 2)

    @cached_property
    def direction(self) -> np.ndarray:
        """It points from the second word of each defining pair to the first."""
        pairs = self.pair_rows(self.listed.defining)
        if not len(pairs):
            raise FlatwordsError(
                f"[spaces.{self.space}] has none of the defining pairs. Add a pair that it has."
            )
        return pair_direction(self.units[pairs[:, 0]], self.units[pairs[:, 1]])


def read_gendered(context: ExperimentContext, space: str) -> Gendered:
    """Read a whole space, and the lists in the experiment's first file."""
    file = context.file(context.declared.files[0])
    try:
        listed = Lists.model_validate(tomllib.loads(file.read_text("utf-8-sig")))
    except tomllib.TOMLDecodeError as error:
        raise FlatwordsError(f"{file} is not valid TOML: {error}.") from error
    except ValidationError as error:
        problem = error.errors()[0]
        raise FlatwordsError(f"{file}: in {'.'.join(map(str, problem['loc']))}: {problem['msg']}.") from error
    vectors = context.vectors(space)
    return Gendered(space, context.title(space), vectors.words, unit_rows(vectors.matrix), listed)
