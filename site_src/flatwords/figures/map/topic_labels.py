"""Topics' names on the still picture. templates/js/map/topic-labels.js places them by the same rule."""

import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from flatwords.figures.map.labels import BUTTONS, Tier, shorten
from flatwords.figures.theme import text_width
from flatwords.topic_records import NAME_SEPARATOR

LONGEST_LINE = 22
LINE_HEIGHT = 1.12
MARGIN = 5
AREA_PER_NAME = 9000
"""Square pixels of map for each name, so that the dots stay visible."""
LEAD_FONT = 3
"""How many pixels larger than the tier's type the coarsest names are, on a map that stands alone."""


@dataclass(frozen=True)
class Name:
    """A placed name."""

    level: int
    colour: str
    lines: list[str]
    font: int
    place: tuple[float, float]
    """Its middle, from 0 to 1 across and down."""
    half: tuple[float, float]
    """Half its width and height in pixels, with its margin."""

    def line_offset(self, line: int) -> float:
        """Return how many pixels below its middle a line stands."""
        return (line - (len(self.lines) - 1) / 2) * self.font * LINE_HEIGHT


def name_lines(names: Sequence[str]) -> list[list[str]]:
    """Break each name of a level into lines: its first two phrases, and a third if another topic has those two."""
    phrases = [name.split(NAME_SEPARATOR) for name in names]
    starts = [parts[:2] for parts in phrases]
    lines = []
    for parts in phrases:
        shown = parts[: 2 if starts.count(parts[:2]) == 1 else 3]
        if len(shown) == 1:
            lines.append(textwrap.wrap(shown[0], LONGEST_LINE, max_lines=3, placeholder="…"))
        else:
            # Without their commas, two phrases would read as one.
            lines.append(
                [*(shorten(phrase) + NAME_SEPARATOR.strip() for phrase in shown[:-1]), shorten(shown[-1])]
            )
    return lines


def place_names(
    levels: Sequence[Sequence[dict[str, Any]]],
    places: Sequence[np.ndarray],
    zoom: float,
    tier: Tier,
    lone: bool,
) -> list[Name]:
    """Name the topics of the coarsest level that has several in view, then as many of the next level as fit.

    `levels` is `Rows.topics`, and `places` has their label points, from 0 to 1. Names that clear each other
    at the tier's narrowest do so at any width.
    """
    size = tier.narrowest
    lead = next((at for at, level in enumerate(levels) if len(level) > zoom**2), len(levels) - 1)
    names: list[Name] = []
    taken = [((1.0, 1.0), BUTTONS)] if lone else []
    for level in range(lead, min(lead + 2, len(levels))):
        font = tier.font + (LEAD_FONT if lone else 0) if level == lead else tier.font - 1
        for topic, point in zip(levels[level], places[level], strict=True):
            lines = topic["lines"]
            if len(names) * AREA_PER_NAME >= size**2 or point.min() < 0 or point.max() > 1:
                continue
            wide = max((text_width(line, font, level == lead) for line in lines), default=0) / 2 + MARGIN
            half = math.ceil(wide), math.ceil(len(lines) * font * LINE_HEIGHT / 2 + MARGIN)
            x, y = (min(max(point[axis], half[axis] / size), 1 - half[axis] / size) for axis in (0, 1))
            if not any(
                abs(x - at[0]) * size < half[0] + other[0] and abs(y - at[1]) * size < half[1] + other[1]
                for at, other in taken
            ):
                names.append(Name(level, topic["colour"], lines, font, (float(x), float(y)), half))
                taken.append((names[-1].place, half))
    return names
