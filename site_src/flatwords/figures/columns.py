"""Columns of an author's rows: how they are named, checked and written out."""

import re
from collections.abc import Iterable, Sequence
from typing import Annotated, Any

from pydantic import Field, field_validator, model_validator

from flatwords import formatting
from flatwords.errors import FlatwordsError, raise_problems, suggestion
from flatwords.figures.drawing import FigureOptions
from flatwords.messages import message

MAX_ROWS = 50_000
MISSING = "–"

Row = dict[str, Any]
Rows = Annotated[list[Row], Field(min_length=1, max_length=MAX_ROWS)]

_NAMED_FORMATS = {"percent": ".0%", "integer": ",.0f"}
_FORMAT = re.compile(r"\+?,?\.\d[f%]")


class Column(FigureOptions):
    """An author gives a column's name alone, or a table of these keys."""

    column: str
    title: str | None = None
    format: str | None = None
    labels: dict[str, str] = Field(default_factory=dict)

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, given: Any) -> Any:
        return {"column": given} if isinstance(given, str) else given

    @field_validator("format")
    @classmethod
    def _known_format(cls, given: str) -> str:
        pattern = _NAMED_FORMATS.get(given, given)
        if not _FORMAT.fullmatch(pattern):
            raise ValueError(f'"{given}" is no format. Use "percent", "integer", or one like ".2f" or "+.1%"')
        return pattern

    @property
    def heading(self) -> str:
        """The title, or else the column's name with spaces and a capital."""
        name = self.column.replace("_", " ")
        return name[:1].upper() + name[1:] if self.title is None else self.title

    def values(self, rows: Iterable[Row]) -> list[Any]:
        """Return the column's values, less the missing ones."""
        return [value for row in rows if (value := row.get(self.column)) is not None]

    def is_numeric(self, rows: Iterable[Row]) -> bool:
        """Say whether the column holds only numbers, to which the author has given no names."""
        return not self.labels and all(map(is_number, self.values(rows)))

    def pattern(self, rows: Iterable[Row]) -> str:
        """Return the author's number format, or else one that suits the whole column."""
        if self.format:
            return self.format
        numbers = [value for value in self.values(rows) if is_number(value)]
        largest = max(map(abs, numbers), default=0)
        if largest >= 100 or all(number == int(number) for number in numbers):
            return ",.0f" if largest >= 10_000 else ".0f"  # A year takes no comma.
        return ".1f" if largest >= 10 else ".2f" if largest >= 0.1 else ".4f"

    def text(self, value: Any, pattern: str | None = None) -> str:
        """Write a value for readers."""
        if value is None:
            return MISSING
        if (name := plain(value)) in self.labels:
            return self.labels[name]
        pattern = pattern or self.format
        if pattern and is_number(value):
            write = formatting.percent if pattern.endswith("%") else formatting.number
            return write(value, int(pattern[-2]), signed="+" in pattern, grouped="," in pattern)
        return _for_readers(value)


def _for_readers(value: Any) -> str:
    if isinstance(value, bool):
        return message("figure.yes" if value else "figure.no")
    if isinstance(value, list):
        return message("page.list.comma").join(map(_for_readers, value))
    return formatting.significant(value, 10) if isinstance(value, float) else str(value)


def is_number(value: Any) -> bool:
    """Say whether a value is a number. True and false are not."""
    return isinstance(value, int | float) and not isinstance(value, bool)


def plain(value: Any) -> str:
    """Return the name by which links and `labels` know a value."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(map(plain, value))
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def require_columns(rows: Sequence[Row], names: Iterable[str | None]) -> None:
    """Raise an error for each name that no row has. None stands for an option that was not given."""
    known = {name for row in rows for name in row}
    unknown = [name for name in names if name is not None and name not in known]
    raise_problems([f'The data has no column "{name}". {suggestion(name, known)}' for name in unknown])


def require_numbers(rows: Sequence[Row], name: str, use: str) -> None:
    """Raise an error unless the column holds only numbers. `use` names the option that needs them."""
    for row in rows:
        if (value := row.get(name)) is not None and not is_number(value):
            raise FlatwordsError(
                f'{use} needs numbers, but the column "{name}" holds {str(value)[:40]!r}. Name another.'
            )
