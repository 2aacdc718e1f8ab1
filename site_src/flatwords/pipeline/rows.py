"""Reading the rows that a word set names out of a space."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from flatwords.config.report import Report
from flatwords.errors import FlatwordsError
from flatwords.io.read import read_source
from flatwords.io.selection import Selection, select_top, select_words
from flatwords.io.simlex import simlex_pairs
from flatwords.io.vectors import Vectors
from flatwords.io.wordlist import WordList, read_word_list
from flatwords.pipeline.jobs import Pick
from flatwords.pipeline.plan import blocked_words
from flatwords.pipeline.sources import SourceStatus, source_name, space_title
from flatwords.records import FEWEST_WORDS


@dataclass(frozen=True)
class RowReader:
    report: Report
    supplies: Mapping[str, SourceStatus]

    def supply(self, space: str) -> SourceStatus:
        return self.supplies[source_name(self.report, space)]

    def select(self, space: str, words: str) -> Selection:
        entry, supply = self.report.settings.words[words], self.supply(space)
        assert supply.files
        blocked = blocked_words(self.report)
        if entry.file:
            listed = read_word_list(self.report.file(entry.file))
            return select_words(supply.source, supply.files, listed, blocked=blocked)
        if entry.top_of not in (None, space):
            origin = self.select(str(entry.top_of), words)
            groups = tuple(origin.groups) if origin.groups else None
            return select_words(
                supply.source, supply.files, WordList(tuple(origin.words), groups), blocked=blocked
            )
        return select_top(
            supply.source, supply.files, entry.top or 0, whole_words=entry.whole_words, blocked=blocked
        )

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
        supply = self.supply(space)
        assert supply.files
        wanted = {word for first, second, _ in simlex_pairs() for word in (first, second)}
        return read_source(supply.source, supply.files, keep=wanted.__contains__)
