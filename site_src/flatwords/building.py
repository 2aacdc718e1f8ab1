"""A build, from top to bottom."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from flatwords.cache import cache_folder, forget_old
from flatwords.config.report import Report, Settings, load_report
from flatwords.config.validation import validate
from flatwords.errors import raise_problems
from flatwords.files import digest
from flatwords.pipeline.update import Stock, prune, take_stock, update
from flatwords.pipeline.view import Results
from flatwords.pipeline.workers import WorkerPool
from flatwords.privacy.gitignore import allow_list_refreshed
from flatwords.site.inputs import site_inputs
from flatwords.site.publish import claim, publish, why_behind


@dataclass(frozen=True)
class Request:
    folder: Path
    output: Path
    data: Path | None = None
    fresh: bool = False
    prune: bool = False
    saved_only: bool = False
    site_url: str | None = None


@dataclass(frozen=True)
class Outcome:
    stock: Stock
    results: Results
    pruned: int
    files: dict[str, bytes] | None
    """The site, or None if the one in place was already up to date."""


def build(request: Request) -> Outcome:
    with allow_list_refreshed(request.folder, request.output):
        return _build(request)


def _build(request: Request) -> Outcome:
    report = load_report(request.folder)
    site = _site_settings(report, request)
    output = request.output.resolve()
    with _one_build_at_a_time(report.content.resolve(), output), closing(WorkerPool(_prepare_pages)) as crew:
        claim(output, report.content)
        stock = take_stock(report, request.data)
        if request.saved_only:
            raise_problems(
                [f"{reason}. Build without --saved-only, and commit the results." for reason in _stale(stock)]
            )
        else:
            stock = update(stock, crew, request.fresh)
        results = _results(stock)
        inputs = site_inputs(results, site)
        files = None
        if why_behind(output, inputs):
            from flatwords.site.site import make_site

            files = make_site(results, site, crew.keep_one())
            publish(output, files, inputs)
            forget_old()
        return Outcome(stock, results, prune(stock) if request.prune else 0, files)


def check(request: Request) -> list[str]:
    """Say how the results or the site are behind their sources. Writes nothing, and downloads nothing."""
    report = load_report(request.folder)
    stock = take_stock(report, request.data, remember=False)
    return _stale(stock) or why_behind(
        request.output, site_inputs(_results(stock), _site_settings(report, request))
    )


def _prepare_pages() -> None:
    from flatwords.site.site import prepare

    prepare()


def _stale(stock: Stock) -> list[str]:
    reasons = [stock.describe_stale(job) for job in stock.stale]
    return (
        reasons if len(reasons) <= 6 else [*reasons[:5], f"{len(reasons) - 5} more results are out of date"]
    )


def _results(stock: Stock) -> Results:
    return Results(stock.report, stock.plan, stock.saved, stock.supplies)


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
