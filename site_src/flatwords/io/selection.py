"""Picking the rows that go on a map, in one pass over a file of any size."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

import numpy as np

from flatwords.io.matching import closest_spelling, fold, is_whole_word, is_word, near_spellings
from flatwords.io.read import read_source
from flatwords.io.sources import Source
from flatwords.io.vectors import Vectors
from flatwords.io.wordlist import WordList

BATCH = 10_000

T = TypeVar("T")


@dataclass(frozen=True)
class Selection:
    words: list[str]
    """The words that were found, in the list's order and as the list spells them."""
    matrix: np.ndarray
    """(len(words), dims) float32, as the file has it."""
    groups: list[str] | None
    labels: list[str] | None
    counts: list[int] | None
    skipped: dict[str, int]
    """Rows of the file that were passed over, by the reason in plain words."""
    rows: int | None
    """Rows in the whole file, or None if reading stopped early and the file does not say."""
    dims: int
    frequency_order: bool | None
    """Whether the file has its most frequent words first, or None if that cannot be told."""
    missing: dict[str, list[str]] = field(default_factory=dict)
    """Each word that got no row, with near spellings that the file has."""
    respelled: dict[str, str] = field(default_factory=dict)
    """The file's spelling of each word that was found under another."""
    shared: dict[str, str] = field(default_factory=dict)
    """Those of the missing words whose only row went to another word of the list, with that word."""


def select_words(
    source: Source, files: Sequence[Path], word_list: WordList, *, blocked: frozenset[str] = frozenset()
) -> Selection:
    """Find a row for each word. `blocked` tokens are never offered as near spellings."""
    search = _Search(word_list.words)
    vectors = read_source(source, files, keep=search.keep, until=search.finished)
    row_of = {token: row for row, token in enumerate(vectors.words)}
    tokens = _tokens_for(word_list.words, row_of)

    # A row goes to the word that spells it exactly, and otherwise to the first that asks.
    owners = {token: word for word, token in reversed(tokens.items())}
    owners |= {word: word for word in tokens if word in row_of}
    found = {word: token for word, token in tokens.items() if owners[token] == word}
    absent = [word for word in word_list.words if word not in tokens]
    near = near_spellings(absent, search.batches(), _casefolded(blocked)) if absent else {}

    selection = _take(vectors, [row_of[token] for token in found.values()])
    if word_list.groups is not None:
        group_of = dict(zip(word_list.words, word_list.groups, strict=True))
        groups = [group_of[word] for word in found]
        selection = replace(selection, groups=groups if any(groups) else None)
    return replace(
        selection,
        words=list(found),
        missing={
            word: near[word] if word in near else [tokens[word]]
            for word in word_list.words
            if word not in found
        },
        respelled={word: token for word, token in found.items() if word != token},
        shared={word: owners[token] for word, token in tokens.items() if word not in found},
    )


def select_top(
    source: Source,
    files: Sequence[Path],
    count: int,
    *,
    whole_words: bool = False,
    blocked: frozenset[str] = frozenset(),
) -> Selection:
    """Take the first `count` words of a file, or all that it has if they are fewer."""
    barred = _casefolded(blocked)
    passed_over: Counter[str] = Counter()
    taken = 0

    def keep(token: str) -> bool:
        nonlocal taken
        if not is_word(token):
            reason = "marker, word piece or punctuation"
        elif whole_words and not is_whole_word(token):
            reason = "not a whole word"
        elif token.casefold() in barred:
            reason = "blocked word"
        else:
            taken += 1
            return True
        if taken < count:  # A reader may look beyond the last row that it needs.
            passed_over[reason] += 1
        return False

    vectors = read_source(source, files, first=count, keep=keep)
    return replace(_take(vectors, range(len(vectors.words))), skipped=vectors.skipped | passed_over)


class _Search:
    """Watches a file's tokens go by, and asks for every row that a word might need.

    Another spelling can come before the exact one, so its row is kept in case the exact one never does.
    """

    def __init__(self, words: Sequence[str]) -> None:
        self.unseen = set(words)
        self.wanted = set(map(fold, words))
        self.recent: list[str] = []
        # Millions of separate strings would take four times the memory of these joined ones.
        self.earlier: list[bytes] = []

    def keep(self, token: str) -> bool:
        if not self.unseen:
            return False
        self.recent.append(token)
        if len(self.recent) == BATCH:
            self.earlier.append("\0".join(self.recent).encode(errors="replace"))
            self.recent.clear()
        if fold(token) not in self.wanted:
            return False
        self.unseen.discard(token)
        return True

    def finished(self) -> bool:
        return not self.unseen

    def batches(self) -> Iterator[list[str]]:
        yield from (joined.decode().split("\0") for joined in self.earlier)
        yield self.recent


def _tokens_for(words: Sequence[str], row_of: dict[str, int]) -> dict[str, str]:
    spellings: dict[str, list[str]] = {}
    for token in row_of:
        spellings.setdefault(fold(token), []).append(token)
    return {
        word: word if word in row_of else closest_spelling(word, spellings[fold(word)])
        for word in words
        if fold(word) in spellings
    }


def _take(vectors: Vectors, rows: Sequence[int]) -> Selection:
    def pick(values: list[T] | None) -> list[T] | None:
        return None if values is None else [values[row] for row in rows]

    return Selection(
        words=[vectors.words[row] for row in rows],
        matrix=vectors.matrix[list(rows)],
        groups=pick(vectors.groups),
        labels=pick(vectors.labels),
        counts=pick(vectors.counts),
        skipped=vectors.skipped,
        rows=vectors.rows,
        dims=vectors.matrix.shape[1],
        frequency_order=vectors.frequency_order,
    )


def _casefolded(words: frozenset[str]) -> frozenset[str]:
    return frozenset(word.casefold() for word in words)
