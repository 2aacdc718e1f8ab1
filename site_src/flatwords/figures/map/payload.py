"""The data that a live map loads, cut so that a page fetches only what the reader is looking at."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any

from flatwords.figures.data_files import data_file
from flatwords.figures.map import style
from flatwords.figures.map.charts import map_charts
from flatwords.figures.map.labels import BUTTONS, TIERS
from flatwords.figures.map.points import closeness_text, labels_of, neighbour_count
from flatwords.figures.map.verdict import Summary
from flatwords.formatting import rounded
from flatwords.offensive import unsuggested_rows
from flatwords.records import Map, Points


@dataclass
class Payload:
    """Gathers a figure's files. Each is named by its content, so figures that show the same map share them."""

    files: dict[str, str] = field(default_factory=dict)
    shared: dict[Any, Any] = field(default_factory=dict)
    """The files that earlier figures made, by the identity of the result that each came from."""

    def add(self, value: Any) -> str:
        """Publish a value, and return the path that the page loads it from."""
        path, text = data_file(value)
        self.files[path] = text
        return path

    def _add_once(self, source: object, name: str, make: Callable[[], Any]) -> str:
        key = id(source), name
        if key not in self.shared:
            # Keeping the source alive stops Python from reusing its id.
            self.shared[key] = source, *data_file(make())
        _, path, text = self.shared[key]
        self.files[path] = text
        return path

    def points(self, points: Points, blocked: frozenset[str]) -> dict[str, str]:
        """Publish the words. Their neighbours are most of the bytes, so they have a file that loads later."""
        return {
            "points": self._add_once(points, "words", lambda: _words(points, blocked)),
            "neighbours": self._add_once(points, "neighbours", lambda: _neighbours(points)),
        }

    def layout(self, map_: Map, summary: Summary) -> dict[str, str]:
        """Publish a layout, and separately each row's nearest on it."""
        drawn = {"coords": map_.layout["coords"], "kept": map_.layout["kept"], "summary": summary}
        return {
            "layout": self._add_once(map_.layout, repr(summary), lambda: drawn),
            "nearest": self._add_once(map_.layout, "nearest", lambda: _nearest(map_)),
        }

    def config(self, group_colours: dict[str, str]) -> dict[str, Any]:
        """Return what a Flatwords.map.View needs, whatever it shows."""
        return {
            "colours": style.COLOURS,
            "groupColours": list(group_colours.items()),
            "shapes": style.SHAPES | {"arrow": style.ARROW_HEAD},
            "buttons": BUTTONS,
            "tiers": [asdict(tier) for tier in TIERS],
            "chart": map_charts()["dots"],
            "downloadFile": self.add(map_charts()["download"]),
        }


def _words(points: Points, blocked: frozenset[str]) -> dict[str, Any]:
    words = {key: points.get(key) for key in ("words", "labels", "groups", "metric")}
    return words | {
        "neighbourCount": neighbour_count(points),
        "unsuggested": unsuggested_rows(labels_of(points), blocked),
    }


def _neighbours(points: Points) -> dict[str, Any]:
    return {"neighbours": points["neighbours"], "closeness": _closeness(points["closeness"], points)}


def _nearest(map_: Map) -> dict[str, Any]:
    layout = map_.layout
    false = _closeness(layout.get("false_closeness", []), map_.points)
    return {"nearest": layout["nearest"], "ties": layout.get("ties"), "false_closeness": false}


def _closeness(rows: list[list[float]], points: Points) -> list[list[Any]]:
    """Cosines go as rounded numbers, which are shorter than text. Distances go as the text to show."""
    if points["metric"] == "cosine":
        return [[rounded(value, 2) for value in row] for row in rows]
    return [[closeness_text(value, points["metric"]) for value in row] for row in rows]
