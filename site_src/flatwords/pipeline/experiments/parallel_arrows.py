"""How often the two arrows of an analogy are parallel on each kind of map, against arrows that mean nothing."""

from typing import Any

import numpy as np

from flatwords.analysis.analogies import find_questions
from flatwords.analysis.arrows import arrow_angles, mismatched_questions, random_questions
from flatwords.io.simlex import analogy_questions
from flatwords.metrics.describe import describe_points, rounded
from flatwords.neighbours import make_index
from flatwords.pipeline.context import ExperimentContext
from flatwords.pipeline.makers.layout import judged_pairs
from flatwords.reducers.flatten import make_layout
from flatwords.reducers.registry import find_reducer

RANDOM_QUESTIONS = 20_000


def run(lab: ExperimentContext, *, reducers: list[str], within: float = 30) -> dict[str, Any]:
    """Each reducer maps every word of the test at once. Arrows `within` so many degrees count as parallel."""
    space = lab.declared.spaces[0]
    vectors = lab.vectors(space)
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
    for name in reducers:
        reducer = find_reducer(name)
        pairs = judged_pairs(vectors, words) if reducer.learns_from_pairs else None
        layout = make_layout(index, points, name, candidates=reducer.grid, pairs=pairs)
        if not layout["failure"]:
            facts = {"title": layout["title"], "params": layout["params"], "kept": layout["scores"]["kept"]}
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
