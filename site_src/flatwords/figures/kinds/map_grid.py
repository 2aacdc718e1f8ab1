"""Small maps side by side: one for each value of a facet, or one for each of some words."""

from dataclasses import replace
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from flatwords.errors import FlatwordsError
from flatwords.figures.drawing import Drawing
from flatwords.figures.map.facets import MapSelection, closest, select_maps
from flatwords.figures.map.figure import Panel, draw_map, facet_label
from flatwords.figures.map.options import MapOptions
from flatwords.figures.map.points import labels_of
from flatwords.figures.map.state import State, check_names, opening
from flatwords.messages import message

MOST_PANELS = 24


class Options(MapOptions):
    """A map's options, and what varies from panel to panel."""

    panels: str | None = None
    anchors: list[str] = Field(default_factory=list)
    columns: Annotated[int, Field(ge=2, le=6)] | None = None

    @model_validator(mode="after")
    def _panels_or_anchors(self) -> Self:
        if bool(self.panels) == bool(self.anchors):
            raise ValueError(
                'give either "panels" (a facet, such as "reducer") or "anchors" (a list of words)'
            )
        return self


def draw(options: Options, results: Any) -> Drawing:
    """Draw the grid."""
    across = [options.panels] if options.panels else []
    selection = select_maps(
        results.maps(options.maps), options.only, options.controls, options.start, also=across
    )
    start = opening(options, selection)
    if options.panels:
        panels = _facet_panels(options.panels, start, options, selection, results)
    else:
        points = selection.maps[start.index].points
        check_names("anchors", "word", options.anchors, points["words"])
        titles = dict(zip(points["words"], labels_of(points), strict=True))
        panels = [
            Panel(replace(start, word=word), titles[word], anchored=True) for word in options.anchors if word
        ]
    if len(panels) > MOST_PANELS:
        raise FlatwordsError(
            f'That makes {len(panels)} panels, and the most is {MOST_PANELS}. List fewer in "only" or "anchors".'
        )
    return draw_map(options, results, selection, panels, columns=options.columns or _columns(len(panels)))


def _facet_panels(
    facet: str, start: State, options: Options, selection: MapSelection, results: Any
) -> list[Panel]:
    panels = []
    for value in selection.values[facet]:
        facets = start.facets | {facet: value}
        title = results.facet_title(facet, value)
        if not isinstance(value, str) and facet != "dims":
            title = message("map.setting", name=facet_label(facet, options, selection), value=title)
        index = closest(selection.maps, facets, asked=[facet])
        panels.append(Panel(replace(start, index=index, facets=facets), title, facet))
    return panels


def _columns(count: int) -> int:
    """Fill the rows as evenly as they go, with larger panels where that is a tie."""
    return max(2, count) if count <= 5 else min((3, 4, 5), key=lambda columns: -count % columns)
