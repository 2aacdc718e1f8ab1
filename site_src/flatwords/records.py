"""The shapes in which points and maps are saved. The metrics write them and figures read them."""

from collections.abc import Container
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, NotRequired, TypedDict, cast

from flatwords.topic_records import Placement, Topics

NEIGHBOURS = 10
"""How many neighbours the headline score counts. Under 12 words, the nearer half of the others count."""

COORD_DECIMALS = 5

FEWEST_WORDS = 5

Role = Literal["vector", "word", "text", "label", "group", "link", "show", "id", "x", "y", "z"]
"""What a column of a table can be for."""

MAX_WORDS = 1_000_000
"""The most rows that one map may hold."""

EXACT_ROWS = 20_000
"""Above so many rows the neighbour search is approximate, and a map may depend on the number of cores."""

Metric = Literal["cosine", "euclidean"]
"""What "near" means in the full space."""

Scores = dict[str, float | None]
"""Scores by name, None where one cannot be measured.

kept (the headline: kept_10, unless there are too few words), kept_1, kept_5, kept_10, kept_20, kept_30,
trustworthiness, continuity, distance_correlation, and each of silhouette, davies_bouldin and consistency
with the ending _groups or _kmeans.
"""


Reason = dict[str, Any]
"""Why there is no map or no score: a code under the key REASON, and the values that its sentence needs.

Results are saved with these. Figures, pages and downloads find the sentence in its place.
"""
REASON = "$reason"


def reason(code: str, **values: str | float) -> Reason:
    """Make a Reason. `code` names an entry of templates/messages/en/reason.toml."""
    return {REASON: code, **values}


class Picked(TypedDict):
    """How the plotted words were found in their source."""

    missing: dict[str, list[str]]
    """Listed words that the source lacks, each with near spellings that it has."""
    respelled: dict[str, str]
    """Listed words that were found in another spelling."""
    skipped: dict[str, int]
    rows: int | None
    frequency_order: bool | None
    collection: NotRequired[bool]
    """Set if the source is a list of rows, and not a vocabulary."""


class Details(TypedDict, total=False):
    """What a table says of each row, besides its label and group."""

    texts: list[str]
    """The whole texts, where rows have shorter labels."""
    rows: list[int]
    """Each row's number in its file, from 1, unless its name or its place in the list says so."""
    links: list[str]
    """An http(s) address, or "" for none."""
    columns: dict[str, list[str]]
    """The columns that the author chose to show, by heading."""


class Search(TypedDict):
    """How good an approximate neighbour search was."""

    recall: float
    """The share of the ten true nearest that it found."""
    checked: int
    """On how many rows, which were searched exactly too."""


class Points(TypedDict):
    """What is true of some words in the full space, whichever way they are flattened."""

    words: list[str]
    """A unique name per row. Links name a row by it."""
    labels: NotRequired[list[str]]
    """What to show for each row, where that is not its name. Labels may be long and may repeat."""
    groups: list[str] | None
    """A group per row, or "" for a row that has none."""
    kmeans: list[int] | None
    to_centre: NotRequired[list[float]]
    """Each row's distance to the mean of its k-means cluster, in normalised vectors. Release 0.1 saved none."""
    dims: int
    metric: Metric
    neighbours: list[list[int]]
    """Each row's nearest rows, nearest first."""
    closeness: list[list[float]]
    """The cosine to each of those, or the Euclidean distance in the data's own units."""
    chance: Scores
    """What a map would score if its points were dealt out at random."""
    full: Scores
    """What the full space itself scores."""
    unscored: dict[str, Any]
    """The Reason why a score cannot be measured on these points, by its name. Pages find a sentence."""
    search: NotRequired[Search]
    """Only above EXACT_ROWS rows."""
    picked: NotRequired[Picked]
    details: NotRequired[Details]


class Layout(TypedDict):
    """One flattening of some points. One that failed has a `failure`, no coordinates and no scores."""

    reducer: str
    title: str
    dims: int
    seed: int
    params: dict[str, Any]
    """The settings really used."""
    failure: Any
    """None, or a Reason, which pages find as a sentence."""
    coords: list[list[float]]
    """A row per word, centred and scaled alike on all axes to lie within -1 and 1."""
    scores: Scores
    kept: list[int]
    """How many of each word's true neighbours are also its nearest on the map."""
    nearest: list[list[int]]
    """Each word's nearest rows in `coords`, nearest first."""
    ties: NotRequired[dict[str, list[int]]]
    """By row, those of `nearest` that count as kept because they tie with its last true neighbour in the space."""
    false_closeness: NotRequired[list[list[float]]]
    """For each row, the closeness of its false neighbours. Maps made by release 0.1 lack it."""
    sampled: int | None
    """How many words the all-pairs scores were measured on, if not on all of them."""
    margin: NotRequired[float]
    """Half the width of a 95% interval around the score `kept`. Only where the search is approximate."""
    shepard: NotRequired[list[list[float]]]
    """For a seeded sample of pairs, the distance in the full space and the distance on the map."""
    grid: NotRequired[list[dict[str, Any]]]
    """Every setting that was tried, as its `params` with its `kept_10` or its `failure`."""


class FacetedLayout(TypedDict):
    """A layout of a MapSet, with the facets by which it is chosen."""

    facets: dict[str, str | int | float]
    layout: Layout


class MapSet(TypedDict):
    """An experiment that makes maps returns a list of these under the key "maps"."""

    title: str
    """The space that the points come from, as a reader should see it."""
    points: Points
    layouts: list[FacetedLayout]


def map_sets(result: Any) -> list[MapSet]:
    """Return the sets of maps in an experiment's result, which may have any other shape instead."""
    found = result.get("maps") if isinstance(result, dict) else None
    sets = found if isinstance(found, list) else []
    whole = [one for one in sets if isinstance(one, dict) and one.keys() >= MapSet.__required_keys__]
    return cast(list[MapSet], whole)


@dataclass(frozen=True)
class Map:
    """A layout with the points that it flattens, and what sets it apart from the maps beside it."""

    facets: dict[str, str | int | float]
    """Its space, reducer, dims and seed, and any setting that is swept."""
    layout: Layout
    points: Points
    space_title: str
    topics: Topics | None = None
    """None unless the study asks for them."""
    placements: list[list[Placement]] | None = None
    """How this layout draws each topic, laid out like `topics["levels"]`."""


class Neighbour(NamedTuple):
    """What a map does to one neighbour of a row."""

    row: int
    fate: str
    """kept: near in both. lost: near in the full space only. false: near on the map only."""
    closeness: float | None
    """The cosine or distance in the full space, or None where it was not saved."""


def compare_neighbours(points: Points, layout: Layout, row: int) -> list[Neighbour]:
    """List a row's true neighbours, nearest first, then its false ones, nearest on the map first."""
    true = dict(zip(points["neighbours"][row], points["closeness"][row], strict=True))
    shown = layout["nearest"][row]
    for tied in layout.get("ties", {}).get(str(row), ()):
        last_lost = next(other for other in reversed(true) if other not in shown)
        true[tied] = true.pop(last_lost)
    false = [other for other in shown if other not in true]
    saved = layout["false_closeness"][row] if "false_closeness" in layout else [None] * len(false)
    return [
        *(Neighbour(other, "kept" if other in shown else "lost", value) for other, value in true.items()),
        *(Neighbour(other, "false", value) for other, value in zip(false, saved, strict=True)),
    ]


def split_neighbours(points: Points, layout: Layout, row: int) -> dict[str, list[int]]:
    """Return the rows of `compare_neighbours` under the keys kept, lost and false."""
    compared = compare_neighbours(points, layout, row)
    return {fate: [one.row for one in compared if one.fate == fate] for fate in ("kept", "lost", "false")}


def plotted_spellings(missing: dict[str, list[str]], plotted: Container[str]) -> dict[str, list[str]]:
    """Keep only the near spellings that are among the plotted words."""
    return {word: [near for near in offers if near in plotted] for word, offers in missing.items()}
