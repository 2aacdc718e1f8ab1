"""Chapters become the files of a site."""

from dataclasses import dataclass
from typing import Any

from flatwords.config.report import Settings
from flatwords.figures import theme
from flatwords.figures.data_files import data_file
from flatwords.figures.markup import environment
from flatwords.files import json_text
from flatwords.site import previews
from flatwords.site.assets import Assets, licences
from flatwords.site.chapter import CONTENTS, Chapter, Figure

INLINE_DATA_LIMIT = 1500
"""Past a page's first figure, data of more characters than this loads when the reader nears it."""


@dataclass(frozen=True)
class Entry:
    """A chapter's place in the contents. The home page and appendices have no number."""

    chapter: Chapter
    number: int | None

    @property
    def path(self) -> str:
        """The page's file name."""
        return f"{self.chapter.name}.html"


def render_site(chapters: list[Chapter], site: Settings) -> dict[str, bytes]:
    """Return every file of the site by its path. The first chapter is the home page."""
    assets = Assets()
    entries = _numbered(chapters)
    shared = {
        "site": site,
        "base": site.url.rstrip("/") + "/" if site.url else "",
        "entries": entries,
        "assets": assets,
        "colours": theme.COLOURS,
    }
    files = {
        ".nojekyll": b"",
        "404.html": _render("404.html", css=assets.css([]), **shared),
        "licences.txt": _text_file(licences()),
    }
    for index, entry in enumerate(entries):
        figures = entry.chapter.figures
        preview = previews.preview_jpeg(
            entry.chapter.title, site.title, preview_picture(entry.chapter, chapters)
        )
        lazy = _lazy_data(figures)
        files[entry.path] = _render(
            "chapter.html",
            entry=entry,
            previous=entries[index - 1] if index else None,
            next=entries[index + 1] if index + 1 < len(entries) else None,
            preview=assets.add("preview", "jpg", preview),
            data_paths={name: path for name, (path, _) in lazy.items()},
            contents_marker=CONTENTS,
            **page_assets(figures, assets),
            **shared,
        )
        for published in [dict(lazy.values()), *(figure.drawing.files for figure in figures)]:
            files.update({path: text.encode() for path, text in published.items() if path not in files})
    return files | assets.files


def _render(template: str, **values: Any) -> bytes:
    return environment("pages").get_template(template).render(values).encode()


def _text_file(text: str) -> bytes:
    """A text file cannot name its encoding, so browsers need a byte order mark to read beyond ASCII."""
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def _numbered(chapters: list[Chapter]) -> list[Entry]:
    numbers = {
        chapter.name: number
        for number, chapter in enumerate((chapter for chapter in chapters[1:] if not chapter.appendix), 1)
    }
    return [Entry(chapter, numbers.get(chapter.name)) for chapter in chapters]


def preview_picture(chapter: Chapter, chapters: list[Chapter]) -> str | None:
    """Return the chapter's first picture, or else the site's."""
    figures = (figure for one in (chapter, *chapters) for figure in one.figures)
    return next((figure.drawing.preview for figure in figures if figure.drawing.preview), None)


def _lazy_data(figures: list[Figure]) -> dict[str, tuple[str, str]]:
    """Return the path and text of a data file, by figure id, for the data that stays out of the page."""
    return {
        figure.id: data_file(figure.drawing.data)
        for figure in figures[1:]
        if len(json_text(figure.drawing.data)) > INLINE_DATA_LIMIT
    }


def page_assets(figures: list[Figure], assets: Assets) -> dict[str, Any]:
    """Return the styles, scripts and settings of a page with these figures, for its template."""
    scripts = ["core", *(name for figure in figures for name in figure.drawing.scripts)]
    return {
        "css": assets.css(name for figure in figures for name in figure.drawing.styles),
        "scripts": list(dict.fromkeys(map(assets.script, scripts))),
        "preload_vega": any(
            first.drawing.opens_with_vega and assets.uses_vega(first.drawing.scripts) for first in figures[:1]
        ),
        "settings": {"vega": assets.vega, "paper": theme.PAPER, "dark": list(theme.VARIABLES.values())},
    }
