"""Vectors in a table, and the columns that describe them: the table's own, or those of a label file."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from flatwords.errors import FlatwordsError
from flatwords.io.columns import Choices, Column, with_role
from flatwords.io.formats.npy import refuse_packed_bits
from flatwords.io.formats.word2vec_text import parse_numbers
from flatwords.io.rows import Record, Rows, array_parser, array_records
from flatwords.io.signatures import table_by_name
from flatwords.io.tables.cells import kind_of, list_numbers, one_line
from flatwords.io.tables.joins import join, unmatched
from flatwords.io.tables.reader import Table, read_table
from flatwords.io.tables.roles import (
    WORDS_IN_HEADER,
    chosen_columns,
    fill_id,
    fill_roles,
    has_words_in_header,
    locate,
    read_columns,
    run_name,
    vector_columns,
)

LOCAL_MARKS = str.maketrans(",−\r\n", ".-  ")


def table_rows(table: Table, choices: Choices, *, settled: bool, labelled: bool) -> Rows:
    """Open a table of vectors. With `settled` choices, or a label file to come, no other column gets a role."""
    path = table.path
    if ("word", WORDS_IN_HEADER) in choices or (not choices and not labelled and has_words_in_header(table)):
        return _transposed(table)
    own = [(role, name) for role, name in choices if role == "vector" or not labelled]
    chosen = chosen_columns(table, own)
    run = dict(chosen).get("vector") or vector_columns(table, {at for _, columns in chosen for at in columns})
    places, columns = read_columns(table, run, own)
    if not places:
        raise FlatwordsError(f"{path} holds no vectors. Export it again.")
    if labelled:
        fill_id(columns, ())
    elif not settled:
        fill_roles(path, columns, own)
    lengths = [len(cells) for row in table.sample[:, run].tolist() if (cells := _numbers(row)) is not None]
    dims = len(run) if len(run) > 1 else max(lengths, key=lengths.count, default=0)
    if len(run) == 1:
        refuse_packed_bits(path, _whole_numbers(table.sample[:, run].tolist()))

    def records() -> Iterator[Record]:
        for frame in table.chunks():
            for place, cells in zip(frame.index, frame[run].to_numpy(object).tolist(), strict=True):
                yield "", place, cells if any(map(_is_filled, cells)) else None

    parse = partial(_parse, table, dims)
    rows = Rows(
        path, table.format, dims, records(), parse, table.unit, len(places), named=False, columns=columns
    )
    return replace(rows, vector=run_name(table, run), encoding=table.encoding, notes=table.notes)


def with_labels(rows: Rows, labels: Table, choices: Choices, *, settled: bool) -> Rows:
    """Describe each row by its row of a label file: the one that shares its key, or else the one in its place."""
    labels = _with_right_header(labels, rows.total or 0)
    own = [pair for pair in (choices if settled else choices_for(labels, choices)) if pair[0] != "vector"]
    columns = _label_columns(labels, rows.total or 0, own)
    if not settled:
        fill_roles(labels.path, columns, own, must_show=True)
    keys = rows.columns or row_numbers(rows.total or 0) if dict(own).get("id") else rows.columns
    partners = join(keys, columns, labels.path, own) if keys else None
    if partners is not None and None in partners:
        raise unmatched(labels.path, partners, with_role(keys, "id") or keys[0])
    if partners is not None:
        columns = [column.take(row for row in partners if row is not None) for column in columns]
    elif (count := len(columns[0].values) if columns else 0) != rows.total:
        raise FlatwordsError(
            f"{labels.path} is out of step with the vectors: it has {count:,} labels and {rows.path.name} "
            f"has {rows.total:,} rows, so from line {min(count, rows.total or 0) + 1} on there is no partner. "
            'Give one label a line, in the same order. If the first line is a heading, make it "label".'
        )
    encoding = rows.encoding if labels.encoding == "utf-8" else labels.encoding
    return replace(
        rows, columns=[*columns, *rows.columns], notes=rows.notes + labels.notes, encoding=encoding
    )


def name_rows(rows: Rows) -> Rows:
    """Name the rows of a file by its words, or else as a collection's.

    A collection's rows go by position. Where there are no ids and no label repeats, the labels name the
    positions, which makes for links that can be read.
    """
    word, label = with_role(rows.columns, "word"), with_role(rows.columns, "label", "text")
    names = word
    if label and not word and not with_role(rows.columns, "id"):
        shown = replace(label, values=list(map(one_line, label.values)))
        names = shown if shown.distinct else None
    records = (
        (names.values[at] if names else f"row {at + 1}", place, numbers)
        for at, (_, place, numbers) in enumerate(rows.records)
    )
    return replace(rows, records=records, named=bool(word or label), collection=not word, numbered=not names)


def choices_for(table: Table, choices: Choices) -> Choices:
    """Keep the choices that a table can meet. The others are meant for another of the author's files."""
    return [(role, name) for role, name in choices if name in ("", WORDS_IN_HEADER) or locate(table, name)]


def _with_right_header(table: Table, count: int) -> Table:
    """Let the number of vectors tell a label file's header from its first label."""
    places = table.texts([])[0]
    lone, headed = len(table.headings) == 1, any(table.headings)
    if table.from_cells:
        # Several columns have a header by the Projector's rule, and pandas heads a lone one "0".
        if len(places) == count + 1 and not headed and (not lone or table.sample[0, 0] == "0"):
            return read_table(table.path, table.encoding, header=True)
        if len(places) < count and lone and not table_by_name(table.path):
            whole = read_table(table.path, table.encoding, header=False)
            return whole if len(whole.texts([])[0]) == count else table
    return table


def _label_columns(table: Table, count: int, choices: Choices) -> list[Column]:
    """Read a label file, in which a blank line is a label if the count needs it, and otherwise a gap."""
    places, columns = read_columns(table, (), choices)
    first = 1 + any(table.headings)
    if len(places) < count and places[-1:] == [first + count - 1]:  # Keras's vocabulary opens with a blank.
        return with_blank_rows(columns, places, range(first, first + count))
    return columns


def with_blank_rows(columns: list[Column], places: list[int], lines: range) -> list[Column]:
    """Put back the empty rows that the table reader passed over."""
    by_line = [dict(zip(places, column.values, strict=True)) for column in columns]
    return [
        replace(column, values=[cells.get(line, "") for line in lines])
        for column, cells in zip(columns, by_line, strict=True)
    ]


def row_numbers(count: int) -> list[Column]:
    """Columns that count the rows from 0 and from 1, as pandas and R do."""
    return [Column("", "", list(map(str, range(first, first + count))), numeric=True) for first in (0, 1)]


def _transposed(table: Table) -> Rows:
    run = [at for at, kind in enumerate(table.kinds) if kind == "decimal"]
    places, texts = table.texts(run)
    records = [(table.headings[at], at + 1, cells) for at, cells in zip(run, texts, strict=True)]
    words = Column(WORDS_IN_HEADER, "", [table.headings[at] for at in run], roles={"word"})
    matrix = _parse(replace(table, unit="column"), len(places), records)
    rows = Rows(
        table.path,
        "table with a column for each word",
        len(places),
        array_records(words.values),
        array_parser(matrix),
    )
    return replace(rows, unit="column", total=len(run), named=False, columns=[words], encoding=table.encoding)


def _is_filled(cell: Any) -> bool:
    return cell.strip() not in ("", "[]", "None") if isinstance(cell, str) else kind_of(cell) != "empty"


def _numbers(cells: Sequence[Any]) -> Any:
    """Return a row's numbers, still as text if they were read so. None if it has none."""
    if not any(map(_is_filled, cells)):
        return None
    if len(cells) > 1:
        return cells
    return (
        list_numbers(cells[0]).split() if isinstance(cells[0], str) else np.ravel(np.array(cells[0], object))
    )


def _whole_numbers(sample: list[list[Any]]) -> np.ndarray:
    """Return the numbers of some lists if all of them are written as integers, and otherwise none."""
    texts = [str(number) for cells in sample if (row := _numbers(cells)) is not None for number in row[:200]]
    whole = all(text.removeprefix("-").isdecimal() and len(text) < 5 for text in texts)
    return np.array(list(map(int, texts)) if whole else [], int)


def _parse(table: Table, dims: int, records: list[Record]) -> np.ndarray:
    if not isinstance(records[0][2][0], str):
        try:
            return np.array([cells for _, _, cells in records], np.float32).reshape(len(records), dims)
        except (ValueError, TypeError):
            records = [(name, place, [" ".join(map(str, _numbers(cells)))]) for name, place, cells in records]

    def spaced(cells: Sequence[Any]) -> bytes:
        text = " ".join(map(str, cells))
        return (list_numbers(text) if len(cells) == 1 else text.translate(LOCAL_MARKS)).encode() + b"\n"

    lines = [(name, place, spaced(cells)) for name, place, cells in records]
    return parse_numbers(table.path, dims, lines, table.unit)
