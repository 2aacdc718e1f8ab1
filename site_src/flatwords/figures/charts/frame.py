"""What surrounds any chart's marks: margins, axes, the legend and reference lines.

Margins are worked out here and not left to Vega, so that no choice of the reader's changes the chart's size.
"""

import math
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import cycle
from typing import Any

import altair as alt

from flatwords.figures.charts.plot import Guide, Plot
from flatwords.figures.theme import FONT_SIZE, INK, MUTED, PALETTE, PAPER, text_width
from flatwords.figures.vega import Spec
from flatwords.messages import message

LINE = 17
"""The height of a line of text, in pixels."""

SHAPES = ("circle", "square", "triangle-up", "diamond", "triangle-down", "cross")
DASHES = ([5, 3], [2, 2], [8, 3, 2, 3])
TICK_SHAPE = "M-0.18,-1.3h0.36v2.6h-0.36z"

_PIXELS_PER_TICK = 60
_SLANTED_LIMIT = 130


def wrapped(text: str, width: float) -> list[str]:
    """Break a text into lines of at most about `width` pixels."""
    return textwrap.wrap(text, max(1, int(len(text) * width / text_width(text)))) if text else []


def rows() -> alt.Chart:
    """Start a layer on the rows of the current view."""
    return alt.Chart(alt.NamedData("rows"))


def along(axis: str, name: str, /, **settings: Any) -> Any:
    """Encode a field of numbers on the axis "x" or "y"."""
    return (alt.X if axis == "x" else alt.Y)(f"{name}:Q", **settings)


def pixel(axis: str, name: str) -> Any:
    """Encode a field that already holds a position in pixels."""
    return along(axis, name, scale=None, axis=None)


@dataclass
class Frame:
    """Collects layers from the top of the picture down, and then sets the plot under them."""

    plot: Plot
    width: int
    left: int
    right: int
    top: int = 4
    layers: list[alt.Chart] = field(default_factory=list)
    _texts: list[dict[str, Any]] = field(default_factory=list)
    _symbols: list[dict[str, Any]] = field(default_factory=list)

    @property
    def inner(self) -> int:
        """The width between the margins."""
        return self.width - self.left - self.right

    def write(self, text: str, x: float) -> None:
        """Put text on the current line above the plot."""
        self._texts.append({"text": text, "px": round(x), "py": self.top + LINE // 2})

    def symbol(self, shape: str, paint: str, x: float, size: int = 90) -> None:
        """Put a legend symbol on the current line above the plot."""
        self._symbols.append(
            {"shape": shape, "paint": paint, "size": size, "px": x, "py": self.top + LINE // 2 - 1}
        )

    def heading(self, text: str) -> None:
        """Add wrapped lines of text above the plot."""
        for line in wrapped(text, self.width):
            self.write(line, 0)
            self.top += LINE

    def legend(self, *, shapes: bool, guide_shape: str) -> None:
        """Set out the names of the colours, and of references that are not straight lines."""
        colour = self.plot.series.get("colour")
        # Bars that are coloured by their own names need no legend.
        names = (
            colour.values if colour and colour.source.column != self.plot.series["y"].source.column else []
        )
        entries = [
            (name, SHAPES[at % len(SHAPES)] if shapes else "square", PALETTE[at])
            for at, name in enumerate(names)
        ]
        entries += [(guide.label, guide_shape, paint) for guide, paint in self.uneven_guides()]
        if not entries:
            return
        x = 0.0
        if colour and colour.source.title:
            self.write(message("chart.legend_title", title=colour.title), 0)
            x = text_width(colour.title) + 12
        for name, shape, paint in entries:
            if x and x + 17 + text_width(name) > self.width:
                x, self.top = 0, self.top + LINE
            self.symbol(shape, paint, x + 7)
            self.write(name, x + 17)
            x += 17 + text_width(name) + 12
        self.top += LINE + 8

    def uneven_guides(self) -> Iterator[tuple[Guide, str]]:
        """Yield each reference that varies from row to row, with its colour."""
        return zip((guide for guide in self.plot.guides if not guide.straight), cycle((INK, MUTED)))

    def colours(self, *, shapes: bool = False) -> dict[str, Any]:
        """Return the colour encoding. Its domain spans all views, so a series keeps its colour in each."""
        if "colour" not in self.plot.series:
            return {"color": alt.value(PALETTE[0])}
        names = self.plot.series["colour"].values
        encoding: dict[str, Any] = {
            "color": alt.Color("colour:N", scale=alt.Scale(domain=names, range=PALETTE), legend=None)
        }
        if shapes:
            encoding["shape"] = alt.Shape(
                "colour:N", scale=alt.Scale(domain=names, range=list(SHAPES)), legend=None
            )
        return encoding

    def measure(
        self, axis: str, length: int, *, zero: bool, ticks: list[float] | None = None, **style: Any
    ) -> Any:
        """Return the encoding of an axis of numbers."""
        series = self.plot.series[axis]
        source, numbers = series.source, self.plot.numbers_along(axis)
        count = max(4, length // _PIXELS_PER_TICK)
        zero = source.scale == "linear" and (zero if source.zero is None else source.zero)
        scale: dict[str, Any] = {"type": source.scale, "zero": zero, "nice": True}
        low, high = source.domain or (min(numbers + [0] * zero), max(numbers + [0] * zero))
        if source.scale == "log":
            ticks = ticks or _log_ticks(low, high)
            del scale["zero"]
        if source.scale == "log" or not zero:
            scale |= {"nice": False, "padding": 10}
        if source.domain:
            scale |= {"domain": [low, high], "nice": False, "padding": 0}
        elif self.plot.options.fixed_axes and low < high:
            scale["domain"] = [low, high]
        percent = (series.pattern or "").endswith("%")
        style |= {"values": ticks} if ticks else {"tickCount": count}
        guide = alt.Axis(
            format="$.4~%" if percent else ",.6~f" if high >= 10_000 else ".6~f",
            title=self.x_title() if axis == "x" else None,
            labelOverlap="greedy",
            labelSeparation=6,
            labelFlush=False,
            **style,
        )
        return along(axis, axis, scale=alt.Scale(**scale), axis=guide)

    def name_axis(self, names: list[str], shown: int | None = None, **style: Any) -> tuple[alt.Axis, int]:
        """Return an x axis of names, slanted or thinned out to fit, and the room that they need."""
        room = self.inner / (shown or len(names))
        widest = max(map(text_width, names))
        under = 24
        if room < FONT_SIZE:
            style |= {"labelAngle": 0, "labelOverlap": "parity", "labelSeparation": 24}
            if all(name.isdecimal() for name in names):
                style["values"] = _round_positions(names)
        elif widest + 4 > room:
            # A slanted name reaches to the left, and must not leave the picture.
            reaches = (
                min(text_width(name), _SLANTED_LIMIT) * 0.71 - room * (place + 0.5)
                for place, name in enumerate(names)
            )
            angle = 45 if max(reaches) <= self.left and room >= LINE else 90
            style |= {"labelAngle": -angle, "labelLimit": _SLANTED_LIMIT}
            under = round(min(widest, _SLANTED_LIMIT) * math.sin(math.radians(angle))) + LINE
        else:
            style["labelAngle"] = 0
        return alt.Axis(title=self.x_title(), **style), under

    def x_title(self) -> list[str] | None:
        """Return the lines of the x axis's title."""
        return wrapped(self.plot.series["x"].title, self.inner) or None

    def straight_guides(self) -> None:
        """Draw reference lines. Upright ones are named above the plot, each on a line of its own."""
        straight = [guide for guide in self.plot.guides if guide.straight]
        upright = [guide for guide in straight if guide.axis == "x"]
        names = []
        for place, guide in enumerate(straight):
            at = f"{guide.field}_at"  # Vega-Lite merges aggregates that share a name.
            base = (
                rows()
                .transform_aggregate([alt.AggregatedFieldDef("max", guide.field, **{"as": at})])
                .transform_filter(f"isValid(datum.{at})")
                .encode(along(guide.axis, at))
            )
            line: dict[str, Any] = {"color": INK, "strokeDash": DASHES[place % len(DASHES)], "opacity": 0.75}
            if guide.axis == "x":
                rise = -LINE * upright.index(guide) - 4
                line |= {"y": rise, "y2": "height"}
                half = text_width(guide.label) / 2
                held = f"clamp(scale('x', datum.{at}), {half - self.left}, {self.inner + self.right - half})"
                label = {
                    "y": rise - 3,
                    "baseline": "bottom",
                    "dx": alt.ExprRef(f"{held} - scale('x', datum.{at})"),
                }
            else:
                # Neighbouring lines are named at opposite ends, so that their names cannot collide.
                side = "left" if place % 2 else "right"
                label = {"x": 2 if place % 2 else "width", "align": side, "dy": -4, "baseline": "bottom"}
            named = base.encode(text=alt.value(guide.label))
            self.layers.append(base.mark_rule(**line))
            names += outlined(named, fontStyle="italic", **label)
        self.layers += names
        self.top += LINE * len(upright) + 4 * bool(upright)

    def spec(self, height: int, *, under: int = 24) -> Spec:
        """Return the whole spec. `under` is the room that the labels of the x axis take."""
        bottom = under + (LINE * len(self.x_title() or []) + 8 if self.x_title() else 2)
        place = {"x": pixel("x", "px"), "y": pixel("y", "py")}
        offsets: dict[str, Any] = {"xOffset": -self.left, "yOffset": -self.top}
        texts = alt.Chart(alt.InlineData(self._texts)).mark_text(align="left", baseline="middle", **offsets)
        symbols = alt.Chart(alt.InlineData(self._symbols)).mark_point(filled=True, opacity=1, **offsets)
        legend = [
            texts.encode(text="text:N", **place),
            symbols.encode(
                shape=alt.Shape("shape:N", scale=None),
                color=alt.Color("paint:N", scale=None),
                size=alt.Size("size:Q", scale=None),
                **place,
            ),
        ]
        chart = alt.layer(*self.layers, *legend).properties(
            width=self.inner,
            height=height,
            padding={"left": self.left, "right": self.right, "top": self.top, "bottom": bottom},
            autosize=alt.AutoSizeParams(type="none"),
        )
        spec = chart.to_dict(validate=False)
        del spec["config"]  # Altair's default sizes.
        return spec


def outlined(layer: alt.Chart, **style: Any) -> list[alt.Chart]:
    """Return text over an outline in the page's colour, which keeps it legible across lines and points."""
    return [
        layer.mark_text(stroke=PAPER, strokeWidth=3, strokeJoin="round", **style),
        layer.mark_text(**style),
    ]


def _round_positions(names: list[str]) -> list[str]:
    """Choose labels for a long strip: 1, 50, 100 and so on read better than every seventeenth."""
    step = 10 ** (len(str(len(names) // 2)) - 1)
    step *= next(factor for factor in (1, 2, 5, 10) if len(names) / (step * factor) <= 6)
    return [name for place, name in enumerate(names) if place == 0 or int(name) % step == 0]


def _log_ticks(low: float, high: float) -> list[float]:
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for steps in ((1,), (1, 2, 5), range(1, 10)):
        ticks = [tick for power in powers for step in steps if low <= (tick := step * 10.0**power) <= high]
        if len(ticks) >= 3:
            return ticks
    return [low, high]
