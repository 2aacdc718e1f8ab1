"""Reading the rows that a word set names out of a space."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from flatwords.config.report import Report
from flatwords.embed.sentences import embed_texts
from flatwords.errors import FlatwordsError
from flatwords.io.catalogue import CATALOGUE, Source
from flatwords.io.read import open_rows, read_source
from flatwords.io.selection import Selection, pick_same, pick_top, pick_words, shared_vocabulary
from flatwords.io.simlex import simlex_pairs
from flatwords.io.vectors import Vectors
from flatwords.io.wordlist import WordList
from flatwords.pipeline.jobs import Pick
from flatwords.pipeline.plan import blocked_words, word_list
from flatwords.pipeline.progress import step_progress
from flatwords.pipeline.sources import SourceStatus, source_name, space_title
from flatwords.records import FEWEST_WORDS


@dataclass(frozen=True)
class RowReader:
    """Opens a report's sources as its settings describe them."""

    report: Report
    sources: Mapping[str, SourceStatus]
    embeds: bool = True
    """With this off, texts are read quickly, and have no real vectors."""

    def status(self, space: str) -> SourceStatus:
        """Return a space's source, with the reading that report.toml gives for it."""
        entry, status = self.report.settings.spaces[space], self.sources[source_name(self.report, space)]
        columns = tuple((role, name) for role, names in (entry.columns or {}).items() for name in names)
        source = replace(
            status.source, columns=columns, settled=entry.columns is not None, encoding=entry.encoding
        )
        if source.model and self.embeds:
            source = replace(source, embed=partial(_embed, source.model, source.title))
        return replace(status, source=source)

    def select(self, space: str, words: str, listed: WordList | None = None) -> Selection:
        """Return the rows that a [words] table picks from a space. `listed` takes the place of its file."""
        entry, blocked = self.report.settings.words[words], blocked_words(self.report)
        first, *others = entry.top_of or [space]
        source, files = self._files(space)
        with open_rows(source, files) as rows:
            if space != first:
                selection = pick_same(rows, self.select(first, words), blocked)
            elif entry.file:
                selection = pick_words(rows, listed or word_list(self.report, words), blocked)
            else:
                among = shared_vocabulary(map(self._files, others))
                selection = pick_top(
                    rows, entry.top, whole_words=entry.whole_words, blocked=blocked, among=among
                )
        # A named source is public, but the other rows of an author's own file are not.
        return selection if source.name in CATALOGUE else selection.without_unplotted_spellings()

    def _files(self, space: str) -> tuple[Source, tuple[Path, ...]]:
        status = self.status(space)
        assert status.files
        return status.source, status.files

    def plotted(self, pick: Pick) -> Selection:
        """Return the rows of a map, or say why there are too few to draw one."""
        selection = self.select(pick.space, pick.words)
        if len(selection.words) < FEWEST_WORDS:
            entry = self.report.settings.words[pick.words]
            lacking = f" It lacks {', '.join(list(selection.missing)[:10])}." if selection.missing else ""
            raise FlatwordsError(
                f"{self.report.file(entry.file) if entry.file else self.report.path}: a map needs at least "
                f"{FEWEST_WORDS} words, but {space_title(self.report, pick.space)} has only {len(selection.words)} "
                f"of these.{lacking} Add words, or use a larger source, such as numberbatch or glove."
            )
        return (
            replace(selection, matrix=selection.matrix - selection.matrix.mean(axis=0))
            if pick.centre
            else selection
        )

    def judged_words(self, space: str) -> Vectors:
        """Return the space's vectors for the words of SimLex-999, which DrLIM learns from."""
        wanted = {word for first, second, _ in simlex_pairs() for word in (first, second)}
        return read_source(*self._files(space), keep=wanted.__contains__)


def _embed(model: str | Path, title: str, texts: list[str]) -> np.ndarray:
    with step_progress() as show:

        def advance(done: int, total: int) -> None:
            if not done:  # Only new texts load the model, and only they can bring a new language.
                from flatwords.embed.readability import check_readable

                for warning in check_readable(texts, model, title):
                    print(warning, flush=True)
            show("Embedding new texts on this computer", done, total)

        return embed_texts(texts, model, advance)
