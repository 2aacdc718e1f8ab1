"""Which columns of a table hold its vectors, and which name, label and group its rows."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from pathlib import Path

from flatwords.errors import FlatwordsError
from flatwords.io.headers import GROUP_HEADERS, WORD_HEADERS, find_column
from flatwords.io.rows import Rows, shorten

ID_HEADERS = ("id", "uid", "uuid", "sku", "key", "identifier")
LABEL_HEADERS = (*WORD_HEADERS, "title", "product", "description", "question", "document", "content")
SINGLE_WORD_HEADERS = ("word", "term", "token", "lemma")
VECTOR_HEADERS = ("embedding", "vector", "emb")
NOT_DIMENSIONS = ("", "index", "count", "frequency", "freq", "rank", "unnamed: 0", "__index_level_0__")


class Kind(Enum):
    EMPTY = auto()
    TEXT = auto()
    INTEGER = auto()
    DECIMAL = auto()
    VECTOR = auto()
    """A whole vector in each cell."""


@dataclass(frozen=True)
class Naming:
    """The columns that describe a row. With none, rows go by their numbers."""

    name: int | None = None
    label: int | None = None
    """Set only where `name` is an id."""
    group: int | None = None

    @property
    def columns(self) -> list[int]:
        return [column for column in (self.name, self.label, self.group) if column is not None]

    def prepare(self, rows: Rows) -> Rows:
        return replace(
            rows, labels=None if self.label is None else {}, groups=None if self.group is None else {}
        )

    def name_of(self, cells: Sequence[str], row: int) -> str:
        return f"row {row}" if self.name is None else _cell(cells, self.name)

    def describe(self, rows: Rows, name: str, cells: Sequence[str]) -> None:
        """Note the label and the group of a row that has been chosen."""
        if rows.labels is not None and self.label is not None:
            rows.labels[name] = " ".join(_cell(cells, self.label).split()) or name
        if rows.groups is not None and self.group is not None:
            rows.groups[name] = _cell(cells, self.group)


def is_header(cells: Sequence[str]) -> bool:
    """Tell whether a row has a heading that we know."""
    known = (*ID_HEADERS, *LABEL_HEADERS, *GROUP_HEADERS)
    return find_column([cell.strip() for cell in cells], known) is not None


def choose_naming(
    header: Sequence[str], kinds: Sequence[Kind], values: Callable[[int], Iterable[str]]
) -> Naming:
    """Go by the headings, and failing those take the first column of text. `values` reads a whole column."""
    headings = [
        heading if kind is not Kind.VECTOR else "" for heading, kind in zip(header, kinds, strict=True)
    ]
    identity = find_column(headings, ID_HEADERS)
    if identity is None:
        identity = next(
            (at for at, heading in enumerate(headings) if re.search(r"(?i)[_ ]id$", heading)), None
        )
        # Headed user_id or topic_id, a column may as well refer to something that many rows share.
        identity = identity if identity is not None and _distinct(values(identity)) else None
    label = find_column(headings, LABEL_HEADERS)
    if label is None:
        named = (identity, find_column(headings, GROUP_HEADERS))
        label = next((at for at, kind in enumerate(kinds) if kind is Kind.TEXT and at not in named), None)
    if label is None:
        label = find_column(headings, ["label"])
    group = find_column(
        ["" if at == label else heading for at, heading in enumerate(headings)], GROUP_HEADERS
    )
    if identity is None or label is None:
        return Naming(identity if label is None else label, None, group)
    # Where no word repeats the ids add nothing, and would keep a word list from finding its words.
    if find_column([headings[label]], SINGLE_WORD_HEADERS) is not None and _distinct(values(label)):
        return Naming(label, None, group)
    return Naming(identity, label, group)


def choose_numbers(path: Path, header: Sequence[str], kinds: Sequence[Kind], naming: Naming) -> list[int]:
    """Return the column of whole vectors, or else one per dimension, leaving out prices and years."""
    if whole := [at for at, kind in enumerate(kinds) if kind is Kind.VECTOR]:
        preferred = find_column([header[at] for at in whole], VECTOR_HEADERS) if len(whole) > 1 else 0
        if preferred is None:
            listed = ", ".join(shorten(header[at]) or f"column {at + 1}" for at in whole)
            raise FlatwordsError(f'{path} has several columns of vectors ({listed}). Name one "embedding".')
        return [whole[preferred]]
    free = [at for at in range(len(kinds)) if at not in naming.columns]
    numeric = [at for at in free if kinds[at] in (Kind.INTEGER, Kind.DECIMAL)]
    series = {at: re.sub(r"\d+", "0", header[at].lower()) for at in free if re.search(r"\d", header[at])}
    commonest = Counter(series[at] for at in numeric if at in series).most_common(1)
    if commonest and commonest[0][1] >= max(2, len(numeric) / 4):
        return [at for at, pattern in series.items() if pattern == commonest[0][0]]
    if any(header):
        numeric = [at for at in numeric if header[at].lower() not in NOT_DIMENSIONS]
    elif (
        any(kinds[at] is Kind.DECIMAL for at in numeric)
        and kinds[numeric[0]] is Kind.INTEGER
        and numeric[0] == 0
    ):
        numeric = numeric[1:]  # Row numbers.
    if len(numeric) < 2:
        raise no_vectors(path)
    # A column amid the numbers is one of them, whatever is in it, so that its fault is reported.
    amid = [at for at in free if numeric[0] < at < numeric[-1] and not header[at] and kinds[at] is Kind.TEXT]
    return sorted(numeric + amid)


def no_vectors(path: Path) -> FlatwordsError:
    return FlatwordsError(
        f"{path} holds no vectors: it needs a column for each dimension, or one column of lists such as "
        "[0.1, -0.2]. If it is a list of words, pass it with --words; if of labels, with --labels."
    )


def _cell(cells: Sequence[str], column: int) -> str:
    return cells[column].strip(" \t\r\n") if column < len(cells) else ""


def _distinct(values: Iterable[str]) -> bool:
    hashes = [hash(value.strip()) for value in values]
    return len(set(hashes)) == len(hashes)
