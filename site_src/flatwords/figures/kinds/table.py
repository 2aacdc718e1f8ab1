"""A table of rows, of which controls choose the ones to show."""

from typing import Any, Literal

from pydantic import Field

from flatwords.errors import FlatwordsError
from flatwords.figures.choices import ChoosableRows, split_rows
from flatwords.figures.columns import Column, Row, is_number, plain, require_columns, require_numbers
from flatwords.figures.drawing import Drawing
from flatwords.figures.markup import render
from flatwords.messages import message

Node = str | list[Any]
"""Text, or an element as [tag, attributes, *children]. The template and the script both turn these into HTML."""

_LINE_LENGTH = 40
"""About the characters that fit across a phone. Longer text, like a list, needs the whole width."""
_TEXTS_PER_VIEW = 20
"""How many long texts the lists of one view show between them before the rest are folded away."""
_FEWEST_TEXTS = 2


class TableColumn(Column):
    """A column of a table, and how its cells are marked."""

    bar: bool = False
    best: Literal["high", "low"] | None = None
    marked: str | None = None


class Options(ChoosableRows):
    """The options of a `table` figure, as docs/figures.md gives them."""

    columns: list[TableColumn] = Field(default_factory=list)
    highlight: str | None = None


def draw(options: Options, results: Any) -> Drawing:
    """Work out the rows of every view. The script only swaps them in."""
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
    views = choices.for_browser([{"rows": body} for body in bodies])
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

    def cells(self, rows: list[Row], unfolded: int, *, heads_row: bool) -> list[Node]:
        """Return the cells of one view. A list of long texts shows `unfolded` of them, and folds the rest."""
        values = self.column.values(rows)
        best = None
        if self.column.best and values:
            # Compared as shown, so that two cells that read alike are marked alike.
            best = self.column.text((max if self.column.best == "high" else min)(values), self.pattern)
        shared = {"class": self.kind, "data-title": self.column.heading} | (
            {"scope": "row"} if heads_row else {}
        )
        cells: list[Node] = []
        for row in rows:
            value, attributes = row.get(self.column.column), shared
            if isinstance(value, list):
                content = self._list(value, row.get(self.column.marked or "") or [], unfolded)
            elif value is not None and is_number(value):
                content, attributes = self._number(value, best), shared | {"data-value": str(value)}
            else:
                content = [_clamped(self.column.text(value), lines=4)]
            cells.append(["th" if heads_row else "td", attributes, *content])
        return cells

    def holds_texts(self, value: Any) -> bool:
        """Say whether a value is a list with an item that is too long to show as a word."""
        return isinstance(value, list) and any(len(self.column.text(item)) > _LINE_LENGTH for item in value)

    def _number(self, value: float, best: str | None) -> list[Node]:
        text = self.column.text(value, self.pattern)
        hint = ["span", {"class": "visually-hidden"}, " " + message("table.best")]
        content: list[Node] = [["strong", {"class": "best"}, text, hint] if text == best else text]
        if self.column.bar:
            start, length = (min(value, 0) - self.lowest) / self.span, abs(value) / self.span
            bar = ["span", {"style": f"margin-inline-start:{start:.1%};width:{length:.1%}"}]
            content.append(["span", {"class": "cell-bar"}, bar])
        return content

    def _list(self, values: list[Any], marked: Any, unfolded: int) -> list[Node]:
        wanted = set(map(plain, marked if isinstance(marked, list) else [marked]))
        items = [(self.column.text(value), plain(value) in wanted) for value in values]
        if not self.holds_texts(values):
            chips = [
                ["mark" if is_marked else "span", {"class": "chip"}, ["bdi", {}, text]]
                for text, is_marked in items
            ]
            return [node for chip in chips for node in (chip, " ")]
        lines = [
            ["li", {"class": "marked"} if is_marked else {}, _clamped(text, lines=1)]
            for text, is_marked in items
        ]
        if len(lines) <= unfolded + 1:
            return [["ul", {"class": "texts"}, *lines]]
        first, rest = (["ul", {"class": "texts"}, *part] for part in (lines[:unfolded], lines[unfolded:]))
        more = ["summary", {}, message("table.more", count=len(lines) - unfolded)]
        return [first, ["details", {"class": "more"}, more, rest]]


def _clamped(text: str, lines: int) -> Node:
    """Text that would take more than so many lines on a phone is cut short, and opens with a tap."""
    whole = ["bdi", {}, text]
    return (
        ["details", {"class": "clamped"}, ["summary", {}, whole]]
        if len(text) > lines * _LINE_LENGTH
        else whole
    )


def _body(rows: list[Row], writers: list[_CellWriter], highlight: str | None) -> list[Node]:
    lists = sum(writer.holds_texts(row.get(writer.column.column)) for writer in writers for row in rows)
    unfolded = max(_FEWEST_TEXTS, _TEXTS_PER_VIEW // max(lists, 1))
    columns = [writer.cells(rows, unfolded, heads_row=writer is writers[0]) for writer in writers]
    return [
        ["tr", {"class": "highlight"} if highlight and row.get(highlight) else {}, *cells]
        for row, *cells in zip(rows, *columns, strict=True)
    ]
