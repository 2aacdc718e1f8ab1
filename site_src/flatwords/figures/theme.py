"""The site's colours and type, and the look of its charts.

Figures are drawn in the light colours. The page swaps each for its dark counterpart by value, so no two names may
share a light colour unless they share the dark one too.
"""

import math
import unicodedata
from functools import cache
from typing import Any

COLOURS: dict[str, tuple[str, str]] = {
    "paper": ("#fdfcf9", "#15171b"),
    "panel": ("#f4f1ea", "#1f2228"),
    "rule": ("#e0dcd2", "#343841"),
    "faint": ("#b3afa6", "#626873"),
    "muted": ("#5f5d58", "#a9adb5"),
    "ink": ("#1d1c1a", "#ebe9e4"),
    "accent": ("#a8321c", "#ff9a7d"),
    "good": ("#0b62a4", "#6db9f5"),
    "bad": ("#b92f14", "#ff8566"),
    "warn": ("#8a5d00", "#edc04f"),
}
"""Light and dark, by the name of the CSS variable."""

SCALES: dict[str, list[tuple[str, str]]] = {
    # After Okabe and Ito's and Paul Tol's schemes: lightness varies too, for colour-blind eyes.
    "c": [
        ("#0072b2", "#4aa3e8"),
        ("#d55e00", "#f0762b"),
        ("#009e73", "#25c596"),
        ("#cc79a7", "#e79ac4"),
        ("#e0a100", "#f2c438"),
        ("#332288", "#8672f0"),
        ("#56b4e9", "#a5dcfa"),
        ("#882255", "#c8467e"),
        ("#92962d", "#abad45"),
        ("#424934", "#dedede"),
        ("#116529", "#2f8a55"),
        ("#7c2f0e", "#b59f63"),
    ],
    "s": [
        ("#eaf1f6", "#1c2733"),
        ("#c9deee", "#203d57"),
        ("#9fc5e2", "#25567e"),
        ("#6ea6d2", "#3174a6"),
        ("#4084bc", "#5197cb"),
        ("#1f619e", "#83bbe5"),
        ("#0c3f73", "#c0e0f8"),
    ],
    "d": [
        ("#9c2f12", "#ffab8a"),
        ("#cf6537", "#e07a4e"),
        ("#eba077", "#a55434"),
        ("#f6d3bb", "#623829"),
        ("#efede8", "#26282d"),
        ("#c6dcec", "#26435e"),
        ("#8bb8db", "#2f6697"),
        ("#4689bf", "#4f97d1"),
        ("#15558f", "#9bd0fa"),
    ],
}
"""Categories, amounts, and amounts either side of zero. Their variables are --c0, --c1 and so on."""

VARIABLES = COLOURS | {
    f"{prefix}{step}": pair for prefix, pairs in SCALES.items() for step, pair in enumerate(pairs)
}

PAPER, PANEL, RULE, FAINT, MUTED, INK, ACCENT, GOOD, BAD, WARN = (light for light, _ in COLOURS.values())
PALETTE, SEQUENTIAL, DIVERGING = ([light for light, _ in pairs] for pairs in SCALES.values())

FONT = "Helvetica, Arial, Liberation Sans, sans-serif"
"""These share their widths with the font that vl-convert carries, so a live chart matches its still."""

FONT_SIZE = 12

# Widths in ems of the letters of Arial, rounded up by class.
_WIDTHS = {
    **dict.fromkeys("abcdeghknopqsuvxyz0123456789", 0.56),
    **dict.fromkeys("ijl'", 0.23),
    **dict.fromkeys("ftI .,:;!/", 0.28),
    **dict.fromkeys("r-()", 0.34),
    **dict.fromkeys("mwMW@%…", 0.95),
}

VEGA_CONFIG: dict[str, Any] = {
    "background": "transparent",
    "font": FONT,
    "aria": False,
    "view": {"stroke": None},
    "mark": {"color": PALETTE[0]},
    "text": {"color": INK, "fontSize": FONT_SIZE},
    "rule": {"color": MUTED},
    "title": {"color": INK, "fontSize": FONT_SIZE + 1, "anchor": "start"},
    "axis": {
        "domainColor": FAINT,
        "tickColor": FAINT,
        "gridColor": RULE,
        "labelColor": MUTED,
        "labelFontSize": FONT_SIZE,
        "labelPadding": 4,
        "titleColor": INK,
        "titleFontSize": FONT_SIZE,
        "titleFontWeight": "normal",
        "titlePadding": 8,
    },
    "legend": {"labelColor": INK, "labelFontSize": FONT_SIZE, "titleColor": MUTED, "orient": "top"},
    "header": {"labelColor": INK, "labelFontSize": FONT_SIZE, "titleColor": INK},
    "range": {"category": PALETTE, "ramp": SEQUENTIAL, "heatmap": SEQUENTIAL, "diverging": DIVERGING},
}


def text_width(text: str, font: float = FONT_SIZE, bold: bool = False) -> float:
    """Estimate a text's width in pixels without loading a font, erring on the wide side."""
    return math.fsum(map(_ems, text)) * font * (1.14 if bold else 1)


@cache
def _ems(letter: str) -> float:
    if unicodedata.combining(letter):
        return 0
    return _WIDTHS.get(letter, 1.25 if unicodedata.east_asian_width(letter) in "WF" else 0.8)


def colour_css() -> str:
    """Return the variables for both schemes, and rules that repaint any SVG drawn in the light colours."""
    light, dark = (
        "".join(f"--{name}:{pair[scheme]};" for name, pair in VARIABLES.items()) for scheme in (0, 1)
    )
    # :where() has no specificity, so a figure's own rules win here as they do over a plain attribute.
    repaint = "".join(
        f':where([{paint}="{pair[0]}"]){{{paint}:var(--{name})}}'
        for paint in ("fill", "stroke")
        for name, pair in VARIABLES.items()
    )
    return f":root{{{light}}}@media screen and (prefers-color-scheme:dark){{:root{{{dark}}}{repaint}}}"
