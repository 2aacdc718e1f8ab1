"""An author's rows, checked and put under fixed field names.

A column's own name never enters a spec, where a dot or a bracket would be read as code.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import starmap
from typing import Any

from flatwords.errors import FlatwordsError
from flatwords.figures.charts.options import GRID_MARKS, RANKED_MARKS, Channel, ChartOptions, Reference
from flatwords.figures.choices import Choices
from flatwords.figures.columns import Column, Row, require_columns, require_numbers
from flatwords.figures.theme import PALETTE
from flatwords.messages import message

MAX_MARKS = 5000
"""In one view. The still picture is in the page, and grows with each."""


@dataclass(frozen=True)
class Series:
    """One column, under its field name."""

    field: str
    source: Channel
    pattern: str | None
    """How its numbers are written. None for names."""
    rows: list[Row]

    @cached_property
    def values(self) -> list[Any]:
        """Its distinct values over all views, in the order given."""
        return [value for value in dict.fromkeys(map(self.read, self.rows)) if value is not None]

    @property
    def title(self) -> str:
        """What readers see as its name."""
        return self.source.heading

    @property
    def text_field(self) -> str:
        """The field that holds each value as written. Vega's own formats would round halves differently."""
        return self.field if self.pattern is None else f"{self.field}_text"

    def read(self, row: Row) -> Any:
        """Return the number to plot, or the name to show."""
        value = row.get(self.source.column)
        if self.pattern is None:
            return self.source.text(value)
        return float(f"{value:.12g}") if isinstance(value, float) else value

    def text(self, value: Any) -> str:
        """Write a value that `read` gave."""
        return value if self.pattern is None else self.source.text(value, self.pattern)


@dataclass(frozen=True)
class Guide:
    """A reference: a straight line if it has one value in each view, else a value beside each row."""

    label: str
    axis: str
    field: str
    straight: bool
    values: list[float]


@dataclass(frozen=True)
class Plot:
    """A chart's options, with the series that its marks draw."""

    options: ChartOptions
    series: dict[str, Series]
    guides: list[Guide]
    views: list[list[Row]]

    def numbers_along(self, axis: str) -> list[float]:
        """Return everything that an axis must have room for."""
        ranges = ("low", "high") if axis == value_axis(self.options) else ()
        columns = [self.series[field].values for field in (axis, *ranges) if field in self.series]
        columns += [guide.values for guide in self.guides if guide.axis == axis]
        return [value for column in columns for value in column]


def value_axis(options: ChartOptions) -> str:
    """Return the axis along which the mark measures."""
    return "x" if options.mark in RANKED_MARKS else "y"


def prepare(options: ChartOptions, choices: Choices) -> Plot:
    """Check the options against the rows, and return every view's rows under the fixed field names."""
    rows = options.data
    sources = _sources(options)
    references = [reference.column for reference in options.references]
    require_columns(rows, [options.highlight, *references, *(source.column for source in sources.values())])
    if options.mark in RANKED_MARKS and not sources["x"].is_numeric(rows):
        # Bars are horizontal, so that names can be read.
        sources["x"], sources["y"] = sources["y"], sources["x"]
    series = {field: _series(field, source, options) for field, source in sources.items()}
    if (most := max(len(view.rows) for view in choices.views)) > MAX_MARKS:
        raise FlatwordsError(
            f"A chart shows up to {MAX_MARKS:,} rows at once, not {most:,}. Sample or bin them."
        )

    def prepared(place: int, given: Row) -> Row:
        row = {field: each.read(given) for field, each in series.items()} | {"row": place}
        row |= {each.text_field: each.text(row[field]) for field, each in series.items()}
        if options.highlight:
            row["highlight"] = bool(given.get(options.highlight))
        return row | {
            guide.field: one.read(given) for guide, one in zip(guides, options.references, strict=True)
        }

    guides = [_guide(place, one, options, choices) for place, one in enumerate(options.references)]
    plot = Plot(
        options, series, guides, [list(starmap(prepared, enumerate(view.rows))) for view in choices.views]
    )
    _check(plot)
    return plot


def _sources(options: ChartOptions) -> dict[str, Channel]:
    measured = options.x if value_axis(options) == "x" and options.x.is_numeric(options.data) else options.y
    pattern = measured.pattern(options.data) if measured else None
    given = {
        "label": options.label and Column(column=options.label),
        "x": options.x,
        "y": options.y,
        "colour": options.colour,
        "low": options.low and Column(column=options.low, title=message("chart.low"), format=pattern),
        "high": options.high and Column(column=options.high, title=message("chart.high"), format=pattern),
        **{f"extra{place}": column for place, column in enumerate(options.tooltip)},
    }
    return {
        field: Channel(**one.model_dump(exclude_none=True))
        for field, one in given.items()
        if isinstance(one, Column)
    }


def _series(field: str, source: Channel, options: ChartOptions) -> Series:
    rows = options.data
    if options.mark in GRID_MARKS:
        numbers, names = {"colour"}, {"x", "y"}
    elif options.mark in RANKED_MARKS:
        numbers, names = {"x", "low", "high"}, {"y", "colour"}
    else:
        numbers, names = {"y", "low", "high"}, {"colour", "label"}
    if field in numbers:
        require_numbers(rows, source.column, f'"{field}" of the mark "{options.mark}"')
    numeric = field in numbers or (field not in names and source.is_numeric(rows))
    series = Series(field, source, source.pattern(rows) if numeric else None, rows)
    if field in ("x", *numbers) and not series.values:
        raise FlatwordsError(f'The column "{source.column}" is empty in every row. Name another column.')
    return series


def _guide(place: int, reference: Reference, options: ChartOptions, choices: Choices) -> Guide:
    if reference.column:
        require_numbers(options.data, reference.column, f'The reference "{reference.label}"')
    by_view = [list(map(reference.read, view.rows)) for view in choices.views]
    straight = all(len(set(values) - {None}) <= 1 for values in by_view)
    values = [value for values in by_view for value in values if value is not None]
    return Guide(
        reference.label, reference.axis or value_axis(options), f"reference{place}", straight, values
    )


def _check(plot: Plot) -> None:
    colour = plot.series.get("colour")
    if colour and colour.pattern is None and len(colour.values) > len(PALETTE):
        raise FlatwordsError(
            f'The column "{colour.source.column}" has {len(colour.values)} values, and readers can tell only '
            f'{len(PALETTE)} colours apart. Put it in "controls" instead.'
        )
    for guide in plot.guides:
        if plot.series[guide.axis].pattern is None:
            raise FlatwordsError(
                f'The reference "{guide.label}" lies on an axis of names. Change its "axis".'
            )
    for axis in {"x", "y"} & plot.series.keys():
        series = plot.series[axis]
        if series.source.scale != "log":
            continue
        if plot.options.mark == "bar":
            raise FlatwordsError('A bar starts at zero, which a log scale lacks. Use the mark "dot".')
        if series.pattern is None or min([*plot.numbers_along(axis), *(series.source.domain or ())]) <= 0:
            raise FlatwordsError(
                f'A log scale needs numbers above zero, and "{series.source.column}" has others.'
            )
    across = plot.series["x"]
    # A curve may run out of the picture, but a clipped bar would misstate its value.
    if plot.options.mark in RANKED_MARKS and (domain := across.source.domain):
        for value in across.values:
            if not domain[0] <= value <= domain[1]:
                raise FlatwordsError(
                    f'"{across.source.column}" holds {value}, outside its "domain". Widen that.'
                )
    if plot.options.mark != "point":
        _require_one_row_per_mark(plot)


def _require_one_row_per_mark(plot: Plot) -> None:
    """Two rows in one place would hide each other. The usual cause is a forgotten control."""
    mark = plot.options.mark
    fields = ("x", "y") if mark in GRID_MARKS else ("y" if mark in RANKED_MARKS else "x", "colour")
    keys = [plot.series[field] for field in fields if field in plot.series]
    for rows in plot.views:
        seen = set()
        for row in rows:
            if (place := tuple(row[key.field] for key in keys)) in seen:
                where = " and ".join(f'{key.source.column} "{row[key.field]}"' for key in keys)
                raise FlatwordsError(
                    f'Several rows have {where}. Put what tells them apart in "controls" or "colour".'
                )
            seen.add(place)
