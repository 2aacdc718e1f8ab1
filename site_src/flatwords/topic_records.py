"""The shapes in which topics are saved. Figures may import this module, which loads no library."""

from typing import Literal, TypedDict

NAME_SEPARATOR = ", "


class Topic(TypedDict):
    """One topic. Topics refer to each other by their places in their levels."""

    name: str
    """Its best phrases, joined. No other topic has it, but for a parent with the same rows.

    Empty if there were no texts, or if no phrase sets the topic apart.
    """
    phrases: list[str]
    """Up to ten phrases or central words, those of the name first."""
    parent: int | None
    size: int
    typical: list[int]
    """The rows nearest to its centre, nearest first, and no two with the same vector."""
    nearest: list[int]
    """Its true neighbours among the topics of its level, nearest first."""
    stability: float
    """Mean Jaccard overlap with its best match when a fifth of the rows is left out. 0 to 1; higher is better."""
    control: float
    """The highest stability among groups of its size in data that has no clusters."""
    verdict: Literal["stable", "loose", "chance"]
    """Above the control and found again nearly whole; above the control, with shifting edges; or not above it."""


class Topics(TypedDict):
    """The topics of some rows, found in the full space."""

    levels: list[list[Topic]]
    """Up to three nested levels, coarsest first, each with its largest topic first. Empty if there are none."""
    finest: list[int]
    """Each row's topic at the finest level. Empty if there are no topics."""
    why_none: Literal["too_few", "alike", "no_clusters"] | None
    """Too few rows; rows that repeat, or that no phrase tells apart; or no level that beats the control."""


class Placement(TypedDict):
    """How one map draws one topic."""

    label: list[float]
    """Where to write its name: the place of a row in the middle of its largest piece."""
    pieces: list[float]
    """The share of its rows in each piece that holds at least a tenth of them, largest first."""
    shape: Literal["whole", "torn", "scattered"]
    """Nearly all in one piece; mostly in a few pieces; or mingled with other topics."""
    beside: list[int]
    """The topics that share the longest borders with it, longest first."""
    false: list[int]
    """Those of `beside` that are not among its true neighbours."""
    lost: list[int]
    """Those of its very nearest topics that it does not touch on the map."""
    surroundings: Literal["true", "mixed", "false", "apart"]
    """Whether all, some or none of the topics beside it are true neighbours, or no topic is beside it."""


def row_topics(topics: Topics) -> list[list[int]]:
    """Return each row's topic at each level, coarsest level first."""
    found = [topics["finest"]] if topics["levels"] else []
    for level in reversed(topics["levels"][1:]):
        found.insert(0, [level[topic]["parent"] or 0 for topic in found[0]])
    return found
