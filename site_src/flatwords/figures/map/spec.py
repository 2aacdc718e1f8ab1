"""The map's Vega-Lite charts. They hold no data: the page supplies rows, so no word is ever part of an expression."""

from typing import Any

import altair as alt

from flatwords.figures import theme
from flatwords.figures.map.style import DOT_OPACITY
from flatwords.figures.vega import Spec, compiled, themed

PANEL_SIZE = 520
"""The side of one panel of a download, in pixels."""


def map_charts() -> dict[str, Any]:
    """Return the Vega spec of the `dots`, and for a `download` both the Vega-Lite `spec` and its Vega `chart`."""
    spec = _download_spec()
    return {
        "dots": compiled(_dots_spec()),
        "download": {"spec": spec, "chart": compiled(spec), "size": PANEL_SIZE},
    }


def _axes(chart: alt.Chart, x_domain: Any, y_domain: Any) -> alt.Chart:
    """Both axes have the same span and length, so a distance reads alike in any direction."""
    return chart.encode(
        x=alt.X("x:Q", axis=None, scale=alt.Scale(domain=x_domain, nice=False, zero=False)),
        y=alt.Y("y:Q", axis=None, scale=alt.Scale(domain=y_domain, nice=False, zero=False)),
    )


def _fields(*names: str) -> dict[str, Any]:
    """Take these properties of a mark from each row's fields of the same names."""
    return {name: alt.ExprRef(f"datum.{name}") for name in names}


def _dots_spec() -> Spec:
    """Return the live map's dots, which fill the stage exactly. The parameters follow the camera."""
    parameters: dict[str, Any] = {"xDomain": [-1, 1], "yDomain": [-1, 1], "area": 36}
    chart = alt.Chart(alt.NamedData("dots"), width=PANEL_SIZE, height=PANEL_SIZE, autosize="none", padding=0)
    dots = _axes(chart, alt.ExprRef("xDomain"), alt.ExprRef("yDomain")).mark_circle(
        size=alt.ExprRef("area * datum.relativeArea"), opacity=DOT_OPACITY, invalid=None, **_fields("fill")
    )
    return themed(dots.add_params(*(alt.param(name=name, value=value) for name, value in parameters.items())))


def _download_spec() -> Spec:
    """Return the whole picture, a facet for each `panel`. A row's `layer` says which mark draws it."""

    def layer(name: str) -> alt.Chart:
        return _axes(alt.Chart(), [0, PANEL_SIZE], [PANEL_SIZE, 0]).transform_filter(alt.datum.layer == name)

    text: dict[str, Any] = {"baseline": "middle"} | _fields("align", "fontSize", "fontWeight")
    layers = [
        layer("dot").mark_circle(**_fields("fill", "size", "opacity")),
        layer("line")
        .mark_rule(opacity=0.7, clip=True, **_fields("stroke", "strokeDash", "strokeWidth"))
        .encode(x2="x2:Q", y2="y2:Q"),
        # A size of 4 draws a shape's path in pixels.
        layer("symbol").mark_point(size=4, filled=True, opacity=1, **_fields("fill", "shape", "angle")),
        layer("text")
        .mark_text(stroke=theme.PAPER, strokeWidth=3, strokeJoin="round", **text)
        .encode(text="text:N"),
        layer("text").mark_text(**text, **_fields("fill")).encode(text="text:N"),
    ]
    panel = alt.layer(*layers, data=alt.NamedData("rows"), width=PANEL_SIZE, height=PANEL_SIZE)
    # A wrapped facet keeps its labels under header=None, so they are made empty.
    unlabelled = alt.Header(title=None, labelExpr="''", labelFontSize=0, labelPadding=0)
    grid = panel.facet(alt.Facet("panel:O", header=unlabelled), columns=1, spacing=36)
    return themed(grid.properties(padding=14, background=theme.PAPER))
