"""The results as readers download them, under data/."""

from functools import partial
from typing import Any

from flatwords.cache import cached
from flatwords.files import json_text
from flatwords.messages import stock
from flatwords.pipeline.jobs import PlannedMap
from flatwords.pipeline.view import Results
from flatwords.records import Points, split_neighbours
from flatwords.site.parts import csv_parts, json_parts
from flatwords.site.row_files import row_file

FORMAT = 1
NOT_DOWNLOADED = ("kept", "nearest", "ties", "false_closeness", "shepard")
MOST_WHOLE_ROWS = 20_000
"""Up to this many rows, the files have the keys that release 0.1 gave them."""
LARGEST_WHOLE_BYTES = 45_000_000
POINTS_BY_ROW = ("words", "labels", "groups", "kmeans", "to_centre", "neighbours", "closeness", "details")


def download_files(results: Results, code: str) -> dict[str, bytes]:
    """Return the files under data/ by path. `code` is the hash from `code_digest`, for the cache's keys."""
    files: dict[str, bytes] = {}
    for study, maps in results.plan.studies.items():
        for planned in maps:
            inputs = [results.saved[key].checksum for key in (planned.points, planned.layout)]
            # Nothing is cached for a large record, as it becomes several files.
            whole = cached(
                [code, inputs, planned.facets, planned.title], partial(_map_file, results, planned)
            )
            files |= {planned.download: whole} if whole else _map_parts(results, planned)
            if planned.points_download not in files:
                whole = cached([code, inputs[0]], partial(_points_file, results, planned))
                files |= {planned.points_download: whole} if whole else _points_parts(results, planned)
            names = results.report.settings.maps[study].topic_names
            inputs = [results.saved[key].checksum for key in planned.keys]
            if planned.topics and planned.topics_download not in files:
                files[planned.topics_download] = json_text(results.topics(study, planned.topics)).encode()
            # The headline map is the first that did not fail.
            if planned.rows_download not in files and (
                rows := cached([code, "rows", inputs, names], partial(_rows_file, results, study, planned))
            ):
                files |= csv_parts(planned.rows_download, rows)
    files |= {
        path: json_text(results.experiment(name)).encode()
        for path, name in results.plan.experiment_downloads.items()
    }
    return files | {"data/index.json": json_text({"format": FORMAT, "files": list(files)}).encode()}


def _rows_file(results: Results, study: str, planned: PlannedMap) -> bytes:
    found = results.map(study, planned)
    return row_file(found) if found.layout["coords"] else b""


def _is_large(points: Points) -> bool:
    return len(points["words"]) > MOST_WHOLE_ROWS


def _points_file(results: Results, planned: PlannedMap) -> bytes:
    points = results.value(planned.points)
    whole = b"" if _is_large(points) else json_text(points).encode()
    return whole if len(whole) <= LARGEST_WHOLE_BYTES else b""


def _points_parts(results: Results, planned: PlannedMap) -> dict[str, bytes]:
    """Of few rows with long texts, only the details go into parts."""
    points = results.value(planned.points)
    by_row = {
        key: points[key] for key in (POINTS_BY_ROW if _is_large(points) else ["details"]) if points.get(key)
    }
    head = {key: value for key, value in points.items() if key not in by_row}
    return json_parts(planned.points_download, head, by_row, len(points["words"]))


def _map_head(results: Results, planned: PlannedMap) -> dict[str, Any]:
    head = {"format": FORMAT, "space": planned.facets["space"], "title": stock(planned.title)}
    return head | {
        key: value for key, value in results.value(planned.layout).items() if key not in NOT_DOWNLOADED
    }


def _map_file(results: Results, planned: PlannedMap) -> bytes:
    points, layout = results.value(planned.points), results.value(planned.layout)
    if _is_large(points):
        return b""
    record = _map_head(results, planned)
    record |= {name: points[name] for name in ("words", "labels", "groups", "chance") if name in points}
    record["neighbours"] = [split_neighbours(points, layout, row) for row in range(len(layout["coords"]))]
    return json_text(record).encode()


def _map_parts(results: Results, planned: PlannedMap) -> dict[str, bytes]:
    """The rows' names and true neighbours are left to the points' file, which all their maps share."""
    points, layout = results.value(planned.points), results.value(planned.layout)
    head = {key: value for key, value in _map_head(results, planned).items() if key != "coords"}
    head |= {"chance": points["chance"], "ties": layout.get("ties", {}), "points": planned.points_download}
    by_row = {key: layout[key] for key in ("coords", "kept", "nearest")}
    return json_parts(planned.download, head, by_row, len(layout["coords"]))
