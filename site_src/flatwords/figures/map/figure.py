"""Putting a map together. A lone map is a grid of one panel."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from flatwords.figures import theme
from flatwords.figures.drawing import Drawing
from flatwords.figures.map import look
from flatwords.figures.map.alignment import align
from flatwords.figures.map.choices import Choices, is_scale
from flatwords.figures.map.labels import LARGE, MEDIUM, SMALL
from flatwords.figures.map.neighbours import compare_neighbours, labels_of, row_of
from flatwords.figures.map.options import MapOptions
from flatwords.figures.map.payload import Payload
from flatwords.figures.map.settings import Setting
from flatwords.figures.map.still import camera_of, draw_still
from flatwords.figures.map.verdict import summarise
from flatwords.figures.markup import render
from flatwords.records import Map

FACET_TITLES = {"reducer": "Method", "space": "Model", "dims": "Dimensions"}
STATE_KEYS = {"word", "spot", "colour", "group", "pick", "tour", "panel", "zoom", "turn", "box"}
MOST_BUTTONS = 4
MOST_BUTTON_LETTERS = 36
FEWEST_FRAMES = 8
"""A slider with this many stops can be played."""


@dataclass(frozen=True)
class Panel:
    setting: Setting
    title: str = "This map"
    facet: str | None = None
    """The facet that this panel holds fixed, whatever the controls say."""
    anchored: bool = False
    """Whether it keeps to its own word."""


def facet_label(facet: str, options: MapOptions, choices: Choices) -> str:
    made_up = choices.maps[choices.first].points["metric"] != "cosine"
    titles = FACET_TITLES | ({"space": "Data"} if made_up else {}) | options.titles
    return titles.get(facet, facet.replace("_", " ").capitalize())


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
    turns = align(choices) if options.align else [None] * len(maps)
    noun = options.noun or ("word" if maps[choices.first].points["metric"] == "cosine" else "point")
    drawn = [_panel(panel, maps, turns, options, noun, lone=not columns) for panel in panels]
    # The score and the lists speak of one panel at a time.
    active = next((n for n, panel in enumerate(drawn) if panel["still"]), 0)
    start = panels[active].setting

    any_groups = any(map_.points["groups"] for map_ in maps)

    def colour(setting: Setting) -> str:
        return "none" if setting.colour == "group" and not any_groups else setting.colour

    def state(setting: Setting, numbered: Sequence[Setting]) -> dict[str, str]:
        named = {key: getattr(setting, key) for key in ("word", "spot", "group", "pick")}
        named |= {_state_key(f): str(value) for f, value in setting.facets.items() if f != panels[0].facet}
        for number, own in enumerate(numbered):
            camera = camera_of(maps[own.index], turns[own.index], own)
            named[f"zoom{number + 1 if number else ''}"] = ",".join(f"{value:g}" for value in camera)
        return named | {"colour": colour(setting)}

    payload = Payload(shared=results.shared)
    controls = [_control(f, choices, start, options, results) for f in choices.values if f != panels[0].facet]
    data = {
        "config": payload.config(),
        "noun": noun,
        "labels": options.labels and ("few" if columns else True),
        "columns": columns,
        "maps": [_entry(map_, turn, choices, payload, noun) for map_, turn in zip(maps, turns, strict=True)],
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
    html = render(
        "map.html",
        options=options,
        noun=noun,
        look=look,
        columns=columns,
        panels=drawn,
        active=active,
        anchored=panels[0].anchored,
        start=replace(start, colour=colour(start)),
        tour=tour,
        controls=[control for control in controls if control["facet"] in choices.controls],
        groups=look.group_colours(maps[start.index].points),
        any_groups=any_groups,
    )
    preview = None
    if drawn[active]["still"]:
        plain = replace(start, spot="")
        still = draw_still(maps[start.index], turns[start.index], plain, options, [MEDIUM], lone=True)
        preview = render("map-preview.svg", still=still, tier=MEDIUM, look=look, theme=theme)
    return Drawing(
        html, "map", data, scripts=["map"], styles=["map.css"], files=payload.files, preview=preview
    )


def _state_key(facet: str) -> str:
    """A facet may be called "word", say, which the map needs for itself."""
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


def _entry(
    map_: Map, turn: np.ndarray | None, choices: Choices, payload: Payload, noun: str
) -> dict[str, Any]:
    failure = _failure(map_)
    return {
        "facets": {facet: str(map_.facets[facet]) for facet in choices.values if facet in map_.facets},
        "title": _title(map_),
        **payload.points(map_.points),
        **({"failure": failure} if failure else {"layout": payload.layout(map_, noun)}),
        **({} if turn is None else {"turn": turn.tolist()}),
    }


def _title(map_: Map) -> str:
    return f"{map_.layout['title']} of {map_.space_title}"


def _failure(map_: Map) -> str | None:
    return map_.layout["failure"] and f"{map_.layout['title']} made no map. {map_.layout['failure']}"


def _panel(
    panel: Panel,
    maps: Sequence[Map],
    turns: Sequence[np.ndarray | None],
    options: MapOptions,
    noun: str,
    lone: bool,
) -> dict[str, Any]:
    setting = panel.setting
    map_ = maps[setting.index]
    points, layout, failure = map_.points, map_.layout, _failure(map_)
    row = None if failure else row_of(points, setting.word)
    tiers = [MEDIUM, LARGE] if lone else [SMALL, MEDIUM]
    return {
        "title": panel.title,
        "name": _title(map_),
        "failure": failure,
        "still": None if failure else draw_still(map_, turns[setting.index], setting, options, tiers, lone),
        "summary": None if failure else summarise(points, layout, noun),
        "labels": labels_of(points),
        "metric": points["metric"],
        "row": row,
        "kept": None if row is None else layout["kept"][row],
        "neighbours": [] if row is None else compare_neighbours(points, layout, row),
    }
