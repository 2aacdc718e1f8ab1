"""Making sure, before anything is computed, that the sources and code which it needs are at hand."""

from flatwords.errors import FlatwordsError, raise_problems
from flatwords.pipeline.experiment_code import how_to_supply
from flatwords.pipeline.jobs import ExperimentTask
from flatwords.pipeline.sources import obtain
from flatwords.pipeline.status import (
    absent_code,
    absent_sources,
    missing_jobs,
    pending_jobs,
    results_for,
    why_pending,
)
from flatwords.pipeline.view import Results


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
