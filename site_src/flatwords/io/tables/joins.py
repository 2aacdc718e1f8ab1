"""Putting one file's rows in step with another's."""

from collections.abc import Iterable, Sequence
from itertools import product
from pathlib import Path

from flatwords.errors import FlatwordsError
from flatwords.io.columns import SHOWN, Choices, Column, question, with_role
from flatwords.io.matching import closest_tokens
from flatwords.io.tables import headings
from flatwords.terminal import listing, shorten

Partners = tuple[int | None, ...]

BY_ORDER = ("id=", "(no key: the rows are in the same order)")


def join(ours: Sequence[Column], theirs: Sequence[Column], path: Path, choices: Choices) -> Partners | None:
    """Return the row of `path` that goes with each of our rows, or None if they go by order.

    A key is a column of distinct values that has the same heading or role as one of ours, or that holds our
    names. A row of ours that the key lacks gets None. Numbers that merely coincide may be no key, and get a question.
    """
    chosen = dict(choices).get("id")
    if chosen == "":
        return None
    keys = [one for one in theirs if one.distinct and (chosen is None or "id" in one.roles)]
    sure: dict[Partners, Column] = {}
    doubtful: dict[Partners, Column] = {}
    # Ids come first, and of two columns that give the same rows the first stands.
    for key in sorted(keys, key=lambda one: "id" not in one.roles):
        for own in (one for one in ours if one.distinct):
            rows = _rows_named(own.values, key)
            found = len(rows) - rows.count(None)
            related = bool(chosen) or _are_related(own, key)
            if found * 2 > min(len(rows), len(key.values)) and (related or not key.numeric):
                sure.setdefault(rows, key)
            elif None not in rows or (related and not chosen and (own.heading != "word" or not key.numeric)):
                doubtful.setdefault(rows, key)
    if sure:
        best = min(sure, key=lambda rows: (rows.count(None), "id" not in sure[rows].roles))
        rivals = [key for rows, key in sure.items() if rows.count(None) == best.count(None)]
        if len({key.name for key in rivals}) > 1 and "id" not in sure[best].roles:
            raise question(path, "which column joins it to the vectors", _as_options(rivals))
        return best
    if chosen:
        raise FlatwordsError(
            f'{path}: the column "{chosen}" cannot join it to the vectors. A key has a different value in each '
            "row, and the same values in both files."
        )
    if doubtful and tuple(range(len(ours[0].values))) not in doubtful:
        options = _as_options(doubtful.values())
        matching = [option for option, rows in zip(options, doubtful, strict=True) if None not in rows]
        if not matching:
            raise unmatched(path, next(iter(doubtful)), with_role(ours, *SHOWN) or ours[0])
        raise question(path, "how its rows go with the vectors", [*dict(matching).items(), BY_ORDER])
    _refuse_out_of_step(ours, theirs, path)
    return None


def unmatched(path: Path, rows: Partners, names: Column) -> FlatwordsError:
    """The error for rows of ours that a join left without a partner."""
    absent = [name for name, row in zip(names.values, rows, strict=True) if row is None]
    listed = listing((f'"{shorten(name)}"' for name in absent), 5)
    return FlatwordsError(
        f"{path} has no row for {len(absent):,} of the {len(rows):,} rows of the vectors: {listed}. Add the rows, "
        "or plot only those that it has. If its rows are simply in the same order, say so with --column id="
    )


def _are_related(own: Column, other: Column) -> bool:
    heading = headings.plain(own.heading)
    if heading not in headings.ROW_NUMBER and heading == headings.plain(other.heading):
        return True
    shown = own.roles & set(SHOWN) and headings.plain(other.heading) in (*headings.WORD, *headings.TEXT)
    return bool(shown or "id" in own.roles & other.roles)


def _rows_named(names: Sequence[str], key: Column) -> Partners:
    """Look each name up in a key, in its closest spelling. Two names never share a row."""
    row_of = {value: row for row, value in enumerate(key.values)}
    tokens = {name: name for name in names} if key.numeric else closest_tokens(names, row_of)
    return tuple(row_of.get(tokens[name]) if name in tokens else None for name in names)


def _refuse_out_of_step(ours: Sequence[Column], theirs: Sequence[Column], path: Path) -> None:
    """Labels that repeat are no key, but they still show when two files are in different orders."""
    for own, other in product(ours, theirs):
        if own.values != other.values and _are_related(own, other) and set(own.values) == set(other.values):
            raise FlatwordsError(
                f'{path} is out of step with the vectors: its column "{other.name}" has their values in '
                "other rows, and cannot join them since its values repeat. Remove the repeats, or give both "
                'files a column headed "id".'
            )


def _as_options(keys: Iterable[Column]) -> list[tuple[str, str]]:
    return [(f"id={key.name}", ", ".join(key.values[:3])) for key in keys]
