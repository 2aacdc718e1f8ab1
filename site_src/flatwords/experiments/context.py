"""What an experiment's `run` function is handed."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from flatwords.config.report import Experiment
from flatwords.io.selection import Selection
from flatwords.io.vectors import Vectors
from flatwords.io.wordlist import WordList
from flatwords.records import Map
from flatwords.titles import Title


class ExperimentContext(Protocol):
    """The inputs that an `[experiments.NAME]` table names. The result is keyed on them, so no others are offered."""

    @property
    def declared(self) -> Experiment:
        """The table's `spaces`, `words`, `maps`, `sources` and `files`: lists of names, in the author's order."""

    @property
    def blocked(self) -> frozenset[str]:
        """The report's blocked words, case-folded. Keep them out of the result."""

    def title(self, space: str) -> Title:
        """A value to put in the result wherever readers should see the space's title."""

    def vectors(self, space: str) -> Vectors:
        """A whole space in its file's order: not scaled, and with blocked words still in. The matrix is read-only."""

    def select(self, space: str, words: str) -> Selection:
        """The rows of a space that a `[words]` table picks, as a map of them would have them."""

    def word_list(self, words: str) -> WordList:
        """The words and groups in the file of a `[words]` table."""

    def maps(self, study: str) -> list[Map]:
        """The maps of a `[maps]` table. Their titles are `Title` values."""

    def space_files(self, space: str) -> Sequence[Path]:
        """The files that a space is read from."""

    def source_files(self, source: str) -> Sequence[Path]:
        """The files of a named source, such as "wikitext-2"."""

    def file(self, name: str) -> Path:
        """One of the table's `files`."""
