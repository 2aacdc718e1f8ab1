"""Stand-ins for the context that experiments are handed, holding vectors that a test made up."""

from functools import partial
from types import SimpleNamespace

import numpy as np

from flatwords.experiments import Title, Vectors


def vectors_of(words, matrix):
    return Vectors(list(words), np.asarray(matrix, np.float32), len(words))


def made_up_context(spaces, *, blocked=(), declared=None, **methods):
    return SimpleNamespace(
        declared=SimpleNamespace(spaces=list(spaces), **declared or {}),
        blocked=frozenset(blocked),
        title=partial(Title, "space"),
        vectors=spaces.__getitem__,
        **methods,
    )


def one_space_context(words, matrix, listed=(), *, blocked=(), maps=()):
    """The space is named "space". `listed` is its one word set."""
    vectors = vectors_of(words, matrix)
    rows = [words.index(word) for word in listed]
    selection = SimpleNamespace(words=list(listed), matrix=vectors.matrix[rows], groups=None, respelled={})
    return made_up_context(
        {"space": vectors},
        blocked=blocked,
        declared={"words": ["listed"], "maps": ["maps"]},
        select=lambda space, name: selection,
        word_list=lambda name: selection,
        maps=lambda name: list(maps),
    )


def kept_by(result, facet):
    """The headline score of each layout in an experiment's first set of maps, by its value of one facet."""
    return {one["facets"][facet]: one["layout"]["scores"]["kept"] for one in result["maps"][0]["layouts"]}
