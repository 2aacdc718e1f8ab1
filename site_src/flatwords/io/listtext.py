"""Cutting the text of a word list into rows and cells, whichever way it was typed."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress

from flatwords.io.headers import GROUP_HEADERS, WORD_HEADERS, find_column
from flatwords.io.tables import Row, split_lines, split_table

BULLET = re.compile(r"^[ \t]*(?:[-*•·–][ \t]+|•|\d+[.)][ \t]+)(?=\S)", re.MULTILINE)
COMMENT = re.compile(r"^#+ +\S.*", re.MULTILINE)
LOOSE_SEPARATOR = re.compile(r"(?<=\D): *(?=\S)|(?<! ) +[-–—=] +| {2,}")
GROUP_AND_WORDS = re.compile(r"([^:,;\t]+):[ \t]([^,;]+[,;].+)")
SINGLE_QUOTED_LIST = re.compile(r"\[?\s*(?:'[^'\n]+',\s*)+(?:'[^'\n]+'\s*)?\]?")


def split_list(text: str) -> list[Row]:
    if words := _words_from_code(text.strip()):
        return _one_a_line("\n".join(words))
    lines = [line.strip() for line in COMMENT.sub("", text).split("\n") if line.strip()]
    if len(BULLET.findall(text)) > len(lines) / 2:
        # Among bullets, a Markdown heading names the group that follows.
        text = BULLET.sub("", COMMENT.sub(lambda heading: heading[0].strip("# :") + ":", text))
    text = COMMENT.sub("", text)

    if sum(bool(GROUP_AND_WORDS.fullmatch(line)) for line in lines) >= len(lines) / 2:
        return _one_a_line(re.sub(r"[,;]|(?<=:)[ \t]", "\n", text))
    if (rows := split_table(text, names_both_columns)) is not None:
        return rows
    if sum(bool(LOOSE_SEPARATOR.search(line)) for line in lines) > len(lines) / 2:
        return split_lines(text, lambda line: LOOSE_SEPARATOR.split(line.strip()))
    if len(lines) == 1:
        return split_lines(text, str.split)
    if _last_word_is_a_column([line.rsplit(maxsplit=1) for line in lines]):
        return split_lines(text, lambda line: line.rsplit(maxsplit=1))
    return _one_a_line(text)


def names_both_columns(cells: Sequence[str]) -> bool:
    return find_column(cells, WORD_HEADERS) is not None and find_column(cells, GROUP_HEADERS) is not None


def _one_a_line(text: str) -> list[Row]:
    return split_lines(text, lambda line: [line])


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
