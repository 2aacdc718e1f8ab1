"""A table's columns other than its vectors, and what each is for."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import get_args

from flatwords.errors import FlatwordsError, suggestion
from flatwords.records import Role
from flatwords.terminal import pasteable, shorten

Choices = Sequence[tuple[str, str]]
"""Roles with the name of the column for each, as `--column` gives them. An empty name leaves a role unfilled."""

ROLES = get_args(Role)
SHOWN = ("word", "text", "label")
WORDS_IN_HEADER = "(headings)"
"""Stands for the name of the word column in a table that has a column for each word."""
MOST_GROUPS = 100
NO_GROUP = ("-1", "-1.0")
"""What BERTopic and HDBSCAN give a row that is in no cluster."""


@dataclass(frozen=True)
class Column:
    """One column of a table, as text."""

    name: str
    """Its heading, or its number from 1 if it has none of its own."""
    heading: str
    values: list[str]
    numeric: bool = False
    roles: set[str] = field(default_factory=set)
    """With none, or only "id", its values are never saved or published."""

    @cached_property
    def variety(self) -> int:
        """How many different values it has, apart from the empty one."""
        return len(set(self.values) - {""})

    @property
    def distinct(self) -> bool:
        """Whether every row has a value of its own."""
        return self.variety == len(self.values)

    @property
    def categorical(self) -> bool:
        """Whether a few values repeat throughout, as groups do."""
        return 2 <= self.variety <= min(sum(map(bool, self.values)) / 2, MOST_GROUPS)

    @property
    def sample(self) -> str:
        """Its first value."""
        return next(filter(None, self.values), "")

    def take(self, rows: Iterable[int]) -> "Column":
        """The same column with only some rows."""
        return replace(self, values=[self.values[row] for row in rows])

    def with_blanks(self, places: Sequence[int], lines: range) -> "Column":
        """Put back the empty rows that the table reader passed over. `places` are the lines of its values."""
        by_line = dict(zip(places, self.values, strict=True))
        return replace(self, values=[by_line.get(line, "") for line in lines])


def with_role(columns: Iterable[Column], *roles: str) -> Column | None:
    """Return the column that has the first of these roles to be filled."""
    every = list(columns)
    return next((column for role in roles for column in every if role in column.roles), None)


def group_names(column: Column) -> list[str]:
    """Return a group for each row, or "" for a row in none."""
    return ["" if name in NO_GROUP else name for name in column.values]


def group_spelling(name: str) -> str:
    """Return what is left of a group's name without its letter case, Unicode form and closing point."""
    return unicodedata.normalize("NFKC", name).casefold().removesuffix(".")


def row_numbers(count: int) -> list[Column]:
    """Columns that count the rows from 0 and from 1, as pandas and R do."""
    return [Column("", "", list(map(str, range(first, first + count))), numeric=True) for first in (0, 1)]


def row_names(count: int) -> Iterator[str]:
    """Name the rows of a collection by their positions."""
    return (f"row {number}" for number in range(1, count + 1))


def is_numbered(names: Iterable[str]) -> bool:
    """Tell whether rows go by the names "row 1", "row 2" and so on."""
    return all(name.startswith("row ") and name[4:].isdecimal() for name in names)


def parse_choices(options: Iterable[str]) -> list[tuple[str, str]]:
    """Read the values of `--column`."""
    choices: list[tuple[str, str]] = []
    for option in options:
        role, equals, name = option.partition("=")
        if not equals or role not in ROLES:
            raise FlatwordsError(f'--column takes ROLE=NAME, not "{option}". {suggestion(role, ROLES)}')
        if role != "show" and role in dict(choices):
            raise FlatwordsError(f"--column names two columns for {role}. Leave one out.")
        choices.append((role, name))
    return choices


def question(path: Path, subject: str, options: Iterable[tuple[str, str]]) -> FlatwordsError:
    """The error for a table with two readings. An option is its values of `--column`, one a line, and a sample."""
    lines = [
        f"  {' '.join(pasteable('--column', one) for one in choice.splitlines())}    {shorten(sample, 60)}"
        for choice, sample in options
    ]
    return FlatwordsError(
        "\n".join([f"{path} can be read in more than one way. Say {subject}, with one of these:", *lines])
        + '\nOr make the role the column\'s heading. For vectors, report.toml takes columns.ROLE = "NAME".'
    )
