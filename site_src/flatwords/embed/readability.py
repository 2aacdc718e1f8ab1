"""Whether a model plainly cannot read some texts, judged by its tokenizer alone."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from tokenizers import CompiledTokenizer

from flatwords.embed.encoder import load_tokenizer
from flatwords.embed.models import MULTILINGUAL, model_files
from flatwords.errors import FlatwordsError
from flatwords.terminal import shorten

WARNING_SHARE = 0.05
REFUSAL_SHARE = 0.5
SAMPLE_TEXTS = 1_000
SAMPLE_CHARACTERS = 1_000
MOST_UNKNOWN = 0.2
MOST_FOREIGN = 0.5
MOST_SPLIT = 0.35
FEWEST_WORDS = 6
LEAST_SCRIPT_SHARE = 0.04
"""English vocabularies hold the single letters of other scripts, which come to less than this of their tokens."""
MULTILINGUAL_VOCABULARY = 100_000
"""A vocabulary this large is shared among many languages, and splits words even in those that it reads well."""

SHORT_WORD = re.compile(r"(?<!\S)[^\W\d_]{2,8}(?![^\s,.;:!?])")
"""Jargon and names are long or capitalised. A model that splits the short plain words lacks the language."""


@dataclass(frozen=True)
class Unreadable:
    """The texts, in an evenly spaced sample, that a model cannot read."""

    share: float
    """Of the sampled texts, from 0 to 1."""
    cause: Literal["script", "language"] | None
    """The commoner sign: a script that the vocabulary lacks, or plain words that it has to split."""
    rows: list[int]


def check_readable(texts: Sequence[str], model: str | Path, title: str, refuse: bool = False) -> list[str]:
    """Return a warning if a model cannot read some of the texts. With `refuse`, raise it if that is most of them."""
    found = find_unreadable(texts, model)
    if found.share < WARNING_SHARE:
        return []
    sign = (
        "are in a script that the model lacks"
        if found.cause == "script"
        else "seem to be in another language"
    )
    problem = (
        f'{title}: about {found.share:.0%} of the texts {sign}, such as "{shorten(texts[found.rows[0]], 60)}". '
        "A map would group them by spelling, and not by meaning. Give `new` their language (--language de) or a "
        f'model that reads it (--model), or write in report.toml: model = "{MULTILINGUAL.partition("@")[0]}"'
    )
    if refuse and found.share > REFUSAL_SHARE:
        raise FlatwordsError(f"{problem}. To go on all the same, give --model {str(model).partition('@')[0]}")
    return [problem]


def find_unreadable(texts: Sequence[str], model: str | Path) -> Unreadable:
    """Test a sample of the texts against a model's vocabulary. The model is fetched, but not run."""
    path = model_files(model).tokenizer
    tokenizer = load_tokenizer(path)
    description = json.loads(path.read_bytes())["model"]
    unknown = description.get("unk_id", tokenizer.token_to_id(description.get("unk_token") or ""))
    scripts = _scripts(tokenizer) if tokenizer.get_vocab_size() < MULTILINGUAL_VOCABULARY else None

    def ids(text: str) -> list[int]:
        return tokenizer.encode(text, add_special_tokens=False).ids

    sample = range(0, len(texts), max(1, len(texts) // SAMPLE_TEXTS))
    script: list[int] = []
    language: list[int] = []
    waiting: list[int] = []
    words: list[str] = []
    for row in sample:
        text = texts[row][:SAMPLE_CHARACTERS]
        letters = [sign for sign in text if sign.isalpha()]
        tokens = ids("".join(sign if sign.isalpha() else " " for sign in text))
        foreign = sum(_script(sign) not in scripts for sign in letters) if scripts else 0
        if tokens.count(unknown) > MOST_UNKNOWN * len(tokens) or foreign > MOST_FOREIGN * len(letters):
            script.append(row)
        elif scripts:
            # Very short texts are judged several at a time.
            waiting.append(row)
            words += [word for word in SHORT_WORD.findall(text) if word == word.lower()]
            if len(words) >= FEWEST_WORDS:
                if sum(len(ids(f" {word}")) > 1 for word in words) > MOST_SPLIT * len(words):
                    language += waiting
                waiting, words = [], []
    rows = sorted(script + language)
    cause: Literal["script", "language"] = "script" if len(script) > len(language) else "language"
    return Unreadable(len(rows) / max(len(sample), 1), cause if rows else None, rows)


def _script(letter: str) -> str:
    return unicodedata.name(letter, "").partition(" ")[0]


def _scripts(tokenizer: CompiledTokenizer) -> set[str]:
    endings = (tokenizer.decode([token])[-1:] for token in range(tokenizer.get_vocab_size()))
    counts = Counter(_script(ending) for ending in endings if ending.isalpha())
    return {script for script, count in counts.items() if count >= LEAST_SCRIPT_SHARE * counts.total()}
