"""The Markdown that chapters are written in, and the HTML that each part of it becomes."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.common.utils import escapeHtml
from markdown_it.token import Token
from mdit_py_plugins.container import container_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from flatwords.cache import cached
from flatwords.messages import message

ONE_LETTER_PREFIX = re.compile(r"(?<![\w-])\w-\w+")
BOXES = {
    "fold": ('<details class="fold"><summary>{title}</summary>\n', "</details>\n"),
    "note": ('<aside class="note">\n', "</aside>\n"),
    "remember": ('<aside class="remember">\n', "</aside>\n"),
    "findings": ('<div class="findings">\n', "</div>\n"),
}


@cache
def markdown() -> MarkdownIt:
    """Return the parser for chapters."""
    # This preset shows raw HTML as text.
    parser = MarkdownIt("js-default", {"typographer": True}).disable("replacements")
    parser.use(deflist_plugin).use(
        dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False
    )
    for name in BOXES:
        parser.use(container_plugin, name, render=_box(name))
    parser.add_render_rule("table_open", lambda *_: '<div class="table-scroll" tabindex="0"><table>\n')
    parser.add_render_rule("table_close", lambda *_: "</table></div>\n")
    parser.add_render_rule("text", _text)
    return parser


def _text(renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    """Keep a line from breaking inside names such as t-SNE and 3-D."""
    return ONE_LETTER_PREFIX.sub(r'<span class="whole">\g<0></span>', escapeHtml(tokens[index].content))


def mathml(latex: str, block: bool) -> str:
    """Convert a LaTeX formula to MathML, as a block of its own or inline."""

    def convert() -> bytes:
        from latex2mathml.converter import convert

        return convert(latex, display="block" if block else "inline").encode()

    formula = cached(["mathml", latex, block], convert).decode()
    return f'<div class="formula" tabindex="0">{formula}</div>\n' if block else formula


def _box(name: str) -> Callable[..., str]:
    def render(renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
        opening, closing = BOXES[name]
        title = tokens[index].info.strip().removeprefix(name).strip() or message("page.fold")
        return opening.format(title=markdown().renderInline(title)) if tokens[index].nesting == 1 else closing

    return render
