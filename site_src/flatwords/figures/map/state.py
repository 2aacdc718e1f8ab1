"""What a map shows at one moment: as it opens, or at a step of its tour."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from string import Template

from flatwords.errors import FlatwordsError, suggestion
from flatwords.figures.map.facets import MapSelection, Value, check_facet, closest
from flatwords.figures.map.labels import shorten
from flatwords.figures.map.options import COLOURINGS, MapOptions, Step
from flatwords.figures.map.points import labels_of, neighbour_count, row_of
from flatwords.records import Map, Neighbour, compare_neighbours

QUOTED = 60
"""The most characters of a label that a tour's sentence quotes."""


@dataclass(frozen=True)
class State:
    """The state of one panel."""

    index: int
    """Which of the selected maps."""
    facets: dict[str, Value]
    word: str
    spot: str
    zoom: float
    colour: str
    group: str
    pick: str
    text: str = ""


def opening(options: MapOptions, selection: MapSelection) -> State:
    """Check the words and names that the author gave, and return what the figure opens with."""
    words = _words(selection.maps) if options.set_names else set()
    for name, listed in options.highlight.items():
        check_names(f"highlight.{name}", "word", listed, words)
    for name, pairs in options.arrows.items():
        check_names(f"arrows.{name}", "word", [word for pair in pairs for word in pair], words)
    pick = next(iter(options.set_names), "") if options.pick is None else options.pick
    state = State(
        selection.first, selection.start, options.word, "", options.zoom, options.colour, options.group, pick
    )
    _check(state, options, selection.maps, where="")
    return state


def tour_states(
    steps: Sequence[Step], before: State, options: MapOptions, selection: MapSelection
) -> list[State]:
    """Check a tour, and return the state at each step with its text filled in."""
    states = []
    for number, step in enumerate(steps, start=1):
        where = f"tour step {number}: "
        for facet, value in step.show.items():
            check_facet(f"{where}show", facet, [value], selection.values)
        wanted = before.facets | step.show
        index = closest(selection.maps, wanted, asked=step.show)
        map_ = selection.maps[index]
        facets = {facet: map_.facets.get(facet, value) for facet, value in wanted.items()}
        changes = step.model_dump(exclude={"show"}, exclude_none=True)
        before = replace(before, index=index, facets=facets, **changes)
        _check(before, options, [map_], where)
        states.append(_resolve_step(before, map_, where))
    return states


def check_names(option: str, noun: str, names: Iterable[str], known: Iterable[str]) -> None:
    """Refuse the first of `names` that is not known, naming the author's option."""
    known = set(known)
    for name in names:
        if name and name not in known:
            raise FlatwordsError(f'{option}: there is no {noun} "{name}" here. {suggestion(name, known)}')


def _words(maps: Sequence[Map]) -> set[str]:
    return {word for points in {id(m.points): m.points for m in maps}.values() for word in points["words"]}


def _check(state: State, options: MapOptions, maps: Sequence[Map], where: str) -> None:
    if state.word:
        check_names(f"{where}word", "word", [state.word], _words(maps))
    headings = (heading for m in maps for heading in m.points.get("details", {}).get("columns", {}))
    check_names(f"{where}colour", "colouring or `show` column", [state.colour], [*COLOURINGS, *headings])
    check_names(f"{where}group", "group", [state.group], (g for m in maps for g in m.points["groups"] or []))
    check_names(f"{where}pick", "highlight or set of arrows", [state.pick], options.set_names)


def _resolve_step(state: State, map_: Map, where: str) -> State:
    """Find the neighbour that a step puts in the spotlight, and fill its sentence in from the results."""
    points, layout = map_.points, map_.layout
    if layout["failure"]:
        raise FlatwordsError(f"{where}its map could not be drawn. {layout['failure']}")
    labels, row = labels_of(points), row_of(points, state.word)
    values: dict[str, object] = {"method": layout["title"], "count": neighbour_count(points)}
    neighbours = [] if row is None else compare_neighbours(points, layout, row)
    if row is not None:
        values |= {
            "word": shorten(labels[row], QUOTED),
            "nearest": shorten(labels[neighbours[0].row], QUOTED),
        }
        values |= {fate: sum(n.fate == fate for n in neighbours) for fate in ("kept", "lost", "false")}
    if state.spot:
        spot = _spot_row(state, map_, neighbours, where)
        values["spot"] = shorten(labels[spot], QUOTED)
        state = replace(state, spot=points["words"][spot])
    try:
        return replace(state, text=Template(state.text).substitute(values))
    except KeyError as error:
        advice = suggestion(error.args[0], values)
        raise FlatwordsError(
            f"{where}its text has ${error.args[0]}, which this step lacks. {advice}"
        ) from None
    except ValueError:
        raise FlatwordsError(f"{where}its text has a lone $. Write $$ for a dollar sign.") from None


def _spot_row(state: State, map_: Map, neighbours: Sequence[Neighbour], where: str) -> int:
    words, groups = map_.points["words"], map_.points["groups"]
    if not neighbours:
        raise FlatwordsError(f'{where}"spot" is a neighbour of the chosen word, so give a "word" too.')
    rows = [n.row for n in neighbours if n.fate == state.spot]
    if state.spot == "false" and groups:
        # A false neighbour from another group is the most plainly wrong.
        rows.sort(key=lambda row: groups[row] == groups[words.index(state.word)])
    rows += [n.row for n in neighbours if words[n.row] == state.spot]
    if not rows:
        offered = {n.fate for n in neighbours} | {words[n.row] for n in neighbours}
        raise FlatwordsError(
            f'{where}"{state.word}" has no neighbour "{state.spot}" on this map. '
            + suggestion(state.spot, offered)
        )
    return rows[0]
