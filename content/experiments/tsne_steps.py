"""One run of t-SNE, stopped along the way."""

from typing import Any

from flatwords.experiments import (
    ExperimentContext,
    describe_points,
    faceted,
    make_index,
    map_set,
    score_layout,
)
from flatwords.experiments.reducers import EXAGGERATED_STEPS, tsne_snapshots


def run(
    context: ExperimentContext, *, stops: list[int], perplexity: float = 15, seed: int = 0
) -> dict[str, Any]:
    """Makes a map after each number of steps in `stops`."""
    space = context.declared.spaces[0]
    selection = context.select(space, context.declared.words[0])
    index = make_index(selection.matrix)
    points = describe_points(index, selection.words, selection.groups)
    snapshots = tsne_snapshots(index, stops, seed=seed, perplexity=perplexity, init="random")
    layouts = []
    for step, coords in snapshots.items():
        params = {"perplexity": perplexity, "init": "random", "max_iter": step}
        layout = score_layout(index, points, coords, "tsne", seed=seed, params=params)
        layouts.append(faceted(layout, space=space, step=step))
    return {"exaggerated_steps": EXAGGERATED_STEPS, "maps": [map_set(context.title(space), points, layouts)]}
