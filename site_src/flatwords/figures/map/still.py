"""The picture that shows before any script runs, laid out as the live map will be (templates/js/map/scene.js)."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from flatwords.figures.map.labels import Label, Tier, place_labels
from flatwords.figures.map.options import MapOptions
from flatwords.figures.map.points import labels_of, neighbour_count, row_of
from flatwords.figures.map.settings import Setting
from flatwords.figures.map.style import COLOURS, PLACEMENTS
from flatwords.records import Map, compare_neighbours

HALF_EXTENT = 1.1
"""Half the stage's width at zoom 1, where the points reach from -1 to 1."""

PAN_LIMIT = 1.25
"""How far from the middle the camera may go, when zoomed far in."""

SHORT_ARROW, LENGTHENED_ARROW = 30, 46
"""In pixels. An arrow under the first length is drawn dashed at the second, so that its direction shows."""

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

    places: list[list[float]]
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


def fitted(map_: Map, rotation: np.ndarray | None) -> np.ndarray:
    """Return (n, 3) points that fill the stage: turned, centred, and scaled alike on all axes."""
    coords = np.array(map_.layout["coords"], dtype=float)
    coords = coords if rotation is None else coords @ rotation
    coords -= (coords.min(axis=0) + coords.max(axis=0)) / 2
    radius = np.linalg.norm(coords, axis=1).max() if coords.shape[1] == 3 else np.abs(coords).max()
    return np.pad(coords / (radius or 1), ((0, 0), (0, 3 - coords.shape[1])))


def camera_of(map_: Map, rotation: np.ndarray | None, setting: Setting) -> Camera:
    """Zoom in on the chosen word, or else on the middle."""
    row = row_of(map_.points, setting.word)
    if row is None or map_.layout["failure"]:
        return setting.zoom, 0, 0
    slack = PAN_LIMIT * (1 - 1 / setting.zoom)
    x, y = (fitted(map_, rotation)[row, :2].clip(-slack, slack).round(4) + 0.0).tolist()
    return setting.zoom, x, y


def draw_still(
    map_: Map,
    rotation: np.ndarray | None,
    setting: Setting,
    options: MapOptions,
    tiers: Sequence[Tier],
    lone: bool,
    group_colours: dict[str, str],
) -> Still:
    """Lay out a map's dots, marks and arrows, and its labels for each tier of widths."""
    points = map_.points
    xyz, (zoom, x, y) = fitted(map_, rotation), camera_of(map_, rotation, setting)
    places = 0.5 + (xyz[:, :2] - (x, y)) * (1, -1) * zoom / (2 * HALF_EXTENT)
    radius = float(np.clip(11 * len(xyz) ** -0.24 * zoom**0.35, 1, 4.2))

    marks: dict[int, str] = {}
    chosen, spot = row_of(points, setting.word), row_of(points, setting.spot)
    if chosen is not None:
        neighbours = sorted(compare_neighbours(points, map_.layout, chosen), key=lambda n: n.row != spot)
        marks = {chosen: "chosen"} | {neighbour.row: neighbour.fate for neighbour in neighbours}
    links = [(chosen, row) for row in list(marks)[1:]] if chosen is not None else []
    pairs = options.arrows.get(setting.pick, [])
    for word in [*options.highlight.get(setting.pick, []), *(word for pair in pairs for word in pair)]:
        if (row := row_of(points, word)) is not None:
            marks.setdefault(row, "picked")
    ends = ([row_of(points, word) for word in pair] for pair in pairs)
    arrows = list(_arrows(places, ends, tiers[0].narrowest))
    obstacles = [obstacle for arrow in arrows for obstacle in _arrow_obstacles(arrow)]

    colours = _dot_colours(map_, setting, group_colours)
    in_focus = np.flatnonzero(colours != COLOURS["faint"]).tolist()
    if groups := points["groups"]:
        in_focus.sort(key=lambda row: not groups[row])
    emphasis = {row: "spot" if row == spot else kind for row, kind in marks.items()}
    labels = {
        tier: place_labels(places, labels_of(points), emphasis, in_focus, radius, tier, lone, obstacles)
        for tier in (tiers if options.labels else [])
    }
    # Crowded dots are put on a coarser grid, where many fall together and need drawing only once.
    grid = 1000 if len(xyz) <= 500 else 600 if len(xyz) <= 3000 else 300
    behind_marks = 0.5 if marks and not setting.group else 1
    opacity = round(float(np.clip((400 * zoom**2 / len(xyz)) ** 0.2, 0.55, 1)) * behind_marks, 2)
    dots = _dots(places, xyz[:, 2], colours, grid)
    return Still(
        (places * 100).round(1).tolist(),
        grid,
        round(radius, 2),
        opacity,
        dots,
        marks,
        spot,
        links,
        arrows,
        labels,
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


def _dot_colours(map_: Map, setting: Setting, group_colours: dict[str, str]) -> np.ndarray:
    points = map_.points
    groups = points["groups"] or [""] * len(points["words"])
    if setting.colour == "placement":
        steps = np.array(map_.layout["kept"]) * len(PLACEMENTS) // neighbour_count(points)
        colours = [PLACEMENTS[min(step, len(PLACEMENTS) - 1)] for step in steps]
    else:
        key = group_colours if setting.colour == "group" and points["groups"] else {}
        colours = [key.get(group, COLOURS["ungrouped" if key else "plain"]) for group in groups]
    in_focus = [setting.group in ("", group) for group in groups]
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
