"""Matching a plan with the saved results: which are missing, and which a build should compute."""

from collections.abc import Iterable
from pathlib import Path

from flatwords.config.report import Report
from flatwords.pipeline import store
from flatwords.pipeline.jobs import ExperimentTask, Job
from flatwords.pipeline.migration import format_1_results
from flatwords.pipeline.plan import make_plan
from flatwords.pipeline.sources import SourceStatus, find_sources
from flatwords.pipeline.view import Results


def load_results(report: Report, data: Path | None, remember: bool = True) -> Results:
    """Plan a report, and load what is saved of it. Writes nothing to the report, and downloads nothing."""
    return results_for(report, find_sources(report, data, remember))


def results_for(report: Report, sources: dict[str, SourceStatus]) -> Results:
    """Do what `load_results` does, with the sources given."""
    plan, paths = make_plan(report, sources), store.paths_by_key(report)
    saved = {key: one for key in plan.jobs if key in paths and (one := store.load(paths[key], key))}
    if len(saved) < len(plan.jobs):
        others = {key: path for key, path in paths.items() if key not in plan.jobs}
        saved = format_1_results(report, sources, plan, others) | saved
    return Results(report, plan, saved, sources)


def missing_jobs(results: Results) -> list[Job]:
    """List the jobs with no result that may be published: none is saved, or it rests on other results than these."""
    missing: dict[str, Job] = {}
    for key, job in results.plan.jobs.items():
        if not missing.keys().isdisjoint(job.needs) or not results.matches_inputs(job):
            missing[key] = job
    return list(missing.values())


def pending_jobs(results: Results, fresh: bool = False) -> list[Job]:
    """List the missing jobs, the outdated ones (or with `fresh` all) that can be redone, and what rests on those.

    A result whose source or code is absent is kept, and so is everything that it was made from.
    """
    jobs, missing = results.plan.jobs, {job.key: job for job in missing_jobs(results)}
    held = _with_needs(
        results, (job for job in jobs.values() if absent_sources(results, job) or absent_code(job))
    )
    outdated = {key for key, job in jobs.items() if key in results.saved and results.is_outdated(job)}
    # A new map is drawn from the rows as they are read today, so its points must be today's too.
    held -= outdated & {
        key for job in missing.values() if not isinstance(job.task, ExperimentTask) for key in job.needs
    }
    pending: dict[str, Job] = {}
    for key, job in jobs.items():
        redone = (fresh or key in outdated) and key not in held and (held & outdated).isdisjoint(job.needs)
        if key in missing or redone or not pending.keys().isdisjoint(job.needs):
            pending[key] = job
    return list(pending.values())


def absent_sources(results: Results, job: Job) -> list[str]:
    """List the sources that a job opens and that are not on this computer."""
    return [name for name in job.sources if not results.sources[name].files]


def absent_code(job: Job) -> bool:
    """Tell whether a job is an experiment whose Python file is not in the report."""
    return isinstance(job.task, ExperimentTask) and not job.task.code.path.is_file()


def why_pending(results: Results, job: Job) -> str:
    """Say why a job has to be run."""
    if job.key not in results.saved and (path := store.paths_by_key(results.report).get(job.key)):
        return f"{path} is damaged"
    return f"{job.name} is missing or out of date"


def unused_files(results: Results) -> list[Path]:
    """List the files among the results in use that no job needs."""
    files = store.saved_files(store.results_folder(results.report))
    return [path for key, path in files if key not in results.plan.jobs]


def _with_needs(results: Results, jobs: Iterable[Job]) -> set[str]:
    keys = {job.key for job in jobs}
    for job in reversed(results.plan.jobs.values()):
        if job.key in keys:
            keys.update(job.needs)
    return keys
