"""Reading the rows that a word set names out of a space."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from flatwords.config.report import Report
from flatwords.embed.sentences import embed_texts
from flatwords.errors import FlatwordsError
from flatwords.io.catalogue import CATALOGUE, Source
from flatwords.io.copies import id_order, ids_have_moved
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

    def status(self, space: str) -> SourceStatus:
        """Return a space's source, with the reading that report.toml gives for it."""
        entry, status = self.report.settings.spaces[space], self.sources[source_name(self.report, space)]
        columns = tuple((role, name) for role, names in (entry.columns or {}).items() for name in names)
        source = replace(
            status.source, columns=columns, settled=entry.columns is not None, encoding=entry.encoding
        )
        return replace(status, source=source)

    def select(self, space: str, words: str, listed: WordList | None = None) -> Selection:
        """Return the rows that a [words] table picks from a space. `listed` takes the place of its file."""
        return embedded(self.status(space).source, self._select(space, words, listed))

    def _select(self, space: str, words: str, listed: WordList | None = None) -> Selection:
        entry, blocked = self.report.settings.words[words], blocked_words(self.report)
        first, *others = entry.top_of or [space]
        source, files = self._files(space)
        with open_rows(source, files) as rows:
            if space != first:
                selection = pick_same(rows, self._select(first, words, listed), blocked)
            elif entry.id_order and ids_have_moved(rows, entry.id_order):
                raise FlatwordsError(
                    f"{rows.path} has changed its order: its ids are not in the rows where [words.{words}] in "
                    f"{self.report.path} expects them, and the report's list or layout goes by row number. Restore "
                    "the order, or run `flatwords new` into another folder and take its words.csv, layout.csv and "
                    '"id_order". If the ids were only renamed, delete "id_order".'
                )
            elif entry.file:
                selection = pick_words(rows, listed or word_list(self.report, words), blocked)
            else:
                among = shared_vocabulary(map(self._files, others))
                selection = pick_top(
                    rows, entry.top, whole_words=entry.whole_words, blocked=blocked, among=among
                )
        # A named source is public, but the other rows of an author's own file are not.
        return selection if source.name in CATALOGUE else selection.without_unplotted_spellings()

    def id_order(self, space: str) -> str | None:
        """Return what a [words] table records of the order of a space's ids."""
        with open_rows(*self._files(space)) as rows:
            return id_order(rows)

    def _files(self, space: str) -> tuple[Source, tuple[Path, ...]]:
        status = self.status(space)
        assert status.files
        return status.source, status.files

    def picked(self, pick: Pick) -> Selection:
        """Read the rows of a map, or say why there are too few to draw one. Texts are not yet embedded."""
        selection = self._select(pick.space, pick.words)
        if len(selection.words) < FEWEST_WORDS:
            entry = self.report.settings.words[pick.words]
            lacking = f" It lacks {', '.join(list(selection.missing)[:10])}." if selection.missing else ""
            raise FlatwordsError(
                f"{self.report.file(entry.file) if entry.file else self.report.path}: a map needs at least "
                f"{FEWEST_WORDS} words, but {space_title(self.report, pick.space)} has only {len(selection.words)} "
                f"of these.{lacking} Add words, or use a larger source, such as numberbatch or glove."
            )
        return selection

    def with_vectors(self, pick: Pick, picked: Selection) -> Selection:
        """Embed the picked rows if they are texts, and centre them if the map asks for that."""
        rows = embedded(self.status(pick.space).source, picked)
        return replace(rows, matrix=rows.matrix - rows.matrix.mean(axis=0)) if pick.centre else rows

    def judged_words(self, space: str) -> Vectors:
        """Return the space's vectors for the words of SimLex-999, which DrLIM learns from."""
        wanted = {word for first, second, _ in simlex_pairs() for word in (first, second)}
        source, files = self._files(space)
        return embedded(source, read_source(source, files, keep=wanted.__contains__))


def embedded[Read: Vectors](source: Source, rows: Read) -> Read:
    """Give rows of texts the vectors of their source's model. Other rows have theirs already."""
    model, texts = source.model, rows.to_embed
    if not model or not texts:
        return rows
    with step_progress() as show:

        def advance(done: int, total: int) -> None:
            if not done:  # Only new texts load the model, and only they can bring a new language.
                from flatwords.embed.readability import check_readable

                for warning in check_readable(texts, model, source.title):
                    print(warning, flush=True)
            show("Embedding new texts on this computer", done, total)

        return replace(rows, matrix=embed_texts(texts, model, advance), to_embed=None)
