"""Handing jobs to workers, each as soon as the results that it needs are in."""

import os
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from functools import cache
from typing import Any

from loky import cpu_count

from flatwords.errors import FlatwordsError
from flatwords.pipeline.jobs import ExperimentTask, Job, MapTask, PointsTask
from flatwords.pipeline.rows import RowReader
from flatwords.pipeline.store import Saved
from flatwords.pipeline.work import Order, fulfil
from flatwords.pipeline.workers import Started, WorkerPool
from flatwords.reducers.registry import REDUCERS

MOST_WORKERS = 4
"""Each worker holds its own libraries and tables, so memory would grow with a bigger machine's cores."""

SLOWEST_FIRST = ("faithful", "tsne", "mds", "isomap", "lle")

Finished = Iterator[tuple[Job, Saved, float]]


def compute(jobs: list[Job], picker: RowReader, saved: Mapping[str, Saved], crew: WorkerPool) -> Finished:
    """Yield each job with its result and seconds. The caller adds the result to `saved` before asking for more."""
    plotted, judged_words = cache(picker.plotted), cache(picker.judged_words)

    def order(job: Job) -> Order:
        task = job.task
        learns = isinstance(task, MapTask) and REDUCERS[task.reducer].learns_from_pairs
        pick = None if isinstance(task, ExperimentTask) else task.pick
        needed = {key: saved[key] for key in job.needs}
        return Order(
            job,
            picker,
            needed,
            plotted(pick) if pick else None,
            judged_words(pick.space) if pick and learns else None,
        )

    count = min(_worker_count(), len(jobs))
    if count == 1:
        yield from ((job, *fulfil(order(job))) for job in jobs)
        return
    # UMAP takes seconds to load in each process that runs it, so only the first worker does, and starts at once.
    # The others start on scikit-learn, which most reducers need.
    warm_ups = ["flatwords.reducers.pca"] * count
    if any(map(_is_umap, jobs)):
        warm_ups[0] = "flatwords.reducers.umap"
    try:
        started = crew.hire(warm_ups)
        for job in jobs:
            if isinstance(job.task, PointsTask):
                # Reads its rows while the workers start, and stops on a bad file before any long work.
                order(job)
        crew.meanwhile()
        yield from _share_out(jobs, started, order)
    except BrokenExecutor as error:
        raise FlatwordsError(
            "A worker was stopped from outside, most likely for want of memory. What had finished is saved. "
            "Build again, with FLATWORDS_WORKERS=1 or fewer words if it happens twice."
        ) from error


def _share_out(jobs: list[Job], started: list[Started], order: Callable[[Job], Order]) -> Finished:
    waiting = sorted(jobs, key=_urgency)
    unfinished = {job.key for job in jobs}
    workers = [worker for worker, _ in started]
    running: dict[Future[Any], tuple[Any, Job | None]] = {warm: (worker, None) for worker, warm in started}
    while unfinished:
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            _, finished = running.pop(future)
            outcome = future.result()
            if finished:
                yield finished, outcome[0], outcome[1]
                unfinished.remove(finished.key)
        for worker in workers:
            if any(worker is busy for busy, _ in running.values()):
                continue
            ready = (job for job in waiting if unfinished.isdisjoint(job.needs))
            if chosen := next((job for job in ready if worker is workers[0] or not _is_umap(job)), None):
                waiting.remove(chosen)
                running[worker.submit(fulfil, order(chosen))] = (worker, chosen)


def _is_umap(job: Job) -> bool:
    return isinstance(job.task, MapTask) and job.task.reducer == "umap"


def _urgency(job: Job) -> int:
    """Start with what others wait for and what takes longest, so that the workers end together."""
    if isinstance(job.task, PointsTask):
        return -3
    if _is_umap(job):
        return -2
    if isinstance(job.task, MapTask):
        return (
            SLOWEST_FIRST.index(job.task.reducer) if job.task.reducer in SLOWEST_FIRST else len(SLOWEST_FIRST)
        )
    return -1


def _worker_count() -> int:
    asked = os.environ.get("FLATWORDS_WORKERS") or str(min(cpu_count(), MOST_WORKERS))
    if not asked.isdecimal() or int(asked) < 1:
        raise FlatwordsError(f'FLATWORDS_WORKERS is "{asked}". Set it to a whole number from 1, or unset it.')
    return int(asked)
