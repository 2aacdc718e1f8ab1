"""Bars and dots: a name on each line, and a number across."""

from typing import Any

import altair as alt

from flatwords.figures.charts.frame import LINE, TICK_SHAPE, Frame, along, outlined, pixel, rows
from flatwords.figures.charts.plot import Plot
from flatwords.figures.columns import Row
from flatwords.figures.theme import FAINT, INK, MUTED, PALETTE, RULE, text_width
from flatwords.figures.vega import Spec
from flatwords.messages import message

_NAME_SHARE = 0.42
"""Names that need more of the width than this stand above their bars and not beside them."""

_DIGIT_WIDTH = 7
_CLEARANCE = 5


def annotate(plot: Plot, view: list[Row]) -> list[Row]:
    """Give each row a `slot`, its name's position from the top, and a `lane`, its colour's position in the slot."""
    slots = {name: slot for slot, name in enumerate(dict.fromkeys(row["y"] for row in view))}
    lanes = _lanes(plot)
    return [row | {"slot": slots[row["y"]], "lane": lanes.get(row.get("colour"), 0)} for row in view]


def _lanes(plot: Plot) -> dict[Any, int]:
    shared = any(len({row["y"] for row in view}) < len(view) for view in plot.views)
    return {name: lane for lane, name in enumerate(plot.series["colour"].values)} if shared else {}


def _gap_before_number(plot: Plot, gap: int) -> int | alt.ExprRef:
    """Return the pixels from a row's end to its number, which steps past a reference that would cross it."""
    fields = [f"datum.{guide.field}" for guide in plot.guides if guide.axis == "x"]
    if not fields:
        return gap
    width = f"{_DIGIT_WIDTH} * length(datum.x_text)"
    lines = [f"(isValid({field}) ? scale('x', {field}) - scale('x', datum.end) : 0)" for field in fields]
    start = str(gap)
    # Stepping past one line may land the number on another.
    for _ in lines[:2]:
        steps = (f"{line} < {start} + {width} + 2 ? {line} + {_CLEARANCE} : 0" for line in lines)
        start = f"max({gap}, {', '.join(steps)})"
    return alt.ExprRef(start)


def spec(plot: Plot, width: int) -> Spec:
    """Return the Vega-Lite spec for a chart `width` pixels wide."""
    value, is_bar = plot.series["x"], plot.options.mark == "bar"
    name_width = max(map(text_width, plot.series["y"].values)) + 10
    number_width = max(text_width(value.text(number)) for number in value.values) + 10
    above = name_width > width * _NAME_SHARE
    frame = Frame(plot, width, left=14 if above else round(name_width), right=round(number_width) + 4)
    frame.legend(shapes=not is_bar, guide_shape=TICK_SHAPE)

    lanes = max(1, len(_lanes(plot)))
    lane_height = 19 if lanes == 1 else 14
    head = LINE * above + 5
    step = head + lanes * lane_height + 5
    height = step * max(len({row["y"] for row in view}) for view in plot.views)
    lines = rows().transform_calculate(
        py=f"datum.slot * {step} + {head} + (datum.lane + 0.5) * {lane_height}"
    )
    lines = lines.encode(y=pixel("y", "py"))
    measured = lines.transform_filter("isValid(datum.x)")

    x = frame.measure("x", frame.inner, zero=is_bar, domain=False, tickSize=0, labelPadding=6)
    colours = frame.colours(shapes=not is_bar)
    if plot.options.highlight and "colour" in plot.series:
        colours["opacity"] = alt.condition("datum.highlight", alt.value(1), alt.value(0.4))
    elif plot.options.highlight:
        colours["color"] = alt.condition("datum.highlight", alt.value(PALETTE[0]), alt.value(FAINT))
    if is_bar:
        marks = measured.mark_bar(height=lane_height - 2, orient="horizontal", clip=True)
        start = value.source.domain[0] if value.source.domain and value.source.domain[0] > 0 else 0
        frame.layers.append(marks.encode(x=x, x2=alt.datum(start), **colours).properties(name="rows"))
    else:
        # A rule joins each name to its dot, or separates the names if each has several dots.
        leads = (
            lines
            if lanes == 1
            else lines.transform_calculate(edge=f"(datum.slot + 1) * {step}").encode(y=pixel("y", "edge"))
        )
        frame.layers.append(
            leads.mark_rule(color=RULE, x=0 if lanes == 1 or above else -frame.left, x2="width")
        )
        marks = measured.mark_point(filled=True, size=85, opacity=1)
        frame.layers.append(marks.encode(x=x, **colours).properties(name="rows"))
    if "low" in plot.series:
        whiskers = measured.encode(x=along("x", "low"), x2="high:Q")
        coloured = whiskers.mark_rule(strokeWidth=3, opacity=0.5, strokeCap="round").encode(
            color=colours["color"]
        )
        frame.layers.append(whiskers.mark_rule(strokeWidth=1.5, color=INK) if is_bar else coloured)
    for guide, paint in frame.uneven_guides():
        ticks = lines.mark_point(shape=TICK_SHAPE, size=170, filled=True, opacity=1, color=paint)
        frame.layers.append(ticks.encode(along("x", guide.field)))
    frame.straight_guides()

    end = f"max(datum.x, isValid(datum.high) ? datum.high : datum.x{', 0' if is_bar else ''})"
    numbers = measured.transform_calculate(end=end).encode(x=along("x", "end"), text="x_text:N")
    gap = _gap_before_number(plot, 5 if is_bar else 9)
    frame.layers += outlined(numbers, align="left", baseline="middle", dx=gap, fontSize=11)
    blanks = lines.transform_filter("!isValid(datum.x)").encode(text=alt.value(message("chart.no_value")))
    frame.layers.append(
        blanks.mark_text(x=4, align="left", baseline="middle", color=MUTED, fontStyle="italic")
    )

    middle = head - LINE / 2 if above else head + lanes * lane_height / 2
    names = (
        rows()
        .transform_aggregate(groupby=["y", "slot"], rows="count()")
        .transform_calculate(py=f"datum.slot * {step} + {middle}")
        .encode(y=pixel("y", "py"), text="y:N")
    )
    side: dict[str, Any] = (
        {"x": 0, "align": "left", "limit": width - 16} if above else {"x": -8, "align": "right"}
    )
    frame.layers += outlined(names, baseline="middle", **side)
    return frame.spec(height)
