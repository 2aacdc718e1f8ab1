import re

import numpy as np
import pytest
from scipy.cluster import hierarchy

from flatwords.errors import FlatwordsError
from flatwords.figures.draw import draw_figure

SMALL = {"words": ["a", "b", "c"], "groups": ["x", "x", "y"], "merges": [[0, 1, 1.0], [2, 3, 2.0]]}


@pytest.mark.parametrize("start", [1, 2, 7, 20])
def test_the_listed_clusters_are_scipys_cut(start):
    tree = hierarchy.ward(np.random.default_rng(0).normal(size=(20, 3)))
    options = {
        "words": list(map(str, range(20))),
        "groups": ["x"] * 20,
        "merges": tree[:, :3].tolist(),
        "start": start,
    }
    lists = re.findall(
        r'<li data-from="\d+" data-to="\d+" style.*?</li>',
        draw_figure("dendrogram", options, None).html,
        re.S,
    )
    labels = hierarchy.fcluster(tree, start, "maxclust")
    assert {frozenset(map(int, re.findall(r">(\d+)</bdi>", text))) for text in lists} == {
        frozenset(np.flatnonzero(labels == label)) for label in labels
    }


def test_cuts_run_between_the_merges():
    # The merges stand at 20 and 101, and the words at 182.
    assert draw_figure("dendrogram", SMALL, None).data["cuts"] == [10, 60.5, 141.5]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"groups": ["x"]}, "a group for each of the 3 words"),
        ({"merges": []}, "into one tree"),
        ({"merges": [[0, 1, 1.0], [1, 3, 2.0]]}, "into one tree"),
        ({"merges": [[0, 3, 1.0], [1, 2, 2.0]]}, "into one tree"),
        ({"merges": [[0, 1, 3.0], [2, 3, 2.0]]}, "lowest to the highest"),
        ({"start": 4}, "at most 3 clusters"),
    ],
)
def test_what_is_not_a_tree_is_refused(change, message):
    with pytest.raises(FlatwordsError, match=message):
        draw_figure("dendrogram", SMALL | change, None)
