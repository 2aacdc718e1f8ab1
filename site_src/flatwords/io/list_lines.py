"""Cutting the text of a word list into rows and cells, whichever way it was typed."""

import csv
import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress

from flatwords.io.tables import headings
from flatwords.io.tables.delimited import DECLARED, TITLE_ROWS
from flatwords.io.tables.headings import find_column
from flatwords.io.tables.workbook import Row

# A comma comes late because it also turns up inside cells: in phrases, titles and decimals.
SEPARATORS = "\t;|,，；、"
SAMPLE_LINES = 200
# Code fences, a header's rule and a row's outer bars, which come along when a table is copied from a chat.
MARKDOWN_MARKS = re.compile(r"^(?:```\w*|[|:]?[ :]*---[-|: ]*|\|(.+)\|) *$", re.MULTILINE)
INVISIBLE = "\ufeff\u200b\u200e\u200f\u2060"
PADDING = re.compile(rf"^[\s{INVISIBLE}]+|(?<![\s{INVISIBLE}])[\s{INVISIBLE}]+$")
BULLET = re.compile(r"^[ \t]*(?:[-*•·–][ \t]+|•|\d+[.)][ \t]+)(?=\S)", re.MULTILINE)
COMMENT = re.compile(r"^#+ +\S.*", re.MULTILINE)
LOOSE_SEPARATOR = re.compile(r"(?<=\D): *(?=\S)|(?<! ) +[-–—=] +| {2,}")
GROUP_AND_WORDS = re.compile(r"([^:,;\t]+):[ \t]([^,;]+[,;].+)")
SINGLE_QUOTED_LIST = re.compile(r"\[?\s*(?:'[^'\n]+',\s*)+(?:'[^'\n]+'\s*)?\]?")


def split_list(text: str) -> list[Row]:
    """Return the lines of a typed list, each cut into its cells."""
    text = MARKDOWN_MARKS.sub(lambda match: match[1] or "", text)
    if words := _words_from_code(text.strip()):
        return _one_a_line("\n".join(words))
    lines = [line.strip() for line in COMMENT.sub("", text).split("\n") if line.strip()]
    if len(BULLET.findall(text)) > len(lines) / 2:
        # Among bullets, a Markdown heading names the group that follows.
        text = BULLET.sub("", COMMENT.sub(lambda heading: heading[0].strip("# :") + ":", text))
    text = COMMENT.sub("", text)

    if sum(bool(GROUP_AND_WORDS.fullmatch(line)) for line in lines) >= len(lines) / 2:
        return _one_a_line(re.sub(r"[,;]|(?<=:)[ \t]", "\n", text))
    if (rows := _split_table(text)) is not None:
        return rows
    if sum(bool(LOOSE_SEPARATOR.search(line)) for line in lines) > len(lines) / 2:
        return _split_lines(text, lambda line: LOOSE_SEPARATOR.split(line.strip()))
    if len(lines) == 1:
        return _split_lines(text, str.split)
    if _last_word_is_a_column([line.rsplit(maxsplit=1) for line in lines]):
        return _split_lines(text, lambda line: line.rsplit(maxsplit=1))
    return _one_a_line(text)


def names_both_columns(cells: Sequence[str]) -> bool:
    """Tell whether a row heads both a column of words and one of groups."""
    return find_column(cells, headings.LISTED) is not None and find_column(cells, headings.GROUP) is not None


def _one_a_line(text: str) -> list[Row]:
    return _split_lines(text, lambda line: [line])


def _words_from_code(text: str) -> list[str]:
    """Return the words of a list that JSON or Python wrote, or none if the text is no such list."""
    if SINGLE_QUOTED_LIST.fullmatch(text):
        return re.findall(r"'([^']+)'", text)
    with suppress(ValueError, RecursionError):
        listed = json.loads(text)
        if isinstance(listed, list) and all(isinstance(word, str) for word in listed):
            return listed
    return []


def _last_word_is_a_column(lines: list[list[str]]) -> bool:
    """Tell "cat animals" and "cat 120" from phrases such as "polar bear", by the whole of the list."""
    if names_both_columns(lines[0]):
        return True
    if len(lines) < 5 or any(len(line) < 2 for line in lines):
        return False
    firsts, lasts = ({line[column] for line in lines} for column in (0, 1))
    return len(firsts) > 0.9 * len(lines) and (
        all(map(str.isdigit, lasts)) or 1 < len(lasts) <= len(lines) / 2
    )


def tidy(cell: str) -> str:
    """Drop the padding, doubled spaces and line breaks that nobody sees in a spreadsheet."""
    return re.sub(r"[ \t\n]+", " ", PADDING.sub("", cell))


def _split_table(text: str) -> list[Row] | None:
    """Cut a text into cells, or return None if no separator runs through it."""
    if declared := DECLARED.match(text):
        return _split_cells(text[declared.end() - 1 :], declared[1])
    sample = "\n".join([line for line in text.split("\n") if line.strip()][:SAMPLE_LINES])
    coverage = {}
    for separator in filter(sample.__contains__, SEPARATORS):
        rows = [row for row in _split_cells(sample, separator) if any(row.cells)]
        if any(names_both_columns(row.cells) for row in rows[:TITLE_ROWS]):
            return _split_cells(text, separator)
        seconds = [row.cells[1] for row in rows if len(row.cells) > 1]
        # A few commas belong to phrases, unless the same group follows them twice.
        if separator == "\t" or len(seconds) > len(rows) / 3 or len(set(seconds)) < len(seconds):
            coverage[separator] = len(seconds)
    for separator, lines in coverage.items():
        if lines and lines >= 0.7 * max(coverage.values()):
            return _split_cells(text, separator)
    return None


def _split_cells(text: str, separator: str) -> list[Row]:
    lines = text.split("\n")
    reader = csv.reader(
        (line + "\n" for line in lines), delimiter=separator, skipinitialspace=True, strict=True
    )
    try:
        return [Row(reader.line_num, tuple(map(tidy, cells))) for cells in reader]
    except csv.Error:
        # Typed by hand, a quotation mark need not be closed, and must not swallow the lines after it.
        return _split_lines(text, lambda line: line.split(separator))


def _split_lines(text: str, split: Callable[[str], Sequence[str]]) -> list[Row]:
    return [
        Row(number, tuple(_unquote(tidy(cell)) for cell in split(line)))
        for number, line in enumerate(text.split("\n"), start=1)
        if line.strip()
    ]


def _unquote(cell: str) -> str:
    quoted = re.fullmatch(r'"((?:[^"]|"")+)"', cell)
    return tidy(quoted[1].replace('""', '"')) if quoted else cell
