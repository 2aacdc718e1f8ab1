"""Labels for the still picture, which must not overlap at any width that the page may give it.

The picture stretches with the page and its type does not. So labels are placed for a range of widths at once:
a label is kept only if it clears the others throughout. The live map knows its width, starts from these
slots and adds more labels. tests/cases/map.json holds templates/js/map/labels.js to the same placement.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice

import numpy as np

from flatwords.figures.theme import text_width

DIRECTIONS = ((1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1))
RINGS = 5
"""A marked word's label may stand this many steps away, with a leader line back to its point."""
PIXELS_PER_RING = 74
"""On a small map the neighbours get fewer rings: it would be all labels, and the lists name them anyway."""
RING_STEP = 13
MARK_RADIUS = 6
ARROW_BOX = 5
"""Half the side of each box along an arrow that labels keep out of."""
LONGEST_LABEL = 26
MOST_TRIES = 600
BOXES_AT_ONCE = 32
MOST_MARKS = 80
"""Of a longer highlight, only the first in sight are labelled."""
AREA_PER_LABEL = 2600
"""Square pixels of map for each label, so that the dots stay visible."""
AREA_PER_DOT = 600
"""With less room than this for each dot, labels may cover dots, and keep further apart instead."""
LABEL_MARGIN = 7
BUTTONS = (150, 42)
"""The corner that the zoom buttons take."""


@dataclass(frozen=True)
class Tier:
    """A range of widths in pixels, with its sizes of type and dots. templates/css/map.css shows one at a time."""

    name: str
    narrowest: int
    widest: int
    font: int
    dot_scale: float


SMALL = Tier("small", 148, 310, 11, 0.65)
MEDIUM = Tier("medium", 310, 520, 12, 1)
LARGE = Tier("large", 520, 720, 13, 1.2)
HUGE = Tier("huge", 720, 960, 14, 1.5)
TIERS = (SMALL, MEDIUM, LARGE, HUGE)


@dataclass(frozen=True)
class Label:
    """A placed label. Its slot numbers a direction from its point and a ring around it."""

    row: int
    text: str
    slot: int
    dx: float
    dy: float
    """From the point to the middle of the label's nearer edge, or to its middle if it is above or below."""
    anchor: str
    leader: tuple[float, float] | None


def shorten(text: str, longest: int = LONGEST_LABEL) -> str:
    """Cut a text to at most `longest` characters, ending in an ellipsis."""
    return text if len(text) <= longest else text[: longest - 1].rstrip() + "…"


def _boxes(places: np.ndarray, offset: Sequence[float], half: Sequence[float]) -> np.ndarray:
    """Boxes that are taken. Each is pinned to a place (0 to 1) and has a centre offset and half-size in pixels."""
    return np.hstack([places, np.tile([*offset, *half], (len(places), 1))])


class _Slots:
    """Where each of some labels could stand, and which of those slots are still free at every width of a tier."""

    def __init__(self, tier: Tier, places: np.ndarray, offsets: np.ndarray, halves: np.ndarray) -> None:
        """`offsets` is (labels, slots, 2), from a label's place to its centre. The others are (labels, 2)."""
        self.tier, self.places, self.offsets, self.halves = tier, places, offsets, halves
        self.farthest = halves + np.abs(offsets).max(axis=1)
        centres, edges = places[:, None] * tier.narrowest + offsets, halves[:, None]
        self.free = ((centres >= edges) & (centres <= tier.narrowest - edges)).all(axis=2)

    def avoid(self, boxes: np.ndarray) -> None:
        """Strike out the slots in which a label would meet one of these boxes."""
        # Among crowded dots most labels are soon out of slots, and need not be tried against the rest.
        for first in range(0, len(boxes), BOXES_AT_ONCE):
            self._strike_out(np.flatnonzero(self.free.any(axis=1)), boxes[first : first + BOXES_AT_ONCE])

    def _strike_out(self, labels: np.ndarray, boxes: np.ndarray) -> None:
        narrowest, widest = self.tier.narrowest, self.tier.widest
        extents = boxes[:, 4:] + np.abs(boxes[:, 2:4])
        # Places only move apart as the picture widens, so a box that is out of range now always is.
        across, down = (
            np.abs(boxes[:, axis] - self.places[labels, axis, None]) * narrowest
            < extents[:, axis] + self.farthest[labels, axis, None]
            for axis in (0, 1)
        )
        number, box = np.nonzero(across & down)
        label = labels[number]
        apart, reach = boxes[box, :2] - self.places[label], boxes[box, 4:] + self.halves[label]
        apart[np.abs(apart) < 1e-9] = 1e-9
        # At width w, two centres lie apart * w + shift from each other. Along each axis the boxes meet for
        # one interval of w; they overlap only where both intervals and the tier have a width in common.
        middle = (self.offsets[label] - boxes[box, None, 2:4]) / apart[:, None]
        span = (reach / np.abs(apart))[:, None]
        begins, ends = middle - span, middle + span
        begin = np.maximum(np.maximum(begins[..., 0], begins[..., 1]), narrowest)
        end = np.minimum(np.minimum(ends[..., 0], ends[..., 1]), widest)
        pair, slot = np.nonzero(begin < end)
        self.free[label[pair], slot] = False


@cache
def _directions(gap: float, rings: int) -> tuple[np.ndarray, np.ndarray]:
    """Each slot's direction, and how far along it the label's nearer edge stands."""
    directions = np.tile(DIRECTIONS, (rings, 1))
    distances = np.repeat(gap + np.arange(rings) * RING_STEP, len(DIRECTIONS))
    return directions, (distances * np.where(directions.all(axis=1), 0.75, 1))[:, None]


def place_labels(
    places: np.ndarray,
    texts: Sequence[str],
    marked: Mapping[int, str],
    plain: Iterable[int],
    radius: float,
    tier: Tier,
    lone: bool = False,
    obstacles: Iterable[tuple[int, Sequence[float]]] = (),
    names: Iterable[tuple[Sequence[float], Sequence[float]]] = (),
) -> list[Label]:
    """Label the marked rows (each with its kind of mark), then as many plain rows as fit, each in order.

    `places` is (n, 2), from 0 to 1 across and down the picture. A `lone` map has buttons in its corner.
    A panel of a grid gets only a few plain labels, and none over its dots.
    `obstacles` are points on arrows, each as a row and an offset from it in pixels.
    `names` are those of topics, each as a place and its half-size in pixels. Only marks' labels may cover them.
    """
    labels: list[Label] = []
    inside = np.logical_and.reduce((places >= 0) & (places <= 1), axis=1)
    taken = [_boxes(places[list(marked)], (0, 0), (MARK_RADIUS - 1, MARK_RADIUS - 1))]
    if lone:
        taken.append(_boxes(np.ones((1, 2)), (0, 0), BUTTONS))
    taken += [_boxes(places[[row]], offset, (ARROW_BOX, ARROW_BOX)) for row, offset in obstacles]

    def place(
        rows: list[int], gap: float, rings: int, bold: bool = False, margin: int = 0
    ) -> Iterator[Label]:
        """Give each row in turn its first free slot, if it has one."""
        shown = [shorten(texts[row]) for row in rows]
        sizes = [(text_width(text, tier.font, bold) / 2 + 1, tier.font * 0.6) for text in shown]
        halves = np.reshape(sizes, (-1, 2))
        directions, reaches = _directions(gap, rings)
        slots = _Slots(tier, places[rows], directions * (reaches + halves[:, None]), halves)
        slots.avoid(np.vstack(taken))
        for number, (row, text) in enumerate(zip(rows, shown, strict=True)):
            if not slots.free[number].any():
                continue
            slot = int(slots.free[number].argmax())
            offset = slots.offsets[number, slot].tolist()
            taken.append(_boxes(places[[row]], offset, (halves[number] + 2 * margin).tolist()))
            slots.avoid(taken[-1])
            (across, down), reach = directions[slot].tolist(), reaches[slot].item()
            anchor = ("middle", "start", "end")[across]
            leader = (across * reach, down * reach) if slot >= len(DIRECTIONS) else None
            yield Label(row, text, slot, across * (reach + 1), offset[1], anchor, leader)

    for row, kind in islice(((row, kind) for row, kind in marked.items() if inside[row]), MOST_MARKS):
        bold = kind in ("chosen", "spot")
        rings = RINGS if bold or kind == "picked" else min(RINGS, tier.narrowest // PIXELS_PER_RING)
        labels += place([row], MARK_RADIUS + 1.5, rings, bold)

    taken += [_boxes(np.array([place_]), (0, 0), half) for place_, half in names]
    rows = [row for row in plain if inside[row] and row not in marked]
    radius *= tier.dot_scale
    crowded = len(rows) * AREA_PER_DOT > tier.narrowest**2
    if not lone and len(rows) > MOST_TRIES:
        return labels
    if not (crowded and lone):
        taken.append(_boxes(places[rows], (0, 0), (radius * 0.6, radius * 0.6)))
    room_for = max(0, math.ceil(tier.narrowest**2 / AREA_PER_LABEL) - len(labels))
    more = place(rows[:MOST_TRIES], radius + 1.5, 1, margin=LABEL_MARGIN if crowded or not lone else 0)
    return [*labels, *islice(more, room_for)]
