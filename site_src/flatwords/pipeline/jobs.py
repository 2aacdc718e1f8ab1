"""A job is the making of one result. Its key covers everything that the result depends on."""

from dataclasses import dataclass, field
from typing import Any

OWN_MAP = "own"
"""What stands in place of a reducer's name for a layout that the author brings."""


@dataclass(frozen=True)
class Pick:
    """Which rows of which space."""

    space: str
    words: str
    centre: bool = False


@dataclass(frozen=True)
class PointsTask:
    pick: Pick


@dataclass(frozen=True)
class VectorsTask:
    pick: Pick


@dataclass(frozen=True)
class MapTask:
    pick: Pick
    reducer: str
    dims: int
    seed: int
    candidates: tuple[dict[str, Any], ...]
    """The settings to try. Empty for a later seed, which takes those that the first seed found best."""
    positive: tuple[str, ...]


@dataclass(frozen=True)
class OwnMapTask:
    pick: Pick
    file: str
    title: str


@dataclass(frozen=True)
class ExperimentTask:
    name: str
    method: str
    studies: dict[str, list["PlannedMap"]]


Task = PointsTask | VectorsTask | MapTask | OwnMapTask | ExperimentTask


@dataclass(frozen=True)
class Job:
    name: str
    """Its file's name, for people. A saved result is found by its key alone, so a renaming recomputes nothing."""
    key: str
    versions: dict[str, int]
    """The version number of each method that it uses."""
    task: Task
    sources: tuple[str, ...]
    """The sources that computing it opens."""
    needs: tuple[str, ...] = ()
    """The keys of the results that it reads."""


@dataclass(frozen=True)
class PlannedMap:
    name: str
    facets: dict[str, str | int | float]
    layout: str
    points: str
    """Both are keys."""

    @property
    def download(self) -> str:
        return f"data/maps/{self.name}.json"

    @property
    def points_download(self) -> str:
        study, space, *_ = self.name.split(".")
        return f"data/points/{study}.{space}.json"


@dataclass(frozen=True)
class Plan:
    jobs: dict[str, Job] = field(default_factory=dict)
    """By key, each after those that it needs."""
    studies: dict[str, list[PlannedMap]] = field(default_factory=dict)
    experiments: dict[str, str] = field(default_factory=dict)
    """Keys by name."""
    vectors: dict[tuple[str, str], str] = field(default_factory=dict)
    """Keys of the vectors that the author chose to publish, by study and space."""
    reducer_titles: dict[str, str] = field(default_factory=dict)

    @property
    def experiment_downloads(self) -> dict[str, str]:
        """The experiments' names, by their path in the site."""
        return {f"data/experiments/{name}.json": name for name in self.experiments}
