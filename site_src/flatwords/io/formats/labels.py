"""A label file, which describes the rows of an array or of a table that holds only vectors."""

from dataclasses import replace

from flatwords.errors import FlatwordsError
from flatwords.io.columns import Choices, row_numbers, with_role
from flatwords.io.rows import Rows
from flatwords.io.signatures import table_by_name
from flatwords.io.tables.joins import join, unmatched
from flatwords.io.tables.reader import read_table
from flatwords.io.tables.roles import fill_roles
from flatwords.io.tables.table import Table


def with_labels(rows: Rows, labels: Table, choices: Choices, *, settled: bool) -> Rows:
    """Describe each row by its row of a label file: the one that shares its key, or else the one in its place."""
    total = rows.total or 0
    labels = _with_right_header(labels, total)
    own = [pair for pair in (choices if settled else labels.can_meet(choices)) if pair[0] != "vector"]
    places, columns = labels.columns(own)
    # A blank line is a label if the count needs it, as in Keras's vocabulary, and otherwise a gap.
    lines = range(first := 1 + any(labels.headings), first + total)
    if len(places) < total and places[-1:] == [lines[-1]]:
        columns = [column.with_blanks(places, lines) for column in columns]
    if not settled:
        fill_roles(labels.path, columns, own, must_show=True)
    keys = rows.columns or (row_numbers(total) if dict(own).get("id") else [])
    partners = join(keys, columns, labels.path, own) if keys else None
    if partners is not None and None in partners:
        raise unmatched(labels.path, partners, with_role(keys, "id") or keys[0])
    if partners is not None:
        columns = [column.take(row for row in partners if row is not None) for column in columns]
    elif (count := len(columns[0].values) if columns else 0) != total:
        raise FlatwordsError(
            f"{labels.path} is out of step with the vectors: it has {count:,} labels and {rows.path.name} "
            f"has {total:,} rows, so from line {min(count, total) + 1} on there is no partner. "
            'Give one label a line, in the same order. If the first line is a heading, make it "label".'
        )
    encoding = rows.encoding if labels.encoding == "utf-8" else labels.encoding
    return replace(rows, columns=columns + rows.columns, notes=rows.notes + labels.notes, encoding=encoding)


def _with_right_header(table: Table, total: int) -> Table:
    """Let the number of vectors tell a label file's header from its first label."""
    if not table.from_cells:
        return table
    count, lone = table.count_rows(), len(table.headings) == 1
    # Several columns have a header by the Projector's rule, and pandas heads a lone one "0".
    if count == total + 1 and not any(table.headings) and (not lone or table.sample[0, 0] == "0"):
        return read_table(table.path, table.encoding, header=True)
    if count < total and lone and not table_by_name(table.path):
        whole = read_table(table.path, table.encoding, header=False)
        return whole if whole.count_rows() == total else table
    return table
