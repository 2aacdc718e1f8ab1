"""Lines, areas, steps and points: one number against another."""

from typing import Any

import altair as alt

from flatwords.figures.charts.frame import LINE, Frame, along, outlined, rows
from flatwords.figures.charts.plot import Plot
from flatwords.figures.columns import MISSING, Row
from flatwords.figures.theme import text_width
from flatwords.figures.vega import Spec

_DASH_SHAPE = "M-1.4,-0.2h1.1v0.4h-1.1zM0.3,-0.2h1.1v0.4h-1.1z"
_FEW_POINTS = 24
"""A line with more points than this shows no marker on each."""
_FEW_TICKS = 10
_MANY_POINTS = 150
"""More points than this are drawn smaller and fainter."""


def annotate(plot: Plot, view: list[Row]) -> list[Row]:
    """Return the rows as they are: curves need no further fields."""
    return view


def spec(plot: Plot, width: int) -> Spec:
    """Return the Vega-Lite spec for a chart `width` pixels wide."""
    mark, across, up = plot.options.mark, plot.series["x"], plot.series["y"]
    left = max(text_width(up.text(number)) for number in plot.numbers_along("y")) + 16
    frame = Frame(
        plot, width, left=round(left), right=max(14, round(text_width(across.text(across.values[-1])) / 2))
    )
    height = plot.options.height or min(300, round(width * 0.66))
    frame.legend(shapes=mark in ("line", "point"), guide_shape=_DASH_SHAPE)
    frame.heading(up.title)
    frame.top += LINE // 2 + 2

    most = max(len({row["x"] for row in view}) for view in plot.views)
    y = frame.measure("y", height, zero=mark != "point", domain=False, tickSize=0, labelPadding=6)
    x, under = _x_axis(frame)
    base = rows().encode(x=x, y=y.stack(None))
    clip = bool(across.source.domain or up.source.domain)
    if mark == "point":
        crowded = max(map(len, plot.views)) > _MANY_POINTS
        points = base.mark_point(
            filled=True, size=16 if crowded else 60, opacity=0.55 if crowded else 0.85, clip=clip
        )
        if plot.options.highlight:
            points = points.encode(opacity=alt.condition("datum.highlight", alt.value(1), alt.value(0.25)))
    else:
        frame.layers += _strokes(frame, base, clip)
        # Invisible points are still drawn, for the tooltip to find.
        seen = mark == "line" and most <= _FEW_POINTS
        points = base.mark_point(filled=True, size=48 if seen else 0, opacity=int(seen))
    frame.layers.append(points.encode(**frame.colours(shapes=True)).properties(name="rows"))

    by_colour = {"detail": "colour:N"} if "colour" in plot.series else {}
    for guide, paint in frame.uneven_guides():
        dashed = base.mark_line(color=paint, strokeDash=[5, 3], strokeWidth=1.25, clip=clip)
        frame.layers.append(dashed.encode(along(guide.axis, guide.field), **by_colour))
    frame.straight_guides()
    if "label" in plot.series:
        flipped = "scale('x', datum.x) > width * 0.75"
        named = base.transform_filter(alt.datum.label != MISSING)
        frame.layers.append(
            named.mark_point(filled=True, size=60, opacity=1).encode(**frame.colours(shapes=True))
        )
        frame.layers += outlined(
            named.encode(text="label:N"),
            align=alt.ExprRef(f"{flipped} ? 'right' : 'left'"),
            dx=alt.ExprRef(f"{flipped} ? -6 : 6"),
            dy=-7,
            fontSize=11,
        )
    return frame.spec(height, under=under)


def _x_axis(frame: Frame) -> tuple[Any, int]:
    """Return the encoding, and the room that its labels need."""
    plot = frame.plot
    across = plot.series["x"]
    if across.pattern is None:
        slanted, under = frame.name_axis(across.values)
        scale = alt.Scale(
            type="point", padding=0.5, domain=across.values if plot.options.fixed_axes else alt.Undefined
        )
        return alt.X("x:N", sort=None, scale=scale, axis=slanted), under
    # A sweep over a few settings is labelled at those settings.
    swept = plot.options.mark == "line" and len(across.values) <= _FEW_TICKS
    ticks = sorted(across.values) if swept and all(float(f"{x:.3g}") == x for x in across.values) else None
    return frame.measure("x", frame.inner, zero=False, ticks=ticks, grid=plot.options.mark == "point"), 24


def _strokes(frame: Frame, base: alt.Chart, clip: bool) -> list[alt.Chart]:
    mark = frame.plot.options.mark
    style: dict[str, Any] = {"interpolate": "step" if mark == "step" else "linear", "clip": clip}
    coloured = base.encode(**frame.colours())
    layers = [coloured.mark_line(strokeWidth=2.25 if mark == "line" else 1.75, strokeJoin="round", **style)]
    if mark != "line":
        layers.insert(0, coloured.mark_area(opacity=0.22, **style))
    elif "low" in frame.plot.series:
        layers.insert(0, coloured.mark_area(opacity=0.18, **style).encode(y=along("y", "low"), y2="high:Q"))
    return layers
