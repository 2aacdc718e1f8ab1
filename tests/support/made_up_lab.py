"""A stand-in for the lab that experiments are handed, holding vectors that a test made up."""

from types import SimpleNamespace

import numpy as np

from flatwords.io.vectors import Vectors


def vectors_of(words, matrix):
    return Vectors(list(words), np.asarray(matrix, np.float32), len(words))


def made_up_lab(spaces, *, blocked=(), declared=None, **methods):
    return SimpleNamespace(
        declared=SimpleNamespace(spaces=list(spaces), **declared or {}),
        blocked=frozenset(blocked),
        title=str.title,
        vectors=spaces.__getitem__,
        **methods,
    )
