"""Words that occur together in the training text, against the words that models put near each other."""

from typing import Any

import numpy as np

from flatwords.experiments import NEIGHBOURS, ExperimentContext, rounded
from flatwords.experiments.language import read_corpus

from .helpers.lexicon import Lexicon, read_lexicon
from .maths.company import companions, count_meetings
from .maths.spelling import share_letters

SHOWN = 6
FEWEST_MEETINGS = 5
LETTER_RUN = 4


def run(
    context: ExperimentContext,
    *,
    words: list[str],
    spelled: list[str],
    pairs: list[list[str]],
    window: int = 5,
    vocabulary: int = 18_000,
    frequent: int = 1000,
) -> dict[str, Any]:
    """Meetings are set against the first space, for `words`. Every space is asked about `pairs` and `spelled`."""
    lexicons = {space: read_lexicon(context, space, vocabulary) for space in context.declared.spaces}
    model = lexicons[context.declared.spaces[0]]
    text = read_corpus(context.source_files(context.declared.sources[0])[0])
    meetings = count_meetings(text.paragraphs, model.words, window)
    met = {
        word: [model.words[row] for row in rows]
        for word, rows in zip(model.words, companions(meetings, NEIGHBOURS, FEWEST_MEETINGS), strict=True)
    }
    asked = [word for word in model.words[:frequent] if len(met[word]) == NEIGHBOURS]
    return {
        "asked": len(asked),
        "vocabulary": len(model.words),
        "fewest_meetings": FEWEST_MEETINGS,
        "letter_run": LETTER_RUN,
        "spaces": {
            space: _habits(lexicon, {word: met[word] for word in asked})
            for space, lexicon in lexicons.items()
        },
        "lists": [
            row for word in words for row in _two_lists(word, model.nearest(word, SHOWN), met[word][:SHOWN])
        ],
        "spelled": [_spelled(lexicon, word) for word in spelled for lexicon in lexicons.values()],
        "pairs": [
            {
                "first": first,
                "second": second,
                "meetings": int(meetings[model.row(first), model.row(second)]),
                "cosines": {
                    space: rounded(lexicon.cosine(first, second), 2) for space, lexicon in lexicons.items()
                },
            }
            for first, second in pairs
        ],
    }


def _habits(lexicon: Lexicon, met: dict[str, list[str]]) -> dict[str, float]:
    """The shares of these words' neighbours that are also their companions, and that are spelled like them."""
    near = [(word, other) for word in met for other in lexicon.nearest(word, NEIGHBOURS)]
    return {
        "companions": rounded(np.mean([other in met[word] for word, other in near])),
        "spelled_alike": rounded(np.mean([share_letters(word, other, LETTER_RUN) for word, other in near])),
    }


def _two_lists(word: str, near: list[str], met: list[str]) -> list[dict[str, Any]]:
    both = [other for other in near if other in met]
    return [
        {"word": word, "list": name, "words": words, "both": both}
        for name, words in (("met", met), ("near", near))
    ]


def _spelled(lexicon: Lexicon, word: str) -> dict[str, Any]:
    near = lexicon.nearest(word, SHOWN)
    alike = [other for other in near if share_letters(word, other, LETTER_RUN)]
    return {"word": word, "space": lexicon.title, "near": near, "alike": alike}
