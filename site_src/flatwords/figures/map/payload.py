"""The data that a live map loads, cut so that a page fetches only what the reader is looking at."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from flatwords.figures.data_files import data_file
from flatwords.figures.map.charts import map_charts
from flatwords.figures.map.labels import BUTTONS
from flatwords.figures.map.look import COLOURS, SHAPES
from flatwords.figures.map.neighbours import neighbour_count, shown_closeness
from flatwords.figures.map.verdict import summarise
from flatwords.records import Map, Points


@dataclass
class Payload:
    """Gathers a figure's files. Each is named by its content, so figures that show the same map share them."""

    files: dict[str, str] = field(default_factory=dict)
    shared: dict[Any, Any] = field(default_factory=dict)
    """The files that earlier figures made, by the identity of the result that each came from."""

    def add(self, value: Any) -> str:
        path, text = data_file(value)
        self.files[path] = text
        return path

    def _add_once(self, source: object, name: str, make: Callable[[], Any]) -> str:
        key = id(source), name
        if key not in self.shared:
            # The source is held too, so that no other object can come to have its identity.
            self.shared[key] = source, *data_file(make())
        _, path, text = self.shared[key]
        self.files[path] = text
        return path

    def points(self, points: Points) -> dict[str, str]:
        """Publish the words. Their neighbours are most of the bytes, and wait in a file of their own."""
        return {
            "points": self._add_once(points, "words", lambda: _words(points)),
            "neighbours": self._add_once(points, "neighbours", lambda: _neighbours(points)),
        }

    def layout(self, map_: Map, noun: str) -> str:
        return self._add_once(map_.layout, noun, lambda: _layout(map_, noun))

    def config(self) -> dict[str, Any]:
        """What any Flatwords.map.View needs, whatever it shows."""
        return {
            "colours": COLOURS,
            "shapes": SHAPES,
            "buttons": BUTTONS,
            "chart": map_charts()["live"],
            "downloadsFile": self.add(map_charts()["downloads"]),
        }


def _words(points: Points) -> dict[str, Any]:
    words = {key: points.get(key) for key in ("words", "labels", "groups", "metric")}
    return words | {"neighbourCount": neighbour_count(points)}


def _neighbours(points: Points) -> dict[str, Any]:
    closeness = [[shown_closeness(value) for value in row] for row in points["closeness"]]
    return {"neighbours": points["neighbours"], "closeness": closeness}


def _layout(map_: Map, noun: str) -> dict[str, Any]:
    summary = summarise(map_.points, map_.layout, noun)
    return {"coords": map_.layout["coords"], "kept": map_.layout["kept"], "summary": summary}
