"""What DrLIM takes from SimLex-999: how well it orders the pairs that it saw, and pairs that it did not."""

from typing import Any

import numpy as np

from flatwords.experiments import ExperimentContext, pair_cosines, rounded
from flatwords.experiments.language import SIMLEX_ALIKE
from flatwords.experiments.reducers import Pairs, judged_pairs, place

from .maths.learning import learn, pairs_in_order

FOLDS = 5
EXAMPLES = 3


def run(context: ExperimentContext) -> dict[str, Any]:
    """Pairs that hold a word of the word set are left out, as they are when DrLIM maps that set."""
    plotted = context.word_list(context.declared.words[0]).words
    spaces = {}
    for space in context.declared.spaces:
        vectors = context.vectors(space)
        pairs = judged_pairs(vectors, [*plotted, *context.blocked])
        cosines = pair_cosines(pairs.vectors, pairs.rows)
        first, second = pairs.rows.T
        mismatched = np.column_stack([first, np.random.default_rng(0).permutation(second)])
        closest_unlike = [pair for pair in np.argsort(-cosines) if not pairs.alike[pair]][:EXAMPLES]
        spaces[space] = {
            **_cross_validate(pairs),
            "unlike_cosine": rounded(cosines[~pairs.alike].mean()),
            "random_cosine": rounded(pair_cosines(pairs.vectors, mismatched).mean()),
            "close_but_unlike": [[vectors.words[row] for row in pairs.rows[pair]] for pair in closest_unlike],
        }
    return {"alike_from": SIMLEX_ALIKE, "folds": FOLDS, "spaces": spaces}


def _cross_validate(pairs: Pairs) -> dict[str, float]:
    used, rows = np.unique(pairs.rows, return_inverse=True)
    vectors, rows = pairs.vectors[used], rows.reshape(-1, 2)
    folds = np.random.default_rng(0).permutation(len(rows)) % FOLDS
    results = []
    for fold in range(FOLDS):
        seen, unseen = (
            Pairs(vectors, rows[part], pairs.alike[part]) for part in (folds != fold, folds == fold)
        )
        coords = place(learn(seen, fold), vectors)
        results.append([pairs_in_order(coords, seen), pairs_in_order(coords, unseen)])
    return dict(zip(("seen", "unseen"), rounded(np.mean(results, axis=0)), strict=True))
