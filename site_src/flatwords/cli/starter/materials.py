"""An author's vectors, words and layout, tried against each other before anything is written."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

from flatwords.cli.remarks import larger_source_advice, on_list, on_picking
from flatwords.errors import FlatwordsError
from flatwords.io.coords import coords_names, read_coords
from flatwords.io.headers import GROUP_HEADERS, find_column
from flatwords.io.layouts import LayoutFile, read_layout
from flatwords.io.read import read_source
from flatwords.io.selection import Selection, select_top, select_words
from flatwords.io.sources import Source, fetch_files, find_files, resolve_source
from flatwords.io.wordlist import WordList, check_word_count, read_word_list
from flatwords.records import FEWEST_WORDS, Picked

DEFAULT_TOP = 300


@dataclass(frozen=True)
class Model:
    source: Source
    title: str
    files: tuple[Path, ...]


@dataclass(frozen=True)
class Copy:
    """A file that goes into content/."""

    name: str
    content: bytes


@dataclass(frozen=True)
class Materials:
    models: list[Model]
    selections: list[Selection]
    """What each model has of the words."""
    top: int | None
    words: Copy | None
    coords: Copy | None
    dims: int
    list_remarks: list[str]

    def remarks(self) -> Iterator[str]:
        yield from self.list_remarks
        for model, found in zip(self.models, self.selections, strict=True):
            groups = len(set(found.groups or ()) - {""})
            grouped = f", in {groups:,} group{'s' * (groups > 1)}" if groups else ""
            yield f"{model.title}: {len(found.words):,} rows to plot, of {found.dims:,} numbers each{grouped}."
            picked = Picked(
                missing=found.missing,
                respelled=found.respelled,
                skipped=found.skipped,
                rows=found.rows,
                frequency_order=found.frequency_order,
            )
            by_order = bool(self.top) and model is self.models[0]
            yield from on_picking(model.title, model.source, picked, len(found.words), by_order)


def gather(
    sources: Sequence[str],
    labels: Sequence[str],
    *,
    words: Path | None,
    top: int | None,
    coords: Path | None,
    data: Path | None,
) -> Materials:
    # The small files come first, so that a mistake in one shows before any download.
    listed = read_word_list(words) if words else None
    layout = read_layout(coords) if coords else None
    if top is not None:
        check_word_count(top, "--top")
        if top < FEWEST_WORDS:
            raise FlatwordsError(
                f"--top is {top}, but a map needs at least {FEWEST_WORDS} words. Ask for more."
            )
    models = _find_models(sources, labels, data)
    first = models[0]

    if words:
        kept: Copy | None = _copy("words", words)
    elif coords and layout and top is None:
        listed = _words_of_layout(coords, layout, first)
        kept = Copy("words.csv", _as_csv(listed))
    else:
        kept, top = None, top or DEFAULT_TOP

    if listed:
        selections = [select_words(model.source, model.files, listed) for model in models]
    else:
        leading = select_top(first.source, first.files, top or 0)
        shared = WordList(tuple(leading.words))
        selections = [leading, *(select_words(model.source, model.files, shared) for model in models[1:])]
    for model, selection in zip(models, selections, strict=True):
        _refuse_too_few(model, selection)
        if coords:
            read_coords(coords, selection.words, selection.labels)
    return Materials(
        models,
        selections,
        top,
        kept,
        _copy("layout", coords) if coords else None,
        layout.coords.shape[1] if layout else 2,
        list(on_list(words.name, listed)) if words and listed else [],
    )


def _find_models(names: Sequence[str], labels: Sequence[str], data: Path | None) -> list[Model]:
    sources = [
        resolve_source(name, Path.cwd(), file)
        for name, file in zip(names, cycle(labels or [""]), strict=False)
    ]
    titles = [source.title for source in sources]
    # Two files of one name are told apart by number, since their folders' names are not for publishing.
    return [
        Model(
            source,
            f"{source.title} ({number})" if titles.count(source.title) > 1 else source.title,
            find_files(source, data) or fetch_files(source),
        )
        for number, source in enumerate(sources, start=1)
    ]


def _copy(stem: str, path: Path) -> Copy:
    """The ending stays, since it helps to tell how a file is read."""
    return Copy(stem + (path.suffix.lower() if path.suffix[1:].isalnum() else ".txt"), path.read_bytes())


def _words_of_layout(path: Path, layout: LayoutFile, model: Model) -> WordList:
    """With no word list, a layout plots the rows that it names, or else every row of the vectors."""
    names, count = coords_names(path), len(layout.coords)
    check_word_count(count, str(path))
    vectors = read_source(model.source, model.files, first=count + 1)
    # A layout may name sentences by their text, where the vectors go by ids.
    by_label = names and vectors.labels and set(names).isdisjoint(vectors.words)
    if names is None or (by_label and len(vectors.words) <= count):
        if len(vectors.words) > count:
            raise FlatwordsError(
                f"{path} has {count:,} rows and does not name them, but {model.title} has more. "
                'Add a column headed "word" or "id", or say which rows they are with --words or --top.'
            )
        names = vectors.words
        in_step = not by_label or vectors.labels in layout.columns
    else:
        in_step = True
    column = find_column(layout.headings, GROUP_HEADERS)
    groups = layout.columns[column] if column is not None and in_step and len(names) == count else None
    # A column headed "label" may hold the rows' own names, which make no groups.
    return WordList(tuple(names), tuple(groups) if groups and len(set(groups)) <= count / 2 else None)


def _as_csv(listed: WordList) -> bytes:
    text = io.StringIO()
    rows = zip(listed.words, listed.groups or [""] * len(listed.words), strict=True)
    csv.writer(text, quoting=csv.QUOTE_ALL, lineterminator="\n").writerows([("word", "group"), *rows])
    return text.getvalue().encode()


def _refuse_too_few(model: Model, selection: Selection) -> None:
    found, missing = len(selection.words), selection.missing
    if found >= FEWEST_WORDS:
        return
    message = f"A map needs at least {FEWEST_WORDS} words, but {model.title} gives only {found}."
    if not missing:
        raise FlatwordsError(f"{message} Add more.")
    if not found and select_top(model.source, model.files, 1).words == ["row 1"]:
        raise FlatwordsError(
            f"{model.title} holds only numbers, so no word can be found in it. "
            "Give --labels a file that names its rows, one a line and in the same order."
        )
    shown = [f"{word!r} (it has {near[0]!r})" if near else repr(word) for word, near in missing.items()]
    raise FlatwordsError(
        f"{message} It lacks {', '.join(shown[:10])}{', …' if len(shown) > 10 else ''}. "
        f"`flatwords inspect` shows how its rows are named. {larger_source_advice(model.source)}"
    )
