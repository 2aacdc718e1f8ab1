"""Two arrows whose angle the reader turns, with the cosine drawn as the projection of one on the other."""

import math
from typing import Any

from pydantic import Field

from flatwords.figures import theme
from flatwords.figures.drawing import Drawing, FigureOptions
from flatwords.figures.markup import render

RADIUS = 150


class Pair(FigureOptions):
    """Two words whose angle the dial can show."""

    first: str
    second: str
    cosine: float = Field(ge=-1, le=1)


class Options(FigureOptions):
    """The options of a `cosine-dial` figure, as docs/figures.md gives them."""

    pairs: list[Pair] = Field(min_length=1)


def draw(options: Options, results: Any) -> Drawing:
    """Draw the dial at the first pair's angle."""
    pairs = [
        pair.model_dump() | {"angle": round(math.degrees(math.acos(pair.cosine)))} for pair in options.pairs
    ]
    angle = math.radians(pairs[0]["angle"])
    tip = {"x": round(RADIUS * math.cos(angle), 1), "y": round(-RADIUS * math.sin(angle), 1)}
    return Drawing(
        html=render("cosine-dial.html", pairs=pairs, radius=RADIUS, tip=tip, theme=theme),
        widget="cosine-dial",
        data={"pairs": pairs, "radius": RADIUS},
        scripts=["captioned.js", "cosine-dial.js"],
        styles=["cosine-dial.css"],
    )
