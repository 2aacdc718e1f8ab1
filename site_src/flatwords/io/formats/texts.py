"""Texts to be embedded: a column of a table, a file with one a line, or a folder with one a file."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from flatwords.errors import FlatwordsError
from flatwords.io.catalogue import Source
from flatwords.io.columns import Choices, with_role
from flatwords.io.documents import read_documents
from flatwords.io.encoding import decode_text, find_encoding
from flatwords.io.formats.vector_table import choices_for, with_blank_rows
from flatwords.io.rows import Record, Rows
from flatwords.io.signatures import check_small_file, table_by_name
from flatwords.io.tables import headings
from flatwords.io.tables.cells import kind_of
from flatwords.io.tables.reader import Table, in_memory, read_lines, read_table
from flatwords.io.tables.roles import fill_text_roles, locate, read_columns


def texts_rows(source: Source, path: Path) -> Rows:
    """Open a source of texts. They are picked first and embedded afterwards, so their rows have no vectors yet."""
    table = _folder_table(path, source.encoding) if path.is_dir() else _file_table(path, source)
    choices = source.columns if source.settled else choices_for(table, source.columns)
    places, columns = read_columns(table, (), choices)
    if not places:
        raise FlatwordsError(
            f"{path} holds no texts. Give a table, a file with one text a line, or a folder of .txt files."
        )
    if len(columns) == 1:  # There, an empty answer is an empty line.
        columns = with_blank_rows(columns, places, range(places[0], places[-1] + 1))
        places = list(range(places[0], places[-1] + 1))
    if not source.settled:
        fill_text_roles(path, columns, choices)
    if not (texts := with_role(columns, "text")):
        raise FlatwordsError(
            f"{path} has no column that is plainly the texts. Name one with --column text=NAME, or in report.toml "
            f"with columns.text. It has: {', '.join(column.name for column in columns[:20])}."
        )

    def placeholders(records: list[Record]) -> np.ndarray:
        return np.ones((len(records), 1))

    records = (
        (f"row {row}", place, text if text.strip() else None)
        for row, (place, text) in enumerate(zip(places, texts.values, strict=True), 1)
    )
    rows = Rows(
        path, table.format, 1, records, placeholders, table.unit, len(places), collection=True, numbered=True
    )
    return replace(rows, columns=columns, encoding=table.encoding, notes=table.notes, to_embed=texts.values)


def _folder_table(folder: Path, encoding: str | None) -> Table:
    documents = read_documents(folder)
    texts = [
        decode_text(content, name, find_encoding(content, name, encoding)) for name, content in documents
    ]
    names = [name.rpartition(".")[0] or name for name, _ in documents]
    return in_memory(folder, "folder of texts", [("file", names), ("text", texts)])


def _file_table(path: Path, source: Source) -> Table:
    check_small_file(path, limit=None)
    table = read_table(path, source.encoding)
    if not table.from_cells or (any(table.headings) and len(table.headings) > 1):
        return table
    if not table_by_name(path):
        return read_lines(path, table.encoding)
    headed = read_table(path, source.encoding, header=True)
    return headed if _has_header(headed, source.columns) else table


def _has_header(table: Table, choices: Choices) -> bool:
    """A spreadsheet's first row heads its columns, in any words, unless it looks just like the rows below."""
    first = table.headings
    if headings.count_known(first) or any(locate(table, name) for _, name in choices if not name.isdecimal()):
        return True
    if len(first) == 1:  # A survey's question above its answers.
        return first[0].endswith("?") and not any(str(cell).endswith("?") for cell in table.sample[:10, 0])
    return all(
        kind_of(cell) in ("text", "empty") and cell not in table.sample[:, at]
        for at, cell in enumerate(first)
        if cell
    )
