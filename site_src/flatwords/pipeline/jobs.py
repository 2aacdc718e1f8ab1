"""What a plan consists of. A job is the making of one result, and its task says what to compute."""

from dataclasses import dataclass, field
from typing import Any

from flatwords.pipeline.experiment_code import ExperimentCode
from flatwords.records import Metric

OWN_MAP = "own"
"""What stands in place of a reducer's name for a layout that the author brings."""

Versions = dict[str, int | str]
"""By method: its version number, or a digest that stands for one."""


@dataclass(frozen=True)
class Pick:
    """Which rows of which space, and how their distances are measured."""

    space: str
    words: str
    centre: bool = False
    metric: Metric = "cosine"


@dataclass(frozen=True)
class PointsTask:
    """Describe the rows in the full space."""

    pick: Pick


@dataclass(frozen=True)
class VectorsTask:
    """Round the rows' vectors for publication."""

    pick: Pick


@dataclass(frozen=True)
class MapTask:
    """Run a reducer on the rows, and score its map."""

    pick: Pick
    reducer: str
    dims: int
    seed: int
    candidates: tuple[dict[str, Any], ...]
    """The settings to try. Empty for a later seed, which takes those of the first seed's map."""
    positive: tuple[str, ...]


@dataclass(frozen=True)
class OwnMapTask:
    """Score the author's own layout."""

    pick: Pick
    file: str


@dataclass(frozen=True)
class TopicsTask:
    """Find, name and test the rows' topics."""

    pick: Pick


@dataclass(frozen=True)
class PlacementsTask:
    """Judge how a map draws each topic. It reads those two results, and no source."""


@dataclass(frozen=True)
class ExperimentTask:
    """Run an experiment."""

    name: str
    code: ExperimentCode
    studies: dict[str, list["PlannedMap"]]


Task = PointsTask | VectorsTask | MapTask | OwnMapTask | TopicsTask | PlacementsTask | ExperimentTask


@dataclass(frozen=True)
class Job:
    """One result to be made. `key` says of what, and `versions` by which methods."""

    name: str
    """Its file's name, for people. A saved result is found by its key alone, so a renaming recomputes nothing."""
    key: str
    """A hash of the sources, rows and settings, and of the keys in `needs`."""
    versions: Versions
    task: Task
    sources: tuple[str, ...]
    """The sources that computing it opens."""
    needs: tuple[str, ...] = ()
    """The keys of the results that it reads. For a map, the points come first."""

    @property
    def pick(self) -> Pick | None:
        """The rows that it works on, unless it reads only other results or chooses rows itself."""
        return None if isinstance(self.task, ExperimentTask | PlacementsTask) else self.task.pick


@dataclass(frozen=True)
class PlannedMap:
    """One map of a study, with the keys of its results."""

    name: str
    facets: dict[str, str | int | float]
    layout: str
    points: str
    title: str
    """Of its reducer, or of the author's layout."""
    topics: str | None = None
    placements: str | None = None

    @property
    def keys(self) -> list[str]:
        """Those of all its results."""
        return [key for key in (self.points, self.layout, self.topics, self.placements) if key]

    @property
    def stem(self) -> str:
        """Its study and space, which name the files that it shares with the maps beside it."""
        return ".".join(self.name.split(".")[:2])

    @property
    def download(self) -> str:
        """The map's path in the site."""
        return f"data/maps/{self.name}.json"

    @property
    def points_download(self) -> str:
        """The path of its points in the site."""
        return f"data/points/{self.stem}.json"

    @property
    def topics_download(self) -> str:
        """The path of its topics in the site, if it has any."""
        return f"data/topics/{self.stem}.json"

    @property
    def rows_download(self) -> str:
        """The path in the site of the spreadsheet of its study's rows."""
        return f"data/rows/{self.stem}.csv"


@dataclass(frozen=True)
class Plan:
    """Every result that a report needs."""

    versions: Versions
    """Of every built-in method."""
    reducer_titles: dict[str, str]
    jobs: dict[str, Job] = field(default_factory=dict)
    """By key, each after those that it needs."""
    studies: dict[str, list[PlannedMap]] = field(default_factory=dict)
    experiments: dict[str, str] = field(default_factory=dict)
    """Keys by name."""
    experiment_code: dict[str, ExperimentCode] = field(default_factory=dict)
    """By name."""
    vectors: dict[tuple[str, str], str] = field(default_factory=dict)
    """Keys of the vectors that the author chose to publish, by study and space."""
    blocked_words: frozenset[str] = frozenset()
    """Case-folded. No search box offers them."""

    @property
    def experiment_downloads(self) -> dict[str, str]:
        """The experiments' names, by their path in the site."""
        return {f"data/experiments/{name}.json": name for name in self.experiments}
