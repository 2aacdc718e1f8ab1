"""Texts to be embedded: a column of a table, a file with one a line, or a folder with one a file."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from flatwords.errors import FlatwordsError
from flatwords.io.catalogue import Source
from flatwords.io.columns import Choices, row_names, with_role
from flatwords.io.documents import read_documents
from flatwords.io.encoding import decode_text, encoding_note
from flatwords.io.rows import Rows
from flatwords.io.signatures import table_by_name
from flatwords.io.tables import headings
from flatwords.io.tables.cells import kind_of
from flatwords.io.tables.delimited import LINES, even_dialect
from flatwords.io.tables.reader import read_delimited, read_table
from flatwords.io.tables.roles import fill_text_roles
from flatwords.io.tables.table import ONE_COLUMN, Table, in_memory


def texts_rows(source: Source, path: Path) -> Rows:
    """Open a source of texts. They are picked first and embedded afterwards, so their rows have no vectors yet."""
    table, notes = _folder_table(path, source.encoding) if path.is_dir() else _file_table(path, source)
    choices = source.columns if source.settled else table.can_meet(source.columns)
    places, columns = table.columns(choices)
    if not places:
        raise FlatwordsError(
            f"{path} holds no texts. Give a table, a file with one text a line, or a folder of .txt files."
        )
    if len(columns) == 1:  # There, an empty answer is an empty line.
        lines = range(places[0], places[-1] + 1)
        places, columns = list(lines), [columns[0].with_blanks(places, lines)]
    if not source.settled:
        fill_text_roles(path, columns, choices)
    if not (texts := with_role(columns, "text")):
        raise FlatwordsError(
            f"{path} has no column that is plainly the texts. Name one with --column text=NAME, or in report.toml "
            f"with columns.text. It has: {', '.join(column.name for column in columns[:20])}."
        )
    filled = (text.strip() or None for text in texts.values)
    return Rows(
        path,
        table.format,
        dims=1,
        records=zip(row_names(len(places)), places, filled, strict=True),
        parse=lambda records: np.ones((len(records), 1)),
        unit=table.unit,
        total=len(places),
        collection=True,
        numbered=True,
        columns=columns,
        encoding=table.encoding,
        to_embed=texts.values,
        notes=notes,
    )


def _folder_table(folder: Path, override: str | None) -> tuple[Table, list[str]]:
    """Each file has an encoding of its own, and the first file in each is noted."""
    names, texts, notes = [], [], {}
    for name, content in read_documents(folder):
        text, encoding = decode_text(content, name, override)
        names.append(name.rpartition(".")[0] or name)
        texts.append(text)
        if encoding not in notes:
            notes[encoding] = encoding_note(name, encoding, text.split())
    table = in_memory(folder, "folder of texts", [("file", names), ("text", texts)])
    return replace(table, encoding=override or "utf-8"), [note for some in notes.values() for note in some]


def _file_table(path: Path, source: Source) -> tuple[Table, list[str]]:
    table = read_table(path, source.encoding)
    if not table.from_cells or (any(table.headings) and len(table.headings) > 1):
        return table, table.notes
    if not table_by_name(path):
        table = read_delimited(path, table.encoding, header=False, dialect=LINES)
        return table, table.notes
    read = partial(read_table, path, source.encoding)
    # Taken whole, the lines of a table that was typed with spaces after its commas would publish every column.
    if table.format == ONE_COLUMN and (dialect := even_dialect(list(map(str, table.sample[:, 0])))):
        read = partial(read_delimited, path, table.encoding, dialect=dialect)
        table = read(header=None)
        if len(table.headings) > 1 and not source.columns:
            raise FlatwordsError(
                f'{path}: "{dialect.separator}" cuts its lines into {len(table.headings)} parts each, so it may be a '
                f'table or have one text a line. For a table, choose the texts, as with --column text=1 for "'
                f'{table.sample[-1, 0]}". For whole lines, rename the file to end in .txt.'
            )
    headed = read(header=True)
    table = headed if _has_header(headed, source.columns) else table
    return table, table.notes


def _has_header(table: Table, choices: Choices) -> bool:
    """A spreadsheet's first row heads its columns, in any words, unless it looks just like the rows below."""
    first = table.headings
    if headings.count_known(first) or any(table.locate(name) for _, name in choices if not name.isdecimal()):
        return True
    if len(first) == 1:  # A survey's question above its answers.
        return first[0].endswith("?") and not any(str(cell).endswith("?") for cell in table.sample[:10, 0])
    return all(
        kind_of(cell) in ("text", "empty") and cell not in table.sample[:, at]
        for at, cell in enumerate(first)
        if cell
    )
