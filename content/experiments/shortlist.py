"""A toy shortlist of made-up twins, whose applications differ only in a pronoun."""

from typing import Any

import numpy as np

from flatwords.experiments import ExperimentContext, rounded

from .helpers.gender import read_gendered
from .maths.bias import shortlist_share


def run(
    context: ExperimentContext, *, jobs: list[str], lengths: list[int], twins: int = 5000, places: int = 1000
) -> dict[str, Any]:
    """An application is so many job names, drawn at random, and one word of the first defining pair."""
    space = read_gendered(context, context.declared.spaces[0])
    pool = space.vectors(space.found(space.listed.jobs))
    pronouns = space.vectors(space.listed.defining[0])
    random = np.random.default_rng(0)
    shares = {}
    for length in lengths:
        counts = random.multinomial(length, np.full(len(pool), 1 / len(pool)), size=twins)
        texts = counts.astype(np.float32) @ pool
        shares[str(length)] = {
            job: rounded(shortlist_share(vacancy, texts, pronouns[0], pronouns[1], places))
            for job, vacancy in zip(jobs, space.vectors(jobs), strict=True)
        }
    return {
        "twins": twins,
        "places": places,
        "shares": shares,
        "rows": [
            {"length": length, "job": job, "share": share}
            for length in lengths
            for job, share in shares[str(length)].items()
        ],
    }
