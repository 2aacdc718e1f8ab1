from types import SimpleNamespace

import numpy as np
import pytest

from content.experiments import replication
from flatwords.errors import FlatwordsError
from flatwords.neighbours import make_index
from support.contexts import made_up_context, vectors_of

WORDS = [f"w{row}" for row in range(101)]
ANGLES = np.linspace(0.2, 1.2, len(WORDS)) ** 2
ARC = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])
"""Each word lies a little further round than the last, so its neighbours are the rows beside it."""
TWIN = vectors_of(WORDS[::-1], ARC[::-1, ::-1])
"""The same arc in a mirror, with its rows in another order."""
SHUFFLED = vectors_of(WORDS, np.random.default_rng(0).permutation(ARC))


def context(second):
    spaces = {"first": vectors_of(WORDS, ARC), "second": second}

    def select(space, _):
        words = spaces[space].words
        return SimpleNamespace(words=words, matrix=spaces[space].matrix, counts=[1] * len(words), labels=None)

    def maps(_):
        tables = (ARC, second.matrix[[second.words.index(word) for word in WORDS]])
        return [
            SimpleNamespace(layout={"reducer": "tsne", "nearest": make_index(table).neighbours})
            for table in tables
        ]

    return made_up_context(spaces, declared={"words": ["all"], "maps": ["maps"]}, select=select, maps=maps)


@pytest.mark.parametrize(("second", "shared"), [(TWIN, 1), (SHUFFLED, 0.1)])
def test_a_mirrored_model_keeps_its_neighbours_and_a_shuffled_one_does_not(second, shared):
    replicated = replication.run(context(second), anchors=[], pairs=[])
    found = [replicated["model_with_model"], replicated["seed_with_seed"]]
    assert found == pytest.approx([shared] * 2, abs=0.03)


def test_an_anchor_and_a_pair_worked_by_hand():
    found = replication.run(context(TWIN), anchors=["w0"], pairs=[("w0", "w3")])
    assert found["retrained"] == [{"word": "w0", "before": WORDS[1:6], "after": WORDS[1:6], "shared": 10}]
    assert found["pairs"][0]["rank"] == 3
    assert found["pairs"][0]["cosine"] == pytest.approx(np.cos(ANGLES[3] - ANGLES[0]), abs=1e-4)


def test_an_unknown_anchor_is_named():
    with pytest.raises(FlatwordsError, match='"w101" is not among its words'):
        replication.run(context(TWIN), anchors=["w101"], pairs=[])
