"""Controls that split the rows of a chart or table into views. js/choices.js switches between them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import Field, field_validator

from flatwords.errors import FlatwordsError, suggestion
from flatwords.figures.columns import MISSING, Column, Row, Rows, plain, require_columns
from flatwords.figures.drawing import FigureOptions

_CHARACTERS_ACROSS_A_PHONE = 46
_BUTTON_PADDING = 4
"""In characters."""
_STEPPED_FROM = 5
"""A menu with this many options gets previous and next buttons."""


class Control(Column):
    """A column by whose values a reader chooses rows."""

    type: Literal["choice", "select", "slider"] | None = None
    default: bool | int | float | str | None = None


class ChoosableRows(FigureOptions):
    """The options that charts and tables share: their rows, and the controls over them."""

    data: Rows
    controls: list[Control] = Field(default_factory=list)
    note: str | None = None

    @field_validator("data")
    @classmethod
    def _finite(cls, rows: list[Row]) -> list[Row]:
        for number, row in enumerate(rows, 1):
            for name, value in row.items():
                if isinstance(value, float) and not math.isfinite(value):
                    raise ValueError(f'"{name}" of row {number} is not a finite number. Leave it out')
        return rows


@dataclass(frozen=True)
class View:
    """The rows that one setting of all the controls picks out."""

    choice: tuple[str, ...]
    rows: list[Row]
    note: str


@dataclass(frozen=True)
class Choices:
    """A figure's controls, and the rows that each combination of their values shows."""

    controls: list[dict[str, Any]]
    views: list[View]
    initial: int
    """The view that shows first."""

    @property
    def longest_note(self) -> str:
        """The note that the page reserves room for."""
        return max((view.note for view in self.views), key=len)

    def for_browser(self, contents: Sequence[dict[str, Any]]) -> dict[str, Any]:
        """Return what the script needs, given what to show in each view."""
        return {
            "controls": [
                {
                    "key": control["key"],
                    "title": control["label"],
                    "values": [value for value, _ in control["options"]],
                    "texts": [text for _, text in control["options"]],
                }
                for control in self.controls
            ],
            "views": [
                {"choice": view.choice, "note": view.note, **content}
                for view, content in zip(self.views, contents, strict=True)
            ],
        }


def split_rows(options: ChoosableRows) -> Choices:
    """Group the rows by their values in the controls' columns, and describe those controls."""
    require_columns(options.data, [options.note, *(control.column for control in options.controls)])
    groups: dict[tuple[str, ...], list[Row]] = {}
    for row in options.data:
        groups.setdefault(tuple(_name(row, control) for control in options.controls), []).append(row)
    views = [View(choice, rows, _note(rows, options.note)) for choice, rows in groups.items()]
    initial = _initial_choice(options.controls, list(groups))
    controls = [
        _describe(control, options.data, value)
        for control, value in zip(options.controls, initial, strict=True)
    ]
    return Choices(controls, views, list(groups).index(initial))


def _name(row: Row, control: Control) -> str:
    value = row.get(control.column)
    return MISSING if value is None else plain(value)


def _note(rows: list[Row], column: str | None) -> str:
    return next((str(row[column]) for row in rows if column and row.get(column)), "")


def _initial_choice(controls: list[Control], choices: list[tuple[str, ...]]) -> tuple[str, ...]:
    for place, control in enumerate(controls):
        if control.default is None:
            continue
        wanted, offered = plain(control.default), {choice[place] for choice in choices}
        if wanted not in offered:
            raise FlatwordsError(
                f'No row has the default "{wanted}" in the column "{control.column}". '
                + suggestion(wanted, offered)
            )
        choices = [choice for choice in choices if choice[place] == wanted]
    return choices[0]


def _describe(control: Control, rows: list[Row], value: str) -> dict[str, Any]:
    texts = {_name(row, control): control.text(row.get(control.column)) for row in rows}
    fits_one_line = sum(len(text) + _BUTTON_PADDING for text in texts.values()) <= _CHARACTERS_ACROSS_A_PHONE
    return {
        "type": control.type or ("choice" if fits_one_line else "select"),
        # In a link, the last dot separates a figure's id from the key.
        "key": control.column.replace(".", "_"),
        "label": control.heading,
        "options": list(texts.items()),
        "value": value,
        "step": len(texts) >= _STEPPED_FROM,
    }
