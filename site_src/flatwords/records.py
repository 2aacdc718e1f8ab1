"""The shapes in which points and maps are saved. Analysis writes them and figures read them."""

from dataclasses import dataclass
from typing import Any, NotRequired, TypedDict

NEIGHBOURS = 10
"""How many neighbours the headline score counts. Under 12 words, the nearer half of the others count."""

COORD_DECIMALS = 5

FEWEST_WORDS = 5

MAX_WORDS = 20_000
"""The most words that one map may hold."""

Scores = dict[str, float | None]
"""Scores by name, None where one cannot be measured.

kept (the headline: kept_10, unless there are too few words), kept_1, kept_5, kept_10, kept_20, kept_30,
trustworthiness, continuity, distance_correlation, and each of silhouette, davies_bouldin and consistency
with the ending _groups or _kmeans.
"""


class Picked(TypedDict):
    """How the plotted words were found in their source."""

    missing: dict[str, list[str]]
    """Listed words that the source lacks, each with near spellings that it has."""
    respelled: dict[str, str]
    """Listed words that were found in another spelling."""
    skipped: dict[str, int]
    rows: int | None
    frequency_order: bool | None


class Points(TypedDict):
    """What is true of some words in the full space, whichever way they are flattened."""

    words: list[str]
    """A unique name per row. Links name a row by it."""
    labels: NotRequired[list[str]]
    """What to show for each row, where that is not its name. Labels may be long and may repeat."""
    groups: list[str] | None
    """A group per row, or "" for a row that has none."""
    kmeans: list[int] | None
    dims: int
    metric: str
    """What "near" means in the full space: "cosine", or "euclidean" for made-up shapes."""
    neighbours: list[list[int]]
    """Each row's nearest rows, nearest first."""
    closeness: list[list[float]]
    """The cosine (or distance) to each of those."""
    chance: Scores
    """What a map would score if its points were dealt out at random."""
    full: Scores
    """What the full space itself scores."""
    unscored: dict[str, str]
    """Why a score cannot be measured on these points, by its name."""
    picked: NotRequired[Picked]


class Layout(TypedDict):
    """One flattening of some points. One that failed has a `failure`, no coordinates and no scores."""

    reducer: str
    title: str
    dims: int
    seed: int
    params: dict[str, Any]
    """The settings really used."""
    failure: str | None
    coords: list[list[float]]
    """A row per word, centred and scaled alike on all axes to lie within -1 and 1."""
    scores: Scores
    kept: list[int]
    """How many of each word's true neighbours are also its nearest on the map."""
    nearest: list[list[int]]
    """Each word's nearest rows in `coords`, nearest first; a tie goes to the lower row."""
    sampled: int | None
    """How many words the all-pairs scores were measured on, if not on all of them."""
    shepard: NotRequired[list[list[float]]]
    """For a seeded sample of pairs, the distance in the full space and the distance on the map."""
    grid: NotRequired[list[dict[str, Any]]]
    """Every setting that was tried, as its `params` with its `kept_10` or its `failure`."""


class FacetedLayout(TypedDict):
    facets: dict[str, str | int | float]
    layout: Layout


class MapSet(TypedDict):
    """An experiment that makes maps returns a list of these under the key "maps"."""

    title: str
    """The space that the points come from, as a reader should see it."""
    points: Points
    layouts: list[FacetedLayout]


@dataclass(frozen=True)
class Map:
    """A layout with the points that it flattens, and what sets it apart from the maps beside it."""

    facets: dict[str, str | int | float]
    """Its space, reducer, dims and seed, and any setting that is swept."""
    layout: Layout
    points: Points
    space_title: str


def split_neighbours(points: Points, layout: Layout, row: int) -> dict[str, list[int]]:
    """Sort a word's neighbours into kept, lost (near only in the full space) and false (near only on the map)."""
    true, shown = points["neighbours"][row], layout["nearest"][row]
    return {
        "kept": [other for other in true if other in shown],
        "lost": [other for other in true if other not in shown],
        "false": [other for other in shown if other not in true],
    }
