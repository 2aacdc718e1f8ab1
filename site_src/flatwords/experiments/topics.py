"""For experiments on topics. Those of a [maps] table come with `context.maps`; this finds them in any rows."""

from flatwords.experiments.usage import record_method
from flatwords.neighbours import NeighbourIndex
from flatwords.topic_records import Topics, row_topics
from flatwords.topics import find
from flatwords.topics.stability import gaussian_like

__all__ = ["Topics", "find_topics", "gaussian_like", "row_topics"]


def find_topics(index: NeighbourIndex, *, seed: int = 0) -> Topics:
    """Find and test the rows' topics as a [maps] table does, but leave them unnamed."""
    record_method("topics")
    return find.find_topics(index, seed=seed)
