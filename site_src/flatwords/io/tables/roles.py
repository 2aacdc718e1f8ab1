"""Which column of a table fills which role.

A role comes from the author's choice, else from a known heading, else from the only column that can fill it.
Where two columns could, nothing is guessed: the error shows both, and the option that chooses each.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from flatwords.errors import FlatwordsError, suggestion
from flatwords.io.columns import Choices, Column, question
from flatwords.io.tables import headings
from flatwords.io.tables.cells import is_personal, kind_of, list_numbers, number_of
from flatwords.io.tables.reader import Table
from flatwords.records import FEWEST_WORDS

SHOWN = ("word", "text", "label")
WORDS_IN_HEADER = "(headings)"
"""Stands for the name of the word column in a table that has a column for each word."""
SEVERAL_WORDS = re.compile(r"[^\W\d_]{2}\W*\s\W*[^\W\d_]|[\u0e00-\u0eff\u3040-\u9fff]{4}")
"""Letters on both sides of a space, or a run in a script that has no spaces."""
STRAY_SCALE = 10
"""A column this many times larger or smaller than those beside it may well measure something else."""


def locate(table: Table, name: str) -> list[int] | None:
    """Return the column that has a heading or a number from 1, or the run FIRST:LAST. None if there is none."""
    folded = [heading.casefold() for heading in table.headings]
    if name in table.headings or name.casefold() in folded:
        return [table.headings.index(name) if name in table.headings else folded.index(name.casefold())]
    if name.isdecimal():
        return [int(name) - 1] if 1 <= int(name) <= len(folded) else None
    first, colon, last = name.partition(":")
    ends = [locate(table, end) for end in (first, last)] if colon and first and last else []
    return list(range(ends[0][0], ends[1][0] + 1)) or None if ends and ends[0] and ends[1] else None


def chosen_columns(table: Table, choices: Choices) -> list[tuple[str, list[int]]]:
    """Look up the author's choices. A role that they left unfilled has no columns."""
    found = []
    for role, name in choices:
        columns = locate(table, name) if name else []
        if columns is None or (len(columns) > 1 and role != "vector"):
            known = map(table.name, range(len(table.headings)))
            raise FlatwordsError(
                f'{table.path} has no column "{name}" to be the {role}. {suggestion(name, known)}'
            )
        found.append((role, columns))
    return found


def run_name(table: Table, run: Sequence[int]) -> str:
    """Name one column or a run of them, as `locate` reads it."""
    return ":".join(dict.fromkeys((table.name(run[0]), table.name(run[-1]))))


def vector_columns(table: Table, taken: set[int]) -> list[int]:
    """Return the one column of lists, or the run of columns of numbers, that holds the vectors."""
    free = [at for at in range(len(table.kinds)) if at not in taken]
    lists = [at for at in free if table.kinds[at] == "list"]
    headed = [at for at in free if headings.plain(table.headings[at]) in headings.VECTOR]
    series = _numbered_series(table, free)
    readings = [[at] for at in headed if table.kinds[at] in ("list", "text")]
    readings = readings or [[at] for at in lists] + [run for run in series if len(run) > 3 or not lists]
    # Beside vectors, two or three numbers are a layout, and whole numbers are token ids or ratings.
    for likelier in (
        lambda run: len(_numbers(table, run)[0]) > 3,
        lambda run: (_numbers(table, run) % 1).any(),
    ):
        readings = list(filter(likelier, readings)) or readings if len(readings) > 1 else readings
    readings = readings or _unnamed_runs(table, free)
    if not readings:
        raise FlatwordsError(
            f"{table.path} holds no vectors: it needs a column for each dimension, or one column of lists such as "
            "[0.1, -0.2]. If it is a list of words, pass it with --words; if of labels, with --labels."
        )
    if len(readings) > 1:
        options = [
            (
                f"vector={run_name(table, run)}",
                f"{len(_numbers(table, run)[0])} numbers: {table.sample[0, run[0]]}",
            )
            for run in readings
        ]
        raise question(table.path, "where the vectors are", options)
    return readings[0]


def _numbered_series(table: Table, free: list[int]) -> list[list[int]]:
    """Find runs of numbers that are headed like d0, d1, d2."""
    series: dict[str, list[int]] = {}
    for at in free:
        if re.search(r"\d", table.headings[at]):
            series.setdefault(re.sub(r"\d+", "0", table.headings[at].lower()), []).append(at)
    numeric = [at for at in free if table.kinds[at] in ("integer", "decimal")]
    runs = [run for run in series.values() if run == list(range(run[0], run[-1] + 1))]
    return [run for run in runs if len(set(run) & set(numeric)) >= max(2, len(run) / 2, len(numeric) / 20)]


def _unnamed_runs(table: Table, free: list[int]) -> list[list[int]]:
    """Return all the columns of numbers and, if those at either end look unlike the rest, the rest as well."""
    others = (*headings.ROW_NUMBER[1:], *headings.COUNT, *headings.KNOWN, *[""] * any(table.headings))
    numeric = [
        at
        for at in free
        if table.kinds[at] in ("integer", "decimal") and headings.plain(table.headings[at]) not in others
    ]
    if numeric[:1] == [0] and len(numeric) > 2 and _counts_rows(table, numeric):
        numeric = numeric[1:]
    if len(numeric) < 2:
        return []
    run = list(range(numeric[0], numeric[-1] + 1))
    scales = dict(zip(run, np.abs(_numbers(table, run)).max(axis=0), strict=True))
    usual = float(np.median(list(scales.values())))
    fractions = sum(table.kinds[at] == "decimal" for at in run) > max(1, len(run) / 2)
    alike = [
        at
        for at in numeric
        if not (fractions and table.kinds[at] == "integer") and scales[at] <= STRAY_SCALE * usual
    ]
    inner = (
        list(range(alike[0], alike[-1] + 1)) if len(alike) > 1 and len(table.sample) >= FEWEST_WORDS else run
    )
    return [run] if inner == run else [inner, run]


def _counts_rows(table: Table, numeric: list[int]) -> bool:
    """Tell whether the first column is row numbers or ids: whole numbers that rise, or differ beside fractions."""
    numbers = _numbers(table, [0])[:, 0]
    if table.kinds[0] != "integer" or len(set(numbers)) < len(numbers):
        return False
    steps = set(np.diff(numbers))
    return table.kinds[numeric[1]] == "decimal" or (
        len(steps) == 1 and numbers[0] in (0, 1) and min(steps) > 0
    )


def _numbers(table: Table, run: Sequence[int]) -> np.ndarray:
    """The sample's numbers in some columns, with 0 for any other cell. Of a column of lists, one row's."""
    if table.kinds[run[0]] == "list":
        cell = next(cell for cell in table.sample[:, run[0]] if kind_of(cell) == "list")
        cells = [list_numbers(cell).split() if isinstance(cell, str) else list(np.ravel(cell))]
    else:
        cells = table.sample[:, list(run)].tolist()
    return np.nan_to_num([list(map(number_of, row)) for row in cells], posinf=0, neginf=0)


def has_words_in_header(table: Table) -> bool:
    """Tell whether each column is one word's vector: only numbers, on one scale, under words that have no role."""
    run = [
        at for at, heading in enumerate(table.headings) if headings.plain(heading) not in headings.ROW_NUMBER
    ]
    if len(run) < FEWEST_WORDS or {table.kinds[at] for at in run} != {"decimal"} or "text" in table.kinds:
        return False
    spreads = _numbers(table, run).std(axis=0)
    in_series = sum(map(len, _numbered_series(table, run)))
    return in_series * 2 < len(run) and bool(spreads.max() < STRAY_SCALE * np.median(spreads))


def read_columns(table: Table, besides: Iterable[int], choices: Choices) -> tuple[list[int], list[Column]]:
    """Read a table's other columns whole, with the roles that the author chose. Returns each row's place too."""
    chosen = chosen_columns(table, choices)
    lists = [
        at for at, kind in enumerate(table.kinds) if kind == "list" and [at] not in dict(chosen).values()
    ]
    others = sorted(set(range(len(table.kinds))) - {*besides, *lists})
    places, texts = table.texts(others)
    return places, [
        Column(
            table.name(at),
            table.headings[at],
            values,
            table.kinds[at] in ("integer", "decimal"),
            {role for role, columns in chosen if at in columns},
        )
        for at, values in zip(others, texts, strict=True)
    ]


def fill_roles(path: Path, columns: list[Column], choices: Choices, *, must_show: bool = False) -> None:
    """Give out the roles that the author's choices leave open. A label file `must_show` one of its columns."""
    chosen = dict(choices)
    fill_id(columns, choices)
    if not chosen.keys() & SHOWN:
        fill_shown(path, columns, must_show)
    if "group" not in chosen:
        fill_group(path, columns, headed_only=False)


def fill_text_roles(path: Path, columns: list[Column], choices: Choices) -> None:
    """As `fill_roles`, for a table of texts to be embedded. Its only column, or its only one of prose, is the text."""
    chosen = dict(choices)
    if len(columns) > 1:
        fill_id(columns, choices)
    if "text" not in chosen:
        worded = [one for one in _public(columns) if not one.numeric]
        prose = [one for one in worded if _is_prose(one)]
        varied = [one for one in prose if not one.categorical and not _headed([one], ("name",))]
        lone = columns if len(columns) == 1 else []
        _assign(path, "text", lone or _headed_as_text(worded) or varied or prose or worded)
    if "label" not in chosen:
        _fill_title(path, _public(columns))
    if "group" not in chosen:
        fill_group(path, columns, headed_only=False)


def fill_id(columns: list[Column], choices: Choices) -> None:
    """Give the id's role to the column that is headed so, unless the author has chosen."""
    if "id" not in dict(choices) and (key := _find_id(columns)):
        key.roles.add("id")


def _find_id(columns: list[Column]) -> Column | None:
    """Return the first column that is headed as an id. Under user_id or the like, no value may repeat."""
    suffixed = [one for one in columns if re.search(r"(?i)[_ ]id$", one.heading) and one.distinct]
    return next(iter(_headed(columns, headings.ID) + suffixed), None)


def fill_shown(path: Path, columns: list[Column], must_show: bool) -> None:
    """Give the role of word, text or label to the columns that a reader should see."""
    public = _public(columns)
    unknown = [one for one in public if not one.numeric and not _headed([one], headings.GROUP)]
    varied = [one for one in unknown if not one.categorical]
    texts = _headed_as_text(public)
    word = _only(path, "word", _headed(public, headings.WORD))
    if word and (word.distinct or not texts):
        # Beside ids, a word that repeats is another use of it, and not a mistake.
        word.roles.add("word" if word.distinct or not _find_id(columns) else "label")
    elif texts:
        _assign(path, "text", texts)
        _fill_title(path, public)
    else:
        labels = [one for one in _headed(public, headings.LABEL) if _names_rows(one)]
        if _headed(labels, ("name",)):
            labels += [one for one in varied if one not in labels and one.sample.count(" ") > 2]
        labels = labels or varied or _headed(public, headings.LABEL) or unknown
        if must_show:
            numbers = [one for one in public if headings.plain(one.heading) not in headings.ROW_NUMBER[1:]]
            labels = (
                labels or _headed(public, headings.GROUP) or numbers[-1:] or columns[len(columns) > 1 :][:1]
            )
        label = _only(path, "label", labels)
        if label:
            unheaded = not must_show and headings.plain(label.heading) in headings.ROW_NUMBER
            tokens = sum(" " not in value for value in label.values) * 2 > len(label.values)
            label.roles.add("word" if unheaded and tokens and not label.categorical else "label")


def fill_group(path: Path, columns: list[Column], headed_only: bool) -> None:
    """Give the group's role to a column that is headed so or, failing that, is alone in having a few values."""
    free = _public(columns)
    headed = [
        one for one in _headed(free, headings.GROUP) if not one.distinct or len(one.values) < FEWEST_WORDS
    ]
    few = [one for one in free if one.categorical and not (one.numeric and one.heading)]
    shown = [one for one in columns if one.roles & {"label"} and one.categorical]
    if headed or headed_only:
        _assign(path, "group", headed)
    elif len(few or shown) == 1:
        _assign(path, "group", few or shown)


def _public(columns: list[Column]) -> list[Column]:
    """Return the columns that may be given a role which publishes them."""
    return [
        one for one in columns if not one.roles and one.variety and not is_personal(one.heading, one.values)
    ]


def _headed_as_text(columns: list[Column]) -> list[Column]:
    return _headed(columns, headings.TEXT) or [
        one for one in columns if not one.numeric and headings.last_word(one.heading) in headings.TEXT
    ]


def _is_prose(column: Column) -> bool:
    """Tell whether many cells hold several words, which codes, dates and addresses do not."""
    cells = list(islice(filter(None, column.values), 200))
    return sum(bool(SEVERAL_WORDS.search(cell)) for cell in cells) * 3 > len(cells)


def _fill_title(path: Path, public: list[Column]) -> None:
    # A "name" beside a text is as likely a person's as the text's.
    titles = [one for one in _headed(public, ("label", "title")) if not one.roles and _names_rows(one)]
    _assign(path, "label", titles)


def _names_rows(column: Column) -> bool:
    return not column.categorical and not (column.numeric and headings.plain(column.heading) == "label")


def _headed(columns: Iterable[Column], names: Sequence[str]) -> list[Column]:
    return [one for one in columns if headings.plain(one.heading) in names]


def _only(path: Path, role: str, candidates: list[Column]) -> Column | None:
    """Return the one candidate, or the one that is headed by the role's own name. Otherwise ask."""
    candidates = _headed(candidates, (role,)) or candidates
    if len(candidates) > 1:
        options = [(f"{role}={one.name}", one.sample) for one in candidates]
        raise question(path, f"which column is the {role}", [*options, (f"{role}=", "(none)")])
    return candidates[0] if candidates else None


def _assign(path: Path, role: str, candidates: list[Column]) -> None:
    if column := _only(path, role, candidates):
        column.roles.add(role)
