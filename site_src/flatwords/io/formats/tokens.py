"""A Hugging Face tokenizer's vocabulary, and how its tokens read as words."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from flatwords.errors import refusing

PIECE = "##"
"""Marks a token that continues a word, whichever way its own tokenizer tells the two apart."""

SPECIAL = re.compile(r"\[(PAD|UNK|CLS|SEP|MASK|unused\d+)\]|</?(s|pad|unk|mask)>|<\|\w+\|>|<unused\d+>")
LONE_BYTE = re.compile(r"<0x[0-9A-F]{2}>")
UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
"""Thai, Lao, Burmese, Khmer, Japanese and Chinese put no space before a word, so their words bear no mark."""

# Byte-level BPE writes a printable byte as itself, and each of the others as the next character from U+0100.
_PRINTABLE = {*range(33, 127), *range(161, 173), *range(174, 256)}
_STAND_INS = {256 + place: byte for place, byte in enumerate(sorted(set(range(256)) - _PRINTABLE))}


@dataclass(frozen=True)
class Vocabulary:
    """A tokenizer's tokens."""

    tokens: dict[int, str]
    """As the tokenizer spells them, by row."""
    added: frozenset[int]
    """Rows that the tokenizer matches whole, without its marks."""
    special: frozenset[int]


def read_vocabulary(path: Path) -> Vocabulary:
    """Read tokenizer.json, or an older vocab.json or vocab.txt."""
    added = []
    damaged = f"{path} is cut off, or is not a tokenizer's vocabulary. Download it again."
    with refusing(damaged, ValueError, LookupError, TypeError):
        text = path.read_text("utf-8-sig")
        if path.suffix == ".txt":
            entries = text.removesuffix("\n").split("\n")
        elif path.name == "vocab.json":
            entries = json.loads(text)
        else:
            tokenizer = json.loads(text)
            entries, added = tokenizer["model"]["vocab"], tokenizer.get("added_tokens", [])
        if isinstance(entries, dict):
            tokens = {int(row): token for token, row in entries.items()}
        else:  # Unigram tokenizers list each token with its score.
            tokens = dict(enumerate(entry if isinstance(entry, str) else entry[0] for entry in entries))
        tokens |= {entry["id"]: entry["content"] for entry in added}
    special = {entry["id"] for entry in added if entry.get("special")}
    special |= {row for row, token in tokens.items() if SPECIAL.fullmatch(token)}
    return Vocabulary(tokens, frozenset(entry["id"] for entry in added), frozenset(special))


def as_words(vocabulary: Vocabulary) -> dict[int, str]:
    """Return each ordinary token as "word" or "##piece", or "" for space or part of a character."""
    tokens = {row: token for row, token in sorted(vocabulary.tokens.items()) if row not in vocabulary.special}

    def marked(mark: str) -> int:
        return sum(mark in token and token != mark for token in tokens.values())

    # The commonest mark shows the scheme, also for the older files that do not name theirs.
    mark = max([PIECE, "Ġ", "▁", "</w>"], key=marked)
    words = {}
    for row, token in tokens.items():
        word = token if mark == PIECE or row in vocabulary.added else _as_word(token, mark)
        words[row] = word if word.strip() and word.isprintable() else ""
    return words


def _as_word(token: str, mark: str) -> str:
    text = token.removesuffix(mark) if mark == "</w>" else token.removeprefix(mark)
    whole = text != token
    if mark != "▁":
        try:
            text = text.translate(_STAND_INS).encode("latin-1").decode()
        except UnicodeError:
            return ""
    if not text.replace(mark, "").strip() or LONE_BYTE.fullmatch(text):
        return ""
    return text if whole or UNSPACED.match(text) else PIECE + text
