"""The shape of a table in text: what separates its cells, and which row is its header."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import dropwhile, islice

from flatwords.io.encoding import MAX_LINE_BYTES
from flatwords.io.tables import headings
from flatwords.io.tables.cells import kind_of

SEPARATORS = ";|,"
"""After the tab, in order of preference. A comma comes last, as it also stands in phrases and decimals."""
WHOLE_LINES = "\x1f"
"""A separator that no text holds, for a file with one column."""
MAX_CELL_CHARACTERS = 2 * MAX_LINE_BYTES
SAMPLE_ROWS = 60
TITLE_ROWS = 20
"""How far down a header may stand."""

DECLARED = re.compile(r'\A"?sep=([^"\n])"?\n')
"""Excel's way of naming the separator, on the first line."""
FENCE = re.compile(r"(?m)^```\w* *$")
QUOTED_CELL = re.compile(r'(?m)^"(?:[^"]|"")++"$')
TAB_CELL = re.compile(r'"((?:[^"]|"")++)"\t|([^\t]*)\t')
SPACED_CELL = re.compile(r'"[^"]*"(?!\S)|[^ \t\n]+')


@dataclass(frozen=True)
class Dialect:
    """How a text is cut into cells."""

    separator: str
    split_line: Callable[[str], list[str]] | None = None
    """Set where no cell runs over its line. Otherwise cells are quoted as in CSV."""

    def rows(self, lines: Iterable[str]) -> Iterator[list[str]]:
        """Cut lines into rows of cells. For cells as text, the csv module is three times as fast as pandas."""
        if split_line := self.split_line:
            return (split_line(line.rstrip("\n")) for line in lines)
        csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=True)

    def split(self, text: str) -> list[list[str]]:
        """Cut a text into rows of cells."""
        return list(self.rows(io.StringIO(text)))


LINES = Dialect(WHOLE_LINES, lambda line: [line])
"""One cell a line, whatever punctuation it holds."""


def find_dialect(opening: str, named_as_table: bool) -> Dialect:
    """Take the dialect that cuts the most rows of a file's opening to one width."""
    if declared := DECLARED.match(opening):
        return Dialect(declared[1])
    # Most TSV is written with no quoting, and there the word " must not swallow the lines after it.
    tabs = [Dialect("\t")] * ('"' in opening) + [Dialect("\t", _split_at_tabs)]
    marked = [one for one in (*tabs, *map(Dialect, SEPARATORS)) if one.separator in opening]
    for dialects in (marked, [Dialect(" ", _split_at_spaces)]):
        if any(even := [_even_rows(dialect, opening) for dialect in dialects]):
            return dialects[even.index(max(even))]
    quoted = named_as_table and opening.count('"') % 2 == 0
    return Dialect(WHOLE_LINES) if quoted and QUOTED_CELL.search(opening) else LINES


def even_dialect(lines: Sequence[str]) -> Dialect | None:
    """Return a dialect whose separator stands equally often in nearly all lines, even if it looks like punctuation."""
    for separator in SEPARATORS if lines else ():
        count, even = Counter(line.count(separator) for line in lines).most_common(1)[0]
        if count and even >= 0.9 * len(lines):
            return Dialect(separator)
    return None


def _even_rows(dialect: Dialect, opening: str) -> int:
    """Count the rows of the commonest width, or none if the separator is only the punctuation of labels."""
    every = [cells for cells in dialect.split(opening) if any(map(str.strip, cells))]
    widths = Counter(len(cells) for cells in every if len(cells) > 1)
    if not widths:
        return 0
    width, even = widths.most_common(1)[0]
    rows = [cells for cells in every if len(cells) > 1][:SAMPLE_ROWS]
    numeric = sum(map(holds_numbers, rows)) * 2 >= len(rows)
    if dialect.separator == " ":
        # The first row may be a header, and the last may be cut short.
        return even if numeric and all(kind_of(cells[-1]) != "text" for cells in rows[1:-1][-2:]) else 0
    lead = next((cells for cells in every[:TITLE_ROWS] if len(cells) >= width), [])
    if headings.count_known(lead) and (lead is every[0] or even * 2 > len(every)):
        return even
    if numeric or dialect.separator == "\t":
        return even if widths.total() * 2 >= len(every) else 0
    # A space follows the commas of prose, and also those of a table that shows itself by quoting its cells.
    bare, mark = re.sub(r'"[^"]*"', '""', opening), re.escape(dialect.separator)
    quoted = len(re.findall(rf'(?m)(?:^|{mark} )""(?:{mark}|$)', bare)) * 2 > even
    prose = bare.count(dialect.separator + " ") * 2 > even and not (quoted and len(set(map(len, every))) == 1)
    lines = len(list(dropwhile(lambda cells: cells[0].startswith("# "), every)))
    return even if 1 < even >= min(lines - 1, 0.9 * lines) and not prose else 0


def _split_at_tabs(line: str) -> list[str]:
    """Take quotation marks for quoting only where they enclose a whole cell."""
    if '"' not in line:
        return line.split("\t")
    return [quoted.replace('""', '"') or bare for quoted, bare in TAB_CELL.findall(line + "\t")]


def _split_at_spaces(line: str) -> list[str]:
    """Split a line at spaces, but not the phrase that stands before its numbers."""
    cells = [
        cell[1:-1] if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell
        for cell in SPACED_CELL.findall(line)
    ]
    start = next((at for at, cell in enumerate(cells) if kind_of(cell) != "text"), 0)
    return [" ".join(cells[:start]), *cells[start:]] if start > 1 and '"' not in line else cells


def holds_numbers(cells: Sequence[str]) -> bool:
    """Tell whether a row holds a list, a fraction or several whole numbers."""
    kinds = Counter(map(kind_of, [*cells[:SAMPLE_ROWS], *cells[SAMPLE_ROWS:][-5:]]))
    return bool(kinds["list"] or kinds["decimal"] or kinds["integer"] > 1)


def numbers_its_columns(cells: Sequence[str], below: Sequence[str] = ()) -> bool:
    """Tell the header 0, 1, 2 that pandas writes from a row of data."""
    numbers = [cell.strip() for cell in cells if cell.strip().isdecimal()]
    others = [cell for cell in cells if not cell.strip().isdecimal()]
    first = 1 if len(numbers) > 3 and numbers[0] == "1" else 0
    if numbers != [str(number) for number in range(first, first + len(numbers))] or holds_numbers(others):
        return False
    named = all(headings.plain(cell) in (*headings.KNOWN, "") for cell in others)
    return len(numbers) > 3 or (named and (bool(others) or "decimal" in map(kind_of, below)))


def find_header(rows: Sequence[Sequence[str]], header: bool | None = None) -> tuple[list[str], int]:
    """Return a heading for each column ("" where there is none), and how many rows stand above the data.

    `header` says whether the first row is one, where that is known.
    """
    filled = list(islice(((at, cells) for at, cells in enumerate(rows) if _width(cells)), SAMPLE_ROWS))
    if not filled:
        return [], 0
    width = Counter(_width(cells) for _, cells in reversed(filled)).most_common(1)[0][0]
    names, start = _likely_header(filled, width)
    if header is None:
        return names, start
    # A lone cell above rows of several is a title.
    first, cells = next(row for row in filled if not header or _width(row[1]) >= min(width, 2))
    given = [cell.strip() for cell in cells] if header else []
    return (given + [""] * len(names))[: len(names)], first + header


def _likely_header(filled: list[tuple[int, Sequence[str]]], width: int) -> tuple[list[str], int]:
    """Judge from the opening rows that hold anything, each with its place, and from their usual `width`."""
    bottom = filled[-1][1]
    data = [at for at, cells in filled if holds_numbers(cells) and not numbers_its_columns(cells, bottom)]
    later = [at for at, _ in filled[len(filled) // 2 :]]
    if len(set(data) & set(later)) * 2 < len(later):  # They are only labels such as 3.5.
        data = []
    if data:
        start = min(data[0], filled[0][0] + TITLE_ROWS)
        narrowest = max(width - 1, min(width, 2))
        above = [(at, cells) for at, cells in filled if at < start and _width(cells) >= narrowest]
    else:  # With no numbers to show where the data starts, only a known heading marks a header.
        start = 0
        last = next((at for at, cells in filled if sum(map(bool, cells)) >= min(width, 2)), 0)
        above = [
            (at, cells)
            for at, cells in filled
            if at <= last and headings.count_known(cells) and "integer" not in map(kind_of, cells)
        ]
    at, cells = max(reversed(above), key=lambda row: headings.count_known(row[1]), default=(start - 1, []))
    header = [cell.strip() for cell in cells[: _width(cells)]]
    if header and header[0].startswith("#") and len(header[0]) > 1:  # numpy.savetxt comments its header out.
        header[0] = header[0].lstrip("# ")
    elif header[:1] == ["#"] and len(header) > width:
        del header[0]
    if data and header and len(header) == len(cells) == width - 1:  # R leaves its row names unheaded.
        header.insert(0, "")
    widest = max((_width(cells) for _, cells in filled), default=0) if not header and not data else width
    return header + [""] * (widest - len(header)), at + 1


def _width(cells: Sequence[str]) -> int:
    return next((width for width in range(len(cells), 0, -1) if cells[width - 1].strip()), 0)
