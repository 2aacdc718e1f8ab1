"""From rows in their full space to named, tested topics."""

from collections.abc import Sequence, Set
from typing import Literal

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist

from flatwords.neighbours import NeighbourIndex, canonical_order, make_index
from flatwords.progress import announce
from flatwords.records import EXACT_ROWS
from flatwords.topic_records import Topic, Topics
from flatwords.topics import names
from flatwords.topics.extend import extend_topics
from flatwords.topics.graph import centres, distinct_rows, distinct_sample, membership, neighbour_graph
from flatwords.topics.hierarchy import build_hierarchy, refine_levels, resolution_for
from flatwords.topics.levels import beats_control, choose_levels
from flatwords.topics.stability import cluster_stability, control_stability

FEWEST_ROWS = 20
STABLE = 0.75
"""Hennig's (2008) threshold for a stable cluster."""
TYPICAL_ROWS = 5
NEAREST_TOPICS = 6


def find_topics(
    index: NeighbourIndex,
    texts: Sequence[str] | None = None,
    *,
    vocabulary: bool = False,
    blocked: Set[str] = frozenset(),
    seed: int = 0,
) -> Topics:
    """Find nested topics in the full space. The order of the rows makes no difference.

    `texts` has a text for each row, or with `vocabulary` a word; without it the topics have no names.
    No name or phrase holds a word of `blocked`, in any case.

    The topics of a large map are found, named and tested on a sample of its rows, and then extended to the rest.
    """
    if index.approximate:
        announce("Finding topics")
        rows = canonical_order(index)[:EXACT_ROWS]
        part = make_index(index.source[rows], index.metric)
        own = None if texts is None else [texts[row] for row in rows]
        return extend_topics(
            find_topics(part, own, vocabulary=vocabulary, blocked=blocked, seed=seed), index, rows
        )
    first, place = distinct_rows(index)
    if len(first) < FEWEST_ROWS:
        return _no_topics("too_few" if len(index) < FEWEST_ROWS else "alike")
    sample = distinct_sample(index, first, place)
    graph, resolution = neighbour_graph(sample), resolution_for(len(first))
    hierarchy = build_hierarchy(sample.vectors, graph, resolution)
    random = np.random.default_rng(seed)
    stability = cluster_stability(sample, hierarchy, resolution, random)
    control = control_stability(
        sample.vectors, index.metric, hierarchy.sizes / len(first), resolution, random
    )
    real = beats_control(stability, control)
    counts = choose_levels(hierarchy, stability, real)
    if not counts:
        return _no_topics("no_clusters")

    levels: list[list[Topic]] = []
    labelings: list[np.ndarray] = []
    central: list[list[np.ndarray]] = []
    for count, refined in zip(counts, refine_levels(graph, list(map(hierarchy.labels, counts))), strict=True):
        sizes = np.bincount(refined[place])
        by_size = np.argsort(-sizes, kind="stable")
        labels = np.argsort(by_size)[refined]
        means = centres(sample.vectors, labels)
        members, nearest = (
            _central_first(sample.vectors, labels, means),
            _nearest_topics(graph, labels, means),
        )
        level: list[Topic] = []
        for topic, rows in enumerate(members):
            cluster = hierarchy.cuts[count][by_size[topic]]
            level.append(
                {
                    "name": "",
                    "phrases": [],
                    "parent": int(labelings[-1][rows[0]]) if labelings else None,
                    "size": int(sizes[by_size[topic]]),
                    "typical": first[rows[:TYPICAL_ROWS]].tolist(),
                    "nearest": nearest[topic],
                    "stability": round(float(stability[cluster]), 3),
                    "control": round(float(control[cluster]), 3),
                    "verdict": _verdict(stability[cluster], real[cluster]),
                }
            )
        levels.append(level)
        labelings.append(labels)
        central.append(members)

    if texts is not None:
        # Of the texts that share a vector, the one that sorts first stands for all, wherever it comes.
        by_vector = dict(sorted(zip(place.tolist(), texts, strict=True), reverse=True))
        distinct = [by_vector[at] for at in range(len(first))]
        if vocabulary:
            names.name_by_words(levels, central, distinct, blocked)
        else:
            names.name_by_phrases(levels, labelings, distinct, np.bincount(place), sample.vectors, blocked)
            if not any(topic["name"] for level in levels for topic in level):
                return _no_topics("alike")
    return {"levels": levels, "finest": labelings[-1][place].tolist(), "why_none": None}


def _no_topics(why: Literal["too_few", "alike", "no_clusters"]) -> Topics:
    return {"levels": [], "finest": [], "why_none": why}


def _verdict(stability: float, real: bool) -> Literal["stable", "loose", "chance"]:
    return "chance" if not real else "stable" if stability >= STABLE else "loose"


def _central_first(vectors: np.ndarray, labels: np.ndarray, means: np.ndarray) -> list[np.ndarray]:
    members = [np.flatnonzero(labels == topic) for topic in range(len(means))]
    return [
        rows[np.argsort(np.linalg.norm(vectors[rows] - mean, axis=1), kind="stable")]
        for rows, mean in zip(members, means, strict=True)
    ]


def _nearest_topics(graph: sparse.csr_matrix, labels: np.ndarray, means: np.ndarray) -> list[list[int]]:
    """Rank the other topics by the links to them, and then by the distance between centres."""
    members = membership(labels)
    links = (members.T @ graph @ members).toarray()
    np.fill_diagonal(links, -1)
    # Were all other topics true neighbours, no map could be wrong.
    return np.lexsort((cdist(means, means), -links))[:, : min(NEAREST_TOPICS, len(means) // 2)].tolist()
