"""Running the pending jobs: in which order, in which process, and on which rows."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from time import perf_counter
from typing import Any

from flatwords.errors import FlatwordsError
from flatwords.io.selection import Selection
from flatwords.pipeline import store
from flatwords.pipeline.jobs import ExperimentTask, Job, MapTask, OwnMapTask, Pick, PointsTask
from flatwords.pipeline.progress import progress, shown_if_slow
from flatwords.pipeline.row_reader import RowReader
from flatwords.pipeline.site_size import site_bytes, size_warning
from flatwords.pipeline.view import Results
from flatwords.pipeline.workers import run_parallel, worker_count
from flatwords.records import EXACT_ROWS
from flatwords.reducers.registry import REDUCERS

SLOWEST_FIRST = ("umap", "faithful", "tsne", "topics", "mds", "isomap", "lle")

Finished = tuple[Job, store.Saved, float]
"""A job, its result, and the seconds that it took."""


def run_jobs(results: Results, pending: list[Job], fresh: bool = False) -> list[Job]:
    """Run the pending jobs, stage by stage, and return those that ran.

    Each result is written, and added to `results.saved`, as soon as it is finished.
    """
    workers, computed = min(worker_count(), len(pending)), []
    reader = RowReader(results.report, results.sources)
    rows, judged_words = _read_rows(results, pending, reader), cache(reader.judged_words)
    large = {job.key for job in pending if job.pick and len(rows[job.pick].words) > EXACT_ROWS}
    large |= {job.key for job in pending if large & set(job.needs)}

    def call_for(job: Job) -> Callable[[], Finished]:
        task, needed = job.task, {key: results.saved[key] for key in job.needs}
        previous = None if fresh else results.saved.get(job.key)
        learns = isinstance(task, MapTask) and REDUCERS[task.reducer].learns_from_pairs
        rated_words = judged_words(job.pick.space) if job.pick and learns else None
        return partial(_timed, job, reader, needed, previous, job.pick and rows[job.pick], rated_words)

    with progress(len(pending)) as tell:
        for stage in _stages(pending):
            # A result that was in doubt only through its inputs stands if those came out as before.
            jobs = [
                job for job in stage if fresh or not results.matches_inputs(job) or results.is_outdated(job)
            ]
            # A large job uses every core itself, and a worker would need a copy of its vectors.
            here = (call_for(job)() for job in jobs if job.key in large)
            calls = [call_for(job) for job in jobs if job.key not in large]
            for job, saved, seconds in chain(
                here, run_parallel(calls, workers, _load_libraries) if calls else ()
            ):
                results.saved[job.key] = replace(saved, path=store.save(results.report, job, saved))
                computed.append(job)
                tell(job.name, seconds)
    if large:
        from flatwords.pipeline.tasks import forget_index

        forget_index()
    return computed


def _read_rows(results: Results, jobs: list[Job], reader: RowReader) -> dict[Pick, Selection]:
    """Read each set of rows once. Whatever is wrong with them is said before any text is embedded."""
    with shown_if_slow("Reading the rows"):
        picked = {pick: reader.picked(pick) for pick in dict.fromkeys(job.pick for job in jobs) if pick}
    planned = [one.points for study in results.plan.studies.values() for one in study]
    estimate = 0
    for job in jobs:
        if isinstance(job.task, PointsTask):
            estimate += site_bytes(picked[job.task.pick], planned.count(job.key))
        elif isinstance(job.task, MapTask):
            for word in set(job.task.positive).difference(picked[job.task.pick].words):
                raise FlatwordsError(
                    f'{results.report.path}: "positive" names "{word}", which is not plotted. Name another.'
                )
    if warning := size_warning(estimate):
        print(warning, flush=True)
    return {pick: reader.with_vectors(pick, picked.pop(pick)) for pick in list(picked)}


def _stages(jobs: list[Job]) -> list[list[Job]]:
    """Group jobs so that each comes after those that it needs. Points come first, since every map waits for them."""
    depths: dict[str, int] = {}
    stages: dict[int, list[Job]] = {}
    for job in jobs:
        after = max((depths.get(key, 0) for key in job.needs), default=0)
        depths[job.key] = 0 if isinstance(job.task, PointsTask) else after + 1
        stages.setdefault(depths[job.key], []).append(job)
    places = {key: place for place, key in enumerate(depths)}

    def order(job: Job) -> tuple[int, int]:
        # Maps of the same points stay together, to share a neighbour search.
        # Slow jobs lead, so that the workers end together.
        # An author's own files and code lead too, so that a mistake in them shows before the long work.
        if isinstance(job.task, ExperimentTask | OwnMapTask) or not job.needs:
            return -2, 0
        method = job.task.reducer if isinstance(job.task, MapTask) else job.name.partition("/")[0]
        speed = SLOWEST_FIRST.index(method) if method in SLOWEST_FIRST else len(SLOWEST_FIRST)
        return places.setdefault(job.needs[0], len(places)), speed

    return [sorted(stages[depth], key=order) for depth in sorted(stages)]


# These two run in the workers. They import late, so that the build itself never waits for the mathematics to load.


def _load_libraries() -> None:
    import flatwords.pipeline.tasks
    import flatwords.reducers.pca  # noqa: F401


def _timed(job: Job, *inputs: Any) -> Finished:
    from flatwords.pipeline.tasks import compute_result

    started = perf_counter()
    return job, compute_result(job, *inputs), perf_counter() - started
