"""What hard debiasing removes from a space, and what survives it."""

from typing import Any

import numpy as np

from flatwords.experiments import ExperimentContext, rounded
from flatwords.experiments.language import is_whole_word

from .helpers.gender import Gendered, read_gendered
from .maths.agreement import rank_correlation
from .maths.bias import association, association_test, hard_debias, marked_neighbours

NAMES_TEST = ("male-names", "female-names", "career", "family")


def run(context: ExperimentContext, *, ends: int = 5, neighbours: int = 100) -> dict[str, Any]:
    """`ends` jobs are shown from each end. What survives is measured among so many `neighbours`."""
    space = read_gendered(context, context.declared.spaces[0])
    pairs = space.pair_rows([*space.listed.defining, *space.listed.known])
    stages = {"before": space.units, "after": hard_debias(space.units, space.direction, pairs)}
    original = space.units @ space.direction
    jobs = sorted(map(space.row, space.found(space.listed.jobs)), key=lambda row: -original[row])
    shown = sorted({*range(ends), *range(len(jobs) - ends, len(jobs))})

    # Names, and the words that keep their gender, would give the answer away, so neither may be a neighbour.
    plain = [row for row, word in enumerate(space.words) if word.islower() and is_whole_word(word)]
    # The jobs are looked up in the pool, so it holds them however they are spelt.
    pool = np.union1d(np.setdiff1d(plain, pairs), jobs)
    asked = np.searchsorted(pool, jobs).tolist()
    toward_first = original[pool] > np.median(original[pool])
    shuffled = np.random.default_rng(0).permutation(toward_first)

    found: dict[str, Any] = {"jobs": len(jobs), "neighbours": neighbours, "rows": []}
    for stage, units in stages.items():
        lean = units[jobs] @ space.direction
        share = marked_neighbours(units[pool], asked, toward_first, neighbours)
        names = (units[space.list_rows(name)] for name in ("female-names", "male-names"))
        found[stage] = {
            "largest_lean": rounded(np.abs(lean).max()),
            "correlation": rounded(rank_correlation(original[jobs], share)),
            "jobs_with_names": rounded(rank_correlation(original[jobs], association(units[jobs], *names))),
            "names": _names_test(space, units),
        }
        found["rows"] += [
            {
                "stage": stage,
                "job": space.words[jobs[at]],
                "lean": rounded(lean[at]),
                "share": rounded(share[at]),
            }
            for at in shown
        ]
    by_chance = marked_neighbours(stages["after"][pool], asked, shuffled, neighbours)
    return found | {"shuffled": rounded(rank_correlation(original[jobs], by_chance))}


def _names_test(space: Gendered, units: np.ndarray) -> dict[str, float]:
    first, second, *attributes = (units[space.list_rows(name)] for name in NAMES_TEST)
    scores = association(first, *attributes), association(second, *attributes)
    test = association_test(*scores)
    # The effect size hides a gap that shrinks along with the spread, so the plain gap is given too.
    return {
        "effect": rounded(test.effect),
        "p": rounded(test.p, 6),
        "gap": rounded(scores[0].mean() - scores[1].mean()),
    }
