"""HTML from templates, in which every value stays text."""

import re
from functools import cache
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from flatwords import formatting
from flatwords.languages import current_language
from flatwords.messages import message
from flatwords.resources import resource


@cache
def environment(folder: str) -> Environment:
    """Return the Jinja environment for a folder of templates/, which escapes and refuses undefined names."""
    jinja = Environment(
        loader=FileSystemLoader(resource("templates") / folder),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.globals |= {"message": message, "language": current_language}
    jinja.filters |= {"number": formatting.number, "percent": formatting.percent}
    jinja.policies["json.dumps_kwargs"] = {
        "ensure_ascii": False,
        "allow_nan": False,
        "separators": (",", ":"),
    }
    return jinja


def valid_xml(svg: str) -> str:
    """Replace the control characters that a word may hold and an SVG file may not."""
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", "\ufffd", svg)


def render(template: str, /, **values: Any) -> str:
    """Fill in a template from templates/figures."""
    return environment("figures").get_template(template).render(values)
