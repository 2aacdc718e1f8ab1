"""From a bound chapter to its parts: prose with values filled in, figures, headings and links."""

import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from typing import Annotated, Any, Literal
from urllib.parse import quote, unquote

from markdown_it.token import Token
from pydantic import Field

from flatwords.config.report import Name, Table
from flatwords.config.validation import NOT_BLANK, validate
from flatwords.errors import FlatwordsError
from flatwords.figures.drawing import Drawing
from flatwords.site.binding import PLACEHOLDER, Bound
from flatwords.site.chapter import CONTENTS, Chapter, Figure, Heading
from flatwords.site.markdown import markdown, mathml
from flatwords.site.reads import Read
from flatwords.site.values import as_data, as_html, as_text

FRONT_MATTER = re.compile(r"\s*\+\+\+[ \t]*\n(.*?)^\+\+\+[ \t]*\n", re.DOTALL | re.MULTILINE)
EXPLICIT_ID = re.compile(r"\s*\{#([\w-]+)\}\s*$")
QUOTED_PLACEHOLDER = re.compile(f"{quote(chr(0xFDD0))}\\d+{quote(chr(0xFDD1))}")
# Marks of Jinja, of the starter's templates, and of boxes, fences, formulas and front matter.
SOURCE_MARK = re.compile(
    r"\{[{%#]|[}%#]\}|<[%#](?=[\s-])|(?<=\s)[%#]>|<< words? >>|:::|```|^(?:\+\+\+|\$\$)$"
)
WORDS_PER_MINUTE = 200
MINUTES_PER_FIGURE = 0.4

Draw = Callable[[str, dict[str, Any]], tuple[Drawing, list[Read]]]
"""Takes a figure's kind and options. Returns its drawing, and the results that drawing it read."""


class FrontMatter(Table):
    """The block between +++ lines at the top of a chapter."""

    description: str = ""
    appendix: bool = False


class FigureFrame(Table):
    """The options that every kind of figure has."""

    kind: str
    id: Name | None = None
    alt: Annotated[str, Field(pattern=NOT_BLANK)]
    caption: str = ""
    width: Literal["text", "wide"] = "wide"


@dataclass
class Composed:
    """A chapter, with what the link check needs."""

    chapter: Chapter
    anchors: list[str]
    links: list[tuple[str, str]]
    """Each address, with the file and line where it stands."""


@dataclass
class _Composer:
    name: str
    bound: Bound
    draw: Draw
    anchors: set[str] = field(default_factory=set)
    links: list[tuple[str, str]] = field(default_factory=list)
    headings: list[Heading] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    references: dict[str, Any] = field(default_factory=dict)

    def problem(self, line: int, message: object) -> None:
        self.bound.problems.append(f"{self.bound.place(line)}: {message}")

    def refuse_marks(self, text: str, line: int) -> None:
        """Report template syntax in the author's text. Values are still placeholders here, so rows are exempt."""
        if not (mark := SOURCE_MARK.search(text)):
            return
        lines = self.bound.text.split("\n")
        line = next((at for at in range(line, len(lines)) if text.strip() in lines[at]), line)
        if self.bound.source_lines[min(line, len(lines) - 1)] not in self.bound.raw_lines:
            self.problem(
                line,
                f'"{mark[0]}" would be printed on the page. Correct it, or put it in `backticks` to show it. '
                "A comment is written <!-- like this -->.",
            )

    def parts(self, tokens: list[Token]) -> list[str | Figure]:
        parts: list[str | Figure] = []
        prose: list[Token] = []
        line = 0
        for index, token in enumerate(tokens):
            line = token.map[0] if token.map else line
            if token.type == "fence" and token.info.strip() in ("figure", "contents"):
                special = CONTENTS if token.info.strip() == "contents" else self.figure(token, line)
                parts += [self.html(prose), special or ""]
                prose = []
                continue
            if token.type in ("heading_open", "dt_open"):
                self.anchor_heading(token, tokens[index + 1], line)
            self.prepare(token, line)
            prose.append(token)
        return [part for part in [*parts, self.html(prose)] if part]

    def html(self, tokens: list[Token]) -> str:
        return self.bound.fill(markdown().renderer.render(tokens, markdown().options, {}), as_html)

    def plain(self, inline: Token) -> str:
        pieces = (" " if child.type == "softbreak" else child.content for child in inline.children or [])
        return self.bound.fill("".join(pieces), as_text)

    def anchor_heading(self, opening: Token, inline: Token, line: int) -> None:
        last = (inline.children or [inline])[-1]
        own = EXPLICIT_ID.search(last.content)
        last.content = EXPLICIT_ID.sub("", last.content)
        text = self.plain(inline)
        stem = re.sub(r"\W+", "-", text.lower().replace("’", "")).strip("-") or "section"
        numbered = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        anchor = own[1] if own else next(name for name in numbered if name not in self.anchors)
        opening.attrSet("id", self.register_anchor(anchor, line))
        if opening.tag == "h2":
            self.headings.append(Heading(anchor, text))
        elif opening.tag == "h1":
            self.problem(line, 'A chapter has one title. Start its sections with "##".')

    def register_anchor(self, anchor: str, line: int) -> str:
        if anchor in self.anchors:
            self.problem(line, f'The id "{anchor}" is used twice on this page. Rename one.')
        self.anchors.add(anchor)
        return anchor

    def prepare(self, token: Token, line: int) -> None:
        """Check text for leftover marks, convert formulas, record links, and fill values into attributes."""
        if token.type == "text":
            self.refuse_marks(token.content, line)
        elif token.type == "container_fold_open":
            self.prepare(markdown().parseInline(token.info)[0], line)
        elif token.type in ("math_block", "math_inline"):
            self.convert_formula(token, line)
        elif token.type in ("link_open", "image"):
            attribute = "href" if token.type == "link_open" else "src"
            address = QUOTED_PLACEHOLDER.sub(
                lambda found: quote(self.bound.fill(unquote(found[0]), as_text), safe=""),
                str(token.attrs[attribute]),
            )
            token.attrs[attribute] = address
            self.links.append((address, self.bound.place(line)))
            if "title" in token.attrs:
                token.attrs["title"] = self.bound.fill(str(token.attrs["title"]), as_text)
            if address.startswith("glossary.html#"):
                token.attrSet("class", "term")
            if token.type == "image":
                self.refuse_marks(token.content, line)
                alt = self.plain(token)
                token.children = [Token("text", "", 0, content=alt)]
                if not alt.strip():
                    self.problem(
                        line, "This picture has no text alternative. Describe it between the square brackets."
                    )
            return
        for child in token.children or []:
            line += child.type == "softbreak"
            self.prepare(child, line)

    def convert_formula(self, token: Token, line: int) -> None:
        block = token.type == "math_block"
        token.type = "html_block" if block else "html_inline"
        try:
            token.content = mathml(token.content, block)
        except Exception as error:  # latex2mathml's errors share no narrower base.
            self.problem(line, f"This formula cannot be set ({type(error).__name__}). Check its braces.")

    def figure(self, fence: Token, line: int) -> Figure | None:
        lines = self.bound.source_lines[line : line + fence.content.count("\n") + 2]
        try:
            table = _toml(fence.content, lines[0])
            frame = validate(
                FigureFrame, {key: table.pop(key) for key in FigureFrame.model_fields if key in table}
            )
            number = len(self.figures) + 1
            anchor = self.register_anchor(frame.id or f"figure-{number}", line)
            if self.bound.failed_lines.intersection(lines):
                return None  # Drawing it without its values would only add confusing complaints.
            caption = markdown().parseInline(frame.caption.strip(), self.references)
            self.prepare(caption[0], line)
            self.refuse_marks(frame.alt, line)
            alt = " ".join(self.bound.fill(frame.alt, as_text).split())
            drawing, drawn = self.draw(frame.kind, self.option(table, line))
        except FlatwordsError as error:
            self.problem(line, f"In this figure, {error}")
            return None
        # A drawing knows which of a set of maps it shows, where an expression may only name the whole set.
        sets = {read[:2] for read in drawn}
        named = {read for at in lines for read in self.bound.reads.get(at, ()) if read[:2] not in sets}
        reads, sources_anchor = [*drawn, *sorted(named)], f"{self.name}--{anchor}"
        self.figures.append(
            Figure(anchor, number, alt, self.html(caption), frame.width, drawing, reads, sources_anchor)
        )
        return self.figures[-1]

    def option(self, value: Any, line: int) -> Any:
        """An option that is one expression and nothing else takes that value whole, be it a number or a table."""
        if isinstance(value, dict):
            return {self.bound.fill(key, as_text): self.option(item, line) for key, item in value.items()}
        if isinstance(value, list):
            return [self.option(item, line) for item in value]
        if isinstance(value, bool | int | float):
            return as_data(value)
        if " " in str(value):  # A single word may be the name of a row.
            self.refuse_marks(str(value), line)
        whole = PLACEHOLDER.fullmatch(str(value).strip())
        return as_data(self.bound.values[int(whole[1])]) if whole else self.bound.fill(str(value), as_text)


def compose(name: str, bound: Bound, draw: Draw) -> Composed:
    """Parse a chapter's Markdown and draw its figures. Mistakes are added to `bound.problems`."""
    composer = _Composer(name, bound, draw)
    text, front = bound.text, FrontMatter()
    if found := FRONT_MATTER.match(text):
        try:
            front = validate(FrontMatter, _toml(found[1], 1))
        except FlatwordsError as error:
            composer.problem(0, error)
        text = "\n" * found[0].count("\n") + text[found.end() :]
    tokens = markdown().parse(text, composer.references)
    title = name
    if tokens and tokens[0].tag == "h1":
        composer.prepare(tokens[1], 0)
        title, tokens = composer.plain(tokens[1]), tokens[3:]
    else:
        composer.problem(0, 'A chapter starts with its title, such as "# What the map keeps".')
    opening = composer.plain(tokens[1]) if tokens and tokens[0].type == "paragraph_open" else ""
    composer.refuse_marks(front.description, 0)
    description = " ".join(composer.bound.fill(front.description, as_text).split()) or opening
    parts = composer.parts(tokens)
    chapter = Chapter(name, title, description, front.appendix, parts, composer.headings, _minutes(tokens))
    return Composed(chapter, sorted(composer.anchors), composer.links)


def _minutes(tokens: list[Token]) -> int:
    """How long a chapter takes to read, with its fold-outs left shut."""
    minutes, folds = 0.0, 0
    for token in tokens:
        if token.type.startswith("container_fold"):
            folds += token.nesting
        elif not folds and token.type == "inline":
            minutes += len(token.content.split()) / WORDS_PER_MINUTE
        elif not folds and token.info.strip() == "figure":
            minutes += MINUTES_PER_FIGURE
    return max(1, round(minutes))


def _toml(text: str, lines_before: int) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        cause = re.sub(
            r"line (\d+), column \d+", lambda found: f"line {int(found[1]) + lines_before}", str(error)
        )
        raise FlatwordsError(
            f'the options cannot be read: {cause}. Text goes in quotes, and so does "{{{{ … }}}}".'
        ) from error
