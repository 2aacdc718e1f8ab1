"""Finding the figure of a report that `flatwords export` asks for."""

from collections.abc import Sequence

from flatwords.errors import FlatwordsError, raise_problems, suggestion
from flatwords.pipeline.view import Results
from flatwords.site.chapter import Chapter, Figure
from flatwords.site.chapter_cache import compose_chapters
from flatwords.site.inputs import cache_key, image_files
from flatwords.site.single_file import single_file
from flatwords.site.site import in_its_language


def export_figure(results: Results, wanted: str | None) -> tuple[Figure, str]:
    """Return a figure and its single file. `wanted` is ID or PAGE/ID, or None for the site's first map."""
    report = results.report
    with in_its_language(report.settings, report) as site:
        pages, problems = compose_chapters(results, cache_key(results))
        raise_problems(problems)
        chapter, figure = _find([page.chapter for page in pages], wanted)
        if figure.drawing.needs_site:
            raise FlatwordsError(
                f'"{figure.id}" only lists files of the site, so it cannot work alone. '
                "Send the data/ folder of the site instead."
            )
        return figure, single_file(figure, chapter.title, site, f"{chapter.name}.html", image_files(report))


def _find(chapters: Sequence[Chapter], wanted: str | None) -> tuple[Chapter, Figure]:
    every = {
        f"{chapter.name}/{figure.id}": (chapter, figure) for chapter in chapters for figure in chapter.figures
    }
    ids = {figure.id for _, figure in every.values()}
    if wanted is None:
        if maps := [(chapter, figure) for chapter, figure in every.values() if figure.is_map]:
            return maps[0]
        raise FlatwordsError(f"This report has no map. Name a figure with --figure. {suggestion('', ids)}")
    # The end of a copied link, as in maps.html#compare, names a figure too.
    name = wanted.replace(".html#", "/")
    found = [path for path, (_, figure) in every.items() if name in (path, figure.id)]
    if not found:
        raise FlatwordsError(
            f'This report has no figure "{wanted}". {suggestion(name, every if "/" in name else ids)}'
        )
    if len(found) > 1:
        raise FlatwordsError(
            f'Several pages have a figure "{wanted}". Give --figure one of: {", ".join(found)}.'
        )
    return every[found[0]]
