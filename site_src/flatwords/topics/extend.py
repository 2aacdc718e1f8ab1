"""Extending the topics of a sample to all the rows of a large map."""

from copy import deepcopy

import numpy as np
from scipy import sparse
from sklearn.metrics import pairwise_distances_argmin

from flatwords.neighbours import NeighbourIndex, row_blocks
from flatwords.progress import counted
from flatwords.topic_records import Topics, row_topics
from flatwords.topics.graph import centres, membership

LINKS = 15
ROUNDS = 6
"""After so many steps along the links, few rows are unreached, and few change their topic."""
UNKNOWN = -1


def extend_topics(topics: Topics, index: NeighbourIndex, sample: np.ndarray) -> Topics:
    """Given the topics of the `sample` rows, give every other row the topic that most of its neighbours have."""
    if not topics["levels"]:
        return topics
    extended = deepcopy(topics)
    extended["finest"] = _spread(index, sample, np.array(topics["finest"])).tolist()
    # The sizes have changed, and topics are numbered largest first.
    above = numbers = np.empty(0, int)
    for level, labels in zip(extended["levels"], row_topics(extended), strict=True):
        sizes = np.bincount(labels)
        by_size = np.argsort(-sizes, kind="stable")
        above, numbers = numbers, np.argsort(by_size)
        for topic, size in zip(level, sizes.tolist(), strict=True):
            topic["size"] = size
            topic["parent"] = None if topic["parent"] is None else int(above[topic["parent"]])
            topic["typical"] = sample[topic["typical"]].tolist()
            topic["nearest"] = numbers[topic["nearest"]].tolist()
        level[:] = [level[at] for at in by_size]
    extended["finest"] = numbers[extended["finest"]].tolist()
    return extended


def _spread(index: NeighbourIndex, sample: np.ndarray, known: np.ndarray) -> np.ndarray:
    count, topics = len(index), known.max() + 1
    neighbours = index.nearest(LINKS)[0]
    weights = np.tile(np.arange(1, LINKS + 1, dtype=np.float32) ** -0.5, count)
    graph = sparse.csr_matrix((weights, neighbours.ravel(), np.arange(count + 1) * LINKS), (count, count))
    labels = np.full(count, UNKNOWN)
    for _ in counted("Giving every row a topic", range(ROUNDS)):
        labels[sample] = known
        votes = graph @ membership(labels + 1, topics + 1)[:, 1:]
        for block in row_blocks(count, topics):
            table = votes[block].toarray()
            labels[block] = np.where(table.any(axis=1), table.argmax(axis=1), UNKNOWN)

    means, unreached = centres(index.vectors[sample], known), np.flatnonzero(labels == UNKNOWN)
    for block in row_blocks(len(unreached), index.vectors.shape[1]):
        labels[unreached[block]] = pairwise_distances_argmin(index.vectors[unreached[block]], means)
    # Copies of a row share one topic, and the sample keeps its own.
    by_content = np.empty(index.content_ranks.max() + 1, int)
    by_content[index.content_ranks] = labels
    by_content[index.content_ranks[sample]] = known
    return by_content[index.content_ranks]
