"""The names that a chapter's expressions start from."""

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from flatwords.config.report import FileCredit
from flatwords.embed.models import MODEL_LICENCES
from flatwords.io.catalogue import CATALOGUE, LICENCE_URLS
from flatwords.io.pinned import is_pinned, pin_record
from flatwords.messages import message, stock
from flatwords.pipeline.sources import SourceStatus, source_name, space_title
from flatwords.pipeline.view import Results
from flatwords.site.map_facts import Maps


class _LazyMapping(Mapping[str, Any]):
    """Makes each value when it is first asked for: parsing every result would take most of a rebuild."""

    def __init__(self, names: Collection[str], make: Callable[[str], Any]) -> None:
        self._names, self._make = names, cache(make)

    def __getitem__(self, name: str) -> Any:
        if name not in self._names:
            raise KeyError(name)
        return self._make(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


def chapter_names(results: Results) -> dict[str, Any]:
    """Return the names that docs/chapters.md lists, with their values."""
    settings = results.report.settings
    spaces = {name: space_facts(results, name) for name in settings.spaces}
    others = dict.fromkeys(
        name for experiment in settings.experiments.values() for name in experiment.sources
    )
    return {
        "report": settings.model_dump(include={"title", "description", "author", "language", "repository"})
        | {"title": stock(settings.title)},
        "maps": _LazyMapping(
            [*settings.maps, *settings.experiments], lambda name: Maps(results.maps(name), results)
        ),
        "experiments": _LazyMapping(settings.experiments, results.experiment),
        "studies": {
            name: study.model_dump(exclude={"coords", "topic_names"}) for name, study in settings.maps.items()
        },
        "experiment_settings": {name: results.experiment_settings(name) for name in settings.experiments},
        "word_sets": {name: {"top": entry.top} for name, entry in settings.words.items()},
        "spaces": spaces,
        "sources": _distinct([*spaces.values(), *(source_facts(results, name) for name in others)]),
        "file_credits": [file_facts(results, name) for name in settings.files],
        "older_results": results.older(),
        "libraries": _library_versions(results),
    }


def source_facts(results: Results, name: str) -> dict[str, Any]:
    """What may be published of a source, which is never its path."""
    # DrLIM learns from SimLex-999, though no table of report.toml names it.
    status = results.sources.get(name) or SourceStatus(CATALOGUE[name])
    pinned = status.files and not status.source.model and is_pinned(status.files[0])
    repository = status.source.repository
    hub_credit = message("source.on_hub", repository=repository) if repository else ""
    return {
        "title": stock(status.source.title),
        "credit": stock(status.source.credit) or hub_credit,
        "licence": stock(status.source.licence),
        "licence_url": LICENCE_URLS.get(status.source.licence),
        "url": status.source.url,
        "homepage": status.source.homepage or status.source.url,
        "files": status.description,
        "extract": status.extract,
        "fingerprint": status.fingerprint,
        "model": _model_facts(status.source.model),
        "pin": pin_record(status.files[0]) if status.files and pinned else None,
    }


def _model_facts(model: str | Path | None) -> dict[str, str | None] | None:
    """A sentence model's name, revision, address and licence. Of a folder, only its name may be published."""
    if not model:
        return None
    name, _, revision = model.partition("@") if isinstance(model, str) else (model.name, "", "")
    licence = MODEL_LICENCES.get(name, "")
    return {
        "name": name,
        "revision": revision[:12] or None,
        "url": f"https://huggingface.co/{name}" if isinstance(model, str) else None,
        "licence": licence or None,
        "licence_url": LICENCE_URLS.get(licence),
    }


def space_facts(results: Results, name: str) -> dict[str, Any]:
    """What may be published of a space: its source's facts, with those that report.toml states in their place."""
    stated = results.report.settings.spaces[name].model_dump(include={"credit", "licence"}, exclude_none=True)
    facts = source_facts(results, source_name(results.report, name)) | stated
    title = space_title(results.report, name)
    return facts | {"name": name, "title": title, "licence_url": LICENCE_URLS.get(facts["licence"])}


def file_facts(results: Results, name: str) -> dict[str, Any]:
    """What report.toml says of a word list or of an experiment's file, in the form of a source's facts."""
    stated = results.report.settings.files.get(name, FileCredit())
    return {
        "title": stated.title or message("sources.own_file"),
        "credit": stated.credit,
        "licence": stated.licence,
        "licence_url": LICENCE_URLS.get(stated.licence),
        "homepage": stated.url,
    }


def _distinct(sources: list[dict[str, Any]]) -> list[dict[str, Any]]:
    by_content: dict[str, dict[str, Any]] = {}
    for source in sources:
        if source["fingerprint"]:
            by_content.setdefault(source["fingerprint"], source)
    return list(by_content.values())


def _library_versions(results: Results) -> dict[str, list[str]]:
    versions: dict[str, set[str]] = {}
    for key in results.plan.jobs:
        for library, version in results.saved[key].libraries.items():
            versions.setdefault(library, set()).add(version)
    return {library: sorted(found) for library, found in versions.items()}
