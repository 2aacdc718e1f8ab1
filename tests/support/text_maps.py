"""Maps of made-up texts with topics and columns, of any size. Their neighbours are real, and their scores are not."""

import numpy as np
from scipy.spatial import KDTree

from flatwords.records import NEIGHBOURS, Map
from support.maps import clumps, made_up_words, map_of, principal

COARSE, FINE = 6, 48
WORDS_PER_TEXT = 14
FINAL_TEXTS = [
    "Straße in München",
    "東京都の天気予報です",
    "مَدْرَسَة كبيرة",
    "</script><img src=x onerror=alert(1)> lone",
]
"""The last rows have these, and so lie outside any opening sample but by chance."""


def _nearest(space):
    distances, rows = KDTree(space).query(space, NEIGHBOURS + 1)
    return rows[:, 1:], distances[:, 1:]


def _topics(fine, names):
    def topic(name, rows, parent, nearest):
        judged = {"stability": 0.9, "control": 0.4, "verdict": "stable", "nearest": [nearest]}
        return judged | {
            "name": name,
            "phrases": [name],
            "parent": parent,
            "size": len(rows),
            "typical": rows[:3].tolist(),
        }

    coarse = [
        topic(f"region {names[at]}", np.flatnonzero(fine % COARSE == at), None, (at + 1) % COARSE)
        for at in range(COARSE)
    ]
    finest = [
        topic(f"{names[at]}, {names[FINE + at]}", np.flatnonzero(fine == at), at % COARSE, (at + 1) % FINE)
        for at in range(FINE)
    ]
    return {"levels": [coarse, finest], "finest": fine.tolist(), "why_none": None}


def _points(fine, space, vocabulary, random):
    count = len(fine)
    drawn = (len(vocabulary) ** random.random((count, WORDS_PER_TEXT))).astype(int) + 2 * FINE - 1
    drawn[:, 0] = fine
    words = np.array(vocabulary, dtype=object)[drawn % len(vocabulary)]
    labels = [" ".join(row) for row in words][: -len(FINAL_TEXTS)] + FINAL_TEXTS
    neighbours, distances = _nearest(space)
    years = (2000 + fine % 10 + random.integers(0, 11, count)).tolist()
    return {
        "words": [f"row {row + 1}" for row in range(count)],
        "labels": labels,
        "groups": [("odd", "even")[row % 2] for row in range(count)],
        "kmeans": None,
        "to_centre": [],
        "neighbours": neighbours.tolist(),
        "closeness": (1 - 0.5 * distances / distances.max()).round(3).tolist(),
        "details": {
            "links": ["https://example.org/last" if row == count - 1 else "" for row in range(count)],
            "columns": {
                "Year": [str(year) for year in years],
                "Desk": [("north", "south", "east")[row % 3] for row in range(count)],
            },
        },
    }


def text_maps(count, reducers=("pca",)):
    """Return a map of `count` texts for each reducer. The full space has three dimensions, and each map is a shadow."""
    random, vocabulary = np.random.default_rng(count), made_up_words(20_000 if count > 50_000 else 2_000)
    fine = np.concatenate([np.arange(FINE), random.integers(0, FINE, count - FINE)])
    angles = 2 * np.pi * (np.arange(FINE) % COARSE) / COARSE
    centres = 5 * np.column_stack([np.cos(angles), np.sin(angles), 0 * angles]) + 1.3 * random.normal(
        size=(FINE, 3)
    )
    space = centres[fine] + random.normal(size=(count, 3)) * (0.4, 0.4, 10 / count**0.5)
    index, small = clumps(made_up_words(40))
    scored = map_of(index, small, principal(index))
    points, topics = scored.points | _points(fine, space, vocabulary, random), _topics(fine, vocabulary)
    maps = []
    for number, reducer in enumerate(reducers):
        coords = space[:, :2] + 0.5 * number * space[:, 2:]
        coords = (coords / np.abs(coords).max()).round(5)
        nearest, _ = _nearest(coords + random.normal(size=coords.shape) * 1e-9)
        kept = (nearest[:, :, None] == np.array(points["neighbours"])[:, None]).sum(axis=(1, 2)).tolist()
        layout = scored.layout | {
            "reducer": reducer,
            "title": reducer,
            "coords": coords.tolist(),
            "kept": kept,
        }
        layout |= {
            "nearest": nearest.tolist(),
            "false_closeness": [[0.25] * (NEIGHBOURS - k) for k in kept],
            "ties": {},
        }
        drawn = {
            "pieces": [1.0],
            "shape": "whole",
            "beside": [],
            "false": [],
            "lost": [],
            "surroundings": "apart",
        }
        placements = [
            [
                drawn | {"label": coords[fine % len(level) == at].mean(axis=0).tolist()}
                for at in range(len(level))
            ]
            for level in topics["levels"]
        ]
        maps.append(Map(scored.facets | {"reducer": reducer}, layout, points, "texts", topics, placements))
    return maps
