"""Every reducer: its name, its settings and their limits. Reading this table loads no library."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from flatwords.errors import CannotFlatten, FlatwordsError, suggestion
from flatwords.records import reason


@dataclass(frozen=True)
class Setting:
    """One setting of a reducer: its default and the values that it may take."""

    default: float | str
    """A whole number here means that the setting takes only whole numbers."""
    least: float = 0
    most: float = math.inf
    choices: tuple[str, ...] = ()
    words_each: int = 0
    """How many other words each unit of the setting needs. With fewer, the default shrinks to fit."""
    then: tuple[float, ...] = ()
    """Further defaults, tried in turn while there is no map."""
    implicit: bool = False
    """Whether `fit` holds the default itself. A setting that a reducer gains must, or it would outdate saved maps."""


@dataclass(frozen=True)
class Reducer:
    """What planning needs to know of a reducer. `fitting.fit_function` gives its code."""

    title: str
    settings: Mapping[str, Setting] = field(default_factory=dict)
    grid: tuple[Mapping[str, Any], ...] = ({},)
    """What a comparison tries: at most four, so that no method wins by being tried more."""
    seeded: bool = False
    """Whether another seed gives another map."""
    most_words: int | None = None
    """Beyond this it would take minutes or gigabytes, and makes no map."""
    learns_from_pairs: bool = False
    """Whether `fit` also takes `pairs` of other words, marked as alike or not."""


def _each(name: str, *values: float) -> tuple[Mapping[str, Any], ...]:
    return tuple({name: value} for value in values)


def _neighbours(default: int, *then: int) -> Setting:
    return Setting(default, least=2, most=1000, words_each=1, then=then)


REDUCERS: dict[str, Reducer] = {
    "pca": Reducer("PCA"),
    "kernel-pca": Reducer(
        "Kernel PCA",
        {"gamma": Setting(0.5, least=1e-6)},
        _each("gamma", 0.25, 0.5, 1.0, 2.0),
        most_words=10_000,
    ),
    "tsne": Reducer(
        "t-SNE",
        {
            "perplexity": Setting(15.0, least=1, words_each=3),
            "max_iter": Setting(750, least=300, most=100_000),
            "angle": Setting(0.5, most=1),
            "init": Setting("pca", choices=("pca", "random")),
        },
        _each("perplexity", 5.0, 10.0, 15.0, 30.0),
        seeded=True,
        most_words=100_000,
    ),
    "umap": Reducer(
        "UMAP",
        {"n_neighbors": _neighbours(10), "min_dist": Setting(0.1, most=1)},
        tuple({"n_neighbors": count, "min_dist": gap} for count in (8, 15) for gap in (0.1, 0.5)),
        seeded=True,
        most_words=250_000,
    ),
    "lle": Reducer(
        "LLE",
        # The fewest neighbours that hold the graph together keep the most, here and in Laplacian eigenmaps.
        {"n_neighbors": _neighbours(5, 7, 10, 15, 25), "reg": Setting(1.0, least=1e-9)},
        tuple({"n_neighbors": count, "reg": ridge} for count in (7, 15) for ridge in (0.001, 0.1)),
        most_words=8_000,
    ),
    "laplacian": Reducer(
        "Laplacian eigenmaps",
        {"n_neighbors": _neighbours(5, 8, 15, 25)},
        _each("n_neighbors", 8, 15, 25, 40),
        most_words=100_000,
    ),
    "drlim": Reducer(
        "DrLIM",
        {"steps": Setting(400, least=1, most=1_000_000), "hidden": Setting(64, least=1, most=4096)},
        _each("steps", 25, 100, 400, 1000),
        seeded=True,
        most_words=250_000,
        learns_from_pairs=True,
    ),
    "isomap": Reducer(
        "Isomap",
        {"n_neighbors": _neighbours(10, 15, 25)},
        _each("n_neighbors", 8, 12, 20, 30),
        most_words=3_000,
    ),
    "mds": Reducer(
        "MDS",
        {"scaling": Setting("metric", choices=("metric", "ordinal"))},
        ({"scaling": "metric"}, {"scaling": "ordinal"}),
        most_words=1_500,
    ),
    "random": Reducer("Random projection", seeded=True),
    "faithful": Reducer(
        "Faithful", {"effort": Setting(1.0, least=0.25, most=100, implicit=True)}, seeded=True
    ),
}


def find_reducer(name: str) -> Reducer:
    """Return the reducer of that name, or raise an error that suggests one."""
    if name not in REDUCERS:
        raise FlatwordsError(f'There is no reducer "{name}". {suggestion(str(name), REDUCERS)}')
    return REDUCERS[name]


def checked_setting(reducer: Reducer, name: str, value: Any) -> float | str:
    """Return the value in the setting's own type, so that 30 and 30.0 name the same result."""
    if name not in reducer.settings:
        raise FlatwordsError(f'{reducer.title} has no setting "{name}". {suggestion(name, reducer.settings)}')
    setting = reducer.settings[name]
    if setting.choices:
        if value not in setting.choices:
            raise FlatwordsError(
                f"{reducer.title}'s {name} cannot be {value!r}. {suggestion(str(value), setting.choices)}"
            )
        return value
    kind = type(setting.default)
    is_number = hasattr(value, "__float__") and not isinstance(value, bool) and math.isfinite(value)
    if not (is_number and setting.least <= value <= setting.most and (kind is float or value == int(value))):
        span = (
            f"from {setting.least:g} to {setting.most:g}"
            if setting.most < math.inf
            else f"of {setting.least:g} or more"
        )
        number = "a number" if kind is float else "a whole number"
        raise FlatwordsError(f"{reducer.title}'s {name} must be {number} {span}, not {value!r}.")
    return kind(value)


def resolve_settings(reducer: Reducer, given: Mapping[str, Any], words: int) -> dict[str, Any]:
    """Return every setting that a fit will use. A given value is never changed, or its label would lie."""
    if reducer.most_words and words > reducer.most_words:
        raise CannotFlatten(reason("too_many_rows", most=reducer.most_words, rows=words))
    used = {name: setting.default for name, setting in reducer.settings.items() if not setting.implicit}
    used |= {name: checked_setting(reducer, name, value) for name, value in given.items()}
    for name, setting in reducer.settings.items():
        if setting.words_each and float(used[name]) > (most := (words - 1) // setting.words_each):
            if name in given:
                raise CannotFlatten(
                    reason("setting_too_large", rows=words, setting=name, most=most, value=used[name])
                )
            used[name] = type(setting.default)(most)
    return used


def fallback_settings(
    reducer: Reducer, used: Mapping[str, Any], given: Mapping[str, Any], words: int
) -> list[dict[str, Any]]:
    """Return the settings to fall back on if `used` gives no map. Only those left to their defaults change."""
    return [
        {**used, name: value}
        for name, setting in reducer.settings.items()
        if name not in given
        for value in setting.then
        if value * setting.words_each < words
    ]
