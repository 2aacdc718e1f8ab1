"""Composing a report's chapters through the cache, so that a prose edit composes one chapter and draws nothing."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from flatwords.cache import cached, cached_files
from flatwords.figures.draw import draw_figure
from flatwords.figures.drawing import Drawing
from flatwords.files import content_digest, digest, json_text, read_text
from flatwords.pipeline.view import Results
from flatwords.site.binding import bind
from flatwords.site.chapter import Chapter, Figure, Heading
from flatwords.site.compose import Composed, compose
from flatwords.site.inputs import chapter_pages
from flatwords.site.names import chapter_names
from flatwords.site.reads import Read, RecordingResults

RECORD = ""
"""The name under which a drawing itself is cached among its files."""


@dataclass
class _ChapterError(Exception):
    """Keeps a chapter with mistakes out of the cache. What could be made of it still has its links checked."""

    page: Composed | None
    problems: list[str]


def compose_chapters(results: Results, key: Any) -> tuple[list[Composed], list[str]]:
    """Return the chapters with their figures drawn, and their mistakes. `key` covers the code and the results."""
    figures, names = _FigureCache(results, key), chapter_names(results)
    settings = results.report.settings.model_dump_json()
    pages: list[Composed] = []
    problems: list[str] = []
    for name, path in chapter_pages(results.report).items():
        chapter_key = [key, settings, digest(bytes(path)), content_digest(path)]
        try:
            pages.append(
                _restored(cached(chapter_key, partial(_record, name, path, names, figures)), figures)
            )
        except _ChapterError as error:
            pages += [error.page] if error.page else []
            problems += error.problems
    return pages, problems


@dataclass
class _FigureCache:
    results: Results
    key: Any
    drawn: dict[str, tuple[Drawing, list[Read]]] = field(default_factory=dict)
    texts: dict[str, str] = field(default_factory=dict)
    """Every drawing's files. Figures of the same rows have the same files, which a large map cannot hold twice."""

    def draw(self, kind: str, options: dict[str, Any]) -> tuple[Drawing, list[Read]]:
        key = digest([self.key, kind, options])
        if key not in self.drawn:
            files = cached_files(key, partial(self._files, kind, options))
            drawing, reads = json.loads(files.pop(RECORD))
            self.texts |= {path: files[path].decode() for path in files.keys() - self.texts.keys()}
            drawing["files"] = {path: self.texts[path] for path in files}
            self.drawn[key] = Drawing(**drawing), [tuple(read) for read in reads]
        return self.drawn[key]

    def _files(self, kind: str, options: dict[str, Any]) -> dict[str, bytes]:
        recording = RecordingResults(self.results, options)
        drawing = draw_figure(kind, options, recording)
        self.texts |= drawing.files
        record = json_text([vars(drawing) | {"files": {}}, recording.reads])
        return {path: text.encode() for path, text in {RECORD: record, **drawing.files}.items()}


def _record(name: str, path: Path, names: Mapping[str, Any], figures: _FigureCache) -> bytes:
    """Compose a chapter, and return it as JSON with each figure's kind and options in place of its drawing."""
    problems: list[str] = []
    requests = []

    def draw(kind: str, options: dict[str, Any]) -> tuple[Drawing, list[Read]]:
        requests.append((kind, options))
        return figures.draw(kind, options)

    bound = bind(read_text(path), str(path), names, problems)
    page = compose(name, bound, draw) if bound else None
    if problems or not page:
        raise _ChapterError(page, problems)
    parts = [
        part if isinstance(part, str) else replace(part, drawing=Drawing("")) for part in page.chapter.parts
    ]
    return json_text([asdict(replace(page, chapter=replace(page.chapter, parts=parts))), requests]).encode()


def _restored(record: bytes, figures: _FigureCache) -> Composed:
    page, requests = json.loads(record)
    chapter, drawings = page["chapter"], (figures.draw(*request)[0] for request in requests)
    chapter["parts"] = [
        part if isinstance(part, str) else Figure(**part | {"drawing": next(drawings)})
        for part in chapter["parts"]
    ]
    chapter["headings"] = [Heading(**heading) for heading in chapter["headings"]]
    return Composed(**page | {"chapter": Chapter(**chapter)})
