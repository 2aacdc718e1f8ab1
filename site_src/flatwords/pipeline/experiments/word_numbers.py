"""A few words' own numbers, and the cosines between them as one-hot and as learned vectors."""

from itertools import chain
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from flatwords.experiments import ExperimentContext, FlatwordsError, rounded, unit_rows
from flatwords.pipeline.experiments._inputs import only_one


def run(
    context: ExperimentContext,
    *,
    words: Annotated[list[str], Field(min_length=1)],
    pairs: list[tuple[str, str]],
) -> dict[str, Any]:
    """The first of `words` is shown as a strip above each of the others in turn."""
    unit = _unit_vectors(context, [*words, *chain(*pairs)])
    lead, *others = words
    learned = np.array([unit[word] for word in words])
    return {
        "dims": len(unit[lead]),
        "opening": rounded(unit[lead][:3], 2),
        "cosine_to": {word: rounded(unit[lead] @ unit[word], 2) for word in others},
        "grid": _grid(words, "one-hot", np.eye(len(words))) + _grid(words, "learned", learned),
        "strips": [row for other in others for row in _strips(unit, lead, other)],
        "pairs": [
            {"first": first, "second": second, "cosine": rounded(unit[first] @ unit[second], 2)}
            for first, second in pairs
        ],
    }


def _unit_vectors(context: ExperimentContext, words: list[str]) -> dict[str, np.ndarray]:
    space = only_one(context, "spaces")
    vectors = context.vectors(space)
    row_of = {word: row for row, word in enumerate(vectors.words)}
    for word in words:
        if word not in row_of or word.casefold() in context.blocked:
            raise FlatwordsError(f'[spaces.{space}] has no word "{word}" that can be shown. Choose another.')
    return dict(zip(words, unit_rows(vectors.matrix[[row_of[word] for word in words]]), strict=True))


def _grid(words: list[str], scheme: str, units: np.ndarray) -> list[dict[str, Any]]:
    return [
        {"scheme": scheme, "first": first, "second": second, "cosine": cosine}
        for first, cosines in zip(words, rounded(units @ units.T, 2), strict=True)
        for second, cosine in zip(words, cosines, strict=True)
    ]


def _strips(unit: dict[str, np.ndarray], lead: str, other: str) -> list[dict[str, Any]]:
    """Both words' numbers, in the model's order and again sorted by the first word's, which lets an eye compare."""
    numbers = np.array([unit[lead], unit[other]])
    orders = {"stored": np.arange(numbers.shape[1]), "sorted": np.argsort(numbers[0], kind="stable")}
    return [
        {"other": other, "order": name, "word": word, "position": position, "value": value}
        for name, order in orders.items()
        for word, values in zip((lead, other), rounded(numbers[:, order], 3), strict=True)
        for position, value in enumerate(values, 1)
    ]
