"""Several spaces side by side: their sizes, their neighbours for some words, and their SimLex-999 scores."""

from collections import Counter
from itertools import chain
from typing import Any

import numpy as np

from flatwords.experiments import ExperimentContext, pair_cosines, rounded
from flatwords.experiments.language import rated_pairs, simlex_pairs

from .helpers.lexicon import Lexicon, read_lexicon, shared_words
from .maths.agreement import likely_range, rank_correlation, resampled_correlations


def run(
    context: ExperimentContext, *, words: list[str], neighbours: int = 5, example: list[str]
) -> dict[str, Any]:
    """`example` is a pair of SimLex-999 whose rating and cosines the prose quotes."""
    lexicons = {}
    facts: dict[str, dict[str, Any]] = {}
    for space in context.declared.spaces:
        lexicons[space] = read_lexicon(context, space)
        whole = context.vectors(space)
        facts[space] = {"title": context.title(space), "rows": whole.rows, "dims": whole.matrix.shape[1]}

    common = shared_words(*lexicons.values())
    samples = {
        space: resampled_correlations(*_measured(lexicon, common)) for space, lexicon in lexicons.items()
    }
    scores = []
    for space, lexicon in lexicons.items():
        shared_score, own_score = _score(lexicon, common), _score(lexicon, lexicon.words)
        scores += [{"pairs": "shared", **shared_score}, {"pairs": "own", **own_score}]
        facts[space] |= {
            "shared": shared_score,
            "own": own_score,
            "beats": [other for other in samples if likely_range(samples[space] - samples[other])[0] > 0],
            "example": rounded(lexicon.cosine(*example), 2),
        }
    return {
        "spaces": facts,
        "shared_pairs": len(rated_pairs(common, simlex_pairs())[0]),
        "example_rating": next(
            (rating for *pair, rating in simlex_pairs() if set(pair) == set(example)), None
        ),
        "scores": scores,
        "neighbours": [
            row for word in words for row in _neighbours(list(lexicons.values()), word, neighbours)
        ],
    }


def _measured(lexicon: Lexicon, words: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """The cosines of the rated pairs among some words, and their ratings."""
    pairs, ratings = rated_pairs(words, simlex_pairs())
    return pair_cosines(lexicon.vectors(words), pairs), ratings


def _score(lexicon: Lexicon, words: list[str]) -> dict[str, Any]:
    cosines, ratings = _measured(lexicon, words)
    low, high = rounded(likely_range(resampled_correlations(cosines, ratings)))
    score = rounded(rank_correlation(cosines, ratings))
    return {"space": lexicon.title, "count": len(ratings), "score": score, "low": low, "high": high}


def _neighbours(lexicons: list[Lexicon], word: str, count: int) -> list[dict[str, Any]]:
    lists = [lexicon.nearest(word, count) for lexicon in lexicons]
    votes = Counter(chain.from_iterable(lists))
    return [
        {
            "word": word,
            "space": lexicon.title,
            "near": near,
            "agreed": [other for other in near if votes[other] > 1],
        }
        for lexicon, near in zip(lexicons, lists, strict=True)
    ]
