"""Looking up a map's rows, and writing their closeness."""

import math

from flatwords.formatting import number
from flatwords.records import Points


def neighbour_count(points: Points) -> int:
    """Return how many nearest neighbours the score counts."""
    return len(points["neighbours"][0])


def labels_of(points: Points) -> list[str]:
    """Return the text to show for each row."""
    return points.get("labels") or points["words"]


def row_of(points: Points, word: str) -> int | None:
    """Return the row with this name, if there is one."""
    return points["words"].index(word) if word in points["words"] else None


def closeness_text(value: float | None, metric: str) -> str:
    """Write a cosine with two decimals, and a distance, which may be of any size, with three significant digits."""
    if value is None:
        return ""
    if metric == "cosine" or not value:
        return number(value)
    return number(value, max(0, 2 - math.floor(math.log10(value))))
