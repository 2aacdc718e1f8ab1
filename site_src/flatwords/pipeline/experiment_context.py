"""What an experiment is handed: the things that its table in report.toml names, and nothing else."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from flatwords.config.report import Experiment
from flatwords.errors import FlatwordsError
from flatwords.io.catalogue import Source
from flatwords.io.read import read_source
from flatwords.io.selection import Selection
from flatwords.io.vectors import Vectors
from flatwords.io.wordlist import WordList
from flatwords.pipeline.jobs import ExperimentTask
from flatwords.pipeline.plan import blocked_words, word_list
from flatwords.pipeline.row_reader import RowReader, embedded
from flatwords.pipeline.store import Saved
from flatwords.pipeline.view import planned_map
from flatwords.records import Map
from flatwords.titles import Title


@dataclass(frozen=True)
class ReportContext:
    """The `ExperimentContext` that a build hands to an experiment. Its members are documented there."""

    reader: RowReader
    task: ExperimentTask
    saved: Mapping[str, Saved]

    @property
    def declared(self) -> Experiment:
        return self.reader.report.settings.experiments[self.task.name]

    @cached_property
    def blocked(self) -> frozenset[str]:
        return blocked_words(self.reader.report)

    def title(self, space: str) -> Title:
        return Title("space", self._named("spaces", space))

    def vectors(self, space: str) -> Vectors:
        status = self.reader.status(self._named("spaces", space))
        # The next experiment gets the same cached space, whatever this one does to its list of words.
        vectors = _whole_space(status.source, status.files, status.fingerprint)
        return replace(vectors, words=list(vectors.words))

    def select(self, space: str, words: str) -> Selection:
        return self.reader.select(self._named("spaces", space), self._named("words", words))

    def word_list(self, words: str) -> WordList:
        report = self.reader.report
        file = report.settings.words[self._named("words", words)].file
        if not file:
            raise FlatwordsError(f'[words.{words}] must give a "file" for this experiment.')
        return word_list(report, words)

    def maps(self, study: str) -> list[Map]:
        planned = self.task.studies[self._named("maps", study)]
        values = {key: self.saved[key].value() for key in {k for one in planned for k in one.keys}}
        return [_without_titles(planned_map(self.reader.report, one, values.__getitem__)) for one in planned]

    def space_files(self, space: str) -> Sequence[Path]:
        return self.reader.status(self._named("spaces", space)).files or ()

    def source_files(self, source: str) -> Sequence[Path]:
        return self.reader.sources[self._named("sources", source)].files or ()

    def file(self, name: str) -> Path:
        return self.reader.report.file(self._named("files", name))

    def _named(self, key: str, name: str) -> str:
        if name not in getattr(self.declared, key):
            raise FlatwordsError(f'It reads "{name}", so add that to its "{key}".')
        return name


def _without_titles(one: Map) -> Map:
    """Titles are not keyed, so an experiment gets references to them."""
    layout: Any = one.layout | {"title": Title("reducer", one.layout["reducer"])}
    space: Any = Title("space", str(one.facets["space"]))
    return Map(one.facets, layout, one.points, space, one.topics, one.placements)


@lru_cache(maxsize=4)
def _whole_space(source: Source, files: tuple[Path, ...], fingerprint: str) -> Vectors:
    """The fingerprint is part of the cache's key, so that a file which has changed is read again."""
    vectors = embedded(source, read_source(source, files))
    vectors.matrix.flags.writeable = False
    return vectors
