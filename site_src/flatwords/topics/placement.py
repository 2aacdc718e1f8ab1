"""Whether a map draws each topic whole, and beside its true neighbours."""

from itertools import combinations
from typing import Literal

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial import Delaunay

from flatwords.topic_records import Placement, Topic, Topics, row_topics

MOST_ROWS = 50_000
"""More dots would not change the outline of a topic, and a million take a gigabyte to triangulate."""
WIDEST_GAP = 0.1
"""Dots further apart than this share of the map's width do not touch, even with nothing between them."""
WHOLE = 0.8
PIECE = 0.1
TORN = 0.7
BESIDE = 3
LEAST_BORDER = 0.25
"""A border counts if it is this share of the topic's longest, which one stray dot does not reach."""


def place_topics(topics: Topics, coords: np.ndarray) -> list[list[Placement]]:
    """Judge how a map, (rows, 2 or 3), draws each topic. The result is laid out like `topics["levels"]`."""
    if not topics["levels"]:
        return []
    judged = _judged_rows(topics)
    coords = np.asarray(coords, float)[judged]
    spots, spot = np.unique(coords, axis=0, return_inverse=True)
    edges = touching(spots)
    contact = sparse.csr_matrix((np.ones(len(edges)), edges.T), (len(spots), len(spots)))
    contact = (contact + contact.T + sparse.identity(len(spots))).sign().tocsr()
    placed = []
    for level, labels in zip(topics["levels"], row_topics(topics), strict=True):
        rows = sparse.csr_matrix(
            (np.ones(len(coords)), (np.take(labels, judged), spot)), (len(level), len(spots))
        )
        borders = (rows.sign() @ contact @ rows.sign().T).toarray()
        np.fill_diagonal(borders, 0)
        placed.append(
            [_placement(topic, rows[at], spots, contact, borders[at]) for at, topic in enumerate(level)]
        )
    return placed


def _judged_rows(topics: Topics) -> np.ndarray:
    """Return all rows, or a seeded sample of a large map's in which no topic is missing."""
    finest = topics["finest"]
    sample = np.random.default_rng(0).permutation(len(finest))[:MOST_ROWS]
    return np.union1d(sample, np.unique(finest, return_index=True)[1])


def touching(spots: np.ndarray) -> np.ndarray:
    """Return the (pairs, 2) distinct places that are near with none between them: the short Delaunay edges."""
    rows, dims = spots.shape
    if rows <= dims + 1:
        return np.array(list(combinations(range(rows), 2)), int).reshape(-1, 2)
    # Joggling (QJ) lets Qhull take points that lie on a line. It is seeded, and so repeats.
    cells = Delaunay((spots - spots.mean(axis=0)) / np.ptp(spots, axis=0).max(), qhull_options="QJ").simplices
    edges = np.concatenate([cells[:, pair] for pair in combinations(range(dims + 1), 2)])
    width = np.ptp(np.quantile(spots, [0.01, 0.99], axis=0), axis=0).max()
    # Among few dots, ordinary gaps are wide.
    reach = width * max(WIDEST_GAP, 2 / rows ** (1 / dims))
    return edges[np.linalg.norm(spots[edges[:, 0]] - spots[edges[:, 1]], axis=1) <= reach]


def _placement(
    topic: Topic, rows: sparse.csr_matrix, spots: np.ndarray, contact: sparse.csr_matrix, border: np.ndarray
) -> Placement:
    own = rows.indices
    _, piece = connected_components(contact[own][:, own], directed=False)
    shares = np.bincount(piece, rows.data) / rows.data.sum()
    largest = spots[own[piece == shares.argmax()]]
    pieces = np.sort(shares[shares >= PIECE])[::-1]
    longest = np.argsort(-border, kind="stable")[: min(BESIDE, len(topic["nearest"]))]
    beside = [int(other) for other in longest if border[other] > LEAST_BORDER * border.max()]
    false = [other for other in beside if other not in topic["nearest"]]
    return {
        "label": largest[np.linalg.norm(largest - np.median(largest, axis=0), axis=1).argmin()].tolist(),
        "pieces": pieces.round(3).tolist(),
        "shape": "whole" if shares.max() >= WHOLE else "torn" if _mostly_in(pieces) else "scattered",
        "beside": beside,
        "false": false,
        "lost": [other for other in topic["nearest"][:BESIDE] if not border[other]],
        "surroundings": _surroundings(beside, false),
    }


def _mostly_in(pieces: np.ndarray) -> bool:
    return len(pieces) > 1 and pieces.sum() >= TORN


def _surroundings(beside: list[int], false: list[int]) -> Literal["true", "mixed", "false", "apart"]:
    if not beside:
        return "apart"
    return "true" if not false else "false" if false == beside else "mixed"
