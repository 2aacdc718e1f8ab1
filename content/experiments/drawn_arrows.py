"""How far from parallel a few chosen arrows are, in the full space and on each map that shows them."""

from itertools import combinations
from typing import Any

import numpy as np

from flatwords.experiments import ExperimentContext, FlatwordsError, rounded, unit_rows
from flatwords.experiments.language import find_questions

from .maths.arrows import arrow_angles


def run(context: ExperimentContext, *, pairs: list[list[str]]) -> dict[str, Any]:
    """Angles are medians over every two of the pairs. The maps are the flat ones of each reducer's first seed."""
    space = context.declared.spaces[0]
    selection = context.select(space, context.declared.words[0])
    listed = set(selection.words)
    if len(pairs) < 2 or not all(len(pair) == 2 and set(pair) <= listed for pair in pairs):
        raise FlatwordsError('Its "pairs" must be two or more lists of two words, all from its word set.')
    questions = [first + second for first, second in combinations(pairs, 2)]

    def angle(words: list[str], positions: np.ndarray) -> float:
        return rounded(np.median(arrow_angles(positions, find_questions(words, questions))), 1)

    on_maps: dict[str, float] = {}
    for one in context.maps(context.declared.maps[0]):
        if one.facets["space"] == space and one.layout["dims"] == 2 and not one.layout["failure"]:
            on_maps.setdefault(
                one.layout["reducer"], angle(one.points["words"], np.array(one.layout["coords"]))
            )
    return {"full": angle(selection.words, unit_rows(selection.matrix)), "on_maps": on_maps}
