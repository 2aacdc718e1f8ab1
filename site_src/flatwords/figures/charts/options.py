"""What an author can say about a chart."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from flatwords.figures.choices import ChoosableRows
from flatwords.figures.columns import Column, Row
from flatwords.figures.drawing import FigureOptions

RANKED_MARKS = ("bar", "dot")
GRID_MARKS = ("heatmap", "strip")


class Channel(Column):
    """A column, and the axis or colour scale that shows it."""

    scale: Literal["linear", "log"] = "linear"
    domain: tuple[float, float] | None = None
    zero: bool | None = None

    @model_validator(mode="after")
    def _rising_domain(self) -> Self:
        if self.domain and self.domain[0] >= self.domain[1]:
            raise ValueError('"domain" needs its lower number first')
        return self


class Reference(FigureOptions):
    """A labelled line to compare the marks with."""

    label: str
    value: float | None = None
    column: str | None = None
    axis: Literal["x", "y"] | None = None

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.value is None) == (self.column is None):
            raise ValueError('a reference needs either "value" or "column"')
        return self

    def read(self, row: Row) -> Any:
        """Return its value beside a row."""
        return row.get(self.column) if self.column else self.value


class ChartOptions(ChoosableRows):
    """The options of a `chart` figure, as docs/figures.md gives them."""

    mark: Literal["bar", "dot", "line", "area", "step", "point", "heatmap", "strip"]
    x: Channel
    y: Channel | None = None
    colour: Channel | None = None
    low: str | None = None
    high: str | None = None
    label: str | None = None
    highlight: str | None = None
    tooltip: list[Column] = Field(default_factory=list)
    references: list[Reference] = Field(default_factory=list)
    fixed_axes: bool = True
    height: int | None = Field(default=None, ge=20, le=1200)

    @model_validator(mode="after")
    def _suits_mark(self) -> Self:
        if self.y is None and self.mark != "strip":
            raise ValueError(f'the mark "{self.mark}" needs "y". Name a column for it')
        if self.colour is None and self.mark in GRID_MARKS:
            raise ValueError(f'the mark "{self.mark}" needs "colour". Name a column of numbers for it')
        if (self.low is None) != (self.high is None):
            raise ValueError('a range needs both "low" and "high"')
        marks_by_key = {
            "low": (*RANKED_MARKS, "line"),
            "label": ("point", "line"),
            "highlight": (*RANKED_MARKS, "point"),
            "references": (*RANKED_MARKS, "line", "area", "step", "point"),
        }
        for key, marks in marks_by_key.items():
            if getattr(self, key) and self.mark not in marks:
                raise ValueError(
                    f'"{key}" works with the marks {", ".join(marks)}. Remove it or change "mark"'
                )
        return self
