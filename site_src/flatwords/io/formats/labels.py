"""A second file that names the rows of an array, in the same order."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from flatwords.errors import FlatwordsError
from flatwords.io.formats.cells import open_text, read_cells
from flatwords.io.formats.columns import Kind, Naming, choose_naming, is_header
from flatwords.io.formats.npy import map_array
from flatwords.io.rows import Record, Rows
from flatwords.io.signatures import refuse_impostor
from flatwords.io.tables import TITLE_ROWS, WORKBOOK_SUFFIXES
from flatwords.io.unpack import content_ending, first_bytes, open_seekable

Table = Sequence[Sequence[str]]


def with_labels(rows: Rows, count: int, path: Path) -> Rows:
    """Name each of `count` rows from a label file, which must have exactly as many."""
    naming, table = _read_labels(path, count)
    if len(table) != count:
        raise FlatwordsError(
            f"{path} is out of step with the vectors: it has {len(table):,} labels and {rows.path.name} "
            f"has {count:,} rows, so from line {min(len(table), count) + 1} on there is no partner. "
            'Give one label a line, in the same order. If the first line is a heading, make it "label".'
        )

    def records() -> Iterator[Record]:
        for row, ((_, place, numbers), cells) in enumerate(zip(rows.records, table, strict=True), 1):
            yield naming.name_of(cells, row), place, (numbers, cells)

    def parse(chosen: list[Record]) -> np.ndarray:
        for name, _, (_, cells) in chosen:
            naming.describe(labelled, name, cells)
        return rows.parse([(name, place, numbers) for name, place, (numbers, _) in chosen])

    labelled = naming.prepare(replace(rows, records=records(), parse=parse, total=count, named=True))
    return labelled


class _OneColumn(Sequence):
    """Labels seen as rows of one cell, without the memory that millions of such rows would take."""

    def __init__(self, labels: list[str]) -> None:
        self.labels = labels

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, row):  # type: ignore[no-untyped-def]
        return (self.labels[row],)


def _read_labels(path: Path, count: int) -> tuple[Naming, Table]:
    ending = content_ending(path)
    if ending in WORKBOOK_SUFFIXES:
        return _table(path, count)
    refuse_impostor(path, first_bytes(path))
    if ending == ".csv":
        return _table(path, count)
    if ending == ".npy":
        with open_seekable(path) as file:
            return Naming(0), _OneColumn([str(label) for label in map_array(path, file).ravel().tolist()])
    with open_text(path) as text:
        if ending == ".json":
            return Naming(0), _OneColumn(_json_labels(path, text.read()))
        lines = [line.removesuffix("\n") for line in text]
    if _has_columns(lines):
        return _table(path, count)
    while len(lines) > count and not lines[-1].strip():
        lines.pop()
    # A blank line is a row's label if the count needs it (Keras's vocabulary opens with one), else a gap.
    filled = [line for line in lines if line.strip()]
    for labels in (lines, filled):
        if len(labels) == count:
            return Naming(0), _OneColumn(labels)
        if len(labels) == count + 1 and is_header(labels[:1]):
            return Naming(0), _OneColumn(labels[1:])
    return Naming(0), _OneColumn(filled)


def _has_columns(lines: list[str]) -> bool:
    """A tab parts columns. A comma or semicolon does so only under a header, as sentences hold them too."""
    opening = [line for line in lines[:TITLE_ROWS] if line.strip()]
    separator = _separator("\n".join(opening))
    rows = [line.split(separator) for line in opening if separator in line.strip()]
    return bool(rows) and (is_header(rows[0]) or (separator == "\t" and len(rows) * 2 > len(opening)))


def _separator(sample: str) -> str:
    lines = [line for line in sample.split("\n") if line.strip()][:TITLE_ROWS]
    for separator in "\t;|,":
        if sum(separator in line for line in lines) * 2 > len(lines):
            return separator
    return "\t"


def _table(path: Path, count: int) -> tuple[Naming, Table]:
    table = [cells for _, cells in read_cells(path, _separator)]
    width = max((sum(bool(cell.strip()) for cell in cells) for cells in table[:TITLE_ROWS]), default=1)
    titles = next((at for at, cells in enumerate(table) if sum(map(bool, cells)) >= min(width, 2)), 0)
    header: list[str] = []
    # Followed by its count, "word" is a word.
    if table and is_header(table[titles]) and not any(cell.strip().isdigit() for cell in table[titles]):
        header, table = table[titles], table[titles + 1 :]
    elif width > 1 and len(table) == count + 1:  # The Projector's rule: several columns have a header.
        header, table = table[0], table[1:]
    width = max(map(len, [header, *table[:TITLE_ROWS]]))

    def values(column: int) -> list[str]:
        return ["".join(cells[column : column + 1]) for cells in table]

    kinds = [Kind.TEXT if "".join(values(at)).strip("0123456789. ") else Kind.INTEGER for at in range(width)]
    naming = choose_naming([cell.strip() for cell in header] + [""] * (width - len(header)), kinds, values)
    return naming if naming.columns else Naming(0), table


def _json_labels(path: Path, text: str) -> list[str]:
    try:
        labels = json.loads(text)
    except ValueError as error:
        raise FlatwordsError(f"{path} is not valid JSON: {error}.") from error
    if isinstance(labels, dict) and set(map(str, labels.values())) == set(map(str, range(len(labels)))):
        labels = sorted(labels, key=lambda label: int(labels[label]))
    if not isinstance(labels, list) or not all(isinstance(label, str | int) for label in labels):
        raise FlatwordsError(
            f"{path} must hold a list of labels, or give each label its row, counting from 0."
        )
    return list(map(str, labels))
