"""One map, with its score, and perhaps a tour."""

from typing import Any

from pydantic import Field

from flatwords.figures.drawing import Drawing
from flatwords.figures.map.facets import select_maps
from flatwords.figures.map.figure import Panel, draw_map
from flatwords.figures.map.options import MapOptions, Step
from flatwords.figures.map.state import opening, tour_states


class Options(MapOptions):
    """A map's options, and its tour."""

    tour: list[Step] = Field(default_factory=list)


def draw(options: Options, results: Any) -> Drawing:
    """Draw the map."""
    toured = [facet for step in options.tour for facet in step.show]
    selection = select_maps(
        results.maps(options.maps), options.only, options.controls, options.start, also=toured
    )
    start = opening(options, selection)
    tour = tour_states(options.tour, start, options, selection)
    return draw_map(options, results, selection, [Panel(tour[0] if tour else start)], tour)
