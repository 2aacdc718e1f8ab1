"""Running an experiment's code: importing it, checking its settings, and explaining what goes wrong."""

import inspect
import math
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module, invalidate_caches
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from types import SimpleNamespace
from typing import Any, get_type_hints
from uuid import uuid4

import numpy as np
from pydantic import ConfigDict, Field, create_model
from threadpoolctl import threadpool_limits

from flatwords.config.report import Report
from flatwords.config.validation import validate
from flatwords.errors import FlatwordsError
from flatwords.experiments import ExperimentContext
from flatwords.experiments.usage import recording_usage
from flatwords.pipeline.experiment_code import ExperimentCode, find_code
from flatwords.pipeline.methods import method_versions
from flatwords.pipeline.store import Saved
from flatwords.records import MapSet, map_sets
from flatwords.titles import Title


def run_experiment(
    code: ExperimentCode, context: ExperimentContext, report: Report, name: str, previous: Saved | None
) -> tuple[Any, set[str]]:
    """Return the result of `[experiments.name]` as values that JSON can hold, and the methods that it used.

    `previous` is the outdated result that this one replaces.
    """
    table = f"[experiments.{name}]"
    with _package(code) as package, recording_usage(_maps_to_keep(previous)) as usage:
        try:
            run = getattr(import_module(f"{package}.{code.path.stem}"), "run", None)
            if not inspect.isfunction(run) or not inspect.signature(run).parameters:
                raise FlatwordsError(f"{code.path} needs a function that starts: def run(context):")
            settings = _checked_settings(run, context.declared.settings)
            # After the import, since the limit reaches only the libraries that are loaded.
            with threadpool_limits(1):
                result = run(context, **settings)
        except (Exception, SystemExit) as error:
            if code.built_in and not isinstance(error, FlatwordsError):
                raise
            where = _place_of(error, code) or (
                report.path if isinstance(error, FlatwordsError) else code.path
            )
            raise FlatwordsError(f"{where}: in {table}: {_describe(error, code, package)}") from error
    if find_code(report)[name].digests != code.digests:
        raise FlatwordsError(f"{code.path}: the code of {table} was edited during the build. Build again.")
    try:
        return _plain(result, "result"), usage.methods
    except (FlatwordsError, RecursionError) as error:
        cause = "result contains itself." if isinstance(error, RecursionError) else error
        raise FlatwordsError(
            f"{code.path}: the result of {table} cannot be saved as JSON: {cause}"
        ) from error


def _maps_to_keep(previous: Saved | None) -> list[MapSet]:
    """Return a result's maps, unless a reducer that it used has changed since."""
    if previous is None:
        return []
    now = method_versions(*(name for name in previous.methods if name.startswith("reducer.")))
    return map_sets(previous.value()) if now.items() <= previous.methods.items() else []


@contextmanager
def _package(code: ExperimentCode) -> Iterator[str]:
    """Yield the name of a package that holds the code. A report's folder is a package only for this one run."""
    if code.built_in:
        yield "flatwords.pipeline.experiments"
        return
    spec = ModuleSpec(f"experiments_{uuid4().hex}", None, is_package=True)
    spec.submodule_search_locations = [str(code.path.parent.absolute())]
    sys.modules[spec.name] = module_from_spec(spec)
    invalidate_caches()
    # Python trusts its bytecode by size and by the second, so it could run old code under the new code's key.
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        yield spec.name
    finally:
        sys.dont_write_bytecode = before
        for name in [name for name in sys.modules if name.partition(".")[0] == spec.name]:
            del sys.modules[name]


def _checked_settings(run: Callable[..., Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """Check settings against the parameters of `run` after the context, and their annotations if they have any."""
    _, *parameters = inspect.signature(run).parameters.values()
    named = [one for one in parameters if one.kind not in (one.VAR_KEYWORD, one.VAR_POSITIONAL)]
    annotations = {one.name: Any if one.annotation is one.empty else one.annotation for one in named}
    types = get_type_hints(SimpleNamespace(__annotations__=annotations), run.__globals__, include_extras=True)
    # Under aliases, since pydantic keeps names such as "copy" and "json" for itself.
    fields: dict[str, Any] = {
        f"setting_{one.name}": (
            types[one.name],
            Field(... if one.default is one.empty else None, alias=one.name),
        )
        for one in named
    }
    takes_any = any(one.kind is one.VAR_KEYWORD for one in parameters)
    config = ConfigDict(extra="allow" if takes_any else "forbid", arbitrary_types_allowed=True)
    model = create_model("Settings", __config__=config, **fields)
    checked = validate(model, given, 'in "settings"')
    typed = {one.name: getattr(checked, f"setting_{one.name}") for one in named if one.name in given}
    return {**given, **typed}


def _place_of(error: BaseException, code: ExperimentCode) -> str | None:
    """The file and line of the report's own code that was running last."""
    folder = code.path.parent.absolute()
    frames = [
        one for one in traceback.extract_tb(error.__traceback__) if folder in Path(one.filename).parents
    ]
    if code.built_in or not frames:
        return None
    return f"{code.path.parent / Path(frames[-1].filename).relative_to(folder)}:{frames[-1].lineno}"


def _describe(error: BaseException, code: ExperimentCode, package: str) -> str:
    if isinstance(error, FlatwordsError):
        return str(error)
    cause = f"{type(error).__name__}: {error}".removesuffix(": ").replace(package, "experiments")
    missing = error.name if isinstance(error, ModuleNotFoundError) else None
    if missing and any((code.path.parent / f"{missing}{ending}").exists() for ending in ("", ".py")):
        return f"{cause}. To import a file beside this one, write: from . import {missing}"
    return cause


def _plain(value: Any, path: str) -> Any:
    """Convert NumPy's values and titles. `path` says where the value is in the result, for the message."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, float) and not math.isfinite(value):
        raise FlatwordsError(f"{path} is {value}. Return None for a number that cannot be measured.")
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Title):
        return value.saved()
    if isinstance(value, list | tuple):
        return [_plain(item, f"{path}[{place}]") for place, item in enumerate(value)]
    if isinstance(value, Mapping):
        for key in value:
            if not isinstance(key, str | int | float | np.integer):
                raise FlatwordsError(f"{path} has the key {key!r}. Keys must be strings or numbers.")
        return {str(key): _plain(item, f"{path}[{key!r}]") for key, item in value.items()}
    raise FlatwordsError(
        f"{path} is of type {type(value).__name__}. "
        "Return only dicts, lists, strings, numbers, booleans, None, NumPy arrays and titles."
    )
