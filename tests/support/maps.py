"""Maps of made-up vectors, with real scores, and results that hold them."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from flatwords.metrics.describe import describe_layout, describe_points, failed_layout
from flatwords.neighbours import make_index
from flatwords.records import Map
from support.pages import AWKWARD_WORDS

CASES = json.loads((Path(__file__).parents[1] / "cases/map.json").read_text(encoding="utf-8"))
"""The rules that Python and JavaScript each implement."""

TITLES = {"pca": "PCA", "random": "Random", "lle": "LLE", "turned": "Turned"}


@dataclass
class Shelf:
    """Stands in for Results."""

    by_name: dict
    shared: dict = field(default_factory=dict)
    plan = SimpleNamespace(blocked_words=frozenset())

    def maps(self, name):
        return self.by_name[name]

    def facet_title(self, facet, value):
        return f"{value}-D" if facet == "dims" else TITLES.get(value, str(value))


def made_up_words(count):
    syllables = [first + vowel for first in "bdfklmnprstvw" for vowel in "aeiou"]
    random, words = np.random.default_rng(count), {}
    while len(words) < count:
        words["".join(random.choice(syllables, random.integers(2, 5)))] = None
    return list(words)


def clumps(words, groups=4, seed=0):
    """Return a index in which the words fall into groups, and its points."""
    random = np.random.default_rng(seed)
    members = np.arange(len(words)) % max(groups, 1)
    index = make_index(
        random.normal(size=(max(groups, 1), 16))[members] + random.normal(size=(len(words), 16))
    )
    return index, describe_points(index, words, [f"group {n}" for n in members] if groups else None)


def principal(index, dims=2):
    centred = index.vectors - index.vectors.mean(axis=0)
    return centred @ np.linalg.svd(centred, full_matrices=False)[2][:dims].T


def map_of(index, points, coords, reducer="pca", **facets):
    layout = describe_layout(index, points, coords, reducer=reducer, title=TITLES.get(reducer, reducer))
    facets = {"space": "one", "reducer": reducer, "dims": coords.shape[1], "seed": 0} | facets
    return Map(facets, layout, points, f"space {facets['space']}")


def study():
    """Sixty words, the awkward ones first. A second space has them backwards, and lacks the first."""
    words = [*AWKWARD_WORDS, "king", "queen", "kitchen", *made_up_words(49)]
    maps = []
    for space, listed in (("one", words), ("two", words[:0:-1])):
        index, points = clumps(listed, seed=len(listed))
        flat = principal(index)
        maps += [map_of(index, points, principal(index, dims), space=space) for dims in (2, 3)]
        maps.append(map_of(index, points, flat @ np.array([[0.6, 0.8], [0.8, -0.6]]), "turned", space=space))
        for seed in (0, 1):
            shadow = index.vectors @ np.random.default_rng(seed).normal(size=(16, 2))
            maps.append(map_of(index, points, shadow, "random", space=space, seed=seed))
        failed = failed_layout("It collapsed.", reducer="lle", title="LLE", dims=2)
        maps.append(Map({"space": space, "reducer": "lle", "dims": 2, "seed": 0}, failed, points, space))
    return maps


def frames(count=10):
    """A layout that sharpens out of noise while it spins."""
    index, points = clumps(made_up_words(40))
    noise, maps = np.random.default_rng(1).normal(size=(40, 2)), []
    for step in range(count):
        share, (cos, sin) = step / (count - 1), (np.cos(step), np.sin(step))
        coords = (noise * (1 - share) + principal(index) * share) @ np.array([[cos, sin], [-sin, cos]])
        maps.append(map_of(index, points, coords, step=step * 10))
    return maps
