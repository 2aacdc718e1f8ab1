"""The version of each method. A result made by another version is recomputed if its source is at hand."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from flatwords.files import digest
from flatwords.pipeline.experiment_code import built_in_code, built_in_methods
from flatwords.pipeline.jobs import Versions
from flatwords.records import EXACT_ROWS
from flatwords.reducers.registry import REDUCERS


@cache
def recorded_versions() -> dict[str, int]:
    """Return the numbers in methods.json. Raise one whenever its method would give another result."""
    return json.loads(Path(__file__).with_name("methods.json").read_bytes())


def method_versions(*names: str) -> Versions:
    """Return the version of each method. A reducer or experiment also gets a digest of its defaults."""
    versions: Versions = {name: recorded_versions().get(name, 1) for name in names}
    for name, reducer in REDUCERS.items():
        if f"reducer.{name}" in names:
            defaults = {
                key: [one.default, one.words_each, *one.then]
                for key, one in reducer.settings.items()
                if not one.implicit
            }
            # Limits on large maps came later, and must not outdate the small ones. To change one, raise the version.
            most_words = reducer.most_words if (reducer.most_words or 0) <= EXACT_ROWS else None
            versions[f"defaults.{name}"] = defaults_digest(defaults, reducer.grid, most_words)
    for name in built_in_methods():
        if f"experiment.{name}" in names:
            versions[f"defaults.experiment.{name}"] = digest(built_in_code(name).defaults)[:8]
    return versions


def defaults_digest(
    defaults: Mapping[str, list[Any]], grid: Sequence[Mapping[str, Any]], most_words: int | None
) -> str:
    """Hash all that a reducer fills in where the author has set nothing."""
    return digest([defaults, grid, most_words])[:8]
