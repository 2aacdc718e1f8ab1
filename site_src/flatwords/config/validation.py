"""Checking a table that an author typed against the model that describes it."""

import json
from collections.abc import Iterator
from typing import Any, get_args

from pydantic import BaseModel, ValidationError

from flatwords.errors import raise_problems, suggestion

NAME = r"^[a-z0-9][a-z0-9_-]{0,59}$"
"""Names become file names and addresses, which must mean the same on every system."""
ADDRESS = r"^(https?://[^\s\"<>]+)?$"
LANGUAGE = r"^[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8})*$"
NOT_BLANK = r"\S"
ID_ORDER = r"^[0-9]+:[0-9a-f]+$"

# By pattern or by pydantic's type of error, where its own message is written for programmers.
EXPECTED = {
    NAME: "a name of up to 60 lower-case letters, digits and hyphens",
    ADDRESS: "a web address that starts with https:// and has no spaces",
    LANGUAGE: 'a language tag, such as "en", "fr" or "pt-BR"',
    ID_ORDER: "as `flatwords new` wrote it, or left out",
    NOT_BLANK: "text that is not blank",
    "string_type": "text, in quotes",
    "dict_type": "a table, such as { key = value }",
    "model_type": "a table of keys and values",
}


def validate[Model: BaseModel](model: type[Model], data: Any, where: str = "") -> Model:
    """Return the model filled from `data`, or name each key at fault and the nearest right one."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        prefix = f"{where}: " if where else ""
        raise_problems([prefix + _explain(model, problem) for problem in error.errors()])
        raise


def _explain(model: type[BaseModel], problem: Any) -> str:
    path = problem["loc"]
    key = ".".join(str(step) for step in path)
    if problem["type"] == "extra_forbidden":
        return f'unknown key "{key}". {_right_key(model, path)}'
    if problem["type"] == "missing":
        return f'the key "{key}" is missing. Add it.'
    cause = problem["msg"].removeprefix("Value error, ").removesuffix(".")
    if problem["type"] == "value_error":
        return f'in "{key}", {cause}.' if key else f"{cause}."
    if expected := EXPECTED.get(problem.get("ctx", {}).get("pattern", problem["type"])):
        cause = f"It should be {expected}"
    cause = cause.replace("Input should", "It should")
    typed = json.dumps(problem["input"], ensure_ascii=False, default=str)
    typed = typed if len(typed) <= 60 else f"{typed[:60]}…"
    if path[-1:] == ("[key]",):
        return f'"{key.rsplit(f".{path[-2]}.", 1)[0]}" has an entry called {typed}. {cause}.'
    if path and isinstance(path[-1], int):
        return f'"{key.rpartition(".")[0]}" holds {typed}. {cause}.'
    return f'"{key}" is {typed}. {cause}.'


def _right_key(model: type[BaseModel], path: tuple[Any, ...]) -> str:
    wrong = str(path[-1])
    advice = suggestion(wrong, _keys_beside(model, path))
    # A line added at the foot of a file falls into the last table, whatever its author meant.
    if len(path) > 1 and wrong in model.model_fields:
        return f'{advice} Or, for the "{wrong}" of the whole, move its line above the first [heading].'
    for section, field in model.model_fields.items():
        if section != path[0] and any(wrong in inner.model_fields for inner in _models_in(field.annotation)):
            return f'{advice} Or move its line to "{section}", which has such a key.'
    return advice


def _keys_beside(model: type[BaseModel], path: tuple[Any, ...]) -> list[str]:
    for step in path[:-1]:
        if step in model.model_fields:
            model = next(_models_in(model.model_fields[step].annotation), model)
    return [field.alias or name for name, field in model.model_fields.items()]


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)
