"""The results as readers download them, under data/."""

from functools import partial
from typing import Any

from flatwords.cache import cached
from flatwords.files import json_text
from flatwords.messages import stock
from flatwords.pipeline.jobs import PlannedMap
from flatwords.pipeline.view import Results
from flatwords.records import split_neighbours
from flatwords.site.row_files import row_file

FORMAT = 1
NOT_DOWNLOADED = ("kept", "nearest", "ties", "false_closeness", "shepard")


def download_files(results: Results, code: str) -> dict[str, bytes]:
    """Return the files under data/ by path. `code` is the hash from `code_digest`, for the cache's keys."""
    files = {}
    for study, maps in results.plan.studies.items():
        for planned in maps:
            inputs = [results.saved[key].checksum for key in (planned.points, planned.layout)]
            files[planned.download] = cached(
                [code, inputs, planned.facets, planned.title], partial(_map_file, results, planned)
            )
            files[planned.points_download] = cached(
                [code, inputs[0]], partial(_points_file, results, planned)
            )
            names = results.report.settings.maps[study].topic_names
            inputs = [results.saved[key].checksum for key in planned.keys]
            if planned.topics and planned.topics_download not in files:
                files[planned.topics_download] = json_text(results.topics(study, planned.topics)).encode()
            # The headline map is the first that did not fail.
            if planned.rows_download not in files and (
                rows := cached([code, "rows", inputs, names], partial(_rows_file, results, study, planned))
            ):
                files[planned.rows_download] = rows
    files |= {
        path: json_text(results.experiment(name)).encode()
        for path, name in results.plan.experiment_downloads.items()
    }
    return files | {"data/index.json": json_text({"format": FORMAT, "files": list(files)}).encode()}


def _rows_file(results: Results, study: str, planned: PlannedMap) -> bytes:
    found = results.map(study, planned)
    return row_file(found) if found.layout["coords"] else b""


def _points_file(results: Results, planned: PlannedMap) -> bytes:
    return json_text(results.value(planned.points)).encode()


def _map_file(results: Results, planned: PlannedMap) -> bytes:
    points, layout = results.value(planned.points), results.value(planned.layout)
    record: dict[str, Any] = {
        "format": FORMAT,
        "space": planned.facets["space"],
        "title": stock(planned.title),
    }
    record |= {name: value for name, value in layout.items() if name not in NOT_DOWNLOADED}
    record |= {name: points[name] for name in ("words", "labels", "groups", "chance") if name in points}
    record["neighbours"] = [split_neighbours(points, layout, row) for row in range(len(layout["coords"]))]
    return json_text(record).encode()
