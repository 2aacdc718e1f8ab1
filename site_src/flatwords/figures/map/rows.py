"""What all the maps of some rows have in common, worked out once for a build."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from flatwords.column_types import Column, typed_column
from flatwords.figures.map.points import labels_of
from flatwords.figures.map.topic_colours import topic_colours
from flatwords.figures.map.topic_labels import name_lines
from flatwords.figures.map.topics import describe_topics, real_finding
from flatwords.records import Map

WHOLE_ROWS = 25_000
"""A map of more rows opens on a sample of them."""
SAMPLE_ROWS = 20_000
FIRST_ROWS = 10_000
"""The explorer draws so many rows at once, and the others as they arrive."""
WHOLE_NAME_CHARACTERS = 200_000
"""Names and labels that are longer than this together come in pieces."""
ONE_PIECE_ROWS = 2_000
PIECE_CHARACTERS = 24_000
MOST_PIECES = 2_000
CURVE_BITS = 16
LONG_LABEL = 20
"""Labels of more characters than this, on average, are texts. They show only once the reader has zoomed in."""
TYPICAL = 3


@dataclass(frozen=True, eq=False)
class Rows:
    """Some rows as figures ship them. A page knows a row by its position in `order`, and links by its name."""

    best: Map
    """The map by which they are ordered and coloured, so that all their figures share files and colours."""
    characters: int
    """The length of all their labels."""
    named: bool
    """Whether the page opens with every name."""
    opening: int
    """How many rows, from the first, the page opens with."""

    def __len__(self) -> int:
        return len(self.best.points["words"])

    @property
    def are_texts(self) -> bool:
        """Whether their labels are too long to crowd a map with."""
        return self.characters > LONG_LABEL * len(self)

    @property
    def piece(self) -> int:
        """How many rows a piece holds."""
        count = len(self)
        if self.named:
            return count if count <= ONE_PIECE_ROWS else ONE_PIECE_ROWS // 2
        fitting = int(np.clip(PIECE_CHARACTERS * count // self.characters, 32, 256))
        return max(fitting, math.ceil(count / MOST_PIECES))

    @cached_property
    def order(self) -> np.ndarray:
        """The saved row at each position. Rows that are all named at once stay as they are.

        Otherwise the first piece keeps the first rows, which in a vocabulary are the commonest words. Next comes an
        even sample, and then the rest, each along a curve through the map, so that a piece covers one small region.
        """
        coords, piece = self.best.layout["coords"], self.piece
        if self.named or not coords:
            return np.arange(len(self))
        later = piece + np.argsort(_z_order(np.array(coords)[piece:, :2]), kind="stable")
        sampled = np.zeros(len(later), bool)
        sampled[np.linspace(0, len(later) - 1, self.opening - piece).round().astype(int)] = True
        return np.concatenate([np.arange(piece), later[sampled], later[~sampled]])

    @cached_property
    def positions(self) -> np.ndarray:
        """The position of each saved row."""
        return np.argsort(self.order)

    def pieces(self, size: int | None = None) -> Iterator[list[int]]:
        """Yield the saved rows of each piece."""
        size = size or self.piece
        return (self.order[start : start + size].tolist() for start in range(0, len(self), size))

    @cached_property
    def columns(self) -> dict[str, Column]:
        """The `show` columns, by heading."""
        columns = self.best.points.get("details", {}).get("columns", {})
        return {heading: typed_column(cells) for heading, cells in columns.items()}

    @cached_property
    def topics(self) -> list[list[dict[str, Any]]]:
        """What is the same of each topic on every map, by level."""
        return [
            [
                {
                    "name": topic["name"],
                    "lines": lines,
                    "parent": topic["parent"],
                    "size": topic["size"],
                    "colour": colour,
                    "typical": self.positions[topic["typical"][:TYPICAL]].tolist(),
                    "real": real_finding(topic),
                }
                for topic, lines, colour in zip(
                    level, name_lines([t["name"] for t in level]), colours, strict=True
                )
            ]
            for level, colours in zip(describe_topics(self.best), topic_colours(self.best), strict=True)
        ]


def rows_of(map_: Map, study: Sequence[Map], shared: dict[Any, Any], whole: bool = False) -> Rows:
    """Return a map's rows. With `whole`, the page opens with every name, however many there are."""
    own = [other for other in [*study, map_] if other.points is map_.points]
    drawn = [other for other in own if not other.layout["failure"]]
    best = min(drawn, key=lambda m: (m.layout["dims"], -(m.layout["scores"]["kept"] or 0)), default=own[0])
    count, characters = len(map_.points["words"]), sum(map(len, labels_of(map_.points)))
    named = whole or (count <= WHOLE_ROWS and characters <= WHOLE_NAME_CHARACTERS)
    opening = min(count, FIRST_ROWS) if whole else count if count <= WHOLE_ROWS else SAMPLE_ROWS
    rows: Rows = shared.setdefault((id(best), named, opening), Rows(best, characters, named, opening))
    return rows


def _z_order(coords: np.ndarray) -> np.ndarray:
    """Each point's place on Morton's curve, for coordinates from -1 to 1."""
    cells = ((coords.clip(-1, 1) + 1) / 2 * (2**CURVE_BITS - 1)).astype(np.int64)
    places = np.zeros(len(cells), np.int64)
    for bit in range(CURVE_BITS):
        places |= ((cells >> bit & 1) @ (1, 2)) << 2 * bit
    return places
