"""Small sites made straight from figures, with no report behind them."""

from types import SimpleNamespace

from flatwords.figures.draw import draw_figure
from flatwords.figures.drawing import Drawing
from flatwords.site.chapter import Chapter, Figure

AWKWARD_WORDS = [
    "constructor",
    "__proto__",
    "</script>",
    "naïve",
    "=1+1",
    "{{7*7}}",
    "<img src=x onerror=alert(1)>",
    'a&b="c" #d\'s 100%',
]


def site_settings(**changes):
    settings = {"title": "Test site", "description": "A site.", "author": "", "language": "en"}
    return SimpleNamespace(**settings | {"url": "", "repository": ""} | changes)


def figure(kind_or_drawing, /, id="fig", width="text", results=None, **options):
    drawing = kind_or_drawing
    if not isinstance(drawing, Drawing):
        drawing = draw_figure(kind_or_drawing, options, results)
    return Figure(id, 1, "What it shows.", "What to try, and what to notice.", width, drawing)


def chapter(*parts, name="index", title="A page", appendix=False, headings=()):
    return Chapter(name, title, f"All about {name}.", appendix, list(parts), list(headings), 5)
