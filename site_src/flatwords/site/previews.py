"""The picture that chat apps show beside a link."""

import re
import textwrap

from flatwords.cache import cached
from flatwords.figures import theme
from flatwords.figures.markup import environment, valid_xml

WIDTH, HEIGHT = 1200, 630

_TITLE_LINES = 5


def preview_png(title: str, site_title: str, picture: str | None) -> bytes:
    """Set a page's title beside one of its pictures, given as SVG."""
    lines = textwrap.wrap(title, 16 if picture else 34, max_lines=_TITLE_LINES, placeholder="…")
    card = (
        environment("pages")
        .get_template("preview.svg")
        .render(
            width=WIDTH,
            height=HEIGHT,
            lines=lines,
            site_title=textwrap.shorten(site_title, 32, placeholder="…") if site_title != title else "",
            picture=picture and _placed(picture),
            theme=theme,
        )
    )
    return png(valid_xml(card))


def png(svg: str) -> bytes:
    """Rasterise an SVG, through the cache."""

    def rasterise() -> bytes:
        import vl_convert

        return vl_convert.svg_to_png(svg)

    return cached(["png", svg], rasterise)


def _placed(picture: str) -> str:
    """Fit an SVG into the right half. It is nested, not linked, as a linked one would lose its text."""
    opening, _, rest = str(picture).partition(">")
    size = dict(re.findall(r' (width|height)="([\d.]+)', opening))
    if "viewBox" not in opening and len(size) == 2:
        opening += f' viewBox="0 0 {size["width"]} {size["height"]}"'
    opening = re.sub(r' (?:width|height|x|y)="[^"]*"', "", opening)
    return f'{opening} x="590" y="30" width="580" height="570">{rest}'
