"""Assembling a map figure's HTML, data and link preview. A lone map is a grid of one panel."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from flatwords.figures import theme
from flatwords.figures.drawing import Drawing
from flatwords.figures.map import style
from flatwords.figures.map.alignment import align
from flatwords.figures.map.choices import Choices, is_scale
from flatwords.figures.map.labels import LARGE, MEDIUM, SMALL, Tier
from flatwords.figures.map.options import MapOptions
from flatwords.figures.map.payload import Payload
from flatwords.figures.map.points import closeness_text, labels_of, row_of
from flatwords.figures.map.settings import Setting
from flatwords.figures.map.still import Still, camera_of, draw_still
from flatwords.figures.map.verdict import Summary, summarise
from flatwords.figures.markup import render
from flatwords.messages import message
from flatwords.records import Map, compare_neighbours

STATE_KEYS = {"word", "spot", "colour", "group", "pick", "tour", "panel", "zoom", "turn", "box"}
MOST_BUTTONS = 4
MOST_BUTTON_LETTERS = 36
FEWEST_FRAMES = 8
"""A slider with this many stops can be played."""


@dataclass(frozen=True)
class Panel:
    """One map of a figure, as it opens."""

    setting: Setting
    title: str = field(default_factory=lambda: message("map.this_map"))
    facet: str | None = None
    """The facet that this panel holds fixed, whatever the controls say."""
    anchored: bool = False
    """Whether its chosen word is fixed."""


def facet_label(facet: str, options: MapOptions, choices: Choices) -> str:
    """Return the label of a facet's control."""
    if facet in options.titles:
        return options.titles[facet]
    if facet == "space" and choices.maps[choices.first].points["metric"] != "cosine":
        return message("map.facet.data")
    if facet in ("reducer", "space", "dims"):
        return message(f"map.facet.{facet}")
    return facet.replace("_", " ").capitalize()


def draw_map(
    options: MapOptions,
    results: Any,
    choices: Choices,
    panels: Sequence[Panel],
    tour: Sequence[Setting] = (),
    columns: int | None = None,
) -> Drawing:
    """Draw a lone map or, given `columns`, a grid."""
    maps = choices.maps
    rotations = align(choices) if options.align else [None] * len(maps)
    noun = options.noun or ("word" if maps[choices.first].points["metric"] == "cosine" else "point")
    colours = style.group_colours(map_.points for map_ in [maps[choices.first], *maps])
    summaries = [
        None if map_.layout["failure"] else summarise(map_.points, map_.layout, noun, runs)
        for map_, runs in zip(maps, choices.runs, strict=True)
    ]
    # The score and the lists describe one panel at a time: at first, the first that has a map.
    active = next((n for n, panel in enumerate(panels) if summaries[panel.setting.index]), 0)
    start = panels[active].setting

    def still(setting: Setting, tiers: Sequence[Tier], lone: bool = not columns) -> Still | None:
        map_, rotation = maps[setting.index], rotations[setting.index]
        return (
            None
            if map_.layout["failure"]
            else draw_still(map_, rotation, setting, options, tiers, lone, colours)
        )

    def colour(setting: Setting) -> str:
        return "none" if setting.colour == "group" and not colours else setting.colour

    def state(setting: Setting, numbered: Sequence[Setting]) -> dict[str, str]:
        named = {key: getattr(setting, key) for key in ("word", "spot", "group", "pick")}
        named |= {_state_key(f): str(value) for f, value in setting.facets.items() if f != panels[0].facet}
        for number, own in enumerate(numbered):
            camera = camera_of(maps[own.index], rotations[own.index], own)
            named[f"zoom{number + 1 if number else ''}"] = ",".join(f"{value:g}" for value in camera)
        return named | {"colour": colour(setting)}

    payload = Payload(shared=results.shared)
    controls = [_control(f, choices, start, options, results) for f in choices.values if f != panels[0].facet]
    entries = [
        {
            "facets": {facet: str(map_.facets[facet]) for facet in choices.values if facet in map_.facets},
            "title": _title(map_, options, choices, results),
            "rotation": None if rotation is None else rotation.tolist(),
            **payload.points(map_.points, results.plan.blocked_words),
            **(payload.layout(map_, summary) if summary else {"failure": _failure(map_)}),
        }
        for map_, rotation, summary in zip(maps, rotations, summaries, strict=True)
    ]
    data = {
        "config": payload.config(colours),
        "noun": noun,
        "labels": options.labels and ("few" if columns else True),
        "columns": columns,
        "maps": entries,
        "controls": [{key: control[key] for key in ("facet", "key", "values")} for control in controls],
        "panels": [
            {
                "title": panel.title,
                "fixed": {panel.facet: str(panel.setting.facets[panel.facet])} if panel.facet else {},
                "word": panel.setting.word if panel.anchored else None,
            }
            for panel in panels
        ],
        "start": state(start, [panel.setting for panel in panels]) | {"panel": str(active)},
        "tour": [state(step, [step]) for step in tour],
        "sets": [
            [name, options.highlight.get(name, []), options.arrows.get(name, [])]
            for name in options.set_names
        ],
    }
    tiers = [SMALL, MEDIUM] if columns else [MEDIUM, LARGE]
    html = render(
        "map.html",
        options=options,
        noun=noun,
        style=style,
        columns=columns,
        panels=[
            _panel(panel, maps[panel.setting.index], summaries[panel.setting.index])
            | {"name": entries[panel.setting.index]["title"], "still": still(panel.setting, tiers)}
            for panel in panels
        ],
        active=active,
        anchored=panels[0].anchored,
        start=replace(start, colour=colour(start)),
        tour=tour,
        controls=[control for control in controls if control["facet"] in choices.controls],
        group_colours=colours,
        opening_groups=style.groups_of(maps[start.index].points),
        group_menu=any(len(set(map_.points["groups"] or []) - {""}) > len(theme.PALETTE) for map_ in maps),
    )
    picture = still(replace(start, spot=""), [MEDIUM], lone=True)
    preview = render("map-preview.svg", still=picture, style=style, theme=theme) if picture else None
    return Drawing(
        html, "map", data, scripts=["map"], styles=["map.css"], files=payload.files, preview=preview
    )


def _state_key(facet: str) -> str:
    """Prefix a facet whose name, such as "word", is also a key of the map's own state."""
    return f"by-{facet}" if facet in STATE_KEYS else facet.replace(".", "-")


def _control(
    facet: str, choices: Choices, start: Setting, options: MapOptions, results: Any
) -> dict[str, Any]:
    values = choices.values[facet]
    titles = [results.facet_title(facet, value) for value in values]
    if is_scale(facet, values) and len(values) > 2:
        form = "slider"
    else:
        few = len(values) <= MOST_BUTTONS or facet == "seed"
        form = "choice" if few and len("".join(titles)) <= MOST_BUTTON_LETTERS else "select"
    return {
        "facet": facet,
        "key": _state_key(facet),
        "label": facet_label(facet, options, choices),
        "form": form,
        "playable": form == "slider" and len(values) >= FEWEST_FRAMES,
        "values": [str(value) for value in values],
        "titles": titles,
        "start": str(start.facets[facet]),
    }


def _title(map_: Map, options: MapOptions, choices: Choices, results: Any) -> str:
    """Name a map by its space, its method and whatever else sets it apart, as in "GloVe · t-SNE · Seed 1"."""
    parts = [map_.space_title, map_.layout["title"]]
    if map_.layout["dims"] == 3:
        parts.append(message("map.three_d"))
    for facet in choices.values:
        if facet in map_.facets and facet not in ("space", "reducer", "dims"):
            value, name = map_.facets[facet], facet_label(facet, options, choices)
            text = results.facet_title(facet, value)
            parts.append(text if isinstance(value, str) else message("map.setting", name=name, value=text))
    return " · ".join(dict.fromkeys(parts))


def _failure(map_: Map) -> str | None:
    reason = map_.layout["failure"]
    return reason and message("map.failed", method=map_.layout["title"], reason=reason)


def _panel(panel: Panel, map_: Map, summary: Summary | None) -> dict[str, Any]:
    points, labels = map_.points, labels_of(map_.points)
    row = row_of(points, panel.setting.word) if summary else None
    neighbours = [] if row is None else compare_neighbours(points, map_.layout, row)
    return {
        "title": panel.title,
        "failure": _failure(map_),
        "summary": summary,
        "metric": points["metric"],
        "word": None if row is None else {"label": labels[row], "kept": map_.layout["kept"][row]},
        "neighbours": [
            {
                "label": labels[n.row],
                "fate": n.fate,
                "closeness": closeness_text(n.closeness, points["metric"]),
            }
            for n in neighbours
        ],
    }
