"""Assembling a map figure's HTML, data and link preview. A lone map is a grid of one panel."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from flatwords.errors import FlatwordsError
from flatwords.figures import theme
from flatwords.figures.drawing import Drawing
from flatwords.figures.map import style
from flatwords.figures.map.alignment import align
from flatwords.figures.map.choices import Choices, is_scale
from flatwords.figures.map.labels import HUGE, LARGE, MEDIUM, SMALL, Tier
from flatwords.figures.map.options import COLOURINGS, MapOptions
from flatwords.figures.map.payload import Payload, is_indexed
from flatwords.figures.map.points import closeness_text, labels_of, row_of
from flatwords.figures.map.rows import Rows, rows_of
from flatwords.figures.map.settings import Setting
from flatwords.figures.map.still import COLUMN_PREFIX, Frame, Still, camera_of, draw_still, frame_of
from flatwords.figures.map.topic_verdict import topic_name
from flatwords.figures.map.verdict import Summary, summarise
from flatwords.figures.markup import render
from flatwords.formatting import number
from flatwords.messages import message
from flatwords.records import Map, compare_neighbours

STATE_KEYS = {
    "word",
    "spot",
    "colour",
    "group",
    "pick",
    "tour",
    "panel",
    "zoom",
    "turn",
    "box",
    "topic",
    "find",
    "filter",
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
    if facet in ("reducer", "space", "dims", "seed"):
        return message(f"map.facet.{facet}")
    return facet.replace("_", " ").capitalize()


def draw_map(
    options: MapOptions,
    results: Any,
    choices: Choices,
    panels: Sequence[Panel],
    tour: Sequence[Setting] = (),
    columns: int | None = None,
    whole: bool = False,
) -> Drawing:
    """Draw a lone map or, given `columns`, a grid. With `whole`, the page has every row's name, in the saved order."""
    maps = choices.maps
    rotations = align(choices) if options.align else [None] * len(maps)
    noun = options.noun or ("word" if maps[choices.first].points["metric"] == "cosine" else "point")
    frames = [frame_of(map_, rotation) for map_, rotation in zip(maps, rotations, strict=True)]
    study = [*results.maps(options.maps), *maps]
    rows = [rows_of(map_, study, results.shared, whole) for map_ in maps]
    has_topics = options.topics and any(own.topic_colours for own in rows)
    colours = style.group_colours(map_.points for map_ in [maps[choices.first], *maps])
    summaries = [
        None if map_.layout["failure"] else summarise(map_.points, map_.layout, noun, runs)
        for map_, runs in zip(maps, choices.runs, strict=True)
    ]
    # The score and the lists describe one panel at a time: at first, the first that has a map.
    active = next((n for n, panel in enumerate(panels) if summaries[panel.setting.index]), 0)
    start = panels[active].setting

    def still(setting: Setting, tiers: Sequence[Tier], lone: bool = not columns) -> Still | None:
        map_, own, frame = maps[setting.index], rows[setting.index], frames[setting.index]
        setting = replace(setting, colour=colour(setting))
        return draw_still(map_, own, frame, setting, options, tiers, lone, colours) if frame else None

    colourings = _colourings(has_topics, bool(colours), rows)

    def colour(setting: Setting) -> str:
        if setting.colour not in COLOURINGS:
            if COLUMN_PREFIX + setting.colour not in colourings:
                raise FlatwordsError(
                    f'colour: "{setting.colour}" has too many different values to colour by. Choose another column.'
                )
            return COLUMN_PREFIX + setting.colour
        return next(name for name in (setting.colour, "group", "none") if name in colourings)

    def state(setting: Setting, numbered: Sequence[Setting]) -> dict[str, str]:
        named = {key: getattr(setting, key) for key in ("word", "spot", "group", "pick")}
        named |= {_state_key(f): str(value) for f, value in setting.facets.items() if f != panels[0].facet}
        for place, own in enumerate(numbered):
            camera = camera_of(maps[own.index], frames[own.index], own)
            named[f"zoom{place + 1 if place else ''}"] = ",".join(f"{value:g}" for value in camera)
        return named | {"colour": colour(setting)}

    payload = Payload(shared=results.shared)
    controls = [_control(f, choices, start, options, results) for f in choices.values if f != panels[0].facet]
    entries = [
        {
            "facets": {facet: str(map_.facets[facet]) for facet in choices.values if facet in map_.facets},
            "title": _title(map_, options, choices, results),
            "rotation": None if rotation is None else rotation.tolist(),
            **_extent(frame, own),
            **payload.points(map_, own, results.plan.blocked_words),
            **(payload.layout(map_, own, summary) if summary else {"failure": _failure(map_)}),
        }
        for map_, own, rotation, frame, summary in zip(maps, rows, rotations, frames, summaries, strict=True)
    ]
    charted = not options.large and all(own.order.opening <= MOST_CHARTED for own in rows)
    data = {
        "config": payload.config(colours),
        "noun": noun,
        "labels": options.labels and ("few" if columns else True),
        "columns": columns,
        "topics": has_topics,
        "charted": charted,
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
    tiers = [SMALL, MEDIUM] if columns else [MEDIUM, LARGE, HUGE] if options.large else [MEDIUM, LARGE]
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
        colourings=list(colourings.items()),
        has_columns=any(name.startswith(COLUMN_PREFIX) for name in colourings),
        histogram=_histogram(rows[start.index], colour(start)),
        has_topics=has_topics,
        topic_list=_topic_list(maps[start.index], rows[start.index]),
        indexed=all(map(is_indexed, maps, rows)),
        sampled=_sampled(rows[start.index], noun),
        group_colours=colours,
        opening_groups=style.groups_of(maps[start.index].points),
        group_menu=any(len(set(map_.points["groups"] or []) - {""}) > len(theme.PALETTE) for map_ in maps),
    )
    picture = still(replace(start, spot=""), [MEDIUM], lone=True)
    preview = render("map-preview.svg", still=picture, style=style, theme=theme) if picture else None
    return Drawing(
        html, "map", data, ["map"], ["map.css"], files=payload.files, preview=preview, opens_with_vega=charted
    )


def _colourings(has_topics: bool, has_groups: bool, rows: Sequence[Rows]) -> dict[str, str]:
    """What a reader can colour by, with the title of each."""
    return {
        **({"topic": message("map.options.topic")} if has_topics else {}),
        **({"group": message("map.legend.group")} if has_groups else {}),
        **{COLUMN_PREFIX + name: name for own in rows for name, column in own.columns.items() if column.bins},
        "placement": message("map.options.placement"),
        "none": message("map.options.nothing"),
    }


def _extent(frame: Frame | None, rows: Rows) -> dict[str, Any]:
    """A page that opens on a sample cannot measure the whole map for itself."""
    if frame is None or rows.order.opening == len(rows.order.rows):
        return {}
    return {"extent": {"centre": frame.centre.round(6).tolist(), "radius": round(frame.radius, 6)}}


def _sampled(rows: Rows, noun: str) -> str:
    count, shown = len(rows.order.rows), rows.order.opening
    return message("map.sample.note", shown=number(shown, 0), count=count, noun=noun) if shown < count else ""


def _histogram(rows: Rows, colour: str) -> list[dict[str, Any]]:
    """The bars of a column of numbers or dates that colours the first picture, which are its key without scripts."""
    column = (
        rows.columns.get(colour.removeprefix(COLUMN_PREFIX)) if colour.startswith(COLUMN_PREFIX) else None
    )
    if not column or column.kind == "category":
        return []
    counts = Counter(code for code in column.codes if code >= 0)
    return [
        {"name": name, "colour": fill, "share": round(counts[at] / max(counts.values()), 3)}
        for at, (name, fill) in enumerate(zip(column.bins, style.bin_colours(column), strict=True))
    ]


def _topic_list(map_: Map, rows: Rows) -> list[dict[str, Any]]:
    if not map_.topics or not rows.topic_colours:
        return []
    return [
        {"name": topic_name(map_.topics, 0, index), "size": topic["size"], "colour": colour}
        for index, (topic, colour) in enumerate(
            zip(map_.topics["levels"][0], rows.topic_colours[0], strict=True)
        )
    ]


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
