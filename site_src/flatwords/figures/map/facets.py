"""Which of a result's maps a figure offers, and which it shows first."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from flatwords.errors import FlatwordsError, suggestion
from flatwords.records import Layout, Map

Value = str | int | float

OPT_IN_FACETS = ("seed", "dims")
"""Facets that get a control only when the author asks for one."""


@dataclass(frozen=True)
class MapSelection:
    """The maps that one figure offers."""

    maps: list[Map]
    values: dict[str, list[Value]]
    """The values of each facet that varies by a control or from panel to panel."""
    start: dict[str, Value]
    """The value of each of those at first."""
    first: int
    controls: list[str]
    """The facets that the reader can switch."""
    runs: list[list[Layout]]
    """For each map, the drawn layouts of all its seeds, whether or not the figure offers them."""

    def steps_between(self, one: int, other: int) -> int:
        """Count the taps, or notches of a slider, that lead from one map to another."""
        steps = 0
        for facet, values in self.values.items():
            here, there = self.maps[one].facets.get(facet), self.maps[other].facets.get(facet)
            if here is not None and there is not None and is_scale(facet, values):
                steps += abs(values.index(here) - values.index(there))
            else:
                steps += here != there
        return steps


def is_scale(facet: str, values: Sequence[Value]) -> bool:
    """Say whether a facet's values are quantities. Seeds and dimensions count as categories."""
    return facet not in OPT_IN_FACETS and not any(isinstance(value, str) for value in values)


def closest(maps: Sequence[Map], wanted: Mapping[str, Value], asked: Collection[str] = ()) -> int:
    """Find the map that best has the wanted facets: those `asked` for outright, then the rest in order.

    Not every combination exists: PCA has one seed, and no perplexity. A facet that a map lacks counts as met,
    unless it was asked for. tests/cases/map.json holds templates/js/map/facets.js to the same rule.
    """

    def misses(index: int) -> list[bool]:
        facets = maps[index].facets
        return [facets.get(facet) != wanted[facet] for facet in asked] + [
            facets.get(facet, value) != value for facet, value in wanted.items()
        ]

    return min(range(len(maps)), key=misses)


def select_maps(
    maps: Sequence[Map],
    only: Mapping[str, Value | list[Value]],
    controls: Sequence[str] | None,
    start: Mapping[str, Value],
    also: Sequence[str] = (),
) -> MapSelection:
    """Narrow the maps to one for each setting of the controls, and of facets that `also` vary, by panel or tour."""
    allowed = {facet: value if isinstance(value, list) else [value] for facet, value in only.items()}
    for facet, values in allowed.items():
        check_facet("only", facet, values, facet_values(maps))
    seeded = {without_seed(m) for m in maps if m.facets.get("seed") != maps[0].facets.get("seed")}
    drawn = [map_ for map_ in maps if not map_.layout["failure"]]

    def is_allowed(map_: Map, facet: str) -> bool:
        # A reducer that ignores its seed is saved under the first alone, and stands for them all.
        ignored = facet == "seed" and without_seed(map_) not in seeded
        return ignored or facet not in map_.facets or map_.facets[facet] in allowed[facet]

    maps = [map_ for map_ in maps if all(is_allowed(map_, facet) for facet in allowed)]
    if not maps:
        raise FlatwordsError("only: no map has all of these values together. Allow more of them.")
    known = facet_values(maps)
    for facet, values in allowed.items():
        check_facet("only", facet, [] if facet == "seed" else values, known)
        if not is_scale(facet, values):
            known[facet] = [value for value in dict.fromkeys(values) if value in known[facet]] or known[facet]
    for facet, value in start.items():
        check_facet("start", facet, [value], known)
    for facet in controls or []:
        check_facet("controls", facet, [], known)
    for facet in also:
        check_facet("panels or tour", facet, [], known)
    if controls is None:
        controls = [facet for facet in known if facet not in OPT_IN_FACETS]
    controls = [facet for facet in controls if len(known[facet]) > 1]
    free = {facet: known[facet] for facet in [*controls, *also]}
    wanted = {**start, **{facet: values[0] for facet, values in known.items() if facet not in start}}

    settings: dict[tuple[Value | None, ...], list[Map]] = {}
    for map_ in maps:
        settings.setdefault(tuple(map_.facets.get(facet) for facet in free), []).append(map_)
    fixed = {facet: value for facet, value in wanted.items() if facet not in free}
    offered = [alike[closest(alike, fixed)] for alike in settings.values()]
    first = closest(offered, wanted, asked=start)
    opening = {facet: offered[first].facets.get(facet, wanted[facet]) for facet in free}
    runs = [[m.layout for m in drawn if without_seed(m) == without_seed(one)] for one in offered]
    return MapSelection(offered, free, opening, first, controls, runs)


def without_seed(map_: Map) -> tuple[tuple[str, Value], ...]:
    """Return the facets that all the runs of a map share."""
    return tuple(item for item in map_.facets.items() if item[0] != "seed")


def facet_values(maps: Sequence[Map]) -> dict[str, list[Value]]:
    """List each facet's values: as they first appear, but rising for dimensions and for a scale."""
    found: dict[str, dict[Value, None]] = {}
    for map_ in maps:
        for facet, value in map_.facets.items():
            found.setdefault(facet, {})[value] = None
    return {
        facet: sorted(values) if facet == "dims" or is_scale(facet, list(values)) else list(values)
        for facet, values in found.items()
    }


def check_facet(option: str, facet: str, values: Sequence[Value], known: Mapping[str, list[Value]]) -> None:
    """Refuse a facet or value that the maps lack, naming the author's option."""
    if facet not in known:
        raise FlatwordsError(f'{option}: these maps do not vary by "{facet}". {suggestion(facet, known)}')
    for value in values:
        if value not in known[facet]:
            advice = suggestion(str(value), map(str, known[facet]))
            raise FlatwordsError(f'{option}: no map has the {facet} "{value}". {advice}')
