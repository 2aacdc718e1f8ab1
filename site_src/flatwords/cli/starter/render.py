"""Filling in templates/starter/ for one author's materials."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

from jinja2 import Environment, FunctionLoader, StrictUndefined

from flatwords.cli.starter.materials import Materials, Model
from flatwords.cli.starter.translation import passages, translated
from flatwords.files import files_under, read_text
from flatwords.io.selection import Selection
from flatwords.languages import load_language, using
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


@dataclass(frozen=True)
class Metadata:
    """What the author says of the report itself."""

    title: str | None
    author: str
    language: str | None
    noun: str | None
    publish_vectors: bool

    def __post_init__(self) -> None:
        if self.language:  # Loading the validator takes a sixth of the command's time.
            from flatwords.config.report import Settings
            from flatwords.config.validation import validate

            validate(Settings, {"language": self.language}, "--language")


def starter_files(folder: Path, materials: Materials, metadata: Metadata) -> dict[str, bytes]:
    """Return a new report's files, by their paths inside its folder."""
    with using(load_language(metadata.language or "en")):
        return _files(folder, materials, metadata)


def _files(folder: Path, materials: Materials, metadata: Metadata) -> dict[str, bytes]:
    noun = metadata.noun or ("text" if materials.has_texts else _noun(materials.selections[0]))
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
    templates.filters["quoted"] = _toml_value
    spaces = {
        f"model-{number}": _space_settings(model, _title(model, number, materials), folder / "content")
        for number, model in enumerate(materials.models, start=1)
    }
    values = {
        "metadata": metadata,
        "title": metadata.title or message("starter.title", noun=noun),
        "word": noun,
        "words": with_noun("{noun.plural}", noun),
        "spaces": spaces,
        "materials": materials,
        "reducers": (reducers := _reducers(materials)),
        "other_reducers": [name for name in REDUCERS if name not in reducers],
    }
    chapters = (f"chapters/{path.name}" for path in files_under(starter / "chapters"))
    targets = PROJECT_FILES | {
        name: f"content/{name}" for name in chapters if _needs_chapter(materials, name)
    }
    files = {
        target: templates.get_template(name).render(values).encode(errors="replace")
        for name, target in targets.items()
    }
    return files | {f"content/{name}": content for name, content in materials.copies.items()}


def _needs_chapter(materials: Materials, name: str) -> bool:
    """Topics take the place of k-means clusters, and for texts the home page is already the place to explore."""
    return {
        "chapters/05-topics.md": materials.topics,
        "chapters/40-clusters.md": not materials.topics,
        "chapters/50-changes.md": len(materials.models) > 1,
        "chapters/60-explore.md": not materials.has_texts and materials.rows <= MOST_ROWS_FOR_EXPLORER,
    }.get(name, True)


def _toml_value(value: str | list[str]) -> str:
    """JSON's strings and lists are TOML's too, but for one control character that JSON lets stand."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _reducers(materials: Materials) -> list[str]:
    """Choose the maps that the job needs. A report on word vectors compares methods; one on texts finds topics."""
    if materials.rows > MOST_ROWS_FOR_UMAP:
        return ["faithful", "pca"]
    if materials.has_texts or materials.rows > EXACT_ROWS:
        return ["faithful", "umap", "pca"]
    return ["faithful", "pca", "kernel-pca", "tsne", "umap", "lle", "laplacian"]


def _noun(selection: Selection) -> str:
    names = selection.words
    numbered = sum(any(map(str.isdigit, name)) for name in names) > len(names) / 2
    wordy = median(len(name.split()) for name in names) > LONGEST_PHRASE
    return "data point" if selection.labels or numbered or wordy else "word"


def _title(model: Model, number: int, materials: Materials) -> str:
    """A file's name means nothing to a reader, and its folder's is not for publishing."""
    if not model.is_own:
        return model.source.title
    return (
        message("starter.one_of_models", number=number)
        if len(materials.models) > 1
        else message("starter.only_model")
    )


def _space_settings(model: Model, title: str, content: Path) -> dict[str, Any]:
    source = model.source
    shown = [name for role, name in source.columns if role == "show"]
    return {
        "source": _path_from(content, source.path) if source.path and model.is_own else source.name,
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
