"""One reducer's map of some points."""

from collections.abc import Callable, Collection

from flatwords.errors import FlatwordsError
from flatwords.io.simlex import SIMLEX_ALIKE, simlex_pairs
from flatwords.io.vectors import Vectors
from flatwords.metrics.describe import failed_layout
from flatwords.metrics.pairs import rated_pairs
from flatwords.neighbours import unit_rows
from flatwords.pipeline.jobs import MapTask
from flatwords.pipeline.makers.points import shared_index
from flatwords.pipeline.work import Order
from flatwords.records import Layout
from flatwords.reducers.drlim import Pairs
from flatwords.reducers.flatten import make_layout
from flatwords.reducers.registry import find_reducer

FEWEST_PAIRS = 50


def prepare(order: Order) -> Callable[[], Layout]:
    return lambda: _make(order)


def _make(order: Order) -> Layout:
    task = order.job.task
    assert isinstance(task, MapTask)
    points, *first_seed = (order.saved[key].value() for key in order.job.needs)
    reducer = find_reducer(task.reducer)
    candidates = task.candidates or [_settings_only(task, first_seed[0]["params"])]
    for word in set(task.positive) - set(points["words"]):
        raise FlatwordsError(
            f'{order.picker.report.path}: "positive" names "{word}", which is not plotted. Name another.'
        )
    pairs = None
    if order.judged_words:
        pairs = judged_pairs(order.judged_words, points["words"])
        if len(pairs.rows) < FEWEST_PAIRS:
            failure = (
                f"It learns from SimLex-999's pairs of English words, and needs {FEWEST_PAIRS} that are in this "
                f"space but not on the map. There are {len(pairs.rows)}."
            )
            return failed_layout(
                failure, reducer=task.reducer, title=reducer.title, dims=task.dims, seed=task.seed
            )
    positive = [points["words"].index(word) for word in task.positive]
    index = shared_index(order)
    layout = make_layout(
        index, points, task.reducer, task.dims, task.seed, candidates, pairs=pairs, positive=positive
    )
    if pairs:
        layout["params"] |= {"training_pairs": len(pairs.rows), "alike_from": SIMLEX_ALIKE}
    return layout


def _settings_only(task: MapTask, params: dict[str, object]) -> dict[str, object]:
    return {name: value for name, value in params.items() if name in find_reducer(task.reducer).settings}


def judged_pairs(vectors: Vectors, held_out: Collection[str]) -> Pairs:
    """Return the SimLex-999 pairs that a space has, without any that holds one of the words to be plotted."""
    rows, ratings = rated_pairs(vectors.words, simlex_pairs(), held_out)
    return Pairs(unit_rows(vectors.matrix), rows, ratings >= SIMLEX_ALIKE)
