"""The picture that chat apps show beside a link."""

import re
import textwrap
from base64 import b64encode
from typing import Literal

from flatwords.cache import cached
from flatwords.figures import theme
from flatwords.figures.markup import environment, valid_xml

WIDTH, HEIGHT = 1200, 630

JPEG_QUALITY = 80
_TITLE_LINES = 5


def preview_jpeg(title: str, site_title: str, picture: str | None) -> bytes:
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
            picture=picture and b64encode(rasterise(_placed(picture), "png")).decode(),
            theme=theme,
        )
    )
    # As a PNG, a picture of thousands of dots is more than twice the size.
    return rasterise(valid_xml(card), "jpeg")


def rasterise(svg: str, kind: Literal["png", "jpeg"]) -> bytes:
    """Turn an SVG into pixels, through the cache."""

    def convert() -> bytes:
        import vl_convert

        return (
            vl_convert.svg_to_png(svg) if kind == "png" else vl_convert.svg_to_jpeg(svg, quality=JPEG_QUALITY)
        )

    return cached([kind, JPEG_QUALITY, svg], convert)


def _placed(picture: str) -> str:
    """Fit an SVG into the right half of an empty card. Pages that share a picture then rasterise it once."""
    opening, _, rest = str(picture).partition(">")
    size = dict(re.findall(r' (width|height)="([\d.]+)', opening))
    if "viewBox" not in opening and len(size) == 2:
        opening += f' viewBox="0 0 {size["width"]} {size["height"]}"'
    opening = re.sub(r' (?:width|height|x|y)="[^"]*"', "", opening)
    card = f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" font-family="{theme.FONT}">'
    return valid_xml(f'{card}{opening} x="590" y="30" width="580" height="570">{rest}</svg>')
