"""Which of a file's tokens stands for a word, and which tokens are words at all."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence

from flatwords.offensive import is_offensive

NEAR_SPELLINGS = 3
COMPARISONS = 300_000_000
"""Pairs compared at most, which takes a few seconds. Beyond it, only a file's first tokens are offered."""

NOT_A_WORD = re.compile(r"</?\|?[\w.]+\|?>|\[(?:[A-Z]+|unused)\d*\]|##.+|.+@@")
TAGGED = re.compile(
    r"/c/[a-z]{2,3}/([^/]+).*|(.+)[_|](?:NOUN|PROPN|VERB|ADJ|ADV|ADP|AUX|DET|NUM|PRON|PART|INTJ|[CS]?CONJ|SYM|X)"
)
"""A key that holds more than its word: ConceptNet's /c/de/katze, or cat_NOUN with its part of speech."""
ALIKE = str.maketrans("_’\u064a\u0649\u0643", " '\u06cc\u06cc\u06a9")
"""Signs that keyboards swap. The last three are Arabic yeh, alef maksura and kaf, for Persian yeh and kaf."""


def is_word(token: str) -> bool:
    """Tell a word, number, phrase or emoji from a marker (<unk>, [CLS]), a word piece or bare punctuation."""
    if token.isalnum():
        return True
    return not NOT_A_WORD.fullmatch(token) and any(
        sign.isalnum() or ("\u2600" <= sign != "\ufffd" and unicodedata.category(sign) == "So")
        for sign in token
    )


def is_whole_word(token: str) -> bool:
    """Tell whether a token is two letters or more and nothing else. Vowel signs count as letters."""
    if token.isascii():
        return len(token) > 1 and token.isalpha()
    kinds = [unicodedata.category(sign)[0] for sign in unicodedata.normalize("NFC", token)]
    return len(kinds) > 1 and kinds[0] == "L" and set(kinds) <= {"L", "M"}


def fold(word: str) -> str:
    """Return what all spellings of a word share, whatever their case, Unicode form or phrase joiner."""
    if word.isascii():
        return word.lower().replace("_", " ")
    return _unify(_unify(word).casefold())


def untagged(token: str) -> str:
    """Return the word in a key such as cat_NOUN, or the token itself if it is no such key."""
    tagged = (token[-1:].isupper() or token.startswith("/c/")) and TAGGED.fullmatch(token)
    return tagged[1] or tagged[2] if tagged else token


def closest_tokens(words: Collection[str], tokens: Collection[str]) -> dict[str, str]:
    """Return the token for each word that has one. A token goes to the word that spells it, else to the first."""
    found = {word: word for word in words if word in tokens}
    if absent := [word for word in words if word not in found]:
        spellings: dict[str, list[str]] = {}
        for token in tokens:
            for form in {fold(token), fold(untagged(token))}:
                spellings.setdefault(form, []).append(token)
        taken = set(found)
        for word in absent:
            if (
                fold(word) in spellings
                and (token := closest_spelling(word, spellings[fold(word)])) not in taken
            ):
                found[word] = token
                taken.add(token)
    return found


def closest_spelling(word: str, tokens: Sequence[str]) -> str:
    """Choose among tokens that fold as the word does: the least changed, then the least capitalised."""
    return min(
        tokens,
        key=lambda token: (
            token != word,
            unicodedata.normalize("NFC", token) != unicodedata.normalize("NFC", word),
            _unify(token) != _unify(word),
            _unify(token).lower() != _unify(word).lower(),  # Folding alone takes "Maße" for "Masse".
            token != untagged(token),
            sum(map(str.isupper, untagged(token))),
        ),
    )


def near_spellings(
    words: Sequence[str], batches: Iterable[list[str]], blocked: frozenset[str] = frozenset()
) -> dict[str, list[str]]:
    """Offer for each word the tokens that are a slip or two away from it, the likeliest first."""
    from rapidfuzz.distance import JaroWinkler

    bare = [_without_accents(word) for word in words]
    found: list[list[tuple[int, float, int, str]]] = [[] for _ in words]
    compared = 0
    for tokens in batches:
        for at, token, slips in _within_reach(bare, tokens):
            if is_word(token) and not is_offensive(token, blocked):
                likeness = JaroWinkler.similarity(fold(words[at]), fold(token))
                found[at].append((slips, -likeness, sum(map(str.isupper, token)), token))
        compared += len(words) * len(tokens)
        if compared > COMPARISONS:
            break
    return {word: _best_distinct(word, offers) for word, offers in zip(words, found, strict=True)}


def _within_reach(words: list[str], tokens: list[str]) -> Iterator[tuple[int, str, int]]:
    import numpy as np
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import cdist

    bare = [_without_accents(token) for token in tokens]
    for start in range(0, len(words), 512):
        table = cdist(words[start : start + 512], bare, scorer=OSA.distance, score_cutoff=2, dtype=np.uint8)
        for at, slips in enumerate(table, start):
            # In a short word, two slips reach hundreds of other words.
            reach = min(2, (len(words[at]) - 1) // 2)
            near = np.flatnonzero(slips <= reach)
            for column in near[np.argsort(slips[near], kind="stable")[:30]]:
                yield at, tokens[column], int(slips[column])


def _best_distinct(word: str, offers: list[tuple[int, float, int, str]]) -> list[str]:
    distinct: dict[str, str] = {}
    for *_, token in sorted(offers):
        if token != word:
            distinct.setdefault(fold(token), token)
    return list(distinct.values())[:NEAR_SPELLINGS]


def _unify(word: str) -> str:
    return unicodedata.normalize("NFKC", word).translate(ALIKE)


def _without_accents(word: str) -> str:
    if word.isascii():
        return fold(word)
    return unicodedata.normalize(
        "NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", fold(word)))
    )
