"""What a source holds, found by streaming it, so that a file of any size can be looked over."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from flatwords.errors import FlatwordsError
from flatwords.io.catalogue import Source
from flatwords.io.columns import group_names, with_role
from flatwords.io.read import open_rows
from flatwords.io.rows import RowFilter
from flatwords.io.selection import select_words
from flatwords.io.settled_roles import describe_roles, settled_choices
from flatwords.io.wordlist import WordList
from flatwords.records import NEIGHBOURS

FIRST_WORDS = 8
QUICK_TO_CHECK_BYTES = 25_000_000


@dataclass(frozen=True)
class Survey:
    """What `flatwords inspect` reports. docs/vector-files.md lists the keys."""

    format: str
    rows: int
    """In the whole file, usable or not."""
    dims: int
    usable: int | None
    """None if only the rows for a word list were checked."""
    skipped: dict[str, int]
    named: bool
    first: list[str]
    frequency_order: bool | None
    lengths: tuple[float, float] | None
    """Of the shortest and the longest vector."""
    groups: int | None
    near: list[tuple[str, float]] | None
    columns: dict[str, str] | None
    """The name of the column that fills each role, if the source is a table or has labels."""
    remarks: list[str]
    """The same for people, and any encoding other than UTF-8."""
    found: list[str] | None = None
    missing: list[str] | None = None
    near_spellings: dict[str, list[str]] | None = None
    respelled: dict[str, str] | None = None


def survey(
    source: Source, files: Sequence[Path], word_list: WordList | None = None, near: str | None = None
) -> Survey:
    """Check every row, unless the file is large and the only question is which words it has."""
    query = None if near is None else _look_up(source, files, near)
    thorough = word_list is None or query is not None or files[0].stat().st_size <= QUICK_TO_CHECK_BYTES
    facts = _scan(source, files, query, thorough)
    if word_list is None:
        return facts
    selection = select_words(source, files, word_list)
    return replace(
        facts,
        skipped=facts.skipped if thorough else selection.skipped | facts.skipped,
        found=selection.words,
        missing=list(selection.missing),
        near_spellings=selection.missing,
        respelled=selection.respelled,
    )


def _look_up(source: Source, files: Sequence[Path], word: str) -> tuple[str, np.ndarray]:
    """Return the file's spelling of a word, and its vector at length 1."""
    selection = select_words(source, files, WordList((word,)))
    if not selection.words:
        offers = selection.missing[word]
        advice = f"Near spellings: {', '.join(offers)}." if offers else "Try another word."
        raise FlatwordsError(f'{source.title} has no vector for "{word}". {advice}')
    vector = selection.matrix[0].astype(np.float64)
    name = selection.words[0]
    return selection.respelled.get(name, name), vector / np.linalg.norm(vector)


def _scan(
    source: Source, files: Sequence[Path], query: tuple[str, np.ndarray] | None, thorough: bool
) -> Survey:
    usable, shortest, longest = 0, np.inf, 0.0
    nearest: list[tuple[str, float]] = []
    with open_rows(source, files) as rows:
        passing = RowFilter(rows, keep=None if thorough else lambda _: False)
        for words, block in passing.blocks():
            matrix = block.astype(np.float64)
            lengths = np.linalg.norm(matrix, axis=1)
            usable += len(words)
            shortest, longest = lengths.min(initial=shortest), lengths.max(initial=longest)
            if query:
                cosines = matrix @ query[1] / lengths
                best = np.argsort(-cosines, kind="stable")[: NEIGHBOURS + 1]
                nearest += [(words[at], float(cosines[at])) for at in best if words[at] != query[0]]
                nearest = sorted(nearest, key=lambda pair: -pair[1])[:NEIGHBOURS]
    label, group = with_role(rows.columns, "label", "text"), with_role(rows.columns, "group")
    shown = {f"row {at}": text for at, text in enumerate(label.values, 1)} if label and rows.numbered else {}
    return Survey(
        columns=dict(settled_choices(rows)) or None,
        remarks=describe_roles(rows),
        format=rows.format,
        rows=passing.total or 0,
        dims=rows.dims,
        usable=usable if thorough else None,
        skipped=passing.left_out(),
        named=rows.named,
        first=[shown.get(word, word) for word in passing.opening[:FIRST_WORDS]],
        frequency_order=passing.frequency_order(),
        lengths=(round(float(shortest), 6), round(float(longest), 6)) if usable else None,
        groups=len(set(group_names(group)) - {""}) if group else None,
        near=[(shown.get(word, word), round(cosine, 6)) for word, cosine in nearest] if query else None,
    )
