"""The data that a live map loads, cut so that a page fetches only what the reader is looking at.

Rows are numbered by their positions in a `RowOrder`. templates/js/map/store.js reads these files.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, TypeVar

import numpy as np

from flatwords.figures.data_files import data_file, piece_files
from flatwords.figures.map import style
from flatwords.figures.map.charts import map_charts
from flatwords.figures.map.labels import BUTTONS, TIERS
from flatwords.figures.map.order import MOST_PIECES, PIECE_CHARACTERS, RowOrder
from flatwords.figures.map.points import closeness_text, labels_of, neighbour_count
from flatwords.figures.map.rows import Rows
from flatwords.figures.map.search_index import index_shards
from flatwords.figures.map.topic_labels import name_lines
from flatwords.figures.map.topic_verdict import drawn_finding, real_finding, topic_name
from flatwords.figures.map.verdict import Summary
from flatwords.formatting import rounded
from flatwords.offensive import unsuggested_rows
from flatwords.records import COORD_DECIMALS, Layout, Map, Points

TYPICAL = 3

T = TypeVar("T")


@dataclass
class Payload:
    """Gathers a figure's files. Each is named by its content, so figures that show the same map share them."""

    files: dict[str, str] = field(default_factory=dict)
    shared: dict[Any, Any] = field(default_factory=dict)
    """The files that earlier figures made, by the identity of the results that they came from."""

    def add(self, value: Any) -> str:
        """Publish a value, and return the path that the page loads it from."""
        path, text = data_file(value)
        self.files[path] = text
        return path

    def add_pieces(self, values: Iterable[Any]) -> str:
        """Publish some values, and return what their paths start with."""
        stem, files = piece_files(values)
        self.files |= files
        return stem

    def _once(self, name: str, sources: Sequence[object], publish: Callable[["Payload"], T]) -> T:
        key = name, *map(id, sources)
        if key not in self.shared:
            own = Payload(shared=self.shared)
            # Keeping the sources alive stops Python from reusing their ids.
            self.shared[key] = publish(own), own.files, sources
        published: T = self.shared[key][0]
        self.files |= self.shared[key][1]
        return published

    def points(self, map_: Map, rows: Rows, blocked: frozenset[str]) -> dict[str, str]:
        """Publish what a map opens with of its rows. Their neighbours are most of the bytes, and load later."""
        points, order = map_.points, rows.order
        head = self._once("points", [rows], lambda own: own._rows(map_, rows, blocked))
        neighbours = (_neighbours(points, order, piece) for piece in _pieces(order, order.piece))
        return {
            "points": self.add(head | {"topics": _topics(map_, rows)}),
            "neighbours": self._once("neighbours", [rows], lambda own: own.add_pieces(neighbours)),
        }

    def layout(self, map_: Map, rows: Rows, summary: Summary) -> dict[str, str]:
        """Publish a layout, and separately each row's nearest on it."""
        layout, order = map_.layout, rows.order
        sources = [rows, layout["coords"]]
        dots = self._once("dots", sources, lambda own: own._split(order, lambda part: _dots(layout, part)))
        nearest = (_nearest(map_, order, piece) for piece in _pieces(order, order.piece))
        return {
            "layout": self.add(dots | {"summary": summary, "placements": _placements(map_)}),
            "nearest": self._once("nearest", sources, lambda own: own.add_pieces(nearest)),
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

    def _split(self, order: RowOrder, fields: Callable[[list[int]], dict[str, Any]]) -> dict[str, Any]:
        """Return the fields of the opening rows, with the path of a file that has those of the `rest`."""
        first, rest = order.rows[: order.opening].tolist(), order.rows[order.opening :].tolist()
        return fields(first) | ({"rest": self.add(fields(rest))} if rest else {})

    def _rows(self, map_: Map, rows: Rows, blocked: frozenset[str]) -> dict[str, Any]:
        points, order = map_.points, rows.order
        groups = {name: code for code, name in enumerate(dict.fromkeys(points["groups"] or []))}

        def classes(part: list[int]) -> dict[str, Any]:
            return {
                "groups": [groups[name] for name in _taken(points["groups"], part) or []],
                "topicOf": _taken(map_.topics and map_.topics["finest"], part) or [],
            }

        head = {
            "count": len(order.rows),
            "opening": order.opening,
            "pieceSize": order.piece,
            "metric": points["metric"],
            "neighbourCount": neighbour_count(points),
            "areTexts": rows.are_texts,
            "hasLabels": "labels" in points,
            "groupNames": list(groups),
            "classes": self._split(order, classes),
            "columns": [self._column(heading, rows) for heading in rows.columns],
            "details": self._details(points, order),
            "index": self._index(points, rows) if is_indexed(map_, rows) else None,
        }
        if order.named:
            return head | {"names": _names(points, order.rows.tolist(), blocked)}
        pieces = (
            _names(points, piece, blocked) | classes(piece) | {"ranks": piece}
            for piece in _pieces(order, order.piece)
        )
        return head | {"namePieces": self.add_pieces(pieces)}

    def _column(self, heading: str, rows: Rows) -> dict[str, Any]:
        column = rows.columns[heading]
        described: dict[str, Any] = {"name": heading, "kind": column.kind}
        if not column.bins:
            return described
        return described | {
            "bins": column.bins,
            "colours": style.bin_colours(column),
            "counts": np.bincount(np.array(column.codes) + 1, minlength=len(column.bins) + 1)[1:].tolist(),
            "file": self.add(self._split(rows.order, lambda part: {"codes": _taken(column.codes, part)})),
        }

    def _details(self, points: Points, order: RowOrder) -> dict[str, Any] | None:
        details, labels = points.get("details", {}), labels_of(points)
        texts, links, columns = details.get("texts"), details.get("links"), details.get("columns", {})
        characters = sum(sum(map(len, cells)) for cells in (texts or [], links or [], *columns.values()))
        if not characters:
            return None
        count = len(labels)
        size = max(min(PIECE_CHARACTERS * count // characters, order.piece), math.ceil(count / MOST_PIECES))
        pieces = (
            {
                "texts": texts and ["" if texts[row] == labels[row] else texts[row] for row in piece],
                "links": _taken(links, piece),
                "cells": [_taken(cells, piece) for cells in columns.values()],
            }
            for piece in _pieces(order, size)
        )
        return {"stem": self.add_pieces(pieces), "size": size}

    def _index(self, points: Points, rows: Rows) -> str:
        details, order = points.get("details", {}), rows.order.rows.tolist()
        searched = [labels_of(points), *([details["texts"]] if "texts" in details else [])]
        searched += [details["columns"][name] for name, column in rows.columns.items() if not column.bins]
        texts = (" ".join(cells[row] for cells in searched) for row in order)
        starts: list[Any] = []

        def shards() -> Iterator[Any]:
            for shard in index_shards(texts, [] if rows.order.named else _taken(points["words"], order)):
                starts.append(shard["terms"][0])
                yield shard

        return self.add({"stem": self.add_pieces(shards()), "starts": starts})


def is_indexed(map_: Map, rows: Rows) -> bool:
    """Say whether a search marks all its matches. On a plain map of words it finds one word."""
    return not rows.order.named or map_.topics is not None or bool(map_.points.get("details"))


def _pieces(order: RowOrder, size: int) -> Iterator[list[int]]:
    for start in range(0, len(order.rows), size):
        yield order.rows[start : start + size].tolist()


def _taken(values: Sequence[Any] | None, rows: Sequence[int]) -> Any:
    return [values[row] for row in rows] if values else None


def _names(points: Points, rows: list[int], blocked: frozenset[str]) -> dict[str, Any]:
    words, labels = _taken(points["words"], rows), _taken(points.get("labels"), rows)
    return {"words": words, "labels": labels, "unsuggested": unsuggested_rows(labels or words, blocked)}


def _dots(layout: Layout, rows: list[int]) -> dict[str, Any]:
    """Each axis goes as the differences between whole numbers, which are short where rows follow a curve."""
    whole = np.rint(np.array(_taken(layout["coords"], rows)) * 10**COORD_DECIMALS).astype(int)
    steps = np.diff(whole.T, prepend=0).tolist()
    return {"steps": steps, "unit": 10**COORD_DECIMALS, "kept": _taken(layout["kept"], rows)}


def _offsets(lists: Sequence[list[int]], order: RowOrder, rows: list[int]) -> Any:
    """Each row's list of other rows, as their distances from it in the order."""
    return (order.positions[np.array(_taken(lists, rows))] - order.positions[rows, None]).tolist()


def _neighbours(points: Points, order: RowOrder, rows: list[int]) -> dict[str, Any]:
    closeness = _closeness(_taken(points["closeness"], rows), points)
    return {"neighbours": _offsets(points["neighbours"], order, rows), "closeness": closeness}


def _nearest(map_: Map, order: RowOrder, rows: list[int]) -> dict[str, Any]:
    layout, ties = map_.layout, map_.layout.get("ties", {})
    nearest = {
        "nearest": _offsets(layout["nearest"], order, rows),
        "ties": {
            int(order.positions[row]): order.positions[ties[str(row)]].tolist()
            for row in rows
            if str(row) in ties
        },
        "false_closeness": _closeness(_taken(layout.get("false_closeness"), rows) or [], map_.points),
    }
    # With their places here, a row's neighbours can be marked without loading all the other dots.
    return nearest | (_dots(layout, rows) if order.positions[rows[-1]] >= order.opening else {})


def _closeness(rows: list[list[float]], points: Points) -> list[list[Any]]:
    """Cosines go as hundredths, which are shorter than text. Distances go as the text to show."""
    if points["metric"] == "cosine":
        return [[round(100 * rounded(value, 2)) for value in row] for row in rows]
    return [[closeness_text(value, points["metric"]) for value in row] for row in rows]


def _topics(map_: Map, rows: Rows) -> list[list[dict[str, Any]]] | None:
    if not (topics := map_.topics) or not topics["levels"]:
        return None
    return [
        [
            {
                "name": topic_name(topics, at, index),
                "lines": lines,
                "parent": topic["parent"],
                "size": topic["size"],
                "colour": rows.topic_colours[at][index],
                "typical": rows.order.positions[topic["typical"][:TYPICAL]].tolist(),
                "real": real_finding(topic),
            }
            for index, (topic, lines) in enumerate(zip(level, name_lines(topics, at), strict=True))
        ]
        for at, level in enumerate(topics["levels"])
    ]


def _placements(map_: Map) -> list[list[dict[str, Any]]] | None:
    if not map_.topics or not map_.placements:
        return None
    return [
        [{"at": placed["label"], "drawn": drawn_finding(map_.topics, at, placed)} for placed in level]
        for at, level in enumerate(map_.placements)
    ]
