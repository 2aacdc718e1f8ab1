"""Every file of a report's site, made in memory and checked before anything is written."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

from flatwords.cache import cached
from flatwords.config.report import Report, Settings
from flatwords.config.validation import NAME
from flatwords.errors import FlatwordsError, raise_problems
from flatwords.figures.draw import draw_figure
from flatwords.figures.drawing import Drawing
from flatwords.files import content_digest, digest, json_text, read_text
from flatwords.languages import load_language, using
from flatwords.messages import stock
from flatwords.pipeline.view import Results
from flatwords.site.binding import bind
from flatwords.site.chapter import SOURCES_PAGE, Chapter, Figure, Heading
from flatwords.site.compose import Composed, compose
from flatwords.site.downloads import download_files
from flatwords.site.figure_sources import sources_page
from flatwords.site.inputs import chapter_files, code_digest, image_files
from flatwords.site.links import broken_links, linked_path
from flatwords.site.names import chapter_names
from flatwords.site.reads import Read, RecordingResults
from flatwords.site.render import render_site

LARGEST_CACHED = 40_000_000
"""In characters."""


@dataclass
class _ChapterError(Exception):
    """Keeps a chapter with mistakes out of the cache. What could be made of it still has its links checked."""

    page: Composed | None
    problems: list[str]


@dataclass
class _TooLargeError(Exception):
    """Keeps a value out of the cache."""

    value: Any


def make_site(results: Results, site: Settings) -> dict[str, bytes]:
    """Return the site's files by path."""
    with in_its_language(site, results.report) as translated:
        return _site_files(results, translated)


@contextmanager
def in_its_language(site: Settings, report: Report) -> Iterator[Settings]:
    """Make pages in a site's language until the block ends. Yields its settings, with a stock title translated."""
    with using(load_language(site.language, report.content)):
        yield site.model_copy(update={"title": stock(site.title)})


def _site_files(results: Results, site: Settings) -> dict[str, bytes]:
    report, code = results.report, code_digest()
    pages, problems = compose_chapters(results, code)
    files = download_files(results, code)
    images = image_files(report)
    linked = {linked_path(address) for page in pages for address, _ in page.links}
    files |= {name: path.read_bytes() for name, path in images.items() if name in linked}
    # Otherwise links to the chapter that failed would all be called broken.
    if len(pages) == len(_chapter_pages(report)):
        if any(page.chapter.figures for page in pages):
            pages.append(sources_page(pages, results, _shared_key(results, code)))
        files |= render_site([page.chapter for page in pages], site)
        problems += broken_links(pages, {*files, *images})
    raise_problems(problems)
    return files


def compose_chapters(results: Results, code: str) -> tuple[list[Composed], list[str]]:
    """Return the chapters with their figures drawn, and their mistakes. `code` is the hash from `code_digest`."""
    state = results.digest()

    def draw(kind: str, options: dict[str, Any]) -> tuple[Drawing, list[Read]]:
        def fresh() -> tuple[Any, list[Drawing]]:
            recording = RecordingResults(results, options)
            drawing = draw_figure(kind, options, recording)
            return [asdict(drawing), recording.reads], [drawing]

        drawing, reads = _cached_unless_large([code, state, kind, options], fresh)
        return Drawing(**drawing), [tuple(read) for read in reads]

    def composed(name: str, path: Path) -> tuple[Any, list[Drawing]]:
        found: list[str] = []
        bound = bind(read_text(path), str(path), names, found)
        page = compose(name, bound, draw) if bound else None
        if found or not page:
            raise _ChapterError(page, found)
        return asdict(page), [figure.drawing for figure in page.chapter.figures]

    problems: list[str] = []
    names = chapter_names(results)
    pages: list[Composed] = []
    shared_key = _shared_key(results, code)
    for name, path in _chapter_pages(results.report).items():
        key = [shared_key, digest(bytes(path)), content_digest(path)]
        try:
            pages.append(_restored(_cached_unless_large(key, partial(composed, name, path))))
        except _ChapterError as error:
            pages += [error.page] if error.page else []
            problems += error.problems
    return pages, problems


def _cached_unless_large(key: Any, make: Callable[[], tuple[Any, list[Drawing]]]) -> Any:
    """Cache as JSON the value that `make` returns, unless the drawings in it have large files.

    Figures of the same rows share their files in memory. Read back from the cache, each would have its own copy.
    """

    def small() -> bytes:
        value, drawings = make()
        if sum(len(text) for drawing in drawings for text in drawing.files.values()) > LARGEST_CACHED:
            raise _TooLargeError(value)
        return json_text(value).encode()

    try:
        return json.loads(cached(key, small))
    except _TooLargeError as error:
        return error.value


def _shared_key(results: Results, code: str) -> list[str]:
    return [code, results.digest(), results.report.settings.model_dump_json()]


def _restored(saved: dict[str, Any]) -> Composed:
    chapter = saved["chapter"]
    parts = [
        part if isinstance(part, str) else Figure(**part | {"drawing": Drawing(**part["drawing"])})
        for part in chapter["parts"]
    ]
    headings = [Heading(**heading) for heading in chapter["headings"]]
    return Composed(
        Chapter(**chapter | {"parts": parts, "headings": headings}), saved["anchors"], saved["links"]
    )


def _chapter_pages(report: Report) -> dict[str, Path]:
    """Name each chapter's page: its file's name, without the number that puts it in order. The home page leads."""
    paths: dict[str, Path] = {}
    for path in chapter_files(report):
        name = re.sub(r"^\d+[-_. ]+", "", path.stem)
        if name in ("404", SOURCES_PAGE):
            raise FlatwordsError(f"{path}: Flatwords makes a page named {name}.html itself. Rename this one.")
        if not re.match(NAME, name):
            raise FlatwordsError(
                f"{path}: this name would be the page's address. Use lower-case letters and hyphens."
            )
        if name in paths:
            raise FlatwordsError(f"{path} and {paths[name]} would both be {name}.html. Rename one.")
        paths[name] = path
    if "index" not in paths:
        raise FlatwordsError(f"{report.file('chapters')} has no home page. Add a chapter named 00-index.md.")
    return {"index": paths["index"]} | paths
