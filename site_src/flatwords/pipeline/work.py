"""Computing one result. This is what a worker process runs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from importlib.metadata import version
from time import perf_counter
from typing import Any

from threadpoolctl import threadpool_limits

from flatwords.errors import FlatwordsError
from flatwords.files import digest, json_text
from flatwords.io.selection import Selection
from flatwords.io.vectors import Vectors
from flatwords.pipeline.jobs import ExperimentTask, Job, MapTask, OwnMapTask, PointsTask, VectorsTask
from flatwords.pipeline.rows import RowReader
from flatwords.pipeline.store import Saved

MAKERS = {
    PointsTask: "points",
    VectorsTask: "vectors",
    MapTask: "layout",
    OwnMapTask: "own_layout",
    ExperimentTask: "experiment",
}
LIBRARIES = (
    "numpy",
    "scipy",
    "scikit-learn",
    "openTSNE",
    "umap-learn",
    "numba",
    "scikit-network",
    "onnxruntime",
)


@dataclass(frozen=True)
class Order:
    """A job with what it needs. Rows are read once, by the process that hands out the work."""

    job: Job
    picker: RowReader
    saved: Mapping[str, Saved]
    selection: Selection | None
    judged_words: Vectors | None


def fulfil(order: Order) -> tuple[Saved, float]:
    """Return the result, and the seconds that it took."""
    started = perf_counter()
    job = order.job
    make: Callable[[], Any] = import_module(f"flatwords.pipeline.makers.{MAKERS[type(job.task)]}").prepare(
        order
    )
    # One thread, however many workers there are, so that their number cannot change a result.
    # The limit reaches only libraries that are already loaded, which is why preparing is a step of its own.
    with threadpool_limits(1):
        value = make()
    try:
        text = json_text(value).encode()
    except ValueError as error:
        raise FlatwordsError(
            f"{job.name} came out with a number that is not finite, and was not saved."
        ) from error
    inputs = [order.saved[key].checksum for key in job.needs]
    return Saved(digest(text), inputs, _library_versions(), text), perf_counter() - started


@cache
def _library_versions() -> dict[str, str]:
    return {name: version(name) for name in LIBRARIES}
