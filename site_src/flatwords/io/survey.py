"""What a source holds, found by streaming it, so that a file of any size can be looked over."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from flatwords.errors import FlatwordsError
from flatwords.io.catalogue import Source
from flatwords.io.columns import group_names, row_names, with_role
from flatwords.io.read import open_rows
from flatwords.io.rows import RowFilter, Rows
from flatwords.io.selection import select_words
from flatwords.io.settled_roles import describe_roles, settled_choices
from flatwords.io.wordlist import WordList
from flatwords.records import NEIGHBOURS

FIRST_WORDS = 8
QUICK_TO_CHECK_BYTES = 25_000_000


def survey(
    source: Source, files: Sequence[Path], word_list: WordList | None = None, near: str | None = None
) -> dict[str, Any]:
    """Return what `flatwords inspect --json` prints, with None for what was not asked. See docs/vector-files.md.

    Every row is checked, unless the file is large and the only question is which words it has.
    """
    query = None if near is None else _look_up(source, files, near)
    thorough = word_list is None or query is not None or files[0].stat().st_size <= QUICK_TO_CHECK_BYTES
    with open_rows(source, files) as rows:
        facts = _scan(rows, query, thorough)
    if word_list is None:
        return facts
    selection = select_words(source, files, word_list)
    return facts | {
        "skipped": facts["skipped"] if thorough else selection.skipped | facts["skipped"],
        "found": selection.words,
        "missing": list(selection.missing),
        "near_spellings": selection.missing,
        "respelled": selection.respelled,
    }


def _look_up(source: Source, files: Sequence[Path], word: str) -> tuple[str, np.ndarray]:
    """Return the file's spelling of a word, and its vector at length 1."""
    selection = select_words(source, files, WordList((word,)))
    if not selection.words:
        offers = selection.missing[word]
        advice = f"Near spellings: {', '.join(offers)}." if offers else "Try another word."
        raise FlatwordsError(f'{source.title} has no vector for "{word}". {advice}')
    name, vector = selection.words[0], selection.matrix[0].astype(np.float64)
    return selection.respelled.get(name, name), vector / np.linalg.norm(vector)


def _scan(rows: Rows, query: tuple[str, np.ndarray] | None, thorough: bool) -> dict[str, Any]:
    usable, shortest, longest = 0, np.inf, 0.0
    nearest: list[tuple[str, float]] = []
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
    shown = dict(zip(row_names(len(rows.labels)), rows.labels, strict=True))
    group = with_role(rows.columns, "group")
    return {
        "format": rows.format,
        "rows": passing.total or 0,
        "dims": rows.dims,
        "usable": usable if thorough else None,
        "skipped": passing.left_out(),
        "named": rows.named,
        "first": [shown.get(word, word) for word in passing.opening[:FIRST_WORDS]],
        "frequency_order": passing.frequency_order(),
        "lengths": (round(float(shortest), 6), round(float(longest), 6)) if usable else None,
        "groups": len(set(group_names(group)) - {""}) if group else None,
        "near": [(shown.get(word, word), round(cosine, 6)) for word, cosine in nearest] if query else None,
        "columns": dict(settled_choices(rows)) or None,
        "remarks": describe_roles(rows),
    }
