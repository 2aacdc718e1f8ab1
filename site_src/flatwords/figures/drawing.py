"""What every kind of figure takes from the author, and what it hands to the page."""

from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, ConfigDict


class FigureOptions(BaseModel):
    """The base of every kind's options. An unknown key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


@dataclass(frozen=True)
class Drawing:
    """Holds only what JSON can, so that it can be cached."""

    html: str
    """The figure as it stands before any script runs: controls, the still picture, a table or list."""
    widget: str | None = None
    """The name of the script that makes it interactive."""
    data: Any = None
    """What that script starts from."""
    scripts: list[str] = field(default_factory=list)
    """Files or folders under templates/js that the widget needs, in order."""
    styles: list[str] = field(default_factory=list)
    """Files under templates/css that it needs."""
    files: dict[str, str] = field(default_factory=dict)
    """Further text files to publish, by their path in the site, such as data that loads on demand."""
    preview: str | None = None
    """A standalone SVG for the picture that chat apps show beside a link."""
    needs_site: bool = False
    """Whether it only leads to the site's other files, and so cannot be exported."""
    opens_with_vega: bool = True
    """False if its scripts use Vega only for downloads, so that the page need not fetch it early."""
