"""The data that a live map loads, cut so that a page fetches only what the reader is looking at.

Rows are numbered by their positions in `Rows.order`. templates/js/map/store.js reads these files.
"""

import json
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from functools import cache
from importlib.metadata import version
from typing import Any

import numpy as np

from flatwords.cache import cached
from flatwords.figures.data_files import DataFiles
from flatwords.figures.map import style
from flatwords.figures.map.labels import BUTTONS, TIERS
from flatwords.figures.map.points import closeness_text, labels_of, neighbour_count
from flatwords.figures.map.rows import MOST_PIECES, PIECE_CHARACTERS, Rows
from flatwords.figures.map.search_index import index_shards
from flatwords.figures.map.topics import describe_topics, drawn_finding
from flatwords.figures.map.verdict import Summary
from flatwords.files import content_digest, files_under, json_text
from flatwords.formatting import rounded
from flatwords.offensive import unsuggested_rows
from flatwords.records import COORD_DECIMALS, Layout, Map, Points
from flatwords.resources import PACKAGE


def publish_map(
    files: DataFiles, map_: Map, rows: Rows, summary: Summary | None, results: Any
) -> dict[str, str]:
    """Publish a map's rows and, if it was drawn, its layout. Their neighbours are most of the bytes, and load later."""

    def once(key: Any, publish: Callable[[DataFiles], Any]) -> Any:
        if key not in results.shared:
            own = DataFiles()
            results.shared[key] = publish(own), own
        published, own = results.shared[key]
        files.update(own)
        return published

    paths: dict[str, str] = once(rows, lambda own: _points(own, rows, results.plan.blocked_words))
    if not summary:
        return paths
    dots, placements, nearest = once((rows, id(map_)), lambda own: _layout(own, map_, rows))
    return paths | {
        "layout": files.add(dots | {"summary": summary, "placements": placements}),
        "nearest": nearest,
    }


def view_config(files: DataFiles, group_colours: dict[str, str]) -> dict[str, Any]:
    """Return what a Flatwords.map.View needs, whatever it shows."""
    return {
        "colours": style.COLOURS,
        "groupColours": list(group_colours.items()),
        "shapes": style.SHAPES | {"arrow": style.ARROW_HEAD},
        "buttons": BUTTONS,
        "tiers": [asdict(tier) for tier in TIERS],
        "chart": cached_charts()["dots"],
        "downloadFile": files.add(cached_charts()["download"]),
    }


def is_indexed(rows: Rows) -> bool:
    """Say whether a search marks all its matches. On a plain map of words it finds one word."""
    return not rows.named or rows.best.topics is not None or bool(rows.best.points.get("details"))


@cache
def cached_charts() -> Any:
    """Return `spec.map_charts()`. It is the same in every report, and caching it spares a build Altair's import."""

    def compiled() -> bytes:
        from flatwords.figures.map.spec import map_charts

        return json_text(map_charts()).encode()

    code = [content_digest(path) for path in files_under(PACKAGE / "figures")]
    return json.loads(cached([code, version("altair"), version("vl-convert-python")], compiled))


def _points(files: DataFiles, rows: Rows, blocked: frozenset[str]) -> dict[str, str]:
    points, topics = rows.best.points, rows.best.topics
    groups = {name: code for code, name in enumerate(dict.fromkeys(points["groups"] or []))}

    def classes(part: list[int]) -> dict[str, Any]:
        return {
            "groups": [groups[name] for name in _taken(points["groups"], part) or []],
            "topicOf": _taken(topics and topics["finest"], part) or [],
        }

    def names(part: list[int]) -> dict[str, Any]:
        words, labels = _taken(points["words"], part), _taken(points.get("labels"), part)
        return {"words": words, "labels": labels, "unsuggested": unsuggested_rows(labels or words, blocked)}

    def neighbours(part: list[int]) -> dict[str, Any]:
        closeness = _closeness(_taken(points["closeness"], part), points)
        return {"neighbours": _offsets(points["neighbours"], rows, part), "closeness": closeness}

    head: dict[str, Any] = {
        "count": len(rows),
        "opening": rows.opening,
        "pieceSize": rows.piece,
        "metric": points["metric"],
        "neighbourCount": neighbour_count(points),
        "areTexts": rows.are_texts,
        "hasLabels": "labels" in points,
        "groupNames": list(groups),
        "classes": _split(files, rows, classes),
        "columns": [_column(files, rows, heading) for heading in rows.columns],
        "details": _details(files, rows),
        "index": _index(files, rows) if is_indexed(rows) else None,
    }
    if rows.named:
        head["names"] = names(rows.order.tolist())
    else:
        head["namePieces"] = files.add_pieces(
            names(part) | classes(part) | {"ranks": part} for part in rows.pieces()
        )
    head["topics"] = rows.topics or None
    return {"points": files.add(head), "neighbours": files.add_pieces(map(neighbours, rows.pieces()))}


def _layout(files: DataFiles, map_: Map, rows: Rows) -> tuple[dict[str, Any], Any, str]:
    """Return the opening dots, how the topics are drawn, and the stem of the files with each row's nearest."""
    layout, ties = map_.layout, map_.layout.get("ties", {})

    def nearest(part: list[int]) -> dict[str, Any]:
        tied = [row for row in part if str(row) in ties]
        lists = {
            "nearest": _offsets(layout["nearest"], rows, part),
            "ties": {int(rows.positions[row]): rows.positions[ties[str(row)]].tolist() for row in tied},
            "false_closeness": _closeness(_taken(layout.get("false_closeness"), part) or [], map_.points),
        }
        # With their places here, a row's neighbours can be marked without loading all the other dots.
        return lists | (_dots(layout, part) if rows.positions[part[-1]] >= rows.opening else {})

    placements = [
        [
            {"at": one["label"], "drawn": drawn_finding(topic)}
            for one, topic in zip(placed, level, strict=True)
        ]
        for placed, level in zip(map_.placements or [], describe_topics(map_), strict=False)
    ]
    dots = _split(files, rows, lambda part: _dots(layout, part))
    return dots, placements or None, files.add_pieces(map(nearest, rows.pieces()))


def _split(files: DataFiles, rows: Rows, fields: Callable[[list[int]], dict[str, Any]]) -> dict[str, Any]:
    """Return the fields of the opening rows, with the path of a file that has those of the `rest`."""
    first, rest = rows.order[: rows.opening].tolist(), rows.order[rows.opening :].tolist()
    return fields(first) | ({"rest": files.add(fields(rest))} if rest else {})


def _column(files: DataFiles, rows: Rows, heading: str) -> dict[str, Any]:
    column = rows.columns[heading]
    described: dict[str, Any] = {"name": heading, "kind": column.kind}
    if not column.bins:
        return described
    codes = _split(files, rows, lambda part: {"codes": _taken(column.codes, part)})
    bars = {
        "bins": column.bins,
        "colours": style.bin_colours(column),
        "counts": [one["size"] for one in style.bins_of(column)],
    }
    return described | bars | {"file": files.add(codes)}


def _details(files: DataFiles, rows: Rows) -> dict[str, Any] | None:
    details, labels = rows.best.points.get("details", {}), labels_of(rows.best.points)
    texts, links, columns = details.get("texts"), details.get("links"), details.get("columns", {})
    characters = sum(sum(map(len, cells)) for cells in (texts or [], links or [], *columns.values()))
    if not characters:
        return None
    size = max(
        min(PIECE_CHARACTERS * len(rows) // characters, rows.piece), math.ceil(len(rows) / MOST_PIECES)
    )
    pieces = (
        {
            "texts": texts and ["" if texts[row] == labels[row] else texts[row] for row in part],
            "links": _taken(links, part),
            "cells": [_taken(cells, part) for cells in columns.values()],
        }
        for part in rows.pieces(size)
    )
    return {"stem": files.add_pieces(pieces), "size": size}


def _index(files: DataFiles, rows: Rows) -> str:
    points, order = rows.best.points, rows.order.tolist()
    details = points.get("details", {})
    searched = [labels_of(points), *([details["texts"]] if "texts" in details else [])]
    searched += [details["columns"][name] for name, column in rows.columns.items() if not column.bins]
    texts = (" ".join(cells[row] for cells in searched) for row in order)
    starts: list[Any] = []

    def shards() -> Iterator[Any]:
        for shard in index_shards(texts, [] if rows.named else _taken(points["words"], order)):
            starts.append(shard["terms"][0])
            yield shard

    return files.add({"stem": files.add_pieces(shards()), "starts": starts})


def _taken(values: Sequence[Any] | None, part: Sequence[int]) -> Any:
    return [values[row] for row in part] if values else None


def _dots(layout: Layout, part: list[int]) -> dict[str, Any]:
    """Each axis goes as the differences between whole numbers, which are short where rows follow a curve."""
    whole = np.rint(np.array(_taken(layout["coords"], part)) * 10**COORD_DECIMALS).astype(int)
    steps = np.diff(whole.T, prepend=0).tolist()
    return {"steps": steps, "unit": 10**COORD_DECIMALS, "kept": _taken(layout["kept"], part)}


def _offsets(lists: Sequence[list[int]], rows: Rows, part: list[int]) -> Any:
    """Each row's list of other rows, as their distances from it in the order."""
    return (rows.positions[np.array(_taken(lists, part))] - rows.positions[part, None]).tolist()


def _closeness(lists: list[list[float]], points: Points) -> list[list[Any]]:
    """Cosines go as hundredths, which are shorter than text. Distances go as the text to show."""
    if points["metric"] == "cosine":
        return [list(map(_hundredths, values)) for values in lists]
    return [[closeness_text(value, points["metric"]) for value in values] for values in lists]


@cache  # Saved cosines have few decimals, so a million of them take a few thousand values.
def _hundredths(cosine: float) -> int:
    return round(100 * rounded(cosine, 2))
