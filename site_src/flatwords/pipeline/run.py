"""Bringing a report's results up to date: obtain the sources, compute what is pending, and tidy the files."""

import shutil
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from time import perf_counter
from typing import Any

from flatwords.errors import FlatwordsError, raise_problems
from flatwords.pipeline import store
from flatwords.pipeline.experiment_code import how_to_supply, record_code
from flatwords.pipeline.jobs import ExperimentTask, Job, MapTask, OwnMapTask, Pick, PlacementsTask, PointsTask
from flatwords.pipeline.progress import progress
from flatwords.pipeline.sources import obtain, record_sources
from flatwords.pipeline.status import (
    absent_code,
    absent_sources,
    missing_jobs,
    pending_jobs,
    results_for,
    unused_files,
    why_pending,
)
from flatwords.pipeline.view import Results
from flatwords.records import EXACT_ROWS
from flatwords.reducers.registry import REDUCERS

SLOWEST_FIRST = ("umap", "faithful", "tsne", "topics", "mds", "isomap", "lle")

Finished = tuple[Job, store.Saved, float]
"""A job, its result, and the seconds that it took."""


def obtain_sources(results: Results, fresh: bool = False) -> Results:
    """Fetch the absent sources that missing results need, or raise an error that says how to supply them.

    With `fresh`, others are fetched too if they can be, except where an extract is on record.
    """
    failures: dict[str, str] = {}
    while True:
        _require_code(results)
        needed = [name for job in pending_jobs(results) for name in absent_sources(results, job)]
        if fresh:
            others = (name for job in results.plan.jobs.values() for name in absent_sources(results, job))
            needed += [name for name in others if not results.sources[name].extract]
        if not (name := next((name for name in needed if name not in failures), None)):
            break
        try:
            found = obtain(results.sources[name])
        except FlatwordsError as error:
            failures[name] = str(error)
        else:
            # What arrives may differ from what was recorded, which changes keys.
            results = results_for(results.report, {**results.sources, name: found})
    problems = []
    for name, failure in failures.items():
        if waiting := [job for job in missing_jobs(results) or pending_jobs(results) if name in job.sources]:
            others_too = f", and {len(waiting) - 1:,} more will need it too" if len(waiting) > 1 else ""
            problems.append(f"{failure} It is needed because {why_pending(results, waiting[0])}{others_too}.")
    raise_problems(problems)
    return results


def _require_code(results: Results) -> None:
    report = results.report
    raise_problems(
        [
            f"{report.path}: [experiments.{job.task.name}] has no saved result for its present inputs and settings. "
            + how_to_supply(report, job.task.code)
            for job in pending_jobs(results)
            if isinstance(job.task, ExperimentTask) and absent_code(job)
        ]
    )


def compute_pending(results: Results, fresh: bool = False) -> list[Job]:
    """Run the pending jobs, stage by stage, and return those that ran.

    Each result is written, and added to `results.saved`, as soon as it is finished.
    """
    if not (pending := pending_jobs(results, fresh)):
        return []
    # joblib loads NumPy, which a build with nothing to compute does without.
    from flatwords.pipeline.workers import run_parallel, worker_count

    workers, computed = min(worker_count(), len(pending)), []
    # Before the bar below, since embedding texts shows a bar of its own.
    call_for, large = _call_maker(results, pending, fresh)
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


def tidy(results: Results) -> int:
    """Leave exactly the planned results in content/results/, and return how many others were moved out."""
    report = results.report
    for key, job in results.plan.jobs.items():
        saved, path = results.saved[key], store.job_path(report, job)
        if saved.path is None:
            store.save(report, job, saved)
        elif saved.path != path:
            store.move(saved.path, path)
    folders = store.unused_folder(report), store.results_folder(report)
    for key, path in (file for folder in folders for file in store.saved_files(folder)):
        if key in results.plan.jobs and path != store.job_path(report, results.plan.jobs[key]):
            # An earlier version of a result, under an earlier name or set aside.
            set_aside = not path.is_relative_to(store.results_folder(report))
            for file in (path, *(store.parts_of(path) if set_aside else ())):
                file.unlink()
    unused = unused_files(results)
    for path in unused:
        store.move(path, store.unused_folder(report, create=True) / path.parent.name / path.name)
    store.remove_leftovers(report, results.saved)
    # Last, so that a build which dies on a new source leaves the old source's results usable.
    record_sources(report, results.sources)
    record_code(report, results.plan.experiment_code.values())
    return len(unused)


def prune(results: Results) -> int:
    """Delete the unused results, and return how many there were."""
    folder = store.unused_folder(results.report)
    count = len(store.saved_files(folder))
    if folder.exists():
        shutil.rmtree(folder)
    return count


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


def _call_maker(
    results: Results, jobs: list[Job], fresh: bool
) -> tuple[Callable[[Job], Callable[[], Finished]], set[str]]:
    """Return a function that binds a job to its inputs, and the keys of the jobs on large maps.

    Each set of rows is read once, here and not in a worker.
    """
    from flatwords.pipeline.row_reader import RowReader

    reader = RowReader(results.report, results.sources)
    plotted, judged_words = cache(reader.plotted), cache(reader.judged_words)
    _warn_of_size(results, jobs, plotted, replace(reader, embeds=False).plotted)
    large = {
        job.key
        for job in jobs
        if not isinstance(job.task, ExperimentTask | PlacementsTask)
        and len(plotted(job.task.pick).words) > EXACT_ROWS
    }
    large |= {job.key for job in jobs if large & set(job.needs)}

    def call_for(job: Job) -> Callable[[], Finished]:
        task, needed = job.task, {key: results.saved[key] for key in job.needs}
        previous = None if fresh else results.saved.get(job.key)
        if isinstance(task, ExperimentTask | PlacementsTask):
            return partial(_timed, job, reader, needed, previous, None, None)
        for word in (
            set(task.positive).difference(plotted(task.pick).words) if isinstance(task, MapTask) else ()
        ):
            raise FlatwordsError(
                f'{results.report.path}: "positive" names "{word}", which is not plotted. Name another.'
            )
        learns = isinstance(task, MapTask) and REDUCERS[task.reducer].learns_from_pairs
        rated_words = judged_words(task.pick.space) if learns else None
        return partial(_timed, job, reader, needed, previous, plotted(task.pick), rated_words)

    return call_for, large


def _warn_of_size(
    results: Results, jobs: list[Job], plotted: Callable[[Pick], Any], unembedded: Callable[[Pick], Any]
) -> None:
    """Warn of a site that would be too large to publish. Texts are read without vectors, to warn before embedding."""
    from flatwords.pipeline.site_size import site_bytes, size_warning

    estimate = 0
    for job in jobs:
        if isinstance(job.task, PointsTask):
            read = unembedded if results.report.settings.spaces[job.task.pick.space].model else plotted
            maps = sum(one.points == job.key for study in results.plan.studies.values() for one in study)
            estimate += site_bytes(read(job.task.pick), maps)
    if warning := size_warning(estimate):
        print(warning, flush=True)


# These two run in the workers. They import late, so that the build itself never waits for the mathematics to load.


def _load_libraries() -> None:
    import flatwords.pipeline.tasks
    import flatwords.reducers.pca  # noqa: F401


def _timed(job: Job, *inputs: Any) -> Finished:
    from flatwords.pipeline.tasks import compute

    started = perf_counter()
    return job, compute(job, *inputs), perf_counter() - started
