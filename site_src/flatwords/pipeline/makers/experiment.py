"""An experiment: whatever its module's `run` returns."""

from collections.abc import Callable
from typing import Any

from flatwords.pipeline.experiment_code import find_code
from flatwords.pipeline.experiment_context import ReportContext
from flatwords.pipeline.experiment_loader import run_experiment
from flatwords.pipeline.jobs import ExperimentTask
from flatwords.pipeline.work import Order


def prepare(order: Order) -> Callable[[], Any]:
    task, report = order.job.task, order.picker.report
    assert isinstance(task, ExperimentTask)
    context = ReportContext(order.picker, task, order.saved)
    return lambda: run_experiment(find_code(report)[task.name], context, report.path, task.name)[0]
