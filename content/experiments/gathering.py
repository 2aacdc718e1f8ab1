"""A t-SNE map of a space's frequent words, and whether some listed groups gather on it and in the full space."""

from typing import Any

import numpy as np

from flatwords.experiments import (
    ExperimentContext,
    FlatwordsError,
    Layout,
    Points,
    describe_points,
    explain,
    faceted,
    group_mates,
    make_index,
    make_layout,
    map_set,
    rounded,
)


def run(context: ExperimentContext, *, seeds: list[int]) -> dict[str, Any]:
    """The table's `words` names the words to plot, and then a list that puts some of them in groups."""
    space, (plotted, grouped) = context.declared.spaces[0], context.declared.words
    chosen, listed = context.select(space, plotted), context.word_list(grouped)
    if not listed.groups:
        raise FlatwordsError(f"[words.{grouped}] has no groups. Give each word a group in a second column.")
    group_of = dict(zip(listed.words, listed.groups, strict=True))
    groups = [group_of.get(word, "") for word in chosen.words]
    index = make_index(chosen.matrix)
    points = describe_points(index, chosen.words, groups)
    layouts = [make_layout(index, points, "tsne", seed=seed, settings={"init": "random"}) for seed in seeds]
    if failure := next(filter(None, (layout["failure"] for layout in layouts)), None):
        raise FlatwordsError(explain(failure))
    members = {
        name: np.flatnonzero(np.array(groups) == name) for name in dict.fromkeys(listed.groups) if name
    }
    found = {name: _gathering(rows, points, layouts) for name, rows in members.items() if len(rows) > 1}
    return {
        "maps": [
            map_set(
                context.title(space), points, (faceted(layout, seed=layout["seed"]) for layout in layouts)
            )
        ],
        "groups": found,
        "rows": [row for name, group in found.items() for row in _chart_rows(name, group)],
    }


def _gathering(members: np.ndarray, points: Points, layouts: list[Layout]) -> dict[str, Any]:
    """How many of its own group a member has among its neighbours: in the full space, on each map, and by chance."""
    true = np.array(points["neighbours"])
    words, count = true.shape
    groups = np.array(points["groups"])
    in_full = group_mates(true, groups)[members]
    on_maps = np.array([group_mates(np.array(layout["nearest"]), groups)[members] for layout in layouts])
    return {
        "words": [points["words"][row] for row in members],
        "full": rounded(in_full.mean()),
        "maps": rounded(on_maps.mean(axis=1)),
        "most": min(count, len(members) - 1),
        "chance": rounded(count * (len(members) - 1) / (words - 1)),
        "strays": [points["words"][row] for row in members[in_full == 0]],
        "strays_on_every_map": [points["words"][row] for row in members[~on_maps.any(axis=0)]],
    }


def _chart_rows(name: str, group: dict[str, Any]) -> list[dict[str, Any]]:
    measured = {"full": [group["full"]], "maps": group["maps"], "chance": [group["chance"]]}
    return [
        {"group": name, "where": where, "mates": rounded(np.mean(values))}
        for where, values in measured.items()
    ]
