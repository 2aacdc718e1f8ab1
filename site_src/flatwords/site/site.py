"""Every file of a report's site, made in memory and checked before anything is written."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from flatwords.cache import cached_files
from flatwords.config.report import Report, Settings
from flatwords.errors import raise_problems
from flatwords.languages import load_language, using
from flatwords.messages import stock
from flatwords.pipeline.view import Results
from flatwords.site.chapter_cache import compose_chapters
from flatwords.site.downloads import download_files
from flatwords.site.figure_sources import sources_page
from flatwords.site.inputs import cache_key, chapter_pages, image_files
from flatwords.site.links import broken_links, linked_path
from flatwords.site.render import render_site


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
    report, key = results.report, cache_key(results)
    pages, problems = compose_chapters(results, key)
    files = cached_files([key, "downloads"], partial(download_files, results))
    images = image_files(report)
    linked = {linked_path(address) for page in pages for address, _ in page.links}
    files |= {name: path.read_bytes() for name, path in images.items() if name in linked}
    # Otherwise links to the chapter that failed would all be called broken.
    if len(pages) == len(chapter_pages(report)):
        if any(page.chapter.figures for page in pages):
            pages.append(sources_page(pages, results, [key, report.settings.model_dump_json()]))
        files |= render_site([page.chapter for page in pages], site)
        problems += broken_links(pages, {*files, *images})
    raise_problems(problems)
    return files
