"""The public interface for a report's own experiments, which docs/experiments.md describes.

An experiment is a file `content/experiments/NAME.py` with a function `run(context, **settings)`. It may import
the names in `__all__` of this package, and of its modules `language`, `reducers` and `topics`.
"""

from flatwords.errors import FlatwordsError, suggestion
from flatwords.experiments.context import ExperimentContext
from flatwords.experiments.maps import describe_points, faceted, make_layout, map_set, score_layout
from flatwords.io.selection import Selection
from flatwords.io.vectors import Vectors
from flatwords.io.wordlist import WordList
from flatwords.metrics.describe import rounded
from flatwords.metrics.grouping import NO_GROUP, group_mates, group_numbers
from flatwords.metrics.pairs import pair_cosines, random_pairs
from flatwords.metrics.scores import map_neighbours, share_kept, shared_counts
from flatwords.metrics.truth import headline_count
from flatwords.neighbours import NeighbourIndex, make_index, nearest_rows, row_blocks, unit_rows
from flatwords.reasons import explain
from flatwords.records import FEWEST_WORDS, NEIGHBOURS, Layout, Map, Points
from flatwords.titles import Title

__all__ = [
    "FEWEST_WORDS",
    "NEIGHBOURS",
    "NO_GROUP",
    "ExperimentContext",
    "FlatwordsError",
    "Layout",
    "Map",
    "NeighbourIndex",
    "Points",
    "Selection",
    "Title",
    "Vectors",
    "WordList",
    "describe_points",
    "explain",
    "faceted",
    "group_mates",
    "group_numbers",
    "headline_count",
    "make_index",
    "make_layout",
    "map_neighbours",
    "map_set",
    "nearest_rows",
    "pair_cosines",
    "random_pairs",
    "rounded",
    "row_blocks",
    "score_layout",
    "share_kept",
    "shared_counts",
    "suggestion",
    "unit_rows",
]
