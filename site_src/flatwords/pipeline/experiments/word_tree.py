"""The merges that join a word set into one tree, and how well each cut of it matches the labelled groups."""

from typing import Any

import numpy as np

from flatwords.analysis import clusters
from flatwords.analysis.isotropy import centred_units
from flatwords.errors import FlatwordsError
from flatwords.metrics.describe import rounded
from flatwords.metrics.grouping import NO_GROUP, group_numbers
from flatwords.pipeline.context import ExperimentContext


def run(lab: ExperimentContext, *, most: int = 30) -> dict[str, Any]:
    selection = lab.select(lab.declared.spaces[0], lab.declared.words[0])
    if not selection.groups:
        raise FlatwordsError(
            "The tree is compared with labelled groups, so give the word list a group column."
        )
    groups = group_numbers(selection.groups)
    tree = clusters.ward_tree(centred_units(selection.matrix))
    cuts = {count: clusters.cut_tree(tree, count) for count in range(1, most + 1)}
    group_count = len(set(selection.groups))
    matching = clusters.cut_tree(tree, group_count)
    return {
        "words": selection.words,
        "groups": selection.groups,
        "group_count": group_count,
        "merges": [[int(first), int(second), rounded(height)] for first, second, height, _ in tree],
        "agreement": [rounded(clusters.agreement(labels, groups)) for labels in cuts.values()],
        "shuffled": rounded(clusters.agreement(np.random.default_rng(0).permutation(matching), groups)),
        "strays": _strays(selection.words, selection.groups, matching),
    }


def _strays(words: list[str], groups: list[str], labels: np.ndarray) -> list[dict[str, str]]:
    """The words whose cluster is mostly of another group. A word that stands alone is among no others."""
    members = {label: [groups[row] for row in np.flatnonzero(labels == label)] for label in set(labels)}
    leading = {label: max(found, key=found.count) for label, found in members.items()}
    return [
        {"word": word, "group": group, "among": leading[label]}
        for word, group, label in zip(words, groups, labels, strict=True)
        if label != NO_GROUP and group != leading[label]
    ]
