"""Which columns of a table hold its vectors. Where two readings are possible, the error shows both."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from flatwords.errors import FlatwordsError
from flatwords.io.columns import question
from flatwords.io.tables import headings
from flatwords.io.tables.cells import NUMERIC, kind_of, number_of, numbers_in
from flatwords.io.tables.table import Table
from flatwords.records import FEWEST_WORDS

STRAY_SCALE = 10
"""A column this many times larger or smaller than those beside it may well measure something else."""


def vector_columns(table: Table, taken: Collection[int]) -> list[int]:
    """Return the one column of lists, or the run of columns of numbers, that holds the vectors."""
    free = [at for at in range(len(table.kinds)) if at not in taken]
    lists = [[at] for at in free if table.kinds[at] == "list"]
    headed = [at for at in free if headings.plain(table.headings[at]) in headings.VECTOR]
    readings = [[at] for at in headed if table.kinds[at] in ("list", "text")]
    readings = readings or lists + [run for run in _numbered_series(table, free) if len(run) > 3 or not lists]
    if len(readings) > 1:
        # Beside vectors, two or three numbers are a layout, and whole numbers are token ids or ratings.
        readings = [run for run in readings if len(_numbers(table, run)[0]) > 3] or readings
        readings = [run for run in readings if (_numbers(table, run) % 1).any()] or readings
    readings = readings or _unnamed_runs(table, free)
    if not readings:
        raise FlatwordsError(
            f"{table.path} holds no vectors: it needs a column for each dimension, or one column of lists such as "
            "[0.1, -0.2]. If it is a list of words, pass it with --words; if of labels, with --labels."
        )
    if len(readings) > 1:
        options = [
            (
                f"vector={table.name(*run)}",
                f"{len(_numbers(table, run)[0])} numbers: {table.sample[0, run[0]]}",
            )
            for run in readings
        ]
        raise question(table.path, "where the vectors are", options)
    return readings[0]


def has_words_in_header(table: Table) -> bool:
    """Tell whether each column is one word's vector: only numbers, on one scale, under words that have no role."""
    run = [at for at, name in enumerate(table.headings) if headings.plain(name) not in headings.ROW_NUMBER]
    if len(run) < FEWEST_WORDS or {table.kinds[at] for at in run} != {"decimal"} or "text" in table.kinds:
        return False
    spreads = _numbers(table, run).std(axis=0)
    in_series = sum(map(len, _numbered_series(table, run)))
    return in_series * 2 < len(run) and bool(spreads.max() < STRAY_SCALE * np.median(spreads))


def _numbered_series(table: Table, free: list[int]) -> list[list[int]]:
    """Find runs of numbers that are headed like d0, d1, d2."""
    series: dict[str, list[int]] = {}
    for at in free:
        if re.search(r"\d", table.headings[at]):
            series.setdefault(re.sub(r"\d+", "0", table.headings[at].lower()), []).append(at)
    numeric = {at for at in free if table.kinds[at] in NUMERIC}
    runs = [run for run in series.values() if run == _span(run)]
    return [run for run in runs if len(numeric.intersection(run)) >= max(2, len(run) / 2, len(numeric) / 20)]


def _unnamed_runs(table: Table, free: list[int]) -> list[list[int]]:
    """Return all the columns of numbers and, if those at either end look unlike the rest, the rest as well."""
    kinds, names = table.kinds, list(map(headings.plain, table.headings))
    others = (*headings.ROW_NUMBER[1:], *headings.COUNT, *headings.KNOWN, *[""] * any(table.headings))
    numeric = [at for at in free if kinds[at] in NUMERIC and names[at] not in others]
    if numeric[:1] == [0] and len(numeric) > 2 and _counts_rows(table, numeric):
        numeric = numeric[1:]
    if len(numeric) < 2:
        return []
    run = _span(numeric)
    scales = dict(zip(run, np.abs(_numbers(table, run)).max(axis=0), strict=True))
    largest = STRAY_SCALE * np.median(list(scales.values()))
    fractions = sum(kinds[at] == "decimal" for at in run) > max(1, len(run) / 2)
    alike = [at for at in numeric if not (fractions and kinds[at] == "integer") and scales[at] <= largest]
    inner = _span(alike) if len(alike) > 1 and len(table.sample) >= FEWEST_WORDS else run
    return [run] if inner == run else [inner, run]


def _counts_rows(table: Table, numeric: list[int]) -> bool:
    """Tell whether the first column is row numbers or ids: whole numbers that rise, or differ beside fractions."""
    numbers = _numbers(table, [0])[:, 0]
    if table.kinds[0] != "integer" or len(set(numbers)) < len(numbers):
        return False
    steps = set(np.diff(numbers))
    rising = len(steps) == 1 and numbers[0] in (0, 1) and min(steps) > 0
    return rising or table.kinds[numeric[1]] == "decimal"


def _span(columns: Sequence[int]) -> list[int]:
    return list(range(columns[0], columns[-1] + 1))


def _numbers(table: Table, run: list[int]) -> np.ndarray:
    """The sample's numbers in some columns, with 0 for any other cell. Of a column of lists, one row's."""
    rows = table.sample[:, run].tolist()
    if table.kinds[run[0]] == "list":
        rows = [next(numbers_in(cells[0]) for cells in rows if kind_of(cells[0]) == "list")]
    return np.nan_to_num([list(map(number_of, row)) for row in rows], posinf=0, neginf=0)
