"""What an author can ask of a map. docs/maps.md explains each option."""

from typing import Annotated

from pydantic import Field

from flatwords.figures.drawing import FigureOptions
from flatwords.figures.map.facets import Value

COLOURINGS = ("topic", "group", "placement", "none")
"""What `colour` may be, besides the heading of a `show` column."""

Zoom = Annotated[float, Field(ge=1, le=200)]


class Step(FigureOptions):
    """One step of a tour. What it leaves out stays as it was, except for `spot`."""

    text: str
    show: dict[str, Value] = Field(default_factory=dict)
    word: str | None = None
    spot: str = ""
    zoom: Zoom | None = None
    colour: str | None = None
    group: str | None = None
    pick: str | None = None


class MapOptions(FigureOptions):
    """The options that maps, grids and the explorer share."""

    maps: str
    only: dict[str, Value | list[Value]] = Field(default_factory=dict)
    controls: list[str] | None = None
    start: dict[str, Value] = Field(default_factory=dict)
    titles: dict[str, str] = Field(default_factory=dict)
    align: bool = True
    word: str = ""
    zoom: Zoom = 1
    colour: str = "topic"
    topics: bool = True
    large: bool = False
    group: str = ""
    legend: bool = True
    search: bool = True
    labels: bool = True
    noun: str | None = None
    highlight: dict[str, list[str]] = Field(default_factory=dict)
    arrows: dict[str, list[tuple[str, str]]] = Field(default_factory=dict)
    pick: str | None = None

    @property
    def set_names(self) -> list[str]:
        """The names of the highlights and sets of arrows."""
        return list({**self.highlight, **self.arrows})
