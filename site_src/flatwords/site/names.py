"""The names that a chapter's expressions start from."""

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache
from typing import Any

from flatwords.io.pinned import pin_record
from flatwords.pipeline.sources import source_name, space_title
from flatwords.pipeline.view import Results
from flatwords.site.map_facts import Maps


class _OnDemand(Mapping[str, Any]):
    """Parsing every result would take longer than all the rest of a rebuild."""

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
    settings = results.report.settings
    spaces = {name: _space_facts(results, name) for name in settings.spaces}
    others = dict.fromkeys(
        name for experiment in settings.experiments.values() for name in experiment.sources
    )
    return {
        "report": settings.model_dump(include={"title", "description", "author", "language", "repository"}),
        "maps": _OnDemand(
            [*settings.maps, *settings.experiments], lambda name: Maps(results.maps(name), results)
        ),
        "experiments": _OnDemand(settings.experiments, results.experiment),
        "studies": {name: study.model_dump(exclude={"coords"}) for name, study in settings.maps.items()},
        "experiment_settings": {
            name: experiment.settings for name, experiment in settings.experiments.items()
        },
        "word_sets": {name: {"top": entry.top} for name, entry in settings.words.items()},
        "spaces": spaces,
        "sources": _distinct([*spaces.values(), *(_source_facts(results, name) for name in others)]),
        "libraries": _library_versions(results),
    }


def _source_facts(results: Results, name: str) -> dict[str, Any]:
    """What may be published of a source, which is never its path."""
    supply = results.supplies[name]
    pinned = supply.files and supply.files[0].suffix == ".npz"
    return {
        "title": supply.source.title,
        "credit": supply.source.credit,
        "licence": supply.source.licence,
        "url": supply.source.url,
        "files": supply.description,
        "fingerprint": supply.fingerprint,
        "pin": pin_record(supply.files[0]) if supply.files and pinned else None,
    }


def _space_facts(results: Results, name: str) -> dict[str, Any]:
    stated = results.report.settings.spaces[name].model_dump(include={"credit", "licence"}, exclude_none=True)
    found = _source_facts(results, source_name(results.report, name))
    return found | stated | {"name": name, "title": space_title(results.report, name)}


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
