"""An experiment: whatever its module's `run` returns."""

import inspect
from collections.abc import Callable
from importlib import import_module
from typing import Any, get_type_hints

from pydantic import create_model

from flatwords.config.report import Table
from flatwords.config.validation import validate
from flatwords.errors import FlatwordsError
from flatwords.pipeline.context import ExperimentContext
from flatwords.pipeline.jobs import ExperimentTask
from flatwords.pipeline.methods import experiment_module
from flatwords.pipeline.work import Order


def prepare(order: Order) -> Callable[[], Any]:
    task = order.job.task
    assert isinstance(task, ExperimentTask)
    lab = ExperimentContext(order.picker, task, order.saved)
    run = import_module(experiment_module(task.method)).run
    where = f"{order.picker.report.path}: in [experiments.{task.name}"
    settings = validate(_settings_model(run), lab.declared.settings, f"{where}.settings]")

    def make() -> Any:
        try:
            return run(lab, **dict(settings))
        except FlatwordsError as error:
            raise FlatwordsError(f"{where}]: {error}") from error

    return make


def _settings_model(run: Callable[..., Any]) -> type[Table]:
    """An experiment's settings are the parameters of its `run` after the lab, with their types and defaults."""
    types = get_type_hints(run, include_extras=True)
    fields: dict[str, Any] = {
        parameter.name: (
            types[parameter.name],
            ... if parameter.default is parameter.empty else parameter.default,
        )
        for parameter in list(inspect.signature(run).parameters.values())[1:]
    }
    return create_model("Settings", __base__=Table, **fields)
