"""The picture that shows before any script runs, laid out as the live map will be (templates/js/map/scene.js)."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from flatwords.column_types import Column
from flatwords.figures.map.frame import Frame
from flatwords.figures.map.labels import AREA_PER_DOT, Label, Tier, place_labels
from flatwords.figures.map.options import MapOptions
from flatwords.figures.map.points import labels_of, neighbour_count, row_of
from flatwords.figures.map.rows import Rows
from flatwords.figures.map.state import State
from flatwords.figures.map.style import COLOURS, PLACEMENTS, bin_colours
from flatwords.figures.map.topic_labels import Name, place_names
from flatwords.records import Map, compare_neighbours

HALF_EXTENT = 1.1
"""Half the stage's width at zoom 1, where the points reach from -1 to 1."""

PAN_LIMIT = 1.25
"""How far from the middle the camera may go, when zoomed far in."""

SHORT_ARROW, LENGTHENED_ARROW = 30, 46
"""In pixels. An arrow under the first length is drawn dashed at the second, so that its direction shows."""

BEHIND_NAMES = 0.85

COLUMN_PREFIX = "by:"
"""Sets a column's heading apart from the map's own colourings, in its state and in links."""

Camera = tuple[float, float, float]
"""The zoom, and the point in the middle of the stage."""


@dataclass(frozen=True)
class Dots:
    """Dots of one colour and size, as a path of strokes with no length and round ends: a few bytes each."""

    colour: str
    depth_scale: float
    path: str


@dataclass(frozen=True)
class Arrow:
    """An arrow between two rows."""

    tail: int
    head: int
    degrees: float
    lengthened: int | None
    """The length in pixels at which it is drawn, if it is too short to draw as it is."""


@dataclass(frozen=True)
class Still:
    """What templates/figures/map-still.html draws."""

    places: np.ndarray
    """Per cent across and down, for each row."""
    grid: int
    radius: float
    opacity: float
    """The opacity of the dots, which fade as they crowd, and behind marks."""
    dots: list[Dots]
    marks: dict[int, str]
    spot: int | None
    links: list[tuple[int, int]]
    arrows: list[Arrow]
    labels: dict[Tier, list[Label]]
    names: dict[Tier, list[Name]]
    tinted: bool
    """Whether the names take their topics' colours, as the dots do."""


def camera_of(map_: Map, frame: Frame | None, state: State) -> Camera:
    """Zoom in on the chosen word, or else on the middle."""
    row = row_of(map_.points, state.word)
    if row is None or frame is None:
        return state.zoom, 0, 0
    slack = PAN_LIMIT * (1 - 1 / state.zoom)
    x, y = (frame.fit([map_.layout["coords"][row]])[0, :2].clip(-slack, slack).round(4) + 0.0).tolist()
    return state.zoom, x, y


def coloured_column(rows: Rows, state: State) -> Column | None:
    """Return the column that colours the dots, if one does."""
    return {COLUMN_PREFIX + heading: column for heading, column in rows.columns.items()}.get(state.colour)


def draw_still(
    map_: Map,
    rows: Rows,
    frame: Frame,
    state: State,
    options: MapOptions,
    tiers: Sequence[Tier],
    lone: bool,
    group_colours: dict[str, str],
) -> Still:
    """Lay out a map's dots, marks and arrows, and its labels for each tier of widths."""
    points = map_.points
    xyz, (zoom, x, y) = frame.fit(map_.layout["coords"]), camera_of(map_, frame, state)

    def on_stage(fitted: np.ndarray) -> np.ndarray:
        return np.asarray(0.5 + (fitted[:, :2] - (x, y)) * (1, -1) * zoom / (2 * HALF_EXTENT))

    places, drawn = on_stage(xyz), rows.order[: rows.opening]
    radius = float(np.clip(11 * len(drawn) ** -0.24 * zoom**0.45, 0.5, 4.2))

    marks: dict[int, str] = {}
    chosen, spot = row_of(points, state.word), row_of(points, state.spot)
    if chosen is not None:
        neighbours = sorted(compare_neighbours(points, map_.layout, chosen), key=lambda n: n.row != spot)
        marks = {chosen: "chosen"} | {neighbour.row: neighbour.fate for neighbour in neighbours}
    links = [(chosen, row) for row in list(marks)[1:]] if chosen is not None else []
    pairs = options.arrows.get(state.pick, [])
    for word in [*options.highlight.get(state.pick, []), *(word for pair in pairs for word in pair)]:
        if (row := row_of(points, word)) is not None:
            marks.setdefault(row, "picked")
    ends = ([row_of(points, word) for word in pair] for pair in pairs)
    arrows = list(_arrows(places, ends, tiers[0].narrowest))
    obstacles = [obstacle for arrow in arrows for obstacle in _arrow_obstacles(arrow)]

    colours = _dot_colours(map_, rows, drawn.tolist(), state, group_colours)
    in_focus = np.sort(drawn[colours != COLOURS["faint"]]).tolist()
    if groups := points["groups"]:
        in_focus.sort(key=lambda row: not groups[row])
    emphasis = {row: "spot" if row == spot else kind for row, kind in marks.items()}
    topics = rows.topics if options.topics and map_.placements else []
    anchors = [on_stage(frame.fit([one["label"] for one in level])) for level in map_.placements or []]
    labels, names = {}, {}
    for tier in tiers if options.labels else []:
        # Texts wait for room, where topics have names. The names in turn make way for a chosen row's neighbours.
        crowded = len(in_focus) * AREA_PER_DOT > (tier.narrowest * zoom) ** 2
        plain = [] if topics and rows.are_texts and crowded else in_focus
        names[tier] = place_names(topics, anchors, zoom, tier, lone) if topics and not marks else []
        boxes = [(name.place, name.half) for name in names[tier]]
        labels[tier] = place_labels(
            places, labels_of(points), emphasis, plain, radius, tier, lone, obstacles, boxes
        )
    # Crowded dots are put on a coarser grid, where many fall together and need drawing only once.
    grid = 1000 if len(drawn) <= 500 else 600 if len(drawn) <= 3000 or options.large else 300
    behind_marks = 0.5 if marks and not state.group else 1
    faded = (
        BEHIND_NAMES if topics and rows.are_texts else np.clip((400 * zoom**2 / len(drawn)) ** 0.2, 0.55, 1)
    )
    opacity = round(float(faded) * behind_marks, 2)
    dots = _dots(places[drawn], xyz[drawn, 2], colours, grid)
    return Still(
        (places * 100).round(1),
        grid,
        round(radius, 2),
        opacity,
        dots,
        marks,
        spot,
        links,
        arrows,
        labels,
        names,
        state.colour == "topic",
    )


def _arrows(places: np.ndarray, pairs: Iterable[list[int | None]], width: int) -> Iterator[Arrow]:
    for tail, head in pairs:
        if tail is not None and head is not None and (places[head] != places[tail]).any():
            across, down = places[head] - places[tail]
            lengthened = LENGTHENED_ARROW if math.hypot(across, down) * width < SHORT_ARROW else None
            yield Arrow(tail, head, round(math.degrees(math.atan2(down, across)), 1), lengthened)


def _arrow_obstacles(arrow: Arrow) -> list[tuple[int, tuple[float, float]]]:
    """Labels keep off both ends of an arrow, and off the whole of a lengthened one."""
    cos, sin = math.cos(math.radians(arrow.degrees)), math.sin(math.radians(arrow.degrees))
    along = [(arrow.tail, pixels) for pixels in ((11, 21, 31, 41) if arrow.lengthened else (11,))]
    along += [] if arrow.lengthened else [(arrow.head, -11)]
    return [(row, (pixels * cos, pixels * sin)) for row, pixels in along]


def _dot_colours(
    map_: Map, rows: Rows, drawn: list[int], state: State, group_colours: dict[str, str]
) -> np.ndarray:
    points = map_.points
    groups = [points["groups"][row] for row in drawn] if points["groups"] else [""] * len(drawn)
    if state.colour == "placement":
        steps = np.array(map_.layout["kept"])[drawn] * len(PLACEMENTS) // neighbour_count(points)
        colours = [PLACEMENTS[min(step, len(PLACEMENTS) - 1)] for step in steps]
    elif state.colour == "topic" and map_.topics and rows.topics:
        colours = [rows.topics[-1][map_.topics["finest"][row]]["colour"] for row in drawn]
    elif column := coloured_column(rows, state):
        of_bin = [*bin_colours(column), COLOURS["ungrouped"]]
        colours = [of_bin[column.codes[row]] for row in drawn]
    else:
        key = group_colours if state.colour == "group" and points["groups"] else {}
        colours = [key.get(group, COLOURS["ungrouped" if key else "plain"]) for group in groups]
    in_focus = [state.group in ("", group) for group in groups]
    return np.where(in_focus, colours, COLOURS["faint"])


def _dots(places: np.ndarray, depths: np.ndarray, colours: np.ndarray, grid: int) -> list[Dots]:
    cells, bands = np.rint(places * grid).astype(int), np.rint(depths * 3) / 3
    on_stage = ((cells >= 0) & (cells <= grid)).all(axis=1)
    dots = []
    for colour in dict.fromkeys([COLOURS["faint"], COLOURS["ungrouped"], *colours.tolist()]):
        rows = on_stage & (colours == colour)
        for band in np.unique(bands[rows]):
            moves = np.diff(np.unique(cells[rows & (bands == band)], axis=0), axis=0, prepend=0)
            path = "".join(f"m{across} {down}h0" for across, down in moves.tolist()).replace(" -", "-")
            dots.append(Dots(colour, round(1 + 0.35 * float(band), 2), path))
    return dots
