"""The usual recipe for topics, on some texts' own vectors and on random ones, and our test on random ones."""

import re
import textwrap
from typing import Any

import numpy as np
from sklearn.cluster import KMeans

from flatwords.experiments import (
    ExperimentContext,
    describe_points,
    faceted,
    group_mates,
    make_index,
    make_layout,
    map_set,
    rounded,
    score_layout,
)
from flatwords.experiments.topics import find_topics, gaussian_like

from .maths.groupings import telling_words

LABEL_CHARACTERS = 110
NAME_WORDS = 2


def run(
    context: ExperimentContext, *, plotted: int = 400, groups: int = 6, draws: int = 10, seed: int = 0
) -> dict[str, Any]:
    """Map A has noise for vectors, and map B the real ones. `draws` is how often noise of the full size is tested."""
    (space,), (words,) = context.declared.spaces, context.declared.words
    rows, random = context.select(space, words), np.random.default_rng(seed)
    chosen = np.sort(random.permutation(len(rows.words))[:plotted])
    texts = [(rows.texts or rows.words)[row] for row in chosen]
    labels = [_label(text, context.blocked) for text in texts]
    real = make_index(rows.matrix[chosen])
    true = np.array(describe_points(real)["neighbours"])
    maps, recipes = [], {}
    for name, index in (("A", make_index(gaussian_like(rows.matrix, plotted, random))), ("B", real)):
        coords = np.array((drawn := make_layout(index, describe_points(index), "umap", seed=seed))["coords"])
        cut = KMeans(groups, n_init=10, random_state=seed).fit_predict(coords)
        names = [", ".join(best) for best in telling_words(texts, cut, NAME_WORDS, context.blocked)]
        points = describe_points(index, groups=[names[group] for group in cut]) | {"labels": labels}
        layout = score_layout(index, points, coords, "umap", seed=seed, params=drawn["params"])
        maps.append(map_set(f"Map {name}", points, [faceted(layout, candidate=name)]))
        recipes[name] = {
            "names": names,
            "together": rounded(group_mates(true, cut).mean() / true.shape[1]),
            "chance": points["chance"]["consistency_groups"],
        }
    noises = (make_index(gaussian_like(rows.matrix, len(rows.words), random)) for _ in range(draws))
    fooled = sum(bool(find_topics(noise, seed=seed)["levels"]) for noise in noises)
    return {"recipes": recipes, "fooled": fooled, "maps": maps}


def _label(text: str, blocked: frozenset[str]) -> str:
    """The opening of a text. It ends before any blocked word, which a few words could not put in context."""
    label = textwrap.shorten(text, LABEL_CHARACTERS, placeholder="…")
    found = next((word for word in re.finditer(r"\w+", label) if word[0].casefold() in blocked), None)
    return label[: found.start()].rstrip() + "…" if found else label
