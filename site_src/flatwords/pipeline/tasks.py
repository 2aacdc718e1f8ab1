"""Computing one result. This is what a worker runs, and the only module here that loads the mathematics."""

from base64 import b64encode
from collections.abc import Mapping
from functools import cache
from hashlib import sha256
from importlib.metadata import distributions, version
from itertools import islice
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from flatwords.config.report import Report
from flatwords.errors import FlatwordsError
from flatwords.files import digest, json_text
from flatwords.io.selection import Selection
from flatwords.io.simlex import SIMLEX_ALIKE
from flatwords.io.vectors import Vectors
from flatwords.metrics.describe import describe_layout, describe_points, failed_layout
from flatwords.metrics.layouts import same_geometry
from flatwords.neighbours import NeighbourIndex, make_index, unit_rows
from flatwords.pipeline.experiment_context import ReportContext
from flatwords.pipeline.experiment_loader import run_experiment
from flatwords.pipeline.jobs import (
    OWN_MAP,
    ExperimentTask,
    Job,
    MapTask,
    OwnMapTask,
    PlacementsTask,
    PointsTask,
    TopicsTask,
    VectorsTask,
)
from flatwords.pipeline.methods import method_versions
from flatwords.pipeline.plan import blocked_words
from flatwords.pipeline.quantise import agreement, bits_for, pack, quantise
from flatwords.pipeline.row_reader import RowReader
from flatwords.pipeline.store import Saved
from flatwords.reasons import explain
from flatwords.records import EXACT_ROWS, Layout, Metric, Points, reason
from flatwords.reducers.flatten import make_layout
from flatwords.reducers.registry import REDUCERS
from flatwords.topic_records import Placement, Topics
from flatwords.topics.placement import place_topics

LIBRARIES = (
    "numpy",
    "scipy",
    "scikit-learn",
    "openTSNE",
    "umap-learn",
    "numba",
    "pynndescent",
    "scikit-network",
    "onnxruntime",
)
FEWEST_PAIRS = 50
VECTORS_FORMAT = 1
PART_BYTES = 100_000
"""A browser unpacks a part in a few milliseconds, and a short list of words needs only some of them."""

_last_index: dict[str, NeighbourIndex] = {}


def compute_result(
    job: Job,
    reader: RowReader,
    needed: Mapping[str, Saved],
    previous: Saved | None,
    rows: Selection | None,
    rated_words: Vectors | None,
) -> Saved:
    """Return a job's result.

    `needed` holds the results in `job.needs`, and `previous` the outdated result that this one replaces. The build
    reads `rows`, and the `rated_words` that a reducer learns from, once for all the jobs that share them.
    """
    inputs = [needed[key] for key in job.needs]
    geometry, methods = None, job.versions
    value: Any
    with repeatable_threads(len(rows.words) if rows else 0):
        match job.task:
            case ExperimentTask():
                context = ReportContext(reader, job.task, needed)
                value, used = run_experiment(job.task.code, context, reader.report, job.task.name, previous)
                methods = methods | method_versions(*sorted(used))
            case VectorsTask() if rows:
                value = _published_vectors(rows)
            case PointsTask(pick) if rows:
                value = points_of(_shared_index(rows, pick.metric), rows)
                if previous and same_geometry(previous.value(), value):
                    geometry = previous.geometry
                geometry = geometry or digest(value)[:16]
            case TopicsTask(pick) if rows:
                value = topics_of(_shared_index(rows, pick.metric), rows, blocked_words(reader.report))
            case PlacementsTask():
                value = placements_of(*(one.value() for one in inputs))
            case MapTask(pick) | OwnMapTask(pick) if rows:
                value = _map(
                    job, reader.report, rows, _shared_index(rows, pick.metric), inputs, previous, rated_words
                )
                value = {name: entry for name, entry in value.items() if name != "title"}
                geometry = inputs[0].geometry
    try:
        text = json_text(value).encode()
    except ValueError as error:
        raise FlatwordsError(
            f"{job.name} came out with a number that is not finite, and was not saved."
        ) from error
    checksums = [one.checksum for one in inputs]
    return Saved(text, digest(text), methods, checksums, geometry, version("flatwords"), _libraries())


def repeatable_threads(rows: int) -> threadpool_limits:
    """Keep to one thread unless the rows are many. Sums split over threads round differently, and change results."""
    return threadpool_limits(None if rows > EXACT_ROWS else 1)


@cache
def _libraries() -> dict[str, str]:
    # onnxruntime is not installed on macOS 12, nor gensim on Python 3.14 until it is compiled.
    return {name: found.version for name in LIBRARIES for found in islice(distributions(name=name), 1)}


def forget_index() -> None:
    """Free the last neighbour search and its vectors, which for a large map take gigabytes."""
    _last_index.clear()


def _shared_index(rows: Selection, metric: Metric) -> NeighbourIndex:
    """Search for neighbours once for each run of jobs on the same vectors."""
    key = digest([metric, rows.matrix.shape, sha256(np.ascontiguousarray(rows.matrix).data).hexdigest()])
    if (index := _last_index.get(key)) is None:
        _last_index.clear()
        index = _last_index[key] = make_index(rows.matrix, metric)
    return index


def points_of(index: NeighbourIndex, rows: Selection) -> Points:
    """Describe some rows in their full space, with all that may be published of them."""
    points = describe_points(index, rows.words, rows.groups)
    if labels := rows.short_labels:
        points["labels"] = labels
    if details := rows.details:
        points["details"] = details
    points["picked"] = rows.picked
    return points


def topics_of(index: NeighbourIndex, rows: Selection, blocked: frozenset[str] = frozenset()) -> Topics:
    """Find the rows' topics, and name them without the `blocked` words."""
    from flatwords.topics.find import find_topics  # Loads scikit-network.

    return find_topics(index, rows.texts, vocabulary=not rows.collection, blocked=blocked)


def placements_of(topics: Topics, layout: Layout) -> list[list[Placement]]:
    """Judge how a layout draws each topic."""
    return place_topics(topics, np.array(layout["coords"])) if layout["coords"] else []


def _map(
    job: Job,
    report: Report,
    rows: Selection,
    index: NeighbourIndex,
    inputs: list[Saved],
    previous: Saved | None,
    rated_words: Vectors | None,
) -> Layout:
    """Make a map. Saved coordinates stay unless their vectors, reducer or settings have changed."""
    points, *first_seed = (one.value() for one in inputs)
    kept: Layout | None = None
    if previous and previous.geometry == inputs[0].geometry:
        changed = {name for name, now in job.versions.items() if previous.methods.get(name) != now}
        if not any(name == "own-map" or name.startswith("reducer.") for name in changed):
            kept = previous.value()
        same_settings = changed <= {"scores"} and all(
            kept and one["params"] == kept["params"] for one in first_seed
        )
        if kept and kept["coords"] and same_settings:
            return _rescored(index, points, kept)
    if isinstance(job.task, OwnMapTask):
        return _own_map(job.task, report, rows, index, points)
    assert isinstance(job.task, MapTask)
    return _reducer_map(job.task, index, points, first_seed, rated_words, kept)


def _rescored(index: NeighbourIndex, points: Points, old: Layout) -> Layout:
    coords = np.array(old["coords"])
    new = describe_layout(
        index, points, coords, reducer=old["reducer"], seed=old["seed"], params=old["params"]
    )
    if "grid" in old:
        new["grid"] = old["grid"]
        # Only this map's own entry can be brought up to date, since the other settings' maps were not saved.
        for tried in old["grid"]:
            if (
                tried.get("kept_10") == old["scores"]["kept"]
                and tried["params"].items() <= old["params"].items()
            ):
                tried["kept_10"] = new["scores"]["kept"]
                tried["by_seed"] = [tried["kept_10"], *tried.get("by_seed", [])[1:]]
    return new


def _own_map(
    task: OwnMapTask, report: Report, rows: Selection, index: NeighbourIndex, points: Points
) -> Layout:
    from flatwords.io.layouts import place, read_layout  # Loads pandas.

    path = report.file(task.file)
    layout = describe_layout(index, points, place(read_layout(path), rows), reducer=OWN_MAP)
    if layout["failure"]:
        raise FlatwordsError(
            f"{path}: this layout cannot be scored. {explain(layout['failure'])} Check its columns."
        )
    return layout


def _reducer_map(
    task: MapTask,
    index: NeighbourIndex,
    points: Points,
    first_seed: list[Layout],
    rated_words: Vectors | None,
    kept: Layout | None,
) -> Layout:
    pairs = None
    if rated_words:
        from flatwords.experiments.reducers import judged_pairs  # Loads openTSNE.

        pairs = judged_pairs(rated_words, points["words"])
    if pairs and len(pairs.rows) < FEWEST_PAIRS:
        failure = reason("too_few_pairs", fewest=FEWEST_PAIRS, count=len(pairs.rows))
        return failed_layout(failure, reducer=task.reducer, dims=task.dims, seed=task.seed)
    settings = REDUCERS[task.reducer].settings
    candidates = task.candidates or [{k: v for k, v in first_seed[0]["params"].items() if k in settings}]
    positive = [points["words"].index(word) for word in task.positive]
    layout = make_layout(
        index,
        points,
        task.reducer,
        task.dims,
        task.seed,
        candidates,
        pairs=pairs,
        positive=positive,
        kept=kept,
    )
    if pairs:
        layout["params"] |= {"training_pairs": len(pairs.rows), "alike_from": SIMLEX_ALIKE}
    return layout


def _published_vectors(rows: Selection) -> dict[str, Any]:
    """Round the vectors for the explorer's sums. docs/explorer.md gives the format."""
    units = unit_rows(rows.matrix)
    count, dims = units.shape
    bits = bits_for(count, dims)
    table = quantise(units, bits)
    part_rows = max(1, PART_BYTES * 8 // (dims * bits))
    return {
        "format": VECTORS_FORMAT,
        "rows": count,
        "dims": dims,
        "bits": bits,
        "agreement": agreement(units, table.restored()),
        "levels": table.levels.tolist(),
        "centres": table.centres.tolist(),
        "spreads": table.spreads.tolist(),
        "part_rows": part_rows,
        "parts": [
            b64encode(pack(table.codes[first : first + part_rows], bits)).decode()
            for first in range(0, count, part_rows)
        ],
    }
