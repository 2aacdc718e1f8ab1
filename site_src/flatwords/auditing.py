"""`flatwords.audit`: how far a map of some vectors can be trusted, row by row and topic by topic."""

import copy
import os
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from flatwords import api
from flatwords.errors import CannotFlatten, FlatwordsError
from flatwords.io.selection import Selection
from flatwords.io.tables.cells import one_line
from flatwords.messages import message
from flatwords.metrics.describe import describe_layout, score_coords
from flatwords.metrics.layouts import GRID_STEPS, to_grid
from flatwords.neighbours import NeighbourIndex
from flatwords.pipeline import tasks
from flatwords.pipeline.jobs import OWN_MAP
from flatwords.reasons import explain
from flatwords.records import Map, Metric, split_neighbours
from flatwords.reducers.flatten import flatten
from flatwords.reducers.registry import REDUCERS
from flatwords.site.row_files import row_columns, topic_titles

if TYPE_CHECKING:
    from flatwords.site.single_file import SavedFile

LONGEST_WORD = 30
"""A longer label with no space in it is a text in a script that uses none."""
TOPIC_COLUMNS = [
    "level",
    "name",
    "parent",
    "size",
    "verdict",
    "stability",
    "control",
    "drawn",
    "surroundings",
]


def audit(
    vectors: ArrayLike,
    coords: ArrayLike | None = None,
    *,
    labels: Iterable[Any] | None = None,
    groups: Iterable[Any] | None = None,
    metric: Metric | None = None,
) -> "Audit":
    """Find out how far the map `coords` of some `vectors` can be trusted. Without `coords`, make a faithful map.

    `labels` gives each row a word or text to show, and to name topics by. The other arguments are those of `score`.
    Rows are matched by position. The result shows the live map in a notebook, and its verdict in a terminal.
    """
    # Topics are found when they are first asked for, and by then the caller may have changed the array.
    table = api.checked_vectors(vectors).copy()
    rows = _selection(table, labels, groups)
    row_index = api.checked_row_index(
        len(table), vectors=vectors, coords=coords, labels=labels, groups=groups
    )
    if coords is None:
        index = api.checked_index(table, "cosine" if metric is None else metric)
        reducer, title, positions = "faithful", REDUCERS["faithful"].title, _faithful_map(index)
    else:
        index, positions = api.checked_layout(table, coords, metric)
        reducer, title = OWN_MAP, message("audit.given_layout")
    points = tasks.points_of(index, rows)
    # A build scores the rounded places that it saves. The caller's own are scored here, as `score` does.
    scored = score_coords(index, api.rescaled(positions), points["groups"], np.array(points["kmeans"]))
    layout = describe_layout(index, points, positions, reducer=reducer, title=title, scored=scored)
    points["unscored"] = {name: explain(why) for name, why in points["unscored"].items()}
    scored_map = Map({}, layout, points, message("audit.space", count=points["dims"]))
    # The copy keeps the neighbours but not the tables of all pairs, which are cached by an index's identity.
    return Audit(api.score_record(index, scored), scored_map, positions, row_index, rows, copy.copy(index))


class Audit:
    """What `audit` found. Leave it as the last line of a notebook's cell to see the map, or print it."""

    def __init__(
        self,
        scores: dict[str, Any],
        scored_map: Map,
        positions: np.ndarray,
        row_index: pd.Index,
        rows: Selection,
        index: NeighbourIndex,
    ) -> None:
        self.scores = scores
        """The map's scores by name, as `score` returns them."""
        self._scored_map = scored_map
        self._positions = positions
        self._row_index = row_index
        self._rows = rows
        self._index = index

    @cached_property
    def points(self) -> pd.DataFrame:
        """A line for each row, under the input's index: its label, place, neighbours kept and topics.

        kept_neighbours, lost_neighbours and false_neighbours hold lists of index values, nearest first.
        """
        points, layout = self._map.points, self._map.layout
        columns = row_columns(self._map) | dict(zip("xyz", self._positions.T, strict=False))
        if self._rows.labels:
            columns["label"] = self._rows.labels
        keys = self._row_index.tolist()
        splits = [split_neighbours(points, layout, row) for row in range(len(keys))]
        for fate in ("kept", "lost", "false"):
            columns[f"{fate}_neighbours"] = [[keys[other] for other in split[fate]] for split in splits]
        return pd.DataFrame(columns, index=self._row_index)

    @cached_property
    def topics(self) -> pd.DataFrame:
        """A line for each topic, coarsest level first: whether it is real, and how the map draws it."""
        lines: list[dict[str, Any]] = []
        parents: list[str] = []
        for depth, level in enumerate(self._map.topics["levels"] if self._map.topics else []):
            titles = topic_titles(level)
            for at, topic in enumerate(level):
                placement = dict(self._map.placements[depth][at]) if self._map.placements else {}
                parent = None if topic["parent"] is None else parents[topic["parent"]]
                own = {"level": depth + 1, "name": titles[at], "parent": parent}
                # A column named "shape" would be hidden by the data frame's own attribute.
                lines.append({**topic, **placement, **own, "drawn": placement.get("shape")})
            parents = titles
        return pd.DataFrame(lines, columns=TOPIC_COLUMNS)

    def save(self, path: str | os.PathLike[str]) -> "SavedFile":
        """Write the live map as one HTML file that works offline. The result has its `path` and `size` in bytes.

        The file holds the labels, groups and neighbours, but neither the vectors nor a data frame's index.
        """
        from flatwords.site.audit_page import audit_page
        from flatwords.site.single_file import save_single_file

        if not self._is_drawable:
            raise FlatwordsError(
                f"coords has {self._positions.shape[1]} columns, and only 2 or 3 can be drawn. "
                "Its scores, points and topics are all there."
            )
        return save_single_file(Path(path).expanduser(), audit_page(self._map, self._noun))

    def __repr__(self) -> str:
        from flatwords.site.audit_page import verdict_text

        return verdict_text(self._map, self._noun)

    def _repr_html_(self) -> str | None:
        from flatwords.site.audit_page import notebook_output

        return notebook_output(self._map, self._noun) if self._is_drawable else None

    @cached_property
    def _map(self) -> Map:
        """The map with its topics, which take longer than all its scores."""
        # Labels such as digits or dates have no words to name a topic by.
        rows = self._rows if self._noun != "point" else replace(self._rows, labels=None)
        with tasks.repeatable_threads(len(self._index)):
            topics = tasks.topics_of(self._index, rows)
        placements = tasks.placements_of(topics, self._scored_map.layout) if self._is_drawable else None
        return replace(self._scored_map, topics=topics, placements=placements)

    @property
    def _is_drawable(self) -> bool:
        return self._positions.shape[1] in (2, 3)

    @cached_property
    def _noun(self) -> str:
        if not self._rows.collection:
            return "word"
        return "text" if any(map(_has_letter, self._rows.labels or [])) else "point"


def _faithful_map(index: NeighbourIndex) -> np.ndarray:
    """Return the coordinates that a build would save."""
    try:
        return to_grid(flatten(index, "faithful", 2, 0, {})[0]) / GRID_STEPS
    except CannotFlatten as error:
        raise FlatwordsError(f"These vectors make no map. {explain(error.reason)}") from None


def _selection(table: np.ndarray, labels: Iterable[Any] | None, groups: Iterable[Any] | None) -> Selection:
    """Return the rows as a build would read them: as a vocabulary if the labels are distinct words."""
    count = len(table)
    names = [f"row {number}" for number in range(1, count + 1)]
    rows = Selection(names, table, count, collection=True, positions=list(range(count)))
    if groups is not None:
        rows = replace(rows, groups=list(map(_text, api.checked_column(groups, "groups", count))))
    if labels is None:
        return rows
    texts = [one_line(_text(label)).strip() for label in api.checked_column(labels, "labels", count)]
    are_words = all(0 < len(text) <= LONGEST_WORD and " " not in text for text in texts)
    if are_words and len(set(texts)) == count and any(map(_has_letter, texts)):
        return replace(rows, words=texts, collection=False)
    return replace(rows, labels=[text or name for text, name in zip(texts, names, strict=True)])


def _text(value: Any) -> str:
    """Return any value as text that UTF-8 can hold, which half of an emoji cut in two is not."""
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return "" if value is None else str(value).encode(errors="replace").decode()


def _has_letter(text: str) -> bool:
    return any(map(str.isalpha, text))
