"""What DrLIM takes from SimLex-999: how well it orders the pairs that it saw, and pairs that it did not."""

from typing import Any

import numpy as np

from flatwords.analysis.learning import learn, pairs_in_order
from flatwords.io.simlex import SIMLEX_ALIKE
from flatwords.metrics.describe import rounded
from flatwords.metrics.pairs import pair_cosines
from flatwords.pipeline.context import ExperimentContext
from flatwords.pipeline.makers.layout import judged_pairs
from flatwords.reducers.drlim import Pairs, place

FOLDS = 5
EXAMPLES = 3


def run(lab: ExperimentContext) -> dict[str, Any]:
    plotted = lab.word_list(lab.declared.words[0]).words
    spaces = {}
    for space in lab.declared.spaces:
        vectors = lab.vectors(space)
        pairs = judged_pairs(vectors, [*plotted, *lab.blocked])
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
