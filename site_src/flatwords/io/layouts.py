"""An author's own layout: its coordinates, put in step with the rows of their vectors."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from flatwords.errors import FlatwordsError
from flatwords.io.columns import (
    SHOWN,
    Choices,
    Column,
    group_names,
    is_numbered,
    question,
    row_numbers,
    with_role,
)
from flatwords.io.rows import RowFilter, Rows
from flatwords.io.selection import Selection, pick_words, take
from flatwords.io.tables.cells import NUMERIC, number_of
from flatwords.io.tables.joins import Partners, join, unmatched
from flatwords.io.tables.reader import read_table
from flatwords.io.tables.roles import fill_group, fill_id, fill_shown
from flatwords.io.tables.table import Table
from flatwords.io.wordlist import WordList, check_word_count

AXES = ("x", "y", "z")
LETTERED_AXIS = re.compile(r"(?:.*[\W_])?([xyz])|([xyz])[\W_].*")
NUMBERED_AXIS = re.compile(r"(.*?)[\W_]*(\d)(?: *\(.*\))?")
FLAT_AXIS = 4
"""An unnamed third column this many times narrower or wider than the others may be a score, and not an axis."""


@dataclass(frozen=True)
class LayoutFile:
    """A layout as its file has it, before its rows are joined to any vectors."""

    path: Path
    coords: np.ndarray
    """(rows, 2 or 3) float64, all finite, on the file's own scale."""
    columns: list[Column]
    """The other columns."""
    choices: Choices
    """The author's choices that apply to this file, with the axes that were settled."""
    notes: list[str]

    def partners(self, ours: Sequence[Column], count: int) -> Partners | None:
        """Return the layout's row for each of our `count` rows, or None if they go by order."""
        return join([*ours, *row_numbers(count)], self.columns, self.path, self.choices)

    def describe(self) -> list[str]:
        """Say which columns are the axes, and name any encoding other than UTF-8."""
        axes = ", ".join(f"{role} is column {name}" for role, name in self.choices if role in AXES)
        return [f"{self.path.name}: {axes}.", *self.notes]


def read_layout(path: Path, choices: Choices = (), encoding: str | None = None) -> LayoutFile:
    """Read a layout from any table. Of the author's choices, those that it has columns for apply."""
    table = read_table(path, encoding)
    choices = [(role, name) for role, name in table.can_meet(choices) if role != "vector"]
    chosen = dict(table.chosen(choices))
    if not len(table.sample):
        raise FlatwordsError(f"{path} holds no coordinates. Give two or three numbers a row.")
    axes = [at for axis in AXES for at in chosen.get(axis, [])]
    if len(axes) < 2:
        axes = [*_find_axes(table, "z" in chosen), *chosen.get("z", [])]
    coords, columns = _coordinates(table, axes), table.columns(choices, besides=axes)[1]
    fill_id(columns, choices)
    if any(not one.numeric and not one.categorical for one in columns):  # A named row may be given twice.
        rows = list(zip(*(one.values for one in columns), map(tuple, coords), strict=True))
        once = sorted({row: at for at, row in reversed(list(enumerate(rows)))}.values())
        if any(one.take(once).distinct for one in columns) and len(once) * 1.1 + 1 >= len(rows):
            coords, columns = coords[once], [one.take(once) for one in columns]
    settled = [(role, name) for role, name in choices if role not in AXES]
    settled += zip(AXES, map(table.name, axes), strict=False)
    return LayoutFile(path, coords, columns, settled, table.notes)


def rows_of_layout(layout: LayoutFile, rows: Rows) -> tuple[Selection, WordList | None]:
    """With no word list, a layout plots the rows that it names, or else every row of the vectors.

    Returns those rows, and the list that picks and groups them, unless they are simply all of a collection.
    """
    path, columns, count = layout.path, layout.columns, len(layout.coords)
    check_word_count(count, str(path))
    candidates = [one for one in columns if one.heading != "label" or one.categorical]
    fill_group(path, candidates, layout.choices, headed_only=True)
    group = with_role(columns, "group")
    groups = group_names(group) if group else [""] * count
    if not rows.collection and (names := _word_column(layout)):
        listed = WordList(tuple(names.values), tuple(groups) if any(groups) else None)
        return pick_words(rows, listed), listed
    partners = layout.partners(rows.columns, rows.total) if rows.collection and rows.total else None
    wanted = iter(partners or range(count))
    vectors = RowFilter(rows, keep=lambda _: next(wanted, None) is not None).vectors()
    if partners is None and vectors.rows != count:
        raise FlatwordsError(
            f"{path} has {count:,} rows and does not name them, but {rows.path.name} has {vectors.rows:,}. "
            'Add a column headed "word" or "id", or say which rows they are with --words or --top.'
        )
    selection = take(vectors, range(len(vectors.words)))
    own = [groups[(partners[at] or 0) if partners else at] for at in vectors.positions]
    if rows.collection and not any(own) and None not in (partners or ()):
        return selection, None
    listed = WordList(tuple(vectors.words), tuple(own) if any(own) else None)
    return replace(selection, groups=own if any(own) else selection.groups), listed


def _word_column(layout: LayoutFile) -> Column | None:
    """Return the column in which a layout of words names them, if it has one."""
    fill_shown(layout.path, [one for one in layout.columns if not one.categorical], layout.choices)
    names = with_role(layout.columns, *SHOWN, "id")
    if names is None or any(names.values == one.values for one in row_numbers(len(names.values))):
        return None
    if not names.distinct:
        raise FlatwordsError(
            f'{layout.path}: in the column "{names.name}", a row has no name or repeats another. Mend or remove it.'
        )
    return names


def place(layout: LayoutFile, selection: Selection) -> np.ndarray:
    """Return the coordinates of the plotted rows, in their order.

    A layout that goes by order has a row for each of them, or for each row of their source.
    """
    path, count = layout.path, len(selection.words)
    heading = "row" if is_numbered(selection.words) else "word"
    names = Column(heading, heading, selection.words, roles=set() if heading == "row" else {"word"})
    rows = layout.partners([names, *selection.columns], count)
    if rows is not None and None in rows:
        raise unmatched(path, rows, names)
    if rows is None and len(layout.coords) not in (count, selection.rows):
        raise FlatwordsError(
            f"{path} has {len(layout.coords):,} rows for {count:,} plotted ones, and no column names them, so "
            'they are out of step. Add a column headed "word" or "id", or give one row for each, in order.'
        )
    by_order = range(count) if len(layout.coords) == count else selection.positions
    chosen = [row or 0 for row in rows or by_order]
    copied = selection.labels and [one.heading for one in layout.columns] == ["row", "label"]
    if copied and layout.columns[1].take(chosen).values != selection.labels:
        raise FlatwordsError(
            f"{path} was made for other rows than the vectors now have: its labels differ from theirs. "
            "Restore the vectors' order, or start a new report from both files."
        )
    coords = layout.coords[chosen]
    if count > 1 and (coords == coords[0]).all():
        raise FlatwordsError(f"{path} puts every row on the same spot. Check that it is the right file.")
    return coords


def _coordinates(table: Table, axes: list[int]) -> np.ndarray:
    places, texts = table.texts(axes)
    coords = np.column_stack([list(map(number_of, cells)) for cells in texts])
    for row, axis in np.argwhere(~np.isfinite(coords)):
        cause = (
            f'"{cell}" is not a finite number' if (cell := texts[axis][row]) else "a coordinate is missing"
        )
        raise FlatwordsError(f"{table.path}, {table.unit} {places[row]}: {cause}. Mend the row or remove it.")
    return coords


def _find_axes(table: Table, flat: bool) -> list[int]:
    """Find x, y and z, or one family of headings such as UMAP_1 and UMAP_2, or the only columns of numbers."""
    families = _axis_families(table.headings)
    readings = [families["", ""]] if ("", "") in families else list(families.values())
    if not readings:
        numeric = [at for at, kind in enumerate(table.kinds) if kind in NUMERIC]
        # Beside fractions, whole numbers are ids, counts or clusters.
        fractions = [at for at in numeric if table.kinds[at] == "decimal"]
        axes = fractions if len(fractions) >= 2 else numeric
        if len(axes) not in (2, 3):
            raise FlatwordsError(
                f"{table.path}: a layout has two or three columns of numbers, and this has {len(axes):,}. "
                'Head the coordinates "x", "y" and, for 3-D, "z", or name them with --column x=NAME --column y=NAME.'
            )
        readings = [axes] if len(axes) == 2 or flat or _is_third_axis(table, axes) else [axes[:2], axes]
    if len(readings) > 1:
        options = [_as_option(table, axes) for axes in readings]
        raise question(table.path, "which columns are the axes", options)
    return readings[0][: 2 if flat else 3]


def _axis_families(names: Sequence[str]) -> dict[tuple[str, str], list[int]]:
    families: dict[tuple[str, str], dict[str, int]] = {}
    for column, heading in enumerate(heading.lower() for heading in names):
        if axis := LETTERED_AXIS.fullmatch(heading):
            start, end = axis.span(axis.lastindex or 0)
            families.setdefault((heading[:start], heading[end:]), {})[heading[start]] = column
        # A bare number or V1 says nothing, since pandas and R head any column so.
        elif (axis := NUMBERED_AXIS.fullmatch(heading)) and axis[1].strip("v"):
            families.setdefault((axis[1], "#"), {})[axis[2]] = column
    return {
        name: [columns[axis] for axis in sorted(columns)]
        for name, columns in families.items()
        if "".join(sorted(columns)) in ("xy", "xyz", "01", "012", "12", "123")
    }


def _is_third_axis(table: Table, axes: list[int]) -> bool:
    if any(re.fullmatch(r"(?i)v?\d|", table.headings[at]) is None for at in axes):
        return False
    *plane, third = np.ptp(_coordinates(table, axes), axis=0)
    return bool(min(plane) / FLAT_AXIS <= third <= max(plane) * FLAT_AXIS)


def _as_option(table: Table, axes: list[int]) -> tuple[str, str]:
    choices = [f"{axis}={table.name(at)}" for axis, at in zip(AXES, axes, strict=False)]
    return "\n".join(choices), ", ".join(str(table.sample[0, at]) for at in axes)
