"""From a Vega-Lite spec to a still picture, and to the Vega spec that the browser runs."""

import re
from collections.abc import Iterator
from typing import Any

import vl_convert
from markupsafe import Markup

from flatwords.errors import FlatwordsError
from flatwords.figures.markup import valid_xml
from flatwords.figures.theme import FONT, VEGA_CONFIG
from flatwords.files import digest
from flatwords.languages import current_language

VEGA_LITE = "6.4"

Spec = dict[str, Any]

_UNBUNDLED = {
    "geojson",
    "geopath",
    "geopoint",
    "geoshape",
    "graticule",
    "label",
    "loess",
    "regression",
    "voronoi",
}
"""The transforms that Vega-Lite can ask for and pages do not carry."""

_TAG = re.compile(r"<[^>]+>")
_LONG_DECIMALS = re.compile(r"(?<=\.\d\d)\d+(?![\de])")
_REDUNDANT_ATTRIBUTES = re.compile(
    r' (?:class|role|aria-[a-z]+|pointer-events)="[^"]*"| opacity="1"| transform="translate\(0,0\)"'
    f'| font-family="{FONT}"'
)
_ID = re.compile(r'(?<= id=")[^"]+|(?<=url\(#)[^)]+')
_REDUNDANT_PATHS = re.compile(r'<path (?:d=""[^>]*|d="[^"]*")/>')


def themed(spec: Any) -> Spec:
    """Return a spec, given as a dict or an Altair chart, with the site's look under its own settings."""
    plain = spec if isinstance(spec, dict) else spec.to_dict(validate=False)
    config = VEGA_CONFIG | {"locale": {"number": _number_locale()}}
    for key, own in plain.get("config", {}).items():
        config[key] = config[key] | own if isinstance(config.get(key), dict) else own
    return plain | {"config": config}


def _number_locale() -> dict[str, Any]:
    """The language's marks as d3-format takes them. The percent sign goes as a currency, which may come first."""
    marks = current_language().numbers
    last, others = marks["grouping"]
    shared = {key: marks[key] for key in ("decimal", "thousands", "minus")}
    return shared | {"grouping": [last, *[others] * 5], "currency": marks["percent"]}


def compiled(spec: Any) -> Spec:
    """Return the Vega spec, which may use only the transforms that site/assets.py bundles."""
    result = vl_convert.vegalite_to_vega(themed(spec), vl_version=VEGA_LITE)
    if missing := sorted(_UNBUNDLED.intersection(_transforms(result))):
        raise FlatwordsError(
            f"Pages cannot run Vega's {', '.join(missing)}. Work that out in Python instead."
        )
    return result


def _transforms(group: Spec) -> Iterator[str]:
    for part in [*group.get("data", []), *group.get("marks", [])]:
        yield from (transform["type"] for transform in part.get("transform", []))
        yield from _transforms(part)


def still(spec: Any) -> Markup:
    """Return an SVG that stands alone or in a page. Screen readers skip it: give them a table or a list."""
    svg = vl_convert.vegalite_to_svg(_printable(themed(spec)), vl_version=VEGA_LITE, allowed_base_urls=[])
    # Only tags are trimmed. Text between them is the reader's words, in which Vega has escaped every "<".
    svg = _TAG.sub(lambda tag: _trimmed(tag[0]), svg)
    svg = _with_own_ids(_REDUNDANT_PATHS.sub("", svg))
    return Markup(svg.replace("<svg ", f'<svg class="still" aria-hidden="true" font-family="{FONT}" ', 1))


def _trimmed(tag: str) -> str:
    """Drop what makes no visible difference, which is about half of what Vega writes."""
    return _LONG_DECIMALS.sub("", _REDUNDANT_ATTRIBUTES.sub("", tag))


def _with_own_ids(svg: str) -> str:
    """Name clips and gradients after the picture. Vega's own names vary, and clash within a page."""
    numbers: dict[str, int] = {}

    def renamed(prefix: str) -> str:
        def rename(old: re.Match[str]) -> str:
            return f"{prefix}-{numbers.setdefault(old[0], len(numbers))}"

        return _TAG.sub(lambda tag: _ID.sub(rename, tag[0]), svg)

    return renamed(f"still-{digest(renamed(''))[:8]}")


def _printable(part: Any) -> Any:
    """Replace control characters. vl-convert ends the whole process if it has to measure one."""
    if isinstance(part, dict):
        return {key: _printable(value) for key, value in part.items()}
    if isinstance(part, list | tuple):
        return [_printable(value) for value in part]
    return valid_xml(part) if isinstance(part, str) else part
