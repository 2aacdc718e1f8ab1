"""Does DrLIM only lack data? Its score on held-out words as the training pairs grow, beside PCA's."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from flatwords.experiments import (
    NEIGHBOURS,
    ExperimentContext,
    FlatwordsError,
    NeighbourIndex,
    Selection,
    Vectors,
    describe_points,
    faceted,
    headline_count,
    make_index,
    map_neighbours,
    map_set,
    rounded,
    score_layout,
    share_kept,
)
from flatwords.experiments.reducers import Pairs, place

from .maths import learning

RANDOM_SETS = 5

Rule = Callable[[np.ndarray], np.ndarray]
"""Gives any vectors their places on a map."""
Curves = dict[str, dict[str, list[dict[str, float]]]]
"""By set of test words and then by method, the score at each number of pairs."""


def run(context: ExperimentContext, *, sizes: list[int], seeds: int = 3) -> dict[str, Any]:
    """`sizes` are numbers of training pairs. Each is drawn and learned `seeds` times."""
    scores, maps = {}, []
    for space in context.declared.spaces:
        listed = context.select(space, context.declared.words[0])
        pairs, tests = _hold_out(context.vectors(space), listed, max(sizes))
        rules = {size: _fit_rules(pairs, size, seeds) for size in sizes}
        scores[space] = _score(rules, tests)
        maps.append(_draw(context, space, listed, {size: rules[size]["DrLIM"][0] for size in sizes}))
    return {
        "scores": scores,
        "rows": [
            {"space": context.title(space), "test": test, "method": method, **point}
            for space, by_test in scores.items()
            for test, by_method in by_test.items()
            for method, curve in by_method.items()
            for point in curve
        ],
        "maps": maps,
        "training_words": len(pairs.vectors),
        "random_sets": RANDOM_SETS,
        "seeds": seeds,
        "steps": [learning.steps_for(size) for size in sizes],
        "hidden": learning.HIDDEN,
        "chance": rounded(headline_count(len(listed.words)) / (len(listed.words) - 1)),
    }


def _hold_out(
    vectors: Vectors, listed: Selection, most_pairs: int
) -> tuple[Pairs, dict[str, list[NeighbourIndex]]]:
    """Return pairs to learn from, and test words that none holds: the listed ones, and random sets as large."""
    spare = learning.spare_rows(vectors.words, [*listed.words, *listed.respelled.values()], seed=0)
    tested, taught = RANDOM_SETS * len(listed.words), -(-most_pairs // (2 * NEIGHBOURS))
    if len(spare) < tested + taught:
        raise FlatwordsError(
            f"{most_pairs:,} pairs need {tested + taught:,} lower-case words besides the listed ones, "
            f"but a space has only {len(spare):,}. Ask for smaller sizes."
        )
    random_sets = [make_index(vectors.matrix[rows]) for rows in np.split(spare[:tested], RANDOM_SETS)]
    pairs = learning.all_pairs(vectors.matrix[spare[tested : tested + taught]])
    return pairs, {"listed": [make_index(listed.matrix)], "random": random_sets}


def _fit_rules(pairs: Pairs, size: int, seeds: int) -> dict[str, list[Rule]]:
    draws = [learning.some_pairs(pairs, size, seed) for seed in range(seeds)]
    return {
        "DrLIM": [partial(place, learning.learn(drawn, seed)) for seed, drawn in enumerate(draws)],
        "PCA": [partial(np.dot, b=learning.principal_axes(drawn)) for drawn in draws],
    }


def _score(rules: dict[int, dict[str, list[Rule]]], tests: dict[str, list[NeighbourIndex]]) -> Curves:
    curves: Curves = {test: {} for test in tests}
    for test, indexes in tests.items():
        for size, methods in rules.items():
            for method, by_seed in methods.items():
                kept = [_mean_kept(rule, indexes) for rule in by_seed]
                point = {"pairs": size, "kept": rounded(np.mean(kept)), "low": min(kept), "high": max(kept)}
                curves[test].setdefault(method, []).append(point)
    return curves


def _mean_kept(rule: Rule, indexes: Sequence[NeighbourIndex]) -> float:
    k = headline_count(len(indexes[0]))
    return rounded(
        np.mean([share_kept(one.neighbours, map_neighbours(rule(one.vectors), k), k) for one in indexes])
    )


def _draw(
    context: ExperimentContext, space: str, listed: Selection, networks: dict[int, Rule]
) -> dict[str, Any]:
    index = make_index(listed.matrix)
    points = describe_points(index, listed.words, listed.groups)
    layouts = []
    for size, network in networks.items():
        params = {"steps": learning.steps_for(size), "hidden": learning.HIDDEN, "training_pairs": size}
        layout = score_layout(index, points, network(index.vectors), "drlim", params=params)
        layouts.append(faceted(layout, space=space, pairs=size))
    return map_set(context.title(space), points, layouts)
