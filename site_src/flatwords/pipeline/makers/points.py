"""The plotted words: their true neighbours, and how they were found in their source."""

from collections.abc import Callable

from flatwords.metrics.describe import describe_points
from flatwords.neighbours import NeighbourIndex, make_index
from flatwords.pipeline.work import Order
from flatwords.records import Points

_latest: dict[str, NeighbourIndex] = {}


def shared_index(order: Order) -> NeighbourIndex:
    """Search for neighbours once per set of points, however many of its maps this worker makes."""
    assert order.selection
    points = order.job.needs[0] if order.job.needs else order.job.key
    if points not in _latest:
        _latest.clear()
        _latest[points] = make_index(order.selection.matrix)
    return _latest[points]


def prepare(order: Order) -> Callable[[], Points]:
    def make() -> Points:
        selection = order.selection
        assert selection
        points = describe_points(shared_index(order), selection.words, selection.groups)
        if selection.labels:
            points["labels"] = list(selection.labels)
        points["picked"] = {
            "missing": selection.missing,
            "respelled": selection.respelled,
            "skipped": selection.skipped,
            "rows": selection.rows,
            "frequency_order": selection.frequency_order,
        }
        return points

    return make
