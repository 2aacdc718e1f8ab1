"""What a map does to one word's neighbours. templates/js/map/neighbours.js works out the same in the page."""

from dataclasses import dataclass

from flatwords.formatting import number, rounded
from flatwords.records import Layout, Points, split_neighbours


@dataclass(frozen=True)
class Neighbour:
    row: int
    fate: str
    """kept: near in both. lost: near in the full space only. false: near on the map only."""
    closeness: str
    """The cosine or distance in the full space, or a bound on it where it was not saved."""


def neighbour_count(points: Points) -> int:
    return len(points["neighbours"][0])


def labels_of(points: Points) -> list[str]:
    return points.get("labels") or points["words"]


def row_of(points: Points, word: str) -> int | None:
    return points["words"].index(word) if word in points["words"] else None


def compare_neighbours(points: Points, layout: Layout, row: int) -> list[Neighbour]:
    """List the true neighbours, nearest first, then the false ones, nearest on the map first."""
    split = split_neighbours(points, layout, row)
    fates = {other: fate for fate, others in split.items() for other in others}
    listed = [*points["neighbours"][row], *split["false"]]
    return [Neighbour(other, fates[other], _closeness(points, row, other)) for other in listed]


def shown_closeness(value: float) -> float:
    return rounded(value, 2)


def _closeness(points: Points, row: int, other: int) -> str:
    for one, two in ((row, other), (other, row)):
        if two in points["neighbours"][one]:
            return number(points["closeness"][one][points["neighbours"][one].index(two)])
    # Each is beyond the last on the other's list, so the tighter of the two bounds holds.
    ends = [shown_closeness(points["closeness"][one][-1]) for one in (row, other)]
    return f"<{number(min(ends))}" if points["metric"] == "cosine" else f">{number(max(ends))}"
