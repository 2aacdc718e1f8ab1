"""A chapter once its values are filled in and its figures are drawn."""

from dataclasses import dataclass, field

from flatwords.figures.drawing import Drawing

CONTENTS = "<!-- contents -->"


@dataclass(frozen=True)
class Figure:
    """A drawing in its frame."""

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
    reads: list[tuple[str, ...]] = field(default_factory=list)
    """The results that it rests on. See site/reads.py."""
    sources_anchor: str = ""
    """Its section on the page of sources."""

    @property
    def is_map(self) -> bool:
        """Whether it is a map, a grid of maps or a figure built on one."""
        return "map" in self.drawing.scripts


@dataclass(frozen=True)
class Heading:
    """A section's entry in the Contents menu."""

    id: str
    text: str


@dataclass(frozen=True)
class Chapter:
    """The content of one page."""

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
    """The reading time."""

    @property
    def figures(self) -> list[Figure]:
        """The parts that are figures."""
        return [part for part in self.parts if isinstance(part, Figure)]
