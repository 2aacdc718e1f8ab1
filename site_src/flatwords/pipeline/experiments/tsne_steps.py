"""One run of t-SNE, stopped along the way."""

from typing import Any

from flatwords.metrics.describe import describe_layout, describe_points
from flatwords.neighbours import make_index
from flatwords.pipeline.context import ExperimentContext
from flatwords.pipeline.mapsets import faceted, map_set
from flatwords.reducers import tsne


def run(lab: ExperimentContext, *, stops: list[int], perplexity: float = 15, seed: int = 0) -> dict[str, Any]:
    space = lab.declared.spaces[0]
    selection = lab.select(space, lab.declared.words[0])
    index = make_index(selection.matrix)
    points = describe_points(index, selection.words, selection.groups)
    embedding = tsne.start(index, 2, seed, perplexity=perplexity, angle=0.5, init="random")
    layouts = []
    for step, coords in tsne.descend(embedding, stops):
        params = {"perplexity": perplexity, "init": "random", "max_iter": step}
        layout = describe_layout(
            index, points, coords, reducer="tsne", title="t-SNE", seed=seed, params=params
        )
        layouts.append(faceted(layout, space=space, step=step))
    return {"exaggerated_steps": tsne.EXAGGERATED_STEPS, "maps": [map_set(lab.title(space), points, layouts)]}
