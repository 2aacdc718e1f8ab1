"""Heatmaps and strips: a number shown as a colour."""

import altair as alt

from flatwords.figures.charts.frame import LINE, Frame, rows
from flatwords.figures.charts.plot import Plot
from flatwords.figures.columns import Row
from flatwords.figures.theme import DIVERGING, INK, PAPER, SEQUENTIAL, text_width
from flatwords.figures.vega import Spec

_NAME_SHARE = 0.36
_SWATCH = 14
_GAPS_FROM = 8
"""Cells at least this many pixels wide have a gap between them."""


def _ramp(plot: Plot) -> tuple[list[str], float, float]:
    """Return the colours and the numbers at their ends. Numbers of both signs get zero in the middle."""
    amount = plot.series["colour"]
    low, high = amount.source.domain or (min(amount.values), max(amount.values))
    if low < 0 < high:
        return DIVERGING, -max(-low, high), max(-low, high)
    return SEQUENTIAL, low, high


def annotate(plot: Plot, view: list[Row]) -> list[Row]:
    """Give each cell its colour as a step of the ramp, as blended colours have no dark counterpart."""
    colours, low, high = _ramp(plot)

    def step(amount: float) -> int:
        return min(len(colours) - 1, max(0, int(len(colours) * (amount - low) / ((high - low) or 1))))

    return [row if row["colour"] is None else row | {"step": step(row["colour"])} for row in view]


def spec(plot: Plot, width: int) -> Spec:
    """Return the Vega-Lite spec for a chart `width` pixels wide."""
    amount, names = plot.series["colour"], plot.series.get("y")
    left = min(width * _NAME_SHARE, max(map(text_width, names.values)) + 8) if names else 8
    frame = Frame(plot, width, left=round(left), right=10)
    colours, low, high = _ramp(plot)
    _legend(frame, colours, amount.text(low), amount.text(high))
    if names and names.source.title:
        frame.heading(names.title)

    across, down = (max(len({row.get(axis) for row in view}) for view in plot.views) for axis in "xy")
    cell_width = frame.inner / across
    height = plot.options.height or down * (
        40 if plot.options.mark == "strip" else round(min(34, max(18, cell_width)))
    )
    axis, under = frame.name_axis(plot.series["x"].values, across, domain=False, ticks=False)
    gap = 0.06 if cell_width >= _GAPS_FROM else 0
    cells = rows().transform_filter("isValid(datum.step)")
    cells = cells.encode(x=alt.X("x:N", sort=None, axis=axis, scale=alt.Scale(paddingInner=gap)))
    if names:
        side = alt.Axis(title=None, domain=False, ticks=False, labelLimit=left - 6, labelColor=INK)
        spacing = alt.Scale(paddingInner=0.2 if plot.options.mark == "strip" else 0.06)
        cells = cells.encode(y=alt.Y("y:N", sort=None, axis=side, scale=spacing))
    steps = list(range(len(colours)))
    fill = alt.Fill("step:O", scale=alt.Scale(domain=steps, range=colours), legend=None)
    # Without an outline of their own colour, narrow cells show seams.
    outline = {} if gap else {"stroke": alt.Stroke("step:O", scale=fill["scale"], legend=None)}
    frame.layers.append(cells.mark_rect(strokeWidth=0.4).encode(fill=fill, **outline).properties(name="rows"))

    if max(text_width(amount.text(number)) for number in amount.values) + 2 <= cell_width:
        strong = "datum.step < 1 || datum.step > 7" if colours is DIVERGING else "datum.step > 4"
        frame.layers.append(
            cells.mark_text(fontSize=11).encode(
                text="colour_text:N",
                color=alt.condition(strong, alt.value(PAPER), alt.value(INK)),
            )
        )
    return frame.spec(height, under=under)


def _legend(frame: Frame, colours: list[str], low: str, high: str) -> None:
    frame.heading(frame.plot.series["colour"].title)
    frame.write(low, 0)
    start = text_width(low) + 6
    for place, colour in enumerate(colours):
        frame.symbol("square", colour, start + (place + 0.5) * _SWATCH, size=_SWATCH**2)
    frame.write(high, start + len(colours) * _SWATCH + 6)
    frame.top += LINE + 10
