"""An open table, whatever its file's format, and how its columns are named."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from flatwords.errors import FlatwordsError, suggestion
from flatwords.io.columns import WORDS_IN_HEADER, Choices, Column
from flatwords.io.encoding import encoding_note
from flatwords.io.tables import headings
from flatwords.io.tables.cells import NUMERIC, Kind, column_kind, kind_of, number_of, texts_of
from flatwords.io.tables.delimited import SAMPLE_ROWS

ONE_COLUMN = "one column of text"
SUMMED_COLUMNS = 20
"""So many sums that agree leave no doubt that a row is a total."""


@dataclass(frozen=True)
class Table:
    """Nothing but a table's opening is read until its rows are asked for."""

    path: Path
    format: str
    headings: list[str]
    """One for each column, "" where it has none."""
    read: Callable[[], Iterator[pd.DataFrame]]
    """Streams the rows. A frame's columns count from 0, and its index is each row's place in the file."""
    unit: str = "row"
    """What a place counts, for messages."""
    encoding: str = "utf-8"

    @property
    def from_cells(self) -> bool:
        """Whether it is a grid of cells, whose header has to be told from its data."""
        return self.format in ("table", ONE_COLUMN, "workbook")

    @cached_property
    def _opening(self) -> list[pd.DataFrame]:
        return list(islice(filter(len, self.read()), 2))

    def _frames(self) -> Iterable[pd.DataFrame]:
        """A small file is read only once."""
        return self._opening if len(self._opening) < 2 else filter(len, self.read())

    def chunks(self) -> Iterator[pd.DataFrame]:
        """Yield the rows, a part at a time, without any total at their end."""
        for frame, following in pairwise(chain(self._frames(), [None])):
            assert frame is not None
            yield frame.iloc[:-1] if following is None and self._is_total(frame.iloc[-1]) else frame

    def _is_total(self, last: pd.Series) -> bool:
        """Tell a spreadsheet's total from a row for the word "total": its numbers are the sums of those above."""
        if not any(isinstance(cell, str) and headings.plain(cell) in headings.TOTAL for cell in last):
            return False
        summed = [at for at, cell in enumerate(last) if kind_of(cell) in NUMERIC][:SUMMED_COLUMNS]
        numbers = pd.concat(frame[summed] for frame in self._frames()).map(number_of).to_numpy(float)
        sums = np.nansum(numbers[:-1], 0)
        return len(numbers) > 2 and bool(summed) and np.allclose(sums, numbers[-1], 0.01, 0.01)

    @cached_property
    def sample(self) -> np.ndarray:
        """(rows, columns) cells from across the first chunk."""
        if not self._opening:
            return np.empty((0, len(self.headings)), object)
        first = self._opening[0] if self._opening[1:] else next(self.chunks())
        return first.iloc[:: -(-len(first) // SAMPLE_ROWS)].to_numpy(object)

    @cached_property
    def kinds(self) -> list[Kind]:
        """What each column holds."""
        return list(map(column_kind, self.sample.T))

    @property
    def notes(self) -> list[str]:
        """For the author: any encoding other than UTF-8, with a sample."""
        texts = (cell for cell in self.sample.flat if kind_of(cell) == "text")
        return encoding_note(self.path.name, self.encoding, texts)

    def count_rows(self) -> int:
        """Read to the end, to say how many rows there are."""
        return sum(map(len, self.chunks()))

    def name(self, *run: int) -> str:
        """Name a column, or a run as FIRST:LAST: by its heading if that is its own, or else its number from 1."""
        ends = {at: self.headings[at] for at in (run[0], run[-1])}
        return ":".join(
            heading if heading and self.headings.count(heading) == 1 else str(at + 1)
            for at, heading in ends.items()
        )

    def locate(self, name: str) -> list[int]:
        """Return the column or the run that `name` gives, in any letter case, or no column."""
        folded = [heading.casefold() for heading in self.headings]
        if name.casefold() in folded:
            return [self.headings.index(name) if name in self.headings else folded.index(name.casefold())]
        if name.isdecimal():
            return [int(name) - 1] if 1 <= int(name) <= len(folded) else []
        first, last = (self.locate(end) if end and end != name else [] for end in name.partition(":")[::2])
        return list(range(first[0], last[0] + 1)) if first and last else []

    def can_meet(self, choices: Choices) -> Choices:
        """Keep the choices that it has columns for. The others are meant for another of the author's files."""
        return [(role, name) for role, name in choices if name in ("", WORDS_IN_HEADER) or self.locate(name)]

    def chosen(self, choices: Choices) -> list[tuple[str, list[int]]]:
        """Look up the author's choices. A role that they left unfilled has no columns."""
        found = [(role, self.locate(name) if name else []) for role, name in choices]
        for (role, name), (_, run) in zip(choices, found, strict=True):
            if (name and not run) or (len(run) > 1 and role != "vector"):
                advice = suggestion(name, map(self.name, range(len(self.headings))))
                raise FlatwordsError(f'{self.path} has no column "{name}" to be the {role}. {advice}')
        return found

    def texts(self, columns: Sequence[int]) -> tuple[list[int], list[list[str]]]:
        """Read whole columns as text. Returns each row's place too."""
        parts = [frame[list(columns)] for frame in self.chunks()]
        whole = pd.concat(parts) if parts else pd.DataFrame(columns=columns)
        return whole.index.tolist(), [texts_of(whole[column].tolist()) for column in columns]

    def columns(self, choices: Choices, besides: Iterable[int] = ()) -> tuple[list[int], list[Column]]:
        """As `texts`, for all that describe the rows, with the roles that the author chose. Lists need a role."""
        chosen = self.chosen(choices)
        roles = [{role for role, run in chosen if run == [at]} for at in range(len(self.kinds))]
        wanted = {at for at, kind in enumerate(self.kinds) if kind != "list" or roles[at]}
        others = sorted(wanted.difference(besides))
        places, texts = self.texts(others)
        return places, [
            Column(self.name(at), self.headings[at], values, self.kinds[at] in NUMERIC, roles[at])
            for at, values in zip(others, texts, strict=True)
        ]


def in_memory(path: Path, kind: str, columns: Sequence[tuple[str, Any]]) -> Table:
    """Make a table of some columns, each given with its heading."""
    frame = pd.DataFrame({at: pd.Series(list(cells), dtype=object) for at, (_, cells) in enumerate(columns)})
    return Table(path, kind, [name for name, _ in columns], lambda: iter([frame.set_axis(frame.index + 1)]))
