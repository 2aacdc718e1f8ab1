"""The style sheets, scripts and libraries that pages use."""

import re
from collections.abc import Iterable
from importlib.metadata import version
from typing import Any

from flatwords.cache import cached
from flatwords.figures.data_files import hashed_path
from flatwords.figures.theme import colour_css
from flatwords.files import json_text
from flatwords.languages import current_language
from flatwords.messages import message, messages_used
from flatwords.resources import resource
from flatwords.site.previews import rasterise

SITE_STYLES = ("page.css", "prose.css", "figure.css", "alone.css", "print.css")

# Comments, indents, and the spaces around braces. Compression leaves little for a full minifier to save.
_CSS_FILLER = re.compile(r"/\*.*?\*/\s*|^\s+|(?<=[{};])\s+|\s+(?=[{}])", re.DOTALL | re.MULTILINE)

# Specs are compiled at build time, so readers need neither Vega-Lite nor Vega-Embed, nor the transforms that
# figures/vega.py refuses: half the bytes. The paths name modules inside vl-convert, and nothing is fetched.
_VEGA_ENTRY = """
import {parse} from "/npm/vega-parser@7.1.0/+esm";
import {View} from "/npm/vega-view@6.1.0/+esm";
import {transforms} from "/npm/vega-dataflow@6.1.0/+esm";
import * as data from "/npm/vega-transforms@5.1.0/+esm";
import * as view from "/npm/vega-view-transforms@5.1.0/+esm";
import * as encode from "/npm/vega-encode@5.1.0/+esm";
Object.assign(transforms, data, view, encode);
Flatwords.loaded({parse, View});
"""


class Assets:
    """Gathers the files that pages ask for, each made once and named by its content."""

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}
        self._scripts: dict[str, str] = {}
        self._styles: dict[str, str] = {}
        self.vega = self.add("vega", "js", _vega_library())
        icon = _template_text("pages/icon.svg")
        self.icon = self.add("icon", "svg", icon.encode())
        self.touch_icon = self.add("icon", "png", rasterise(icon, "png"))

    def add(self, stem: str, suffix: str, content: bytes) -> str:
        """Publish a file under a name that holds a hash of its content, and return its path."""
        path = hashed_path(stem, suffix, content)
        self.files[path] = content
        return path

    def script(self, name: str) -> str:
        """Publish a file or folder of templates/js, in its own scope with the messages it names. Return its path."""
        if name not in self._scripts:
            source = resource("templates") / "js" / name
            parts = sorted(source.glob("*.js"), key=lambda part: part.name) if source.is_dir() else [source]
            code = "\n".join(part.read_text(encoding="utf-8") for part in parts)
            messages = (
                f"Object.assign((window.flatwordsMessages ??= {{}}), {json_text(messages_used(code))});\n"
            )
            if "flatwordsLocale" in code:
                messages += f"window.flatwordsLocale = {json_text(browser_locale())};\n"
            self._scripts[name] = self.add(source.stem, "js", _scoped(messages + code))
        return self._scripts[name]

    def uses_vega(self, scripts: Iterable[str]) -> bool:
        """Whether any of these scripts draws with Vega."""
        return any(b".vega(" in self.files[self.script(name)] for name in scripts)

    def css(self, extra: Iterable[str]) -> str:
        """Return a page's styles, to be inlined: a linked sheet would hold up the first picture."""
        names = dict.fromkeys([*SITE_STYLES, *extra])
        for name in names.keys() - self._styles.keys():
            self._styles[name] = _CSS_FILLER.sub("", _template_text(f"css/{name}"))
        return colour_css() + "".join(self._styles[name] for name in names)


def licences() -> str:
    """Return the licences of all that pages carry. Only their heading is translated, since they are legal texts."""
    title = message("page.licences")
    opening = [title, "=" * len(title), "", message("page.licences_opening"), ""]
    return "\n".join([*opening, _template_text("pages/licences.txt")])


def browser_locale() -> dict[str, Any]:
    """Return what scripts need to choose plural forms and write numbers as the build does."""
    language = current_language()
    return {
        "tag": str(language.locale).replace("_", "-"),
        "direction": language.direction,
        "numbers": language.numbers,
    }


def _template_text(name: str) -> str:
    return (resource("templates") / name).read_text(encoding="utf-8")


def _scoped(code: str) -> bytes:
    return f'(() => {{\n"use strict";\n{code}\n}})();\n'.encode()


def _vega_library() -> bytes:
    def bundle() -> bytes:
        import vl_convert

        return _scoped(vl_convert.javascript_bundle(_VEGA_ENTRY))

    notice = b"/*! Vega, D3 and their dependencies. Copyright and licences: ../licences.txt */\n"
    # Vega calls Object.hasOwn, which iOS lacks before 15.4.
    polyfill = b"Object.hasOwn ??= (object, key) => Object.prototype.hasOwnProperty.call(object, key);\n"
    return notice + polyfill + cached(["vega", _VEGA_ENTRY, version("vl-convert-python")], bundle)
