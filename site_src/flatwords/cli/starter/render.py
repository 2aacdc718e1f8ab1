"""Filling in templates/starter/ for one author's materials."""

import os
from argparse import Namespace
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import Any

from jinja2 import Environment, FunctionLoader, StrictUndefined

from flatwords.cli.starter.materials import Materials
from flatwords.cli.starter.translation import passages, translated
from flatwords.files import files_under, read_text, toml_text
from flatwords.io.catalogue import CATALOGUE, Source
from flatwords.messages import message, with_noun
from flatwords.records import EXACT_ROWS
from flatwords.reducers.registry import REDUCERS
from flatwords.resources import resource

# Templates go without their dots, or git would obey them where they stand.
PROJECT_FILES = {
    "report.toml": "content/report.toml",
    "gitattributes": ".gitattributes",
    "pages.yml": ".github/workflows/pages.yml",
}
LONGEST_PHRASE = 2
MOST_ROWS_FOR_UMAP = 200_000
"""Above this, a map that is only there for comparison would add many minutes to the build."""
MOST_ROWS_FOR_EXPLORER = 25_000
"""The explorer fetches every label before it opens."""


def starter_files(materials: Materials, options: Namespace) -> dict[str, bytes]:
    """Return a new report's files in the current language, by their paths inside its folder."""
    noun, reducers = options.noun or _noun(materials), _reducers(materials)
    starter, translations = resource("templates/starter"), passages(noun)
    # Chapters are Jinja templates themselves, so what is filled in now goes between other marks.
    templates = Environment(
        loader=FunctionLoader(lambda name: translated(read_text(starter / name), translations)),
        block_start_string="<%",
        block_end_string="%>",
        variable_start_string="<<",
        variable_end_string=">>",
        comment_start_string="<#",
        comment_end_string="#>",
        trim_blocks=True,
        keep_trailing_newline=True,
        undefined=StrictUndefined,
    )
    templates.filters["quoted"] = toml_text
    values = {
        "options": options,
        "materials": materials,
        "title": options.title or message("starter.title", noun=noun),
        "word": noun,
        "words": with_noun("{noun.plural}", noun),
        "spaces": {
            f"model-{number}": _space(source, number, len(materials.sources), options.folder / "content")
            for number, source in enumerate(materials.sources, start=1)
        },
        "reducers": reducers,
        "other_reducers": [name for name in REDUCERS if name not in reducers],
    }
    chapters = (path.name for path in files_under(starter / "chapters") if _needs(materials, path.name))
    targets = PROJECT_FILES | {f"chapters/{name}": f"content/chapters/{name}" for name in chapters}
    files = {
        target: templates.get_template(name).render(values).encode(errors="replace")
        for name, target in targets.items()
    }
    return files | {f"content/{name}": content for name, content in materials.copies.items()}


def _needs(materials: Materials, chapter: str) -> bool:
    """Topics take the place of k-means clusters, and for texts the home page is already the place to explore."""
    return {
        "05-topics.md": materials.topics,
        "40-clusters.md": not materials.topics,
        "50-changes.md": len(materials.sources) > 1,
        "60-explore.md": not materials.has_texts and materials.rows <= MOST_ROWS_FOR_EXPLORER,
    }.get(chapter, True)


def _reducers(materials: Materials) -> list[str]:
    """Choose the maps that the job needs. A report on word vectors compares methods; one on texts finds topics."""
    if materials.rows > MOST_ROWS_FOR_UMAP:
        return ["faithful", "pca"]
    if materials.has_texts or materials.rows > EXACT_ROWS:
        return ["faithful", "umap", "pca"]
    return ["faithful", "pca", "kernel-pca", "tsne", "umap", "lle", "laplacian"]


def _noun(materials: Materials) -> str:
    if materials.has_texts:
        return "text"
    names, labels = materials.selections[0].words, materials.selections[0].labels
    numbered = sum(any(map(str.isdigit, name)) for name in names) > len(names) / 2
    wordy = median(len(name.split()) for name in names) > LONGEST_PHRASE
    return "data point" if labels or numbered or wordy else "word"


def _space(source: Source, number: int, count: int, content: Path) -> dict[str, Any]:
    """Return what the starter writes in the [spaces] table of one of `count` sources."""
    location, title = source.name, source.title
    if source.path and (source.model or source.name not in CATALOGUE):
        location = _path_from(content, source.path)
        # A file's name means nothing to a reader, and its folder's is not for publishing.
        only = message("starter.only_texts") if source.model else message("starter.only_model")
        title = message("starter.one_of_models", number=number) if count > 1 else only
    shown = [name for role, name in source.columns if role == "show"]
    return {
        "source": location,
        "labels": _path_from(content, source.labels) if source.labels else None,
        "model": _path_from(content, source.model) if isinstance(source.model, Path) else source.model,
        "columns": dict(source.columns) | ({"show": shown} if shown else {}),
        "encoding": source.encoding,
        "title": title,
        "titled": title != source.title,
        "credited": bool(source.credit and source.licence),
    }


def _path_from(content: Path, file: Path) -> str:
    """A relative path survives moving both, and keeps the author's user name out of their repository."""
    # Behind a link, ".." depends on the way in. On Windows there is no relative path to another drive.
    if content.resolve() == Path(os.path.normpath(content.absolute())):
        with suppress(ValueError):
            relative = Path(os.path.relpath(file, content)).as_posix()
            return relative if relative.startswith("../") else f"./{relative}"
    return file.as_posix()
