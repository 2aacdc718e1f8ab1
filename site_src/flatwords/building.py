"""A build, from top to bottom."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from flatwords.cache import cache_folder, forget_old
from flatwords.config.report import Report, Settings, load_report
from flatwords.config.validation import validate
from flatwords.errors import raise_problems
from flatwords.files import digest
from flatwords.pipeline.jobs import Job
from flatwords.pipeline.obtain import obtain_sources
from flatwords.pipeline.progress import shown_if_slow
from flatwords.pipeline.status import load_results, missing_jobs, pending_jobs, unused_files, why_pending
from flatwords.pipeline.tidy import prune, tidy
from flatwords.pipeline.view import Results
from flatwords.privacy.allowed import allow_list_refreshed
from flatwords.privacy.upgrade import upgrade_copies
from flatwords.site.inputs import site_inputs
from flatwords.site.old_chapters import correct_old_chapters
from flatwords.site.publish import claim, publish, why_behind


@dataclass(frozen=True)
class Request:
    """The options of `flatwords build`."""

    folder: Path
    output: Path
    data: Path | None = None
    fresh: bool = False
    prune: bool = False
    saved_only: bool = False
    site_url: str | None = None


@dataclass(frozen=True)
class Outcome:
    """What a build did."""

    results: Results
    computed: list[Job]
    set_aside: int
    """How many results fell out of use."""
    pruned: int
    files: dict[str, bytes] | None
    """The site, or None if the one in place was already up to date."""


def build(request: Request) -> Outcome:
    """Bring a report's results and site up to date."""
    with allow_list_refreshed(request.folder, request.output):
        return _build(request)


def _build(request: Request) -> Outcome:
    report = load_report(request.folder)
    output = request.output.resolve()
    with _one_build_at_a_time(report.content.resolve(), output):
        claim(output, report.content)
        with shown_if_slow("Checking the sources and the saved results"):
            results = load_results(report, request.data)
        correct_old_chapters(results)
        results = upgrade_copies(results, request.data)
        site = _site_settings(results.report, request)
        computed = []
        if request.saved_only:
            reasons = _reasons(results, missing_jobs(results))
            raise_problems([f"{one}. Build without --saved-only, and commit the results." for one in reasons])
        else:
            if missing_jobs(results):
                from flatwords.withdrawn_words import refuse_withdrawn_words

                refuse_withdrawn_words(results)
            results = obtain_sources(results, request.fresh)
            if pending := pending_jobs(results, request.fresh):
                from flatwords.pipeline.run import run_jobs  # Loads NumPy, which other builds do without.

                computed = run_jobs(results, pending, request.fresh)
        set_aside = tidy(results)
        inputs = site_inputs(results, site)
        files = None
        if why_behind(output, inputs):
            from flatwords.site.site import make_site

            with shown_if_slow("Making the pages"):
                files = make_site(results, site)
                publish(output, files, inputs)
            forget_old()
        return Outcome(results, computed, set_aside, prune(results) if request.prune else 0, files)


def check(request: Request) -> list[str]:
    """Say how the results or the site are behind their sources. Writes nothing, and downloads nothing."""
    report = load_report(request.folder)
    results = load_results(report, request.data, remember=False)
    if results.converted:
        return ["the results are in the format of an earlier Flatwords, which a build converts"]
    if reasons := _reasons(results, pending_jobs(results)):
        return reasons
    if unused := unused_files(results):
        return [f"{unused[0]} is no longer used"]
    if not all(saved.path and report.content in saved.path.parents for saved in results.saved.values()):
        return ["some results that were set aside are in use again"]
    return why_behind(request.output, site_inputs(results, _site_settings(report, request)))


def _reasons(results: Results, jobs: list[Job]) -> list[str]:
    shown = jobs if len(jobs) <= 6 else jobs[:5]
    reasons = [why_pending(results, job) for job in shown]
    return reasons if shown is jobs else [*reasons, f"{len(jobs) - 5} more results are out of date"]


def _site_settings(report: Report, request: Request) -> Settings:
    if not request.site_url:
        return report.settings
    return report.settings.model_copy(
        update={"url": validate(Settings, {"url": request.site_url}, "--site-url").url}
    )


@contextmanager
def _one_build_at_a_time(*folders: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

    with ExitStack() as held:
        for folder in dict.fromkeys(folders):
            try:
                lock = FileLock(cache_folder() / "locks" / digest(bytes(folder)))
                held.enter_context(lock.acquire(timeout=0))
            except Timeout:
                print(f"Another build is using {folder}. Waiting for it to finish.", flush=True)
                held.enter_context(lock.acquire())
            except OSError as error:
                print(
                    f"The cache, {cache_folder()}, cannot be written ({error.strerror}). Builds will be slower, "
                    "and two must not run at once. Set FLATWORDS_CACHE to a folder that can be.",
                    flush=True,
                )
                break
        yield
