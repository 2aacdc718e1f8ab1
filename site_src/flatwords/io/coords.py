"""An author's own layout, put in step with the rows of their vectors."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from flatwords.errors import FlatwordsError
from flatwords.io.headers import GROUP_HEADERS, WORD_HEADERS, find_column
from flatwords.io.layouts import LayoutFile, is_number, read_layout
from flatwords.io.matching import closest_spelling, fold
from flatwords.io.wordlist import check_word_count

# A word names its row in a file of word vectors. A sentence or a product goes by its id, if it has one.
NAME_HEADERS = ("word", "term", "token", "id", "key", "sku", *WORD_HEADERS)


def read_coords(path: Path, names: Sequence[str], labels: Sequence[str] | None = None) -> np.ndarray:
    """Return (len(names), 2 or 3) float64 coordinates, in the order of `names` and on the file's own scale.

    A file that names its rows, by name or by label, may have them in any order and may have more of them.
    """
    layout = read_layout(path)
    keys = [list(names)] if labels is None else [list(names), list(labels)]
    rows = _match_rows(layout, keys, path)
    if rows is None and len(layout.coords) != len(names):
        raise FlatwordsError(
            f"{path} has {len(layout.coords):,} rows for {len(names):,} words, and no column names them, "
            'so they are out of step. Add a column headed "word" or "id", or give one row per word, in order.'
        )
    coords = layout.coords if rows is None else layout.coords[rows]
    if len(coords) > 1 and (coords == coords[0]).all():
        raise FlatwordsError(f"{path} puts every word on the same spot. Check that it is the right file.")
    return coords


def coords_names(path: Path) -> list[str] | None:
    """Return the words or ids that a layout names, each once, or None if its rows go by their order."""
    layout = read_layout(path)
    column = _name_column(layout)
    if column is None:
        return None
    if "" in column:
        raise FlatwordsError(f"{path}, {layout.places[column.index('')]}: the row has no name. Give it one.")
    names = list(dict.fromkeys(column))
    check_word_count(len(names), str(path))
    return names


def _name_column(layout: LayoutFile) -> list[str] | None:
    headed = [find_column(layout.headings, [name]) for name in NAME_HEADERS]
    named = [layout.columns[column] for column in headed if column is not None]
    unnamed = [
        cells
        for heading, cells in zip(layout.headings, layout.columns, strict=True)
        if len(set(cells)) > 0.8 * len(cells)
        and (heading.lower() == "label" or find_column([heading], GROUP_HEADERS) is None)
        and (not all(map(is_number, cells)) or (not heading and _are_ids(cells)))
    ]
    candidates = named + sorted(unnamed, key=lambda cells: all(map(is_number, cells)))
    distinct = (cells for cells in candidates if len(set(cells)) == len(cells))
    return next(distinct, candidates[0] if candidates else None)


def _are_ids(cells: list[str]) -> bool:
    """Tell ids from the row numbers that pandas and R write, which say nothing unless they are shuffled."""
    return all(map(str.isdecimal, cells)) and not any(cells == _counting(first, cells) for first in (0, 1))


def _counting(first: int, cells: list[str]) -> list[str]:
    return [str(number) for number in range(first, first + len(cells))]


def _match_rows(layout: LayoutFile, keys: list[list[str]], path: Path) -> list[int] | None:
    """Return the layout's row for each word, or None if the layout does not name its rows."""
    named = _name_column(layout)
    # Row numbers can equal numeric ids by accident, so they never stand in for names.
    columns = [cells for cells in layout.columns if cells is not named and not all(map(is_number, cells))]
    columns = columns if named is None else [named, *columns]
    attempts = [(key, cells, _rows_named(key, cells)) for cells in columns for key in keys]
    for _, _, found in attempts:
        rows = [same[0] for same in found if same and (layout.coords[same] == layout.coords[same[0]]).all()]
        if len(set(rows)) == len(found):
            return rows
    if any(cells == key for key, cells, _ in attempts):  # Labels repeat, but every row is in step.
        return list(range(len(keys[0])))
    if not attempts:
        return None

    key, cells, found = max(attempts, key=lambda attempt: sum(map(bool, attempt[2])))
    absent = [name for name, same in zip(key, found, strict=True) if not same]
    if len(absent) > len(key) / 2 and (named is None or any(named == _counting(at, named) for at in (0, 1))):
        return None
    if absent:
        raise FlatwordsError(
            f"{path} has no row for {len(absent):,} of the {len(key):,} words: {_some(absent)}. "
            f"Its rows are named {_some(cells)}. Add the rows, or plot only the words that the layout has."
        )
    taken: dict[int, str] = {}
    for name, same in zip(key, found, strict=True):
        if same[0] in taken or (layout.coords[same] != layout.coords[same[0]]).any():
            break
        taken[same[0]] = name
    raise FlatwordsError(
        f'{path}, {" and ".join(layout.places[row] for row in same[:2])}: "{name}" does not name one point '
        'and one vector. Remove the repeat, or add a column headed "id" with the ids of the vectors.'
    )


def _rows_named(key: list[str], cells: list[str]) -> list[list[int]]:
    """Return, for each name, the rows that bear it or else its closest spelling."""
    rows: dict[str, list[int]] = {}
    for row, cell in enumerate(cells):
        rows.setdefault(cell, []).append(row)
    spellings: dict[str, list[str]] = {}
    for cell in rows:
        spellings.setdefault(fold(cell), []).append(cell)
    return [
        rows.get(name)
        or (rows[closest_spelling(name, spellings[fold(name)])] if fold(name) in spellings else [])
        for name in key
    ]


def _some(names: Sequence[str]) -> str:
    return ", ".join(f'"{name[:40]}"' for name in names[:5]) + (", …" if len(names) > 5 else "")
