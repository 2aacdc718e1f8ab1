"""The author's own layout, scored like any other."""

from collections.abc import Callable

from flatwords.errors import FlatwordsError
from flatwords.io.coords import read_coords
from flatwords.metrics.describe import describe_layout
from flatwords.pipeline.jobs import OWN_MAP, OwnMapTask
from flatwords.pipeline.makers.points import shared_index
from flatwords.pipeline.work import Order
from flatwords.records import Layout


def prepare(order: Order) -> Callable[[], Layout]:
    def make() -> Layout:
        task = order.job.task
        assert isinstance(task, OwnMapTask)
        points = order.saved[order.job.needs[0]].value()
        path = order.picker.report.file(task.file)
        coords = read_coords(path, points["words"], points.get("labels"))
        layout = describe_layout(shared_index(order), points, coords, reducer=OWN_MAP, title=task.title)
        if layout["failure"]:
            raise FlatwordsError(
                f"{path}: this layout cannot be scored. {layout['failure']} Check its columns."
            )
        return layout

    return make
