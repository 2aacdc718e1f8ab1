"""Vectors in a table, with the columns that describe them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from flatwords.errors import FlatwordsError
from flatwords.io.columns import WORDS_IN_HEADER, Choices, Column
from flatwords.io.formats.npy import refuse_packed_bits
from flatwords.io.formats.word2vec_text import parse_numbers
from flatwords.io.rows import Record, Rows, array_rows
from flatwords.io.tables.cells import kind_of, list_numbers, numbers_in
from flatwords.io.tables.roles import fill_id, fill_roles
from flatwords.io.tables.table import Table
from flatwords.io.tables.vector_columns import has_words_in_header, vector_columns

LOCAL_MARKS = bytes.maketrans(b",\r\n", b".  ")


def table_rows(table: Table, choices: Choices, *, settled: bool, labelled: bool) -> Rows:
    """Open a table of vectors. With `settled` choices, or a label file to come, no other column gets a role."""
    path, choices = table.path, choices if settled else table.can_meet(choices)
    if ("word", WORDS_IN_HEADER) in choices or (not choices and not labelled and has_words_in_header(table)):
        return _transposed(table)
    own = [(role, name) for role, name in choices if role == "vector" or not labelled]
    chosen = table.chosen(own)
    run = dict(chosen).get("vector") or vector_columns(table, {at for _, columns in chosen for at in columns})
    places, columns = table.columns(own, besides=run)
    if not places:
        raise FlatwordsError(f"{path} holds no vectors. Export it again.")
    if labelled:
        fill_id(columns, ())
    elif not settled:
        fill_roles(path, columns, own)

    def records() -> Iterator[Record]:
        for frame in table.chunks():
            for place, cells in zip(frame.index, frame[run].to_numpy(object).tolist(), strict=True):
                yield "", place, cells if any(map(_is_filled, cells)) else None

    dims = len(run) if len(run) > 1 else _list_length(table, run[0])
    rows = Rows(path, table.format, dims, records(), partial(_parse, table, dims), table.unit, len(places))
    return replace(rows, columns=columns, vector=table.name(*run), encoding=table.encoding, notes=table.notes)


def _transposed(table: Table) -> Rows:
    run = [at for at, kind in enumerate(table.kinds) if kind == "decimal"]
    places, texts = table.texts(run)
    words = Column(WORDS_IN_HEADER, "", [table.headings[at] for at in run], roles={"word"})
    records = [(table.headings[at], at + 1, cells) for at, cells in zip(run, texts, strict=True)]
    matrix = _parse(replace(table, unit="column"), len(places), records)
    rows = array_rows(table.path, "table with a column for each word", matrix)
    return replace(rows, unit="column", columns=[words], encoding=table.encoding)


def _is_filled(cell: Any) -> bool:
    return cell.strip() not in ("", "[]", "None") if isinstance(cell, str) else kind_of(cell) != "empty"


def _list_length(table: Table, column: int) -> int:
    """Return how many numbers most lists of a column have, unless they are packed bits."""
    lists = [numbers_in(cell) for cell in table.sample[:, column] if _is_filled(cell)]
    texts = [str(number) for numbers in lists for number in numbers[:200]]
    if all(text.removeprefix("-").isdecimal() and len(text) < 5 for text in texts):
        refuse_packed_bits(table.path, np.array(list(map(int, texts)), int))
    lengths = list(map(len, lists))
    return max(lengths, key=lengths.count, default=0)


def _parse(table: Table, dims: int, records: list[Record]) -> np.ndarray:
    if not isinstance(records[0][2][0], str):
        try:
            return np.array([cells for _, _, cells in records], np.float32).reshape(len(records), dims)
        except (ValueError, TypeError):  # As text, the faulty row is found and explained.
            records = [
                (name, place, cells if len(cells) > 1 else [" ".join(map(str, numbers_in(cells[0])))])
                for name, place, cells in records
            ]

    def spaced(cells: Sequence[Any]) -> bytes:
        text = " ".join(map(str, cells))
        if len(cells) == 1:
            return list_numbers(text).encode() + b"\n"
        return text.replace("−", "-").encode().translate(LOCAL_MARKS) + b"\n"

    lines = [(name, place, spaced(cells)) for name, place, cells in records]
    return parse_numbers(table.path, dims, lines, table.unit)
