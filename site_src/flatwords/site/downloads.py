"""The results as readers download them, under data/."""

from typing import Any

from flatwords.files import json_text
from flatwords.messages import stock
from flatwords.pipeline.jobs import PlannedMap
from flatwords.pipeline.view import Results
from flatwords.records import split_neighbours
from flatwords.site.parts import csv_parts, json_parts
from flatwords.site.row_files import row_file

FORMAT = 1
NOT_DOWNLOADED = ("kept", "nearest", "ties", "false_closeness", "shepard")
MOST_WHOLE_ROWS = 20_000
"""Up to this many rows, the files have the keys that release 0.1 gave them."""
LARGEST_WHOLE_BYTES = 45_000_000
POINTS_BY_ROW = ("words", "labels", "groups", "kmeans", "to_centre", "neighbours", "closeness", "details")


def download_files(results: Results) -> dict[str, bytes]:
    """Return the files under data/ by path."""
    files: dict[str, bytes] = {}
    for study, maps in results.plan.studies.items():
        for planned in maps:
            files |= _map_files(results, planned)
            if planned.points_download not in files:
                files |= _points_files(planned.points_download, results.value(planned.points))
            if planned.topics and planned.topics_download not in files:
                files[planned.topics_download] = json_text(results.topics(study, planned.topics)).encode()
            # The headline map is the first that did not fail.
            if planned.rows_download not in files and results.value(planned.layout)["coords"]:
                files |= csv_parts(planned.rows_download, row_file(results.map(study, planned)))
    files |= {
        path: json_text(results.experiment(name)).encode()
        for path, name in results.plan.experiment_downloads.items()
    }
    return files | {"data/index.json": json_text({"format": FORMAT, "files": list(files)}).encode()}


def _points_files(path: str, points: dict[str, Any]) -> dict[str, bytes]:
    """Of few rows with long texts, only the details go into parts."""
    rows = len(points["words"])
    if rows <= MOST_WHOLE_ROWS and len(whole := json_text(points).encode()) <= LARGEST_WHOLE_BYTES:
        return {path: whole}
    keys = POINTS_BY_ROW if rows > MOST_WHOLE_ROWS else ["details"]
    by_row = {key: points[key] for key in keys if points.get(key)}
    return json_parts(path, {key: points[key] for key in points if key not in by_row}, by_row, rows)


def _map_files(results: Results, planned: PlannedMap) -> dict[str, bytes]:
    points, layout = results.value(planned.points), results.value(planned.layout)
    rows = len(layout["coords"])
    record: dict[str, Any] = {
        "format": FORMAT,
        "space": planned.facets["space"],
        "title": stock(planned.title),
    }
    record |= {key: value for key, value in layout.items() if key not in NOT_DOWNLOADED}
    if len(points["words"]) <= MOST_WHOLE_ROWS:
        record |= {name: points[name] for name in ("words", "labels", "groups", "chance") if name in points}
        record["neighbours"] = [split_neighbours(points, layout, row) for row in range(rows)]
        return {planned.download: json_text(record).encode()}
    # The rows' names and true neighbours are left to the points' file, which all their maps share.
    del record["coords"]
    record |= {"chance": points["chance"], "ties": layout.get("ties", {}), "points": planned.points_download}
    by_row = {key: layout[key] for key in ("coords", "kept", "nearest")}
    return json_parts(planned.download, record, by_row, rows)
