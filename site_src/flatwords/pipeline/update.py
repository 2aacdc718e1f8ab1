"""Bringing a report's saved results up to date, and nothing more."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from flatwords.config.report import Report
from flatwords.errors import FlatwordsError, raise_problems
from flatwords.pipeline import store
from flatwords.pipeline.jobs import Job, Plan
from flatwords.pipeline.plan import make_plan
from flatwords.pipeline.progress import progress
from flatwords.pipeline.sources import SourceStatus, obtain, record_fingerprints, survey
from flatwords.pipeline.store import Saved
from flatwords.pipeline.workers import WorkerPool


@dataclass
class Stock:
    """A report's plan, and how much of it is saved."""

    report: Report
    supplies: dict[str, SourceStatus]
    plan: Plan
    saved: dict[str, Saved] = field(default_factory=dict)
    """The results that are up to date."""
    paths: dict[str, Path] = field(default_factory=dict)
    damaged: set[str] = field(default_factory=set)
    computed: list[Job] = field(default_factory=list)
    kept: list[Job] = field(default_factory=list)
    """What a fresh build could not recompute for want of a source."""

    @property
    def folder(self) -> Path:
        return self.report.content / "results"

    @property
    def stale(self) -> list[Job]:
        return [job for key, job in self.plan.jobs.items() if key not in self.saved]

    def describe_stale(self, job: Job) -> str:
        if job.key in self.damaged:
            return f"{self.paths[job.key]} is damaged"
        return f"{job.name} is missing or out of date"

    def admit(self, job: Job) -> None:
        """Take a job's saved result as up to date, if it is whole and was made from the results now in hand."""
        if job.key not in self.paths or not all(key in self.saved for key in job.needs):
            return
        result = store.load(self.paths[job.key], job.key)
        if result is None:
            self.damaged.add(job.key)
        elif result.inputs == [self.saved[key].checksum for key in job.needs]:
            self.saved[job.key] = result


def take_stock(report: Report, data: Path | None, remember: bool = True) -> Stock:
    return _stock_for(report, survey(report, data, remember))


def update(stock: Stock, crew: WorkerPool, fresh: bool = False) -> Stock:
    """Compute what is missing or out of date, or with `fresh` everything whose source can be had."""
    stock, unobtainable = _obtain_sources(stock, fresh)
    _refuse_stale(stock, unobtainable)
    if fresh:
        held = _with_needs(
            stock.plan, (job for job in stock.plan.jobs.values() if unobtainable.keys() & job.sources)
        )
        stock.kept = [job for key, job in stock.plan.jobs.items() if key in held and key in stock.saved]
        stock.saved = {job.key: stock.saved[job.key] for job in stock.kept}
    if stock.stale:
        _compute(stock, crew, fresh)
    # Last, so that a build which dies on a new source leaves the old source's results usable.
    record_fingerprints(stock.report, stock.supplies, forget_unused=False)
    return stock


def unused_files(stock: Stock) -> list[Path]:
    return [path for key, path in store.saved_files(stock.folder) if key not in stock.plan.jobs]


def prune(stock: Stock) -> int:
    unused = unused_files(stock)
    for path in [*unused, *stock.folder.rglob(".flatwords-*")]:
        path.unlink()
    record_fingerprints(stock.report, stock.supplies, forget_unused=True)
    return len(unused)


def _stock_for(report: Report, supplies: dict[str, SourceStatus]) -> Stock:
    stock = Stock(report, supplies, make_plan(report, supplies))
    stock.paths = dict(store.saved_files(stock.folder))
    for job in stock.plan.jobs.values():
        stock.admit(job)
    return stock


def _obtain_sources(stock: Stock, fresh: bool) -> tuple[Stock, dict[str, str]]:
    """Fetch the absent sources that the work needs. Returns why, for each that cannot be had."""
    unobtainable: dict[str, str] = {}
    while True:
        jobs = stock.plan.jobs.values() if fresh else stock.stale
        absent = (name for job in jobs for name in job.sources if not stock.supplies[name].files)
        name = next((name for name in absent if name not in unobtainable), None)
        if name is None:
            return stock, unobtainable
        try:
            # What arrives may differ from what was recorded, which outdates more, so plan again.
            stock = _stock_for(stock.report, stock.supplies | {name: obtain(stock.supplies[name])})
        except FlatwordsError as error:
            unobtainable[name] = str(error)


def _refuse_stale(stock: Stock, unobtainable: dict[str, str]) -> None:
    problems = []
    for name, reason in unobtainable.items():
        if waiting := [job for job in stock.stale if name in job.sources]:
            others = f", and {len(waiting) - 1:,} more will need it too" if len(waiting) > 1 else ""
            problems.append(f"{reason} It is needed because {stock.describe_stale(waiting[0])}{others}.")
    raise_problems(problems)


def _with_needs(plan: Plan, jobs: Iterable[Job]) -> set[str]:
    keys = {job.key for job in jobs}
    for job in reversed(plan.jobs.values()):
        if job.key in keys:
            keys.update(job.needs)
    return keys


def _compute(stock: Stock, crew: WorkerPool, fresh: bool) -> None:
    from flatwords.pipeline.compute import compute
    from flatwords.pipeline.rows import RowReader

    picker = RowReader(stock.report, stock.supplies)
    # A result that is out of date only through what it needs may prove sound, once that comes out as before.
    doubted = (
        []
        if fresh
        else [job for job in stock.stale if job.key in stock.paths and job.key not in stock.damaged]
    )
    with progress(len(stock.stale)) as tell:
        while True:
            for job in doubted:
                if job.key not in stock.saved:
                    stock.admit(job)
            if not stock.stale:
                return
            later: set[str] = set()
            for job in stock.stale:
                if later.intersection(job.needs) or (
                    job in doubted and not stock.saved.keys() >= set(job.needs)
                ):
                    later.add(job.key)
            jobs = [job for job in stock.stale if job.key not in later]
            for job, result, seconds in compute(jobs, picker, stock.saved, crew):
                store.save(stock.paths.setdefault(job.key, store.new_path(stock.folder, job)), job, result)
                stock.saved[job.key] = result
                stock.computed.append(job)
                tell(job.name, seconds)
