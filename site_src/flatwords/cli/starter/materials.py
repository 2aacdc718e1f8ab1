"""An author's vectors, words and layout, tried against each other before anything is written."""

from argparse import Namespace
from dataclasses import dataclass, field, replace
from itertools import cycle
from pathlib import Path

from flatwords.cli.remarks import larger_source_advice, on_list, on_picking
from flatwords.embed.models import default_model, pin_model
from flatwords.errors import FlatwordsError
from flatwords.io.catalogue import Source
from flatwords.io.columns import Choices, parse_choices
from flatwords.io.copies import by_row_numbers, id_order, layout_copy, list_copy
from flatwords.io.read import open_rows
from flatwords.io.rows import Rows
from flatwords.io.selection import Selection, pick_same, pick_top, pick_words, shared_vocabulary
from flatwords.io.settled_roles import describe_roles, refuse_unused, settled_choices
from flatwords.io.sources import fetch_files, find_files, resolve_source, resolve_texts
from flatwords.io.wordlist import LIST_ROLES, read_word_list
from flatwords.pipeline.progress import shown_if_slow
from flatwords.records import FEWEST_WORDS, Metric
from flatwords.terminal import counted, listing

DEFAULT_TOP = 300
"""Of a vocabulary. A collection is plotted whole."""
TOPICS_FROM = 1_000
"""Rows from which a map needs named regions, whatever its rows are."""
PUBLISHES_TEXTS = (
    "The site will hold every plotted text in full, so publishing it publishes them. "
    "Until then no text leaves this computer."
)


@dataclass
class Materials:
    """All that `new` has settled, from which the starter is filled in."""

    top: int | None
    metric: Metric
    sources: list[Source] = field(default_factory=list)
    """With the roles and the encoding that were settled."""
    source_files: list[Path] = field(default_factory=list)
    selections: list[Selection] = field(default_factory=list)
    """What each source has of the rows to plot."""
    from_first: bool = False
    """Whether the rows are picked from the first source and looked up in the others."""
    copies: dict[str, bytes] = field(default_factory=dict)
    """The files that go into content/, by name."""
    id_order: str | None = None
    """Recorded if the copies name by number rows that have ids."""
    dims: int = 2
    remarks: list[str] = field(default_factory=list)

    @property
    def has_texts(self) -> bool:
        """Whether the rows are texts, be their vectors made here or elsewhere."""
        return "text" in dict(self.sources[0].columns)

    @property
    def rows(self) -> int:
        """How many rows the headline map has."""
        return len(self.selections[0].words)

    @property
    def topics(self) -> bool:
        """Whether the report finds topics."""
        return self.has_texts or self.rows >= TOPICS_FROM


def gather(options: Namespace) -> Materials:
    """Settle the roles, the rows to plot and the metric from the options of `new`, and make the report's copies."""
    choices, encoding, words = parse_choices(options.column), options.encoding, options.words
    sources = [replace(source, columns=tuple(choices), encoding=encoding) for source in _sources(options)]
    layout = listed = None
    if options.coords:
        from flatwords.io import layouts  # Brings pandas, which a vocabulary does without.

        layout = layouts.read_layout(options.coords, choices, encoding)
    if words and not sources[0].path:  # A mistake in the list should show before any download.
        read_word_list(words, choices, encoding)
    first, *others = [(source, find_files(source, options.data) or fetch_files(source)) for source in sources]
    found = Materials(options.top, options.metric or "cosine")

    with shown_if_slow("Reading the rows"), open_rows(*first) as rows:
        if words:
            listed = read_word_list(words, _list_choices(choices, rows), encoding)
            found.remarks += on_list(words.name, listed)
            leading = pick_words(rows, listed)
        elif layout and not options.top:
            leading, listed = layouts.rows_of_layout(layout, rows)
        else:
            found.top = options.top or (None if rows.collection else DEFAULT_TOP)
            leading = pick_top(rows, found.top, among=shared_vocabulary(others))
        if listed and rows.numbered:  # The copy names rows by number, and so holds no id.
            listed = by_row_numbers(listed, leading)
        found.id_order = id_order(rows) if listed or layout else None
        found.from_first = bool(others) and (listed is None or rows.numbered)
        _add_source(found, *first, rows, leading)
    for other in others:
        with shown_if_slow("Reading the rows"), open_rows(*other) as rows:
            same = pick_words(rows, listed) if listed and not found.from_first else pick_same(rows, leading)
            _add_source(found, *other, rows, same)

    used = [role for source in found.sources for role, _ in source.columns]
    refuse_unused(choices, [*used, *(LIST_ROLES if words else ()), *(dict(layout.choices) if layout else ())])
    if found.has_texts:
        found.remarks.append(PUBLISHES_TEXTS)
    if listed:
        found.copies["words.csv"] = list_copy(listed)
    if layout:
        placed = [layouts.place(layout, selection) for selection in found.selections]
        by_name = {
            name: place
            for selection, matrix in zip(found.selections, placed, strict=True)
            for name, place in zip(selection.words, matrix.tolist(), strict=True)
        }
        labels = dict(zip(leading.words, leading.labels or (), strict=False))
        found.copies["layout.csv"], found.dims = layout_copy(by_name, labels), layout.coords.shape[1]
        found.remarks += layout.describe()
        if not options.metric and not options.texts:
            from flatwords.metrics.choice import choose_metric

            with shown_if_slow("Choosing the metric"):
                found.metric = choose_metric(leading.matrix, placed[0])
            found.remarks.append(f'It is scored by the metric "{found.metric}". --metric chooses the other.')
    if model := sources[0].model:
        from flatwords.embed.readability import check_readable

        # The test is a rule of thumb, so it refuses only a model that the author did not choose.
        found.remarks += check_readable(
            leading.texts or [], model, sources[0].title, refuse=not options.model
        )
    return found


def _sources(options: Namespace) -> list[Source]:
    """Interpret each --vectors with its --labels, or --texts with its model, pinned to its present revision."""
    if not options.texts:
        pairs = zip(options.vectors or ["wikitext"], cycle(options.labels or [""]), strict=False)
        return [resolve_source(name, Path.cwd(), labels) for name, labels in pairs]
    source = resolve_texts(
        options.texts, Path.cwd(), options.model or default_model(options.language or "en")
    )
    return [replace(source, model=pin_model(source.model)) if isinstance(source.model, str) else source]


def _list_choices(choices: Choices, rows: Rows) -> Choices:
    """The list shares the source's id. A column's number means the source's table, if it has one, and not the list."""
    settled = settled_choices(rows)
    ids = [(role, name) for role, name in settled if role == "id" and not name.isdecimal()]
    return ids + [
        (role, name) for role, name in choices if not (name.isdecimal() and (role, name) in settled)
    ]


def _add_source(
    found: Materials, source: Source, files: tuple[Path, ...], rows: Rows, selection: Selection
) -> None:
    """Record a source with the reading that was settled for it, so that builds work nothing out."""
    _refuse_too_few(source, selection, rows.named)
    by_order = bool(found.top) and not found.sources
    unfilled = [("id", "")] if ("id", "") in source.columns and len(files) > 1 else []
    encoding = None if rows.encoding.startswith("utf") else rows.encoding
    found.sources.append(replace(source, columns=(*settled_choices(rows), *unfilled), encoding=encoding))
    found.source_files += filter(None, (source.path, *files))
    found.selections.append(selection)

    if roles := describe_roles(rows):
        found.remarks += [f"{' with '.join(file.name for file in files)}:", *roles]
    count, groups = len(selection.words), len(set(selection.groups or ()) - {""})
    what = "texts to plot" if source.model else f"rows to plot, of {selection.dims:,} numbers each"
    grouped = f", in {counted(groups, 'group')}" if groups else ""
    found.remarks.append(f"{source.title}: {count:,} {what}{grouped}.")
    found.remarks += on_picking(source.title, source, selection.picked, count, by_order)


def _refuse_too_few(source: Source, selection: Selection, named: bool) -> None:
    found, missing = len(selection.words), selection.missing
    if found >= FEWEST_WORDS:
        return
    noun = "texts" if source.model else "words"
    message = f"A map needs at least {FEWEST_WORDS} {noun}, but {source.title} gives only {found}."
    if "not in every model" in selection.skipped:
        raise FlatwordsError(
            f"{message} The others are not in every model. Compare models that share their words."
        )
    if not missing:
        raise FlatwordsError(f"{message} Add more.")
    if not found and not named:
        raise FlatwordsError(
            f"{source.title} holds only numbers, so no word can be found in it. "
            "Give --labels a file that names its rows, one a line and in the same order."
        )
    shown = (f"{word!r} (it has {near[0]!r})" if near else repr(word) for word, near in missing.items())
    raise FlatwordsError(
        f"{message} It lacks {listing(shown, 10)}. "
        f"`flatwords inspect` shows how its rows are named. {larger_source_advice(source)}"
    )
