"""Assembling a map figure's HTML, data and link preview. A lone map is a grid of one panel."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from flatwords.errors import FlatwordsError
from flatwords.figures import theme
from flatwords.figures.data_files import DataFiles
from flatwords.figures.drawing import Drawing
from flatwords.figures.map import style
from flatwords.figures.map.facets import MapSelection, is_scale
from flatwords.figures.map.frame import Frame, align, frame_of
from flatwords.figures.map.labels import HUGE, LARGE, MEDIUM, SMALL, Tier
from flatwords.figures.map.options import COLOURINGS, MapOptions
from flatwords.figures.map.payload import is_indexed, publish_map, view_config
from flatwords.figures.map.points import closeness_text, labels_of, row_of
from flatwords.figures.map.rows import Rows, rows_of
from flatwords.figures.map.state import State
from flatwords.figures.map.still import COLUMN_PREFIX, Still, camera_of, coloured_column, draw_still
from flatwords.figures.map.verdict import Summary, summarise
from flatwords.figures.markup import render
from flatwords.messages import message
from flatwords.records import Map, compare_neighbours

STATE_KEYS = {
    "word",
    "spot",
    "group",
    "pick",
    "topic",
    "find",
    "filter",
    "box",
    "colour",
    "tour",
    "panel",
    "zoom",
    "turn",
}
MOST_CHARTED = 5_000
"""Vega draws this many dots fast enough. More go straight onto a canvas."""
MOST_BUTTONS = 4
MOST_BUTTON_LETTERS = 36
FEWEST_FRAMES = 8
"""A slider with this many stops can be played."""


@dataclass(frozen=True)
class Panel:
    """One map of a figure, as it opens."""

    state: State
    title: str = field(default_factory=lambda: message("map.this_map"))
    facet: str | None = None
    """The facet that this panel holds fixed, whatever the controls say."""
    anchored: bool = False
    """Whether its chosen word is fixed."""


@dataclass(frozen=True)
class _Shown:
    """One of the maps that a figure offers. One that failed has no frame and no summary."""

    map: Map
    rows: Rows
    title: str
    rotation: np.ndarray | None
    frame: Frame | None
    summary: Summary | None

    @property
    def failure(self) -> str | None:
        reason = self.map.layout["failure"]
        return reason and message("map.failed", method=self.map.layout["title"], reason=reason)


def facet_label(facet: str, options: MapOptions, selection: MapSelection) -> str:
    """Return the label of a facet's control."""
    if facet in options.titles:
        return options.titles[facet]
    if facet == "space" and selection.maps[selection.first].points["metric"] != "cosine":
        return message("map.facet.data")
    if facet in ("reducer", "space", "dims", "seed"):
        return message(f"map.facet.{facet}")
    return facet.replace("_", " ").capitalize()


def draw_map(
    options: MapOptions,
    results: Any,
    selection: MapSelection,
    panels: Sequence[Panel],
    tour: Sequence[State] = (),
    columns: int | None = None,
    whole: bool = False,
) -> Drawing:
    """Draw a lone map or, given `columns`, a grid. With `whole`, the page has every row's name, in the saved order."""
    maps, first = selection.maps, selection.maps[selection.first]
    noun = options.noun or ("word" if first.points["metric"] == "cosine" else "point")
    study = [*results.maps(options.maps), *maps]
    rotations = align(selection) if options.align else [None] * len(maps)
    shown = [
        _Shown(
            map_,
            rows_of(map_, study, results.shared, whole),
            _title(map_, options, selection, results),
            rotation,
            frame_of(map_, rotation),
            None if map_.layout["failure"] else summarise(map_.points, map_.layout, noun, runs),
        )
        for map_, rotation, runs in zip(maps, rotations, selection.runs, strict=True)
    ]
    colours = style.group_colours(map_.points for map_ in [first, *maps])
    colourings = _colourings(options, bool(colours), [one.rows for one in shown])
    states = [_coloured(panel.state, colourings) for panel in panels]
    # The score and the lists describe one panel at a time: at first, the first that has a map.
    active = next((n for n, state in enumerate(states) if shown[state.index].summary), 0)
    start, across = states[active], panels[0].facet
    controls = [_control(f, selection, start, options, results) for f in selection.values if f != across]

    def still(state: State, tiers: Sequence[Tier], lone: bool) -> Still | None:
        one = shown[state.index]
        if not one.frame:
            return None
        return draw_still(one.map, one.rows, one.frame, state, options, tiers, lone, colours)

    def as_text(state: State, of_panels: Sequence[State]) -> dict[str, str]:
        named = {key: getattr(state, key) for key in ("word", "spot", "group", "pick")}
        named |= {_state_key(facet): str(value) for facet, value in state.facets.items() if facet != across}
        for place, own in enumerate(of_panels):
            camera = camera_of(maps[own.index], shown[own.index].frame, own)
            named[f"zoom{place + 1 if place else ''}"] = ",".join(f"{value:g}" for value in camera)
        return named | {"colour": state.colour}

    files = DataFiles()
    charted = not options.large and all(one.rows.opening <= MOST_CHARTED for one in shown)
    data = {
        "config": view_config(files, colours),
        "noun": noun,
        "labels": options.labels and ("few" if columns else True),
        "columns": columns,
        "topics": "topic" in colourings,
        "charted": charted,
        "maps": [_entry(one, selection, files, results) for one in shown],
        "controls": [
            {"facet": one["facet"], "key": one["key"], "values": [value for value, _ in one["options"]]}
            for one in controls
        ],
        "panels": [
            {
                "title": panel.title,
                "fixed": {across: str(panel.state.facets[across])} if across else {},
                "word": panel.state.word if panel.anchored else None,
            }
            for panel in panels
        ],
        "start": as_text(start, states) | {"panel": str(active)},
        "tour": [as_text(_coloured(step, colourings), [step]) for step in tour],
        "sets": [
            [name, options.highlight.get(name, []), options.arrows.get(name, [])]
            for name in options.set_names
        ],
    }
    tiers = [SMALL, MEDIUM] if columns else [MEDIUM, LARGE, HUGE] if options.large else [MEDIUM, LARGE]
    html = render(
        "map.html",
        options=options,
        noun=noun,
        style=style,
        columns=columns,
        panels=[
            _panel(panel, shown[state.index]) | {"still": still(state, tiers, lone=not columns)}
            for panel, state in zip(panels, states, strict=True)
        ],
        active=active,
        anchored=panels[0].anchored,
        start=start,
        rows=shown[start.index].rows,
        tour=tour,
        controls=[control for control in controls if control["facet"] in selection.controls],
        colourings=colourings,
        has_columns=any(name.startswith(COLUMN_PREFIX) for name in colourings),
        column=coloured_column(shown[start.index].rows, start),
        indexed=all(is_indexed(one.rows) for one in shown),
        group_colours=colours,
        group_menu=any(len(style.groups_of(map_.points)) > len(theme.PALETTE) for map_ in maps),
    )
    picture = still(replace(start, spot=""), [MEDIUM], lone=True)
    preview = render("map-preview.svg", still=picture, style=style, theme=theme) if picture else None
    return Drawing(html, "map", data, ["map"], ["map.css"], dict(files), preview, opens_with_vega=charted)


def _colourings(options: MapOptions, has_groups: bool, rows: Sequence[Rows]) -> dict[str, str]:
    """What a reader can colour by, with the title of each."""
    has_topics = options.topics and any(own.topics for own in rows)
    return {
        **({"topic": message("map.options.topic")} if has_topics else {}),
        **({"group": message("map.legend.group")} if has_groups else {}),
        **{COLUMN_PREFIX + name: name for own in rows for name, column in own.columns.items() if column.bins},
        "placement": message("map.options.placement"),
        "none": message("map.options.nothing"),
    }


def _coloured(state: State, colourings: dict[str, str]) -> State:
    """Turn the author's `colour` into one of the colourings. Missing topics give way to groups, and those to none."""
    fitting = (
        (state.colour, "group", "none") if state.colour in COLOURINGS else [COLUMN_PREFIX + state.colour]
    )
    for name in fitting:
        if name in colourings:
            return replace(state, colour=name)
    raise FlatwordsError(
        f'colour: "{state.colour}" has too many different values to colour by. Choose another column.'
    )


def _entry(one: _Shown, selection: MapSelection, files: DataFiles, results: Any) -> dict[str, Any]:
    """What the script knows of a map before it has loaded."""
    facets = {facet: str(one.map.facets[facet]) for facet in selection.values if facet in one.map.facets}
    rotation = None if one.rotation is None else one.rotation.tolist()
    entry: dict[str, Any] = {"facets": facets, "title": one.title, "rotation": rotation}
    if one.frame and one.rows.opening < len(one.rows):
        # A page that opens on a sample cannot measure the whole map for itself.
        entry["extent"] = {"centre": one.frame.centre.round(6).tolist(), "radius": round(one.frame.radius, 6)}
    entry |= publish_map(files, one.map, one.rows, one.summary, results)
    return entry | ({"failure": one.failure} if one.failure else {})


def _state_key(facet: str) -> str:
    """Prefix a facet whose name, such as "word", is also a key of the map's own state."""
    return f"by-{facet}" if facet in STATE_KEYS else facet.replace(".", "-")


def _control(
    facet: str, selection: MapSelection, start: State, options: MapOptions, results: Any
) -> dict[str, Any]:
    """Describe a control for the macro `described` of controls.html."""
    values = selection.values[facet]
    titles = [results.facet_title(facet, value) for value in values]
    if is_scale(facet, values) and len(values) > 2:
        form = "slider"
    else:
        few = len(values) <= MOST_BUTTONS or facet == "seed"
        form = "choice" if few and len("".join(titles)) <= MOST_BUTTON_LETTERS else "select"
    return {
        "type": form,
        "facet": facet,
        "key": _state_key(facet),
        "label": facet_label(facet, options, selection),
        "options": list(zip(map(str, values), titles, strict=True)),
        "value": str(start.facets[facet]),
        "step": True,
        "playable": form == "slider" and len(values) >= FEWEST_FRAMES,
    }


def _title(map_: Map, options: MapOptions, selection: MapSelection, results: Any) -> str:
    """Name a map by its space, its method and whatever else sets it apart, as in "GloVe · t-SNE · Seed 1"."""
    parts = [map_.space_title, map_.layout["title"]]
    if map_.layout["dims"] == 3:
        parts.append(message("map.three_d"))
    for facet in selection.values:
        if facet in map_.facets and facet not in ("space", "reducer", "dims"):
            value, name = map_.facets[facet], facet_label(facet, options, selection)
            text = results.facet_title(facet, value)
            parts.append(text if isinstance(value, str) else message("map.setting", name=name, value=text))
    return " · ".join(dict.fromkeys(parts))


def _panel(panel: Panel, one: _Shown) -> dict[str, Any]:
    """What a panel says before scripts run."""
    points, layout, labels = one.map.points, one.map.layout, labels_of(one.map.points)
    row = row_of(points, panel.state.word) if one.summary else None
    neighbours = [] if row is None else compare_neighbours(points, layout, row)
    return {
        "title": panel.title,
        "name": one.title,
        "failure": one.failure,
        "summary": one.summary,
        "metric": points["metric"],
        "word": None if row is None else {"label": labels[row], "kept": layout["kept"][row]},
        "neighbours": [
            {"label": labels[other], "fate": fate, "closeness": closeness_text(value, points["metric"])}
            for other, fate, value in neighbours
        ],
    }
