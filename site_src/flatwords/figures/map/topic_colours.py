"""A colour for each topic, unlike those of the topics that a map draws near it."""

import colorsys
from collections.abc import Sequence

import numpy as np

from flatwords.figures import theme
from flatwords.records import Map
from flatwords.topic_records import Topic

HUES = [
    *("#4a86c5", "#e08a3c", "#45a57a", "#cf5f7d", "#8b72c4", "#c9a62e"),
    *("#35a8b8", "#d2604a", "#84a63f", "#bd6bb5", "#5f6fc0", "#a87a55"),
]
"""Of middling lightness, so that each shows on light and on dark paper."""

SHADES = [(0, 0), (0.012, 0.08), (-0.012, -0.08), (-0.025, 0.04), (0.025, -0.04)]
"""Changes of hue and lightness, for the topics within one."""

FEWEST_HUED = 6
LARGEST_HUED = 0.4
"""The coarsest level with that many topics, and none with more than this share of the rows, gets the hues."""

LIKE = 45
"""Two colours this far apart, in 8-bit RGB, begin to look different."""


def topic_colours(map_: Map) -> list[list[str]]:
    """Return colours laid out like `topics["levels"]`.

    One level gets the hues. Finer topics get shades of their parent's, and coarser ones are grey.
    """
    levels = map_.topics["levels"] if map_.topics else []
    if not levels:
        return []
    hued = next((at for at, level in enumerate(levels) if _is_varied(level)), len(levels) - 1)
    colours = [[theme.MUTED] * len(level) for level in levels]
    for at in range(hued, len(levels)):
        offers = [HUES if at == hued else _shades(colours[at - 1][t["parent"] or 0]) for t in levels[at]]
        colours[at] = _most_distinct(offers, _nearness(map_, at, len(offers)))
    return colours


def _is_varied(level: Sequence[Topic]) -> bool:
    sizes = [topic["size"] for topic in level]
    return len(sizes) >= FEWEST_HUED and max(sizes) <= LARGEST_HUED * sum(sizes)


def _nearness(map_: Map, level: int, count: int) -> np.ndarray:
    """How much it matters that each pair of topics differ: most for those that share a border."""
    if not map_.placements:
        return np.ones((count, count))
    placed = map_.placements[level]
    places = np.array([placement["label"] for placement in placed])
    nearness = 1 / (1 + count * ((places[:, None] - places) ** 2).sum(axis=2))
    for index, placement in enumerate(placed):
        nearness[index, placement["beside"]] += 1
    return np.asarray(nearness + nearness.T)


def _most_distinct(offers: Sequence[Sequence[str]], nearness: np.ndarray) -> list[str]:
    """Give each topic in turn the colour on offer that least resembles those already near it."""
    chosen: list[str] = []
    taken = np.zeros((len(offers), 3))
    for index, offered in enumerate(offers):
        apart = np.linalg.norm(np.array([_rgb(c) for c in offered])[:, None] - taken[:index], axis=2)
        likeness = np.exp(-((apart / LIKE) ** 2)) @ nearness[index, :index]
        chosen.append(offered[int(likeness.round(9).argmin())])
        taken[index] = _rgb(chosen[-1])
    return chosen


def _rgb(colour: str) -> list[int]:
    return list(bytes.fromhex(colour[1:]))


def _shades(colour: str) -> list[str]:
    hue, light, saturation = colorsys.rgb_to_hls(*(part / 255 for part in _rgb(colour)))
    shades = (
        colorsys.hls_to_rgb((hue + turn) % 1, min(0.72, max(0.34, light + lift)), saturation - max(lift, 0))
        for turn, lift in SHADES
    )
    return ["#" + bytes(round(255 * part) for part in shade).hex() for shade in shades]
