"""The colours and shapes of a map, which the still picture, the live map and its downloads all share."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np

from flatwords.column_types import Column
from flatwords.figures import theme
from flatwords.records import Points

PLACEMENTS = [theme.DIVERGING[0], theme.DIVERGING[2], theme.FAINT, theme.DIVERGING[6], theme.DIVERGING[8]]
"""From the rows that keep the fewest neighbours to those that keep the most."""

RAMP = ["#5a55b0", "#3585b5", "#2fa796", "#8dbb4a", "#e5b02f", "#de6430"]
"""From low numbers and early dates to high and late ones. Each shows on light and on dark paper."""

COLOURS: dict[str, Any] = {
    "faint": theme.RULE,
    "ungrouped": theme.FAINT,
    "plain": theme.SEQUENTIAL[4],
    "paper": theme.PAPER,
    "muted": theme.MUTED,
    "groups": theme.PALETTE,
    "placements": PLACEMENTS,
    "marks": {
        "chosen": theme.INK,
        "picked": theme.INK,
        "kept": theme.GOOD,
        "lost": theme.WARN,
        "false": theme.BAD,
    },
}


def _disc(radius: float, sweep: int = 1) -> str:
    arc = f"A{radius} {radius} 0 1 {sweep}"
    return f"M{-radius} 0{arc} {radius} 0{arc} {-radius} 0Z"


SHAPES = {
    "chosen": _disc(7) + _disc(5, sweep=0) + _disc(3),
    "picked": _disc(4),
    "kept": _disc(4.5),
    "lost": "M0-6.5L6.5 0L0 6.5L-6.5 0ZM0-3L-3 0L0 3L3 0Z",
    "false": "M-3.5-5.5L0-2L3.5-5.5L5.5-3.5L2 0L5.5 3.5L3.5 5.5L0 2L-3.5 5.5L-5.5 3.5L-2 0L-5.5-3.5Z",
}
"""SVG paths in pixels: a target, two discs, a hollow diamond and a cross. They differ without their colours."""

ARROW_HEAD = "M1 0L-9 4.5V-4.5Z"

DOT_OPACITY = 0.88


def bin_colours(column: Column) -> list[str]:
    """Colour a column's bins. Once the palette has run out, the rarer categories are grey."""
    count = len(column.bins)
    if column.kind == "category":
        return [*theme.PALETTE, *[theme.FAINT] * count][:count]
    stops = np.array([list(bytes.fromhex(colour[1:])) for colour in RAMP])
    along = np.linspace(0, len(RAMP) - 1, count)
    channels = [np.interp(along, range(len(RAMP)), channel).round() for channel in stops.T]
    return ["#" + bytes(map(int, rgb)).hex() for rgb in zip(*channels, strict=True)]


def bins_of(column: Column) -> list[dict[str, Any]]:
    """Return the `name`, `colour` and `size` of each of a column's bins."""
    sizes = Counter(column.codes)
    coloured = enumerate(zip(column.bins, bin_colours(column), strict=True))
    return [{"name": name, "colour": colour, "size": sizes[code]} for code, (name, colour) in coloured]


def groups_of(points: Points) -> list[str]:
    """List the groups as they first appear."""
    return [group for group in dict.fromkeys(points["groups"] or []) if group]


def group_colours(all_points: Iterable[Points]) -> dict[str, str]:
    """Give each group of a figure's maps one colour, the same on all of them.

    A new group takes the colour least used on its own map, and among those the least used in the figure.
    So colours repeat only once the palette has run out.
    """
    colours: dict[str, str] = {}
    in_figure: Counter[str] = Counter()
    for points in {id(points): points for points in all_points}.values():
        groups = groups_of(points)
        on_map = Counter(colours[group] for group in groups if group in colours)
        for group in groups:
            if group not in colours:
                colours[group] = min((on_map[c], in_figure[c], n, c) for n, c in enumerate(theme.PALETTE))[-1]
                on_map[colours[group]] += 1
                in_figure[colours[group]] += 1
    return colours
