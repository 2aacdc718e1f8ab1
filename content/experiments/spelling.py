"""Cosine against edit distance, over all pairs of a space's longer words."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from flatwords.experiments import ExperimentContext, pair_cosines, rounded

from .helpers.histogram import histogram_rows
from .helpers.lexicon import read_lexicon
from .maths.isotropy import all_but_the_top, mean_cosine
from .maths.spelling import ONE_EDIT_KINDS, edit_profile, gendered_pairs, one_edit_kind

EDGES = np.linspace(-0.2, 0.9, 45)
LISTED_EDITS = 3


def run(
    context: ExperimentContext, *, shortest: int = 4, farthest: int = 6, components: int = 3, shown: int = 8
) -> dict[str, Any]:
    """The vectors are measured untouched, and cleaned of their mean and their top `components`."""
    lexicon = read_lexicon(context, context.declared.spaces[0])
    words = [word for word in lexicon.words if len(word) >= shortest]
    raw = lexicon.vectors(words)
    (cleaned,) = all_but_the_top(raw, [components])
    tables = {"untouched": raw, "cleaned": cleaned}
    profile = edit_profile(words, list(tables.values()), farthest, LISTED_EDITS)

    means: dict[str, list[float | None]] = {name: [] for name in tables}
    histograms = []
    for (name, units), cosines in zip(tables.items(), profile.cosines, strict=True):
        for edits, column in enumerate(cosines.T, 1):
            measured = column[~np.isnan(column)]
            means[name].append(rounded(measured.mean()) if len(measured) else None)
            if len(measured):
                label = f"{edits} or more" if edits == farthest else str(edits)
                shared = {"vectors": name, "edits": label, "any": rounded(mean_cosine(units))}
                shared |= {"words": len(measured), "mean": means[name][-1]}
                histograms += histogram_rows(measured, EDGES, "cosine", **shared)

    near = {edits: profile.pairs[profile.pairs[:, 2] == edits] for edits in range(1, LISTED_EDITS + 1)}
    lists = {f"{edits} edit{'s' * (edits > 1)}": pairs for edits, pairs in near.items()}
    lists["Feminine endings"] = gendered_pairs(words)
    # A pair is often a verb and its -s form, and often a noun and its plural. Spelling cannot tell which.
    kinds = np.array([one_edit_kind(words[first], words[second]) for first, second, _ in near[1]])
    shuffled = cleaned[np.random.default_rng(0).permutation(len(words))]
    return {
        "words": len(words),
        "shortest": shortest,
        "means": means,
        "any": {name: rounded(mean_cosine(units)) for name, units in tables.items()},
        "shuffled": rounded(pair_cosines(shuffled, near[1]).mean()),
        "histograms": histograms,
        "kinds": [
            _kind(kind, words, cleaned, near[1][kinds == kind]) for kind in ONE_EDIT_KINDS if kind in kinds
        ],
        "closest": [
            {"list": name, **pair}
            for name, pairs in lists.items()
            for pair in _ranked(words, cleaned, pairs, None if name == "Feminine endings" else shown)
        ],
    }


def _ranked(
    words: Sequence[str], units: np.ndarray, pairs: np.ndarray, count: int | None
) -> list[dict[str, Any]]:
    cosines = pair_cosines(units, pairs)
    order = np.argsort(-cosines, kind="stable")[:count]
    return [
        {"pair": f"{words[first]}, {words[second]}", "words": [words[first], words[second]], "cosine": cosine}
        for (first, second), cosine in zip(pairs[order, :2], rounded(cosines[order], 3), strict=True)
    ]


def _kind(kind: str, words: Sequence[str], units: np.ndarray, pairs: np.ndarray) -> dict[str, Any]:
    """Describe one kind of edit, with an example: the commonest pair among those whose cosine is middling."""
    cosines = pair_cosines(units, pairs)
    low, high = np.quantile(cosines, [0.4, 0.6], method="nearest")
    middling = pairs[(cosines >= low) & (cosines <= high)]
    first, second, _ = middling[middling[:, 1].argmin()]
    return {
        "kind": kind,
        "pairs": len(pairs),
        "cosine": rounded(cosines.mean()),
        "example": [words[first], words[second]],
    }
