"""A few words' own numbers, and the cosines between them as one-hot and as learned vectors."""

from typing import Any

import numpy as np

from flatwords.metrics.describe import rounded
from flatwords.pipeline.context import ExperimentContext
from flatwords.pipeline.lexicon import Lexicon, read_lexicon


def run(lab: ExperimentContext, *, words: list[str], pairs: list[list[str]]) -> dict[str, Any]:
    """The first of `words` is shown as a strip above each of the others in turn."""
    lexicon = read_lexicon(lab, lab.declared.spaces[0])
    lead, *others = words
    return {
        "dims": lexicon.units.shape[1],
        "opening": rounded(lexicon.vectors([lead])[0, :3], 2),
        "cosine_to": {word: rounded(lexicon.cosine(lead, word), 2) for word in others},
        "grid": _grid(words, "one-hot", np.eye(len(words))) + _grid(words, "learned", lexicon.vectors(words)),
        "strips": [row for other in others for row in _strips(lexicon, lead, other)],
        "pairs": [
            {"first": first, "second": second, "cosine": rounded(lexicon.cosine(first, second), 2)}
            for first, second in pairs
        ],
    }


def _grid(words: list[str], scheme: str, units: np.ndarray) -> list[dict[str, Any]]:
    return [
        {"scheme": scheme, "first": first, "second": second, "cosine": cosine}
        for first, cosines in zip(words, rounded(units @ units.T, 2), strict=True)
        for second, cosine in zip(words, cosines, strict=True)
    ]


def _strips(lexicon: Lexicon, lead: str, other: str) -> list[dict[str, Any]]:
    """Both words' numbers, in the model's order and again sorted by the first word's, which lets an eye compare."""
    numbers = lexicon.vectors([lead, other])
    orders = {"stored": np.arange(numbers.shape[1]), "sorted": np.argsort(numbers[0], kind="stable")}
    return [
        {"other": other, "order": name, "word": word, "position": position, "value": value}
        for name, order in orders.items()
        for word, values in zip((lead, other), rounded(numbers[:, order], 3), strict=True)
        for position, value in enumerate(values, 1)
    ]
