"""A table of vectors, as every reader returns it."""

from dataclasses import dataclass, field

import numpy as np

from flatwords.io.columns import Column


@dataclass(frozen=True)
class Vectors:
    """The rows that were read from a source."""

    words: list[str]
    """A unique name per row that was read, in the file's order."""
    matrix: np.ndarray
    """(len(words), dims) float32, as the file has it: finite, with no row of zeros, and not scaled."""
    rows: int | None
    """Rows in the whole file, or None if reading stopped early and the file does not say."""
    skipped: dict[str, int] = field(default_factory=dict)
    """Rows left out, by the reason in plain words, such as "repeated word"."""
    labels: list[str] | None = None
    """What to show for each row, where that is not its name. Labels may repeat."""
    groups: list[str] | None = None
    """A group per row, where the file has a column for it."""
    counts: list[int] | None = None
    """How often each word occurs in the training text, where the file knows."""
    frequency_order: bool | None = None
    """Whether the most frequent words come first, or None if that cannot be told."""
    collection: bool = False
    """Whether the source is a list of rows, as opposed to a vocabulary."""
    positions: list[int] = field(default_factory=list)
    """Where each row stands in the source, from 0."""
    columns: list[Column] = field(default_factory=list)
    """All that a table says of these rows. Only a column with a published role may be saved."""
    to_embed: list[str] | None = None
    """Each row's text, while `matrix` is only a placeholder for what a sentence model will make of them."""

    @property
    def dims(self) -> int:
        """How many numbers a vector has."""
        return self.matrix.shape[1]
