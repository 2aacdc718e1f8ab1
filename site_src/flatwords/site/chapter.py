"""A chapter once its values are filled in and its figures are drawn."""

from dataclasses import dataclass

from flatwords.figures.drawing import Drawing


@dataclass(frozen=True)
class Figure:
    id: str
    """Unique on its page. Links carry the figure's state under it."""
    number: int
    alt: str
    """Plain text."""
    caption: str
    """HTML."""
    width: str
    """"text" or "wide"."""
    drawing: Drawing


@dataclass(frozen=True)
class Heading:
    id: str
    text: str


@dataclass(frozen=True)
class Chapter:
    name: str
    """The page's file name without ".html"."""
    title: str
    """Plain text. The page's template sets it as the main heading; `parts` do not hold it."""
    description: str
    """Plain text: a sentence or two for the contents and for link previews."""
    appendix: bool
    """Appendices have no number in the contents."""
    parts: list[str | Figure]
    """HTML and figures, in reading order. The part CONTENTS stands for the list of all chapters."""
    headings: list[Heading]
    minutes: int


CONTENTS = "<!-- contents -->"
