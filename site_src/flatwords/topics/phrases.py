"""Cutting texts in any script into the short phrases from which names are made."""

import html
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

MOST_CHARACTERS = 3_000
"""A text's subject shows in its opening, and the rest would only cost time."""
LONGEST_WORD = 30
LONGEST_PHRASE = 3
LONGEST_UNSPACED = 8

UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17d3\u3005\u3041-\u30fa\u30fc"
    "\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
)
"""Thai, Lao, Burmese, Khmer, kana and Han put no spaces between words, so each character is a token."""
UNSPACED_START = re.compile(f"[{UNSPACED}]")
NOT_PROSE = re.compile(r"https?://\S+|www\.\S+|(?<!\S)\S+@\S+|</?[a-zA-Z][^<>]*>")
"""Addresses and tags, which must not become names."""


@dataclass(frozen=True)
class Phrases:
    """The phrases that stand in at least two texts."""

    tokens: list[tuple[str, ...]]
    """Each phrase as case-folded tokens."""
    texts: sparse.csc_matrix
    """(texts, phrases) 1 where a text holds a phrase."""
    runs: list[list[list[str]]]
    """Each text's runs of tokens, as written."""

    def spelling(self, phrase: int, rows: np.ndarray) -> str:
        """Return the commonest way in which these texts write a phrase."""
        wanted = self.tokens[phrase]
        found = Counter(
            join_tokens(run[start : start + len(wanted)])
            for row in rows
            for run in self.runs[row]
            for start, token in enumerate(run)
            if fold(token) == wanted[0] and tuple(map(fold, run[start : start + len(wanted)])) == wanted
        )
        # Capitals may come from a heading or the start of a sentence, so fewer uses in lower case will do.
        return max(found, key=lambda form: (found[form] * (3 if form.islower() else 1), form))


def fold(token: str) -> str:
    """Return the form in which tokens are compared."""
    return token.casefold().replace("’", "'")


def is_unspaced(token: str) -> bool:
    """Return whether a token is a character of a script that has no spaces."""
    return bool(UNSPACED_START.match(token))


def join_tokens(tokens: Sequence[str]) -> str:
    """Write tokens as a phrase."""
    return ("" if is_unspaced(tokens[0]) else " ").join(tokens)


def token_runs(texts: Sequence[str]) -> list[list[list[str]]]:
    """Cut each text into runs of tokens. Punctuation, a number or a change to an unspaced script ends a run."""
    texts = [html.unescape(text[:MOST_CHARACTERS]) for text in texts]
    texts = [NOT_PROSE.sub(".", unicodedata.normalize("NFC", text)) for text in texts]
    # Python's \w leaves out combining marks and joiners, without which Hindi or Persian words fall apart.
    marks = (
        "".join(sign for sign in set().union(*texts) if unicodedata.category(sign)[0] == "M") + "\u200c\u200d"
    )
    letters = rf"[^\W_{UNSPACED}]+(?:[{marks}]+[^\W_{UNSPACED}]*)*"
    word = rf"(?<![^\W_{UNSPACED}])(?<!\d-)(?=\d*[^\W\d_{UNSPACED}]){letters}(?:['’&-]{letters})*"
    character = rf"[{UNSPACED}][{marks}]*"
    run, token = re.compile(rf"(?:{character})+|{word}(?: +{word})*"), re.compile(character)
    return [
        [token.findall(found) if is_unspaced(found) else found.split() for found in run.findall(text)]
        for text in texts
    ]


def find_phrases(texts: Sequence[str]) -> Phrases:
    """Find the phrases of one to three words, or of a few unspaced characters, that the texts share."""
    runs = token_runs(texts)
    folded = [[tuple(map(fold, run)) for run in own] for own in runs]
    uses = Counter(token for own in folded for token in set().union(*own))
    usable = {token for token, count in uses.items() if count > 1 and len(token) <= LONGEST_WORD}
    numbers: dict[tuple[str, ...], int] = {}
    found = [
        {numbers.setdefault(phrase, len(numbers)) for run in own for phrase in _ngrams(run, usable)}
        for own in folded
    ]
    columns = np.fromiter((number for own in found for number in own), np.int32)
    starts = np.cumsum([0, *map(len, found)])
    table = sparse.csr_matrix(
        (np.ones(len(columns), np.float32), columns, starts), (len(texts), len(numbers))
    )
    shared = np.bincount(columns, minlength=len(numbers)) > 1
    return Phrases([phrase for phrase, at in numbers.items() if shared[at]], table[:, shared].tocsc(), runs)


def _ngrams(run: tuple[str, ...], usable: set[str]) -> Iterator[tuple[str, ...]]:
    longest = LONGEST_UNSPACED if is_unspaced(run[0]) else LONGEST_PHRASE
    for start in range(len(run)):
        for end in range(start, min(start + longest, len(run))):
            if run[end] not in usable:
                break
            yield run[start : end + 1]
