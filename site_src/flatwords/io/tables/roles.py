"""Which column of a table fills which role.

A role comes from the author's choice, else from a known heading, else from the only column that can fill it.
Where two columns could, nothing is guessed: the error shows both, and the option that chooses each.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

from flatwords.io.columns import SHOWN, Choices, Column, question
from flatwords.io.tables import headings
from flatwords.io.tables.cells import is_personal
from flatwords.records import FEWEST_WORDS

SEVERAL_WORDS = re.compile(r"[^\W\d_]{2}\W*\s\W*[^\W\d_]|[\u0e00-\u0eff\u3040-\u9fff]{4}")
"""Letters on both sides of a space, or a run in a script that has no spaces."""


def fill_roles(path: Path, columns: list[Column], choices: Choices, *, must_show: bool = False) -> None:
    """Give out the roles that the author's choices leave open. A label file `must_show` one of its columns."""
    fill_id(columns, choices)
    fill_shown(path, columns, choices, must_show=must_show)
    fill_group(path, columns, choices)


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
    fill_group(path, columns, choices)


def fill_id(columns: list[Column], choices: Choices) -> None:
    """Give the id's role to the column that is headed so, unless the author has chosen."""
    if "id" not in dict(choices) and (key := _find_id(columns)):
        key.roles.add("id")


def _find_id(columns: list[Column]) -> Column | None:
    """Return the first column that is headed as an id. Under user_id or the like, no value may repeat."""
    suffixed = [one for one in columns if re.search(r"(?i)[_ ]id$", one.heading) and one.distinct]
    return next(iter(_headed(columns, headings.ID) + suffixed), None)


def fill_shown(path: Path, columns: list[Column], choices: Choices, *, must_show: bool = False) -> None:
    """Give the role of word, text or label to the columns that a reader should see."""
    if dict(choices).keys() & SHOWN:
        return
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
            labels = labels or _headed(public, headings.GROUP) or numbers[-1:] or columns[1:2] or columns
        if label := _only(path, "label", labels):
            unheaded = not must_show and headings.plain(label.heading) in headings.ROW_NUMBER
            tokens = sum(" " not in value for value in label.values) * 2 > len(label.values)
            label.roles.add("word" if unheaded and tokens and not label.categorical else "label")


def fill_group(path: Path, columns: list[Column], choices: Choices, *, headed_only: bool = False) -> None:
    """Give the group's role to a column that is headed so or, failing that, is alone in having a few values."""
    if "group" in dict(choices):
        return
    free = _public(columns)
    headed = _headed(
        (one for one in free if not one.distinct or len(one.values) < FEWEST_WORDS), headings.GROUP
    )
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
