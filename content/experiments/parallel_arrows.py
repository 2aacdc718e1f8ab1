"""How often the two arrows of an analogy are parallel on each kind of map, against arrows that mean nothing."""

from typing import Any

import numpy as np

from flatwords.experiments import ExperimentContext, Title, describe_points, make_index, make_layout, rounded
from flatwords.experiments.language import analogy_questions, find_questions
from flatwords.experiments.reducers import judged_pairs

from .maths.arrows import arrow_angles, mismatched_questions, random_questions

RANDOM_QUESTIONS = 20_000


def run(context: ExperimentContext, *, reducers: list[str], within: float = 30) -> dict[str, Any]:
    """Each reducer maps every word of the test at once. Arrows `within` so many degrees count as parallel."""
    space = context.declared.spaces[0]
    vectors = context.vectors(space)
    kinds = list(analogy_questions().values())
    used = np.unique(np.vstack([find_questions(vectors.words, kind) for kind in kinds]))
    words = [vectors.words[row] for row in used]
    by_kind = [find_questions(words, kind) for kind in kinds]
    arrows = {
        "true": np.vstack(by_kind),
        "mismatched": np.vstack([mismatched_questions(kind, seed=0) for kind in by_kind]),
        "random": random_questions(len(words), RANDOM_QUESTIONS, seed=0),
    }

    def measure(positions: np.ndarray) -> dict[str, Any]:
        angles = {name: arrow_angles(positions, questions) for name, questions in arrows.items()}
        return {
            "parallel": {name: rounded((found <= within).mean()) for name, found in angles.items()},
            "median_angle": {name: rounded(np.median(found), 1) for name, found in angles.items()},
        }

    index = make_index(vectors.matrix[used])
    points = describe_points(index, words)
    views = {"full": {"title": "Full space", "kept": 1.0, **measure(index.vectors)}}
    pairs = judged_pairs(vectors, words)
    for name in reducers:
        layout = make_layout(index, points, name, tune=True, pairs=pairs)
        if not layout["failure"]:
            facts = {
                "title": Title("reducer", name),
                "params": layout["params"],
                "kept": layout["scores"]["kept"],
            }
            views[name] = facts | measure(np.array(layout["coords"]))
    rows = [
        {"view": view["title"], "arrows": name, "parallel": share, "median_angle": view["median_angle"][name]}
        for view in sorted(views.values(), key=lambda view: -view["parallel"]["true"])
        for name, share in view["parallel"].items()
    ]
    return {
        "words": len(words),
        "questions": len(arrows["true"]),
        "within": within,
        "views": views,
        "rows": rows,
    }
