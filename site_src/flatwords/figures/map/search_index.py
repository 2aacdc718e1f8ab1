"""An inverted index of a map's rows, which a page fetches a few terms at a time.

tests/cases/map.json holds templates/js/map/terms.js to the same terms.
"""

import re
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import numpy as np

NAME_PREFIX = "="
"""Marks the term by which a link finds its row. No word starts with it."""
GRAM = 3
LONGEST_TERM = 40
SHARD_ENTRIES = 16_000
"""A shard is closed once its rows and its terms' characters come to this many."""

_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u064b-\u065f\u0670]")
# Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han are written without spaces. Korean joins its words' endings.
_UNSPACED = re.compile(
    "([\u0e00-\u109f\u1780-\u17ff\u3005-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff]+)"
)

Shard = dict[str, list[str] | list[list[int]]]


class _WordCharacters(dict[int, int]):
    """A table for `str.translate` that turns all but letters, marks and digits into spaces."""

    def __missing__(self, code: int) -> int:
        self[code] = code if unicodedata.category(chr(code))[0] in "LMN" else ord(" ")
        return self[code]


_WORD_CHARACTERS = _WordCharacters()


def terms(text: str) -> set[str]:
    """Return a text's words, without case or accents. Where a script has no spaces, each character starts one."""
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
        text = unicodedata.normalize("NFC", text.lower()).replace("ς", "σ").replace("ß", "ss")
    parts = _UNSPACED.split(text.lower().translate(_WORD_CHARACTERS))
    found = {word[:LONGEST_TERM] for part in parts[::2] for word in part.split()}
    return found | {run[at : at + GRAM] for run in parts[1::2] for at in range(len(run))}


def index_shards(texts: Iterable[str], names: Sequence[str] = ()) -> Iterator[Shard]:
    """Yield the `terms` in the order in which JavaScript compares them, each with its `rows` as differences."""
    postings: defaultdict[str, array[int]] = defaultdict(partial(array, "i"))
    for row, text in enumerate(texts):
        for term in terms(text):
            postings[term].append(row)
    for row, name in enumerate(names):
        postings[NAME_PREFIX + name].append(row)
    held: dict[str, list[int]] = {}
    size = 0
    for term in sorted(postings, key=lambda term: term.encode("utf-16-be")):
        rows = postings.pop(term)
        held[term] = np.diff(rows, prepend=0).tolist() if len(rows) > 1 else rows.tolist()
        size += len(term) + len(rows)
        if size >= SHARD_ENTRIES or not postings:
            yield {"terms": list(held), "rows": list(held.values())}
            held, size = {}, 0
