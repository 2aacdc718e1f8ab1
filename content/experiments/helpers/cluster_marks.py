"""Marking clusterings of one vocabulary, and showing what is in them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from flatwords.experiments import NO_GROUP, ExperimentContext, FlatwordsError, group_numbers, rounded
from flatwords.experiments.language import SIMLEX_ALIKE, rated_pairs, simlex_pairs

from ..maths import clusters

TYPICAL, AT_RANDOM, ON_THE_EDGE = 10, 10, 5


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The words to cluster, with what a clustering of them is scored against."""

    words: list[str]
    matrix: np.ndarray
    alike: np.ndarray
    """(m, 2) the rows of pairs that people rated alike."""
    labelled: np.ndarray
    """The rows that have a labelled group."""
    groups: np.ndarray
    """The group of each of those."""


def read_vocabulary(context: ExperimentContext) -> Vocabulary:
    """Read the experiment's first word set from its space. The second supplies labelled groups."""
    vocabulary, grouped = context.declared.words
    selection, listed = context.select(context.declared.spaces[0], vocabulary), context.word_list(grouped)
    row_of = {word: row for row, word in enumerate(selection.words)}
    pairs, ratings = rated_pairs(selection.words, simlex_pairs())
    alike = pairs[ratings >= SIMLEX_ALIKE]
    groups = {
        row_of[word]: group
        for word, group in zip(listed.words, listed.groups or (), strict=False)
        if word in row_of
    }
    if not len(alike) or not groups:
        raise FlatwordsError(
            f'Clusters are marked on SimLex-999 pairs and on the groups of "{grouped}", '
            f'so "{vocabulary}" must hold some of each.'
        )
    numbers = group_numbers(list(groups.values()))
    return Vocabulary(selection.words, selection.matrix, alike, np.array(list(groups)), numbers)


def mark(vocabulary: Vocabulary, units: np.ndarray, labels: np.ndarray) -> dict[str, Any]:
    """Score a clustering by its silhouette, the alike pairs that it keeps together, and the labelled groups."""
    sizes = clusters.cluster_sizes(labels)
    together, chance = clusters.pairs_together(labels, vocabulary.alike)
    margin = 1.96 * np.sqrt(together * (1 - together) / len(vocabulary.alike))
    return {
        "clusters": len(sizes),
        "largest": int(sizes.max(initial=0)),
        "alone": int((labels == NO_GROUP).sum()),
        "silhouette": rounded(np.nanmean(clusters.silhouettes(units, labels))) if len(sizes) > 1 else None,
        "together": rounded(together),
        "chance": rounded(chance),
        "pair_score": rounded(together - chance),
        "low": rounded(together - chance - margin),
        "high": rounded(together - chance + margin),
        "agreement": rounded(clusters.agreement(labels[vocabulary.labelled], vocabulary.groups)),
    }


def browse(vocabulary: Vocabulary, units: np.ndarray, labels: np.ndarray) -> list[dict[str, Any]]:
    """Describe every cluster, from the best silhouette to the worst, by a sample of its words."""
    silhouettes = np.nan_to_num(clusters.silhouettes(units, labels))
    members = sorted(
        clusters.members_from_the_centre(units, labels), key=lambda rows: -silhouettes[rows].mean()
    )
    return [
        {
            "size": len(rows),
            "silhouette": rounded(silhouettes[rows].mean(), 2),
            **_sample([vocabulary.words[row] for row in rows]),
        }
        for rows in members
    ]


def _sample(words: list[str]) -> dict[str, list[str]]:
    # The most typical words flatter a cluster, so the others are shown as well.
    rest = words[TYPICAL:]
    middle = np.random.default_rng(0).permutation(rest[:-ON_THE_EDGE]).tolist()
    return {"typical": words[:TYPICAL], "others": middle[:AT_RANDOM], "edge": rest[-ON_THE_EDGE:]}


def browser_rows(method: str, described: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Set out what `browse` gave as the rows of a table with a menu of clusters."""
    return [
        {
            "method": method,
            "cluster": f"{place}. {', '.join(cluster['typical'][:2])}",
            "place": place,
            "clusters": len(described),
            "size": cluster["size"],
            "silhouette": cluster["silhouette"],
            "part": part,
            "words": cluster[part],
        }
        for place, cluster in enumerate(described, 1)
        for part in ("typical", "others", "edge")
        if cluster[part]
    ]
