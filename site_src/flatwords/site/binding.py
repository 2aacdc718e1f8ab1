"""Running a chapter's expressions and checks, before its Markdown is parsed.

Each value leaves only a placeholder in the text. It is put in after parsing, so no word can become markup.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from traceback import walk_tb
from typing import Any

from jinja2 import StrictUndefined, TemplateError, TemplateSyntaxError, Undefined, nodes
from jinja2.ext import Extension
from jinja2.parser import Parser
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.visitor import NodeTransformer

from flatwords.errors import FlatwordsError, suggestion
from flatwords.site.reads import Read, reads_by_line
from flatwords.site.values import FILTERS, as_data

# These are Unicode noncharacters, which are set aside for this kind of use and occur in no text.
PLACEHOLDER = re.compile("\ufdd0(\\d+)\ufdd1")
LINE_MARK = re.compile("\ufdd2(\\d+)\ufdd3")
AUTHOR_ERRORS = (TemplateError, ArithmeticError, LookupError, TypeError, ValueError)


@dataclass
class Bound:
    """A chapter's text with a placeholder for each value, and what is needed to report mistakes by line."""

    where: str
    """The chapter's file."""
    problems: list[str]
    text: str = ""
    values: list[Any] = field(default_factory=list)
    value_lines: list[int] = field(default_factory=list)
    source_lines: list[int] = field(default_factory=list)
    """For each line of `text`, its line in the chapter's file."""
    failed_lines: set[int] = field(default_factory=set)
    """The lines of the file whose expressions failed."""
    raw_lines: set[int] = field(default_factory=set)
    """The lines of the file that {% raw %} covers, where template marks are meant to show."""
    reads: dict[int, set[Read]] = field(default_factory=dict)
    """The results that the expressions on each line of the file name."""

    def place(self, line: int) -> str:
        """Name the file and line behind a line of `text`, counted from 0."""
        return f"{self.where}:{self.source_lines[min(line, len(self.source_lines) - 1)]}"

    def fill(self, text: str, show: Callable[[Any], str]) -> str:
        """Replace each placeholder in `text` by its value, as `show` formats it."""

        def shown(found: re.Match[str]) -> str:
            try:
                return show(self.values[int(found[1])])
            except FlatwordsError as error:
                self.problems.append(f"{self.where}:{self.value_lines[int(found[1])]}: {error}")
                return ""

        return PLACEHOLDER.sub(shown, text)


def bind(source: str, where: str, names: Mapping[str, Any], problems: list[str]) -> Bound | None:
    """Return the text with placeholders, or None if a mistake stopped it. Mistakes are added to `problems`."""
    bound = Bound(where, problems)

    def guard(line: int, caller: Callable[[], str]) -> str:
        try:
            return caller()
        except AUTHOR_ERRORS as error:
            problems.append(f"{where}:{line}: {error}")
            bound.failed_lines.add(line)
            return ""

    def store_value(value: Any, line: int) -> str:
        stored = list(value) if isinstance(value, Iterator) else value
        as_data(stored)  # Raises here, where the line is known, if the value cannot be shown.
        bound.values.append(stored)
        bound.value_lines.append(line)
        return f"\ufdd0{len(bound.values) - 1}\ufdd1"

    def check(claim: str, holds: Any) -> str:
        if not holds:
            raise FlatwordsError(
                f"This check no longer holds: {claim}. Rewrite the sentence to fit the results."
            )
        return ""

    try:
        tree = _ENVIRONMENT.parse(source)
        bound.reads = reads_by_line(tree)
        tree = _Instrument().visit(tree).set_environment(_ENVIRONMENT)
        marked = _ENVIRONMENT.from_string(tree).render(
            names, _guard=guard, _store_value=store_value, _check=check
        )
    except AUTHOR_ERRORS as error:
        problems.append(f"{where}:{_line_of(error)}: {getattr(error, 'message', None) or error}")
        return None
    for line in marked.split("\n"):
        marks = LINE_MARK.findall(line)
        bound.source_lines.append(int(marks[-1]) if marks else (bound.source_lines or [1])[-1])
    bound.text = LINE_MARK.sub("", marked)
    edges = [line for line, kind, _ in _ENVIRONMENT.lex(source) if kind in ("raw_begin", "raw_end")]
    for first, last in zip(edges[::2], edges[1::2], strict=True):
        bound.raw_lines.update(range(first, last + 1))
    return bound


def _line_of(error: Exception) -> int:
    if isinstance(error, TemplateSyntaxError):
        return error.lineno
    lines = [line for frame, line in walk_tb(error.__traceback__) if frame.f_code.co_filename == "<template>"]
    return lines[-1] if lines else 1


def _call(name: str, *arguments: nodes.Expr) -> nodes.Call:
    return nodes.Call(nodes.Name(name, "load"), list(arguments), [], None, None)


def _guarded(expression: nodes.Expr, line: int) -> nodes.Node:
    """Run an expression so that its failure is noted and the rest of the chapter is still checked."""
    return nodes.CallBlock(
        _call("_guard", nodes.Const(line)), [], [], [nodes.Output([expression])]
    ).set_lineno(line)


class _Instrument(NodeTransformer):
    """Rewrites a template so that values become placeholders and each line of text carries its line number."""

    def visit_Output(self, node: nodes.Output) -> list[nodes.Node]:
        return [self._piece(piece) for piece in node.nodes]

    def visit_CallBlock(self, node: nodes.CallBlock) -> nodes.Node:
        return node  # A check, which is guarded already.

    def _piece(self, piece: nodes.Expr) -> nodes.Node:
        if not isinstance(piece, nodes.TemplateData):
            return _guarded(_call("_store_value", piece, nodes.Const(piece.lineno)), piece.lineno)
        lines = enumerate(piece.data.split("\n"), piece.lineno)
        marked = "\n".join(f"\ufdd2{number}\ufdd3{line}" for number, line in lines)
        return nodes.Output([nodes.TemplateData(marked)]).set_lineno(piece.lineno)


class _Check(Extension):
    """{% check a > b %} fails the build once a statement in the prose has stopped being true."""

    tags = {"check"}  # noqa: RUF012

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        self.lines = source.splitlines()
        return source

    def parse(self, parser: Parser) -> nodes.Node:
        line = next(parser.stream).lineno
        claim = "; ".join(re.findall(r"\{%-?\s*check\s+(.*?)\s*(?:-?%\}|$)", self.lines[line - 1]))
        return _guarded(_call("_check", nodes.Const(claim), parser.parse_expression()), line)


class _Environment(ImmutableSandboxedEnvironment):
    """Looks names up in mappings by key, with "_" for "-", and suggests a key for a misspelt one."""

    def getattr(self, obj: Any, attribute: str) -> Any:
        if not isinstance(obj, Mapping):
            return super().getattr(obj, attribute)
        # Keys come before methods, or a result named "items" could not be reached.
        key = next((key for key in (attribute, attribute.replace("_", "-")) if key in obj), None)
        if key is None and hasattr(obj, attribute):
            return super().getattr(obj, attribute)
        return self.getitem(obj, key or attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        if not isinstance(obj, Mapping):
            return super().getitem(obj, argument)
        if argument in obj:
            return obj[argument]
        if isinstance(argument, Undefined):
            return argument
        return self.undefined(f'There is no "{argument}" here. {suggestion(str(argument), map(str, obj))}')


_ENVIRONMENT = _Environment(
    undefined=StrictUndefined,
    extensions=[_Check],
    # Jinja's own comment marks would swallow a heading's {#id}.
    comment_start_string="<!--",
    comment_end_string="-->",
    keep_trailing_newline=True,
    optimized=False,
)
_ENVIRONMENT.filters.update(FILTERS)
# As functions they also work inside a table, where a bar would be hard to read.
_ENVIRONMENT.globals.update(FILTERS)
