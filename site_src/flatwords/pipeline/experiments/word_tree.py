"""The merges that join a word set into one tree, and how well each cut of it matches the labelled groups."""

from collections import Counter
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.metrics import adjusted_mutual_info_score

from flatwords.experiments import ExperimentContext, FlatwordsError, rounded, unit_rows
from flatwords.pipeline.experiments._inputs import only_one


def run(context: ExperimentContext, *, most: int = 30) -> dict[str, Any]:
    """Merge the centred unit vectors by Ward's (1963) rule, and score the cuts into 1 to `most` clusters."""
    selection = context.select(only_one(context, "spaces"), only_one(context, "words"))
    if not selection.groups:
        raise FlatwordsError(
            "The tree is compared with labelled groups, so give the word list a group column."
        )
    tree = linkage(unit_rows(selection.matrix - selection.matrix.mean(axis=0, dtype=np.float64)), "ward")
    # A word with no group counts as a group of its own.
    groups = [f"group {group}" if group else f"row {row}" for row, group in enumerate(selection.groups)]
    cuts = (fcluster(tree, count, "maxclust") for count in range(1, most + 1))
    group_count = len(set(selection.groups))
    matching = fcluster(tree, group_count, "maxclust")
    return {
        "words": selection.words,
        "groups": selection.groups,
        "group_count": group_count,
        "merges": [[int(first), int(second), rounded(height)] for first, second, height, _ in tree],
        "agreement": [rounded(adjusted_mutual_info_score(labels, groups)) for labels in cuts],
        "shuffled": rounded(
            adjusted_mutual_info_score(np.random.default_rng(0).permutation(matching), groups)
        ),
        "strays": strays(selection.words, selection.groups, matching),
    }


def strays(words: list[str], groups: list[str], labels: np.ndarray) -> list[dict[str, str]]:
    """The words whose cluster is mostly of another group."""
    members = {
        label: Counter(groups[row] for row in np.flatnonzero(labels == label)) for label in set(labels)
    }
    leading = {label: found.most_common(1)[0][0] for label, found in members.items()}
    return [
        {"word": word, "group": group, "among": leading[label]}
        for word, group, label in zip(words, groups, labels, strict=True)
        if group != leading[label]
    ]
