"""An author's vectors, words and layout, tried against each other before anything is written."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import cycle
from pathlib import Path

from flatwords.cli.remarks import larger_source_advice, on_list, on_picking
from flatwords.embed.models import default_model, pin_model
from flatwords.errors import FlatwordsError
from flatwords.io.catalogue import CATALOGUE, Source
from flatwords.io.columns import Choices
from flatwords.io.copies import layout_copy, list_copy
from flatwords.io.read import open_rows
from flatwords.io.rows import Rows
from flatwords.io.selection import Selection, pick_same, pick_top, pick_words, shared_vocabulary
from flatwords.io.settled_roles import describe_roles, refuse_unused, settled_choices
from flatwords.io.sources import fetch_files, find_files, resolve_source, resolve_texts
from flatwords.io.wordlist import LIST_ROLES, WordList, check_word_count, read_word_list
from flatwords.records import FEWEST_WORDS, Metric

DEFAULT_TOP = 300
"""Of a vocabulary. A collection is plotted whole."""
TOPICS_FROM = 1_000
"""Rows from which a map needs named regions, whatever its rows are."""
PUBLISHES_TEXTS = (
    "The site will hold every plotted text in full, so publishing it publishes them. "
    "Until then no text leaves this computer."
)


@dataclass(frozen=True)
class Model:
    """A source of vectors or texts, with its files."""

    source: Source
    files: tuple[Path, ...]

    @property
    def is_own(self) -> bool:
        """Whether it is the author's file or folder, and not a named source."""
        return self.source.path is not None and (bool(self.source.model) or self.source.name not in CATALOGUE)


@dataclass
class Materials:
    """All that `new` has settled, from which the starter is filled in."""

    models: list[Model] = field(default_factory=list)
    """Their sources carry the roles and the encoding that were settled."""
    selections: list[Selection] = field(default_factory=list)
    """What each model has of the rows to plot."""
    top: int | None = None
    from_first: bool = False
    """Whether the rows are picked from the first model and looked up in the others."""
    copies: dict[str, bytes] = field(default_factory=dict)
    """The files that go into content/, by name."""
    dims: int = 2
    metric: Metric = "cosine"
    remarks: list[str] = field(default_factory=list)

    @property
    def has_texts(self) -> bool:
        """Whether the rows are texts, be their vectors made here or elsewhere."""
        return "text" in dict(self.models[0].source.columns)

    @property
    def rows(self) -> int:
        """How many rows the headline map has."""
        return len(self.selections[0].words)

    @property
    def topics(self) -> bool:
        """Whether the report finds topics."""
        return self.has_texts or self.rows >= TOPICS_FROM


def vector_sources(names: Sequence[str], labels: Sequence[str]) -> list[Source]:
    """Interpret each --vectors, with its --labels."""
    pairs = zip(names, cycle(labels or [""]), strict=False)
    return [resolve_source(name, Path.cwd(), file) for name, file in pairs]


def texts_source(path: str, model: str | None, language: str | None) -> Source:
    """Interpret --texts and --model. A model from Hugging Face is pinned to its present revision."""
    source = resolve_texts(path, Path.cwd(), model or default_model(language or "en"))
    return replace(source, model=pin_model(source.model)) if isinstance(source.model, str) else source


def gather(
    sources: Sequence[Source],
    *,
    words: Path | None,
    top: int | None,
    coords: Path | None,
    data: Path | None,
    choices: Choices,
    encoding: str | None,
    metric: Metric | None,
) -> Materials:
    """Settle the roles, the rows to plot and the metric, and make the copies that the report keeps."""
    _check_top(top)
    layout = None
    if coords:
        from flatwords.io import layouts  # Brings pandas, which a vocabulary does without.

        layout = layouts.read_layout(coords, choices, encoding)
    if words and not sources[0].path:  # A mistake in the list should show before any download.
        read_word_list(words, choices, encoding)
    first, *others = _find_models(sources, data, choices, encoding)
    found = Materials(top=top, metric=metric or "cosine")

    with open_rows(first.source, first.files) as rows:
        _add_model(found, first, rows)
        listed = None
        if words:
            keys = [pair for pair in settled_choices(rows) if pair[0] == "id" and not pair[1].isdecimal()]
            listed = read_word_list(words, [*keys, *_for_list(choices, rows)], encoding)
            found.remarks += on_list(words.name, listed)
        if listed:
            leading = pick_words(rows, listed)
        elif layout and top is None:
            leading, listed = layouts.rows_of_layout(layout, rows)
        else:
            found.top = top or (None if rows.collection else DEFAULT_TOP)
            among = shared_vocabulary([(other.source, other.files) for other in others])
            leading = pick_top(rows, found.top, among=among)
        if listed and rows.numbered:  # The copy names rows by number, and so holds no id.
            listed = WordList(
                tuple(leading.words), tuple(leading.groups) if leading.groups and listed.groups else None
            )
        found.from_first = bool(others) and (listed is None or rows.numbered)
        _add_selection(found, leading, by_order=bool(found.top), named=rows.named)
    for model in others:
        with open_rows(model.source, model.files) as rows:
            _add_model(found, model, rows)
            selection = (
                pick_words(rows, listed) if listed and not found.from_first else pick_same(rows, leading)
            )
            _add_selection(found, selection, by_order=False, named=rows.named)

    used = [role for model in found.models for role, _ in model.source.columns]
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
        found.copies["layout.csv"] = layout_copy(
            by_name, dict(zip(leading.words, leading.labels or (), strict=False))
        )
        found.dims = layout.coords.shape[1]
        found.remarks += layout.describe()
        if metric is None and not first.source.model:
            from flatwords.metrics.choice import choose_metric

            found.metric = choose_metric(leading.matrix, placed[0])
            found.remarks.append(f'It is scored by the metric "{found.metric}". --metric chooses the other.')
    return found


def _check_top(top: int | None) -> None:
    if top is not None:
        check_word_count(top, "--top")
        if top < FEWEST_WORDS:
            raise FlatwordsError(
                f"--top is {top}, but a map needs at least {FEWEST_WORDS} words. Ask for more."
            )


def _for_list(choices: Choices, rows: Rows) -> Choices:
    """A column's number means the vectors' table or label file, if there is one, and only otherwise the list."""
    return [
        (role, name)
        for role, name in choices
        if not (name.isdecimal() and (role, name) in settled_choices(rows))
    ]


def _find_models(
    sources: Sequence[Source], data: Path | None, choices: Choices, encoding: str | None
) -> list[Model]:
    chosen = (replace(given, columns=tuple(choices), encoding=encoding) for given in sources)
    return [Model(source, find_files(source, data) or fetch_files(source)) for source in chosen]


def _add_model(found: Materials, model: Model, rows: Rows) -> None:
    """Record a model with the reading that was settled for it, so that builds work nothing out."""
    unfilled = [("id", "")] if ("id", "") in model.source.columns and len(model.files) > 1 else []
    encoding = None if rows.encoding.startswith("utf") else rows.encoding
    source = replace(model.source, columns=(*settled_choices(rows), *unfilled), encoding=encoding)
    found.models.append(replace(model, source=source))
    if roles := describe_roles(rows):
        found.remarks += [f"{' with '.join(file.name for file in model.files)}:", *roles]


def _add_selection(found: Materials, selection: Selection, *, by_order: bool, named: bool) -> None:
    source = found.models[-1].source
    _refuse_too_few(source, selection, named)
    groups = len(set(selection.groups or ()) - {""})
    grouped = f", in {groups:,} group{'s' * (groups > 1)}" if groups else ""
    count = len(selection.words)
    found.selections.append(selection)
    what = "texts to plot" if source.model else f"rows to plot, of {selection.dims:,} numbers each"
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
    shown = [f"{word!r} (it has {near[0]!r})" if near else repr(word) for word, near in missing.items()]
    raise FlatwordsError(
        f"{message} It lacks {', '.join(shown[:10])}{', …' if len(shown) > 10 else ''}. "
        f"`flatwords inspect` shows how its rows are named. {larger_source_advice(source)}"
    )
