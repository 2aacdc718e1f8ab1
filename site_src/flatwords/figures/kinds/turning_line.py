"""A line that the reader turns through some points, to find their first principal component."""

from typing import Any

from flatwords.errors import FlatwordsError
from flatwords.figures import theme
from flatwords.figures.drawing import Drawing, FigureOptions
from flatwords.figures.markup import render
from flatwords.formatting import percent
from flatwords.messages import message


class Options(FigureOptions):
    """The options of a `turning-line` figure, as docs/figures.md gives them."""

    views: list[dict[str, Any]]
    angle: int


def draw(options: Options, results: Any) -> Drawing:
    """Draw the points projected onto the line at `angle`."""
    best = max(view["share"] for view in options.views)
    views = [view | {"note": _note(view["share"], best)} for view in options.views]
    shown = next((view for view in views if view["angle"] == options.angle), None)
    if shown is None:
        raise FlatwordsError(f'"angle" is {options.angle}, which is not one of the angles in "views".')
    return Drawing(
        render("turning-line.html", views=views, shown=shown, theme=theme),
        widget="turning-line",
        data=views,
        scripts=["captioned.js", "turning-line.js"],
        styles=["turning-line.css"],
    )


def _note(share: float, best: float) -> str:
    return message("toys.line.best" if share == best else "toys.line.other", share=percent(share, 1))
