"""A table of rows, of which controls choose the ones to show."""

from typing import Any, Literal

from pydantic import Field

from flatwords.errors import FlatwordsError
from flatwords.figures.choices import ChoosableRows, split_rows
from flatwords.figures.columns import Column, Row, is_number, plain, require_columns, require_numbers
from flatwords.figures.drawing import Drawing
from flatwords.figures.markup import render

_LINE_LENGTH = 40
"""About the characters that fit across a phone. Longer text, like a list, needs the whole width."""
_TEXTS_PER_VIEW = 20
"""How many long texts the lists of one view show between them before the rest are folded away."""
_FEWEST_TEXTS = 2


class TableColumn(Column):
    bar: bool = False
    best: Literal["high", "low"] | None = None
    marked: str | None = None


class Options(ChoosableRows):
    columns: list[TableColumn] = Field(default_factory=list)
    highlight: str | None = None


def draw(options: Options, results: Any) -> Drawing:
    """Render the rows of every view. The script only swaps them in."""
    rows = options.data
    choices = split_rows(options)
    columns = options.columns or _remaining_columns(options)
    require_columns(
        rows, [options.highlight, *(name for each in columns for name in (each.column, each.marked))]
    )
    for column in columns:
        if column.bar or column.best:
            require_numbers(rows, column.column, '"bar" or "best"')

    writers = [_CellWriter(column, rows) for column in columns]
    bodies = [_body(view.rows, writers, options.highlight) for view in choices.views]
    html = render(
        "table.html",
        choices=choices,
        writers=writers,
        body=bodies[choices.initial],
        highlighted=bool(options.highlight),
        long_columns=sum(writer.kind == "long" for writer in writers) if len(writers) > 1 else 0,
    )
    views = choices.for_browser([{"html": body} for body in bodies])
    return Drawing(
        html=html,
        widget="table",
        data={"columns": [column.column for column in columns], **views},
        scripts=["choices.js", "table.js"],
        styles=["choices.css", "table.css"],
    )


def _remaining_columns(options: Options) -> list[TableColumn]:
    used = {options.note, options.highlight, *(control.column for control in options.controls)}
    names = dict.fromkeys(name for row in options.data for name in row)
    if not names.keys() - used:
        raise FlatwordsError('The table has no column left to show. List some in "columns".')
    return [TableColumn(column=name) for name in names if name not in used]


def _kind(column: TableColumn, rows: list[Row]) -> str:
    if column.is_numeric(rows):
        return "number with-bar" if column.bar else "number"
    is_long = any(isinstance(each, list) or len(str(each)) > _LINE_LENGTH for each in column.values(rows))
    return "long" if is_long else "text"


class _CellWriter:
    """Writes one column's cells, with a format and a bar scale that hold across all views."""

    def __init__(self, column: TableColumn, rows: list[Row]) -> None:
        self.column = column
        self.kind = _kind(column, rows)
        self.pattern = column.pattern(rows)
        numbers = [0, *filter(is_number, column.values(rows))]
        self.lowest, self.span = min(numbers), (max(numbers) - min(numbers)) or 1

    def cells(self, rows: list[Row]) -> list[dict[str, Any]]:
        """Return the cells of one view, as table-rows.html reads them."""
        cells = [self._cell(row) for row in rows]
        values = self.column.values(rows)
        if self.column.best and values:
            # Compared as shown, so that two cells that read alike are marked alike.
            best = self.column.text((max if self.column.best == "high" else min)(values), self.pattern)
            return [cell | {"best": True} if cell["text"] == best else cell for cell in cells]
        return cells

    def _cell(self, row: Row) -> dict[str, Any]:
        value = row.get(self.column.column)
        if isinstance(value, list):
            marked = row.get(self.column.marked or "") or []
            wanted = set(map(plain, marked if isinstance(marked, list) else [marked]))
            items = [(self.column.text(item), plain(item) in wanted) for item in value]
            return {"texts" if any(len(text) > _LINE_LENGTH for text, _ in items) else "words": items}
        cell: dict[str, Any] = {"text": self.column.text(value, self.pattern)}
        if value is not None and is_number(value):
            cell["value"] = value
            if self.column.bar:
                start, length = (min(value, 0) - self.lowest) / self.span, abs(value) / self.span
                cell["bar"] = f"margin-left:{start:.1%};width:{length:.1%}"
        return cell


def _body(rows: list[Row], writers: list[_CellWriter], highlight: str | None) -> str:
    columns = [writer.cells(rows) for writer in writers]
    lists = sum("texts" in cell for column in columns for cell in column)
    return render(
        "table-rows.html",
        writers=writers,
        rows=zip(zip(*columns, strict=True), (row.get(highlight or "") for row in rows), strict=True),
        line_length=_LINE_LENGTH,
        unfolded=max(_FEWEST_TEXTS, _TEXTS_PER_VIEW // max(lists, 1)),
    )
