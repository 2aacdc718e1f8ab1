"""How t-SNE and UMAP weigh one word's neighbours, and how t-SNE turns a distance into a similarity."""

from typing import Any

import numpy as np

from flatwords.experiments import ExperimentContext, make_index, rounded

from .helpers.named_rows import named_rows
from .maths.attention import tsne_shares, umap_strengths


def run(context: ExperimentContext, *, word: str, settings: list[int], shown: int = 12) -> dict[str, Any]:
    """Each of `settings` is used as t-SNE's perplexity and as UMAP's n_neighbors."""
    selection = context.select(context.declared.spaces[0], context.declared.words[0])
    (row,) = named_rows(selection.words, [word], "its words")
    index = make_index(selection.matrix)
    neighbours = [selection.words[other] for other in index.nearest(shown)[0][row]]
    weights = []
    for method, weigh in (("t-SNE", tsne_shares), ("UMAP", umap_strengths)):
        for setting in settings:
            found = np.pad(weigh(index, setting)[row], (0, shown))[:shown]
            weights += [
                {"method": method, "setting": setting, "neighbour": neighbour, "weight": weight}
                for neighbour, weight in zip(neighbours, rounded(found), strict=True)
            ]
    return {"word": word, "neighbours": neighbours, "weights": weights, "curves": _curves()}


def _curves() -> list[dict[str, Any]]:
    distances = np.linspace(0, 4, 41)
    curves = {"Gaussian": np.exp(-(distances**2)), "Student-t": 1 / (1 + distances**2)}
    return [
        {"curve": name, "distance": distance, "similarity": similarity}
        for name, values in curves.items()
        for distance, similarity in rounded(np.column_stack([distances, values]))
    ]
