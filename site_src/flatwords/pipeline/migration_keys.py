"""The keys and versions that Flatwords 0.1 gave its results, worked out again in order to find them."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from flatwords.config.report import Report
from flatwords.files import content_digest, digest
from flatwords.io.sources import resolve_source
from flatwords.pipeline.jobs import (
    ExperimentTask,
    Job,
    MapTask,
    OwnMapTask,
    Plan,
    PointsTask,
    VectorsTask,
    Versions,
)
from flatwords.pipeline.methods import defaults_digest
from flatwords.pipeline.plan import (
    blocked_words,
    chosen_settings,
    keyed_options,
    merge_settings,
    sources_read,
    word_list,
)
from flatwords.pipeline.sources import SourceStatus, source_name, space_title

TITLE_KEYS = {"space", "title"}
"""Under which the tables of a format-1 result held a space's title."""


def _grid(**values: tuple[Any, ...]) -> list[dict[str, Any]]:
    return [dict(zip(values, row, strict=True)) for row in zip(*values.values(), strict=True)]


# Flatwords 0.1's reducers, as its keys saw them: defaults, grid and most words. Never change these.
_REDUCERS: dict[str, tuple[dict[str, list[Any]], list[dict[str, Any]], int | None]] = {
    "pca": ({}, [{}], None),
    "random": ({}, [{}], None),
    "faithful": ({}, [{}], None),
    "kernel-pca": ({"gamma": [0.5, 0]}, _grid(gamma=(0.25, 0.5, 1.0, 2.0)), 10_000),
    "tsne": (
        {"perplexity": [15.0, 3], "max_iter": [750, 0], "angle": [0.5, 0], "init": ["pca", 0]},
        _grid(perplexity=(5.0, 10.0, 15.0, 30.0)),
        None,
    ),
    "umap": (
        {"n_neighbors": [10, 1], "min_dist": [0.1, 0]},
        _grid(n_neighbors=(8, 8, 15, 15), min_dist=(0.1, 0.5, 0.1, 0.5)),
        None,
    ),
    "lle": (
        {"n_neighbors": [5, 1, 7, 10, 15, 25], "reg": [1.0, 0]},
        _grid(n_neighbors=(7, 7, 15, 15), reg=(0.001, 0.1, 0.001, 0.1)),
        8_000,
    ),
    "laplacian": ({"n_neighbors": [5, 1, 8, 15, 25]}, _grid(n_neighbors=(8, 15, 25, 40)), None),
    "drlim": ({"steps": [400, 0], "hidden": [64, 0]}, _grid(steps=(25, 100, 400, 1000)), None),
    "isomap": ({"n_neighbors": [10, 1, 15, 25]}, _grid(n_neighbors=(8, 12, 20, 30)), 3_000),
    "mds": ({"scaling": ["metric", 0]}, _grid(scaling=("metric", "ordinal")), 1_500),
}
_EXPERIMENT_DEFAULTS = {
    "changes": {"listed": 500},
    "turning-line": {"points": 28, "tilt": 30, "seed": 0},
    "word-tree": {"most": 30},
}


def format_1_versions(job: Job, recorded: Versions, has_maps: bool) -> Versions:
    """Format 1 had one version, "map", for both scoring and tuning, and held a reducer's defaults in the key."""
    versions = {name: recorded.get(name, 1) for name in (*job.versions, *["scores"] * has_maps)}
    if isinstance(job.task, MapTask):
        versions[f"defaults.{job.task.reducer}"] = defaults_digest(*_REDUCERS[job.task.reducer])
    elif isinstance(job.task, ExperimentTask) and job.task.code.built_in:
        name = job.task.code.method
        versions[f"defaults.experiment.{name}"] = digest(_EXPERIMENT_DEFAULTS.get(name, {}))[:8]
    return versions


class Format1Keys:
    """The key that Flatwords 0.1 gave each job. A job that uses a setting which 0.1 lacked matches none."""

    def __init__(
        self,
        report: Report,
        sources: Mapping[str, SourceStatus],
        plan: Plan,
        files: Mapping[str, tuple[dict[str, Any], bytes]],
    ) -> None:
        self.report, self.sources = report, sources
        self.blocked = digest(sorted(blocked_words(report)))
        self.word_keys = {name: self._word_key(name) for name in report.settings.words}
        self.facets = {one.layout: one.facets for maps in reversed(plan.studies.values()) for one in maps}
        # Titles were keyed, and the author may have changed them since. The results still hold most of them.
        self.saved_titles = [
            _titles_in(text)
            for head, text in files.values()
            if any(name.startswith(("own-map", "experiment.")) for name in head["methods"])
        ]
        self.keys: dict[str, str] = {}
        """By today's key."""
        self.titles: dict[str, dict[str, str]] = {}
        """For each experiment's key, the title that each of its spaces had."""
        versions = {name: number for head, _ in files.values() for name, number in head["methods"].items()}
        for key, job in plan.jobs.items():
            methods, readings = self._inputs(job)
            needs = job.needs
            if isinstance(job.task, ExperimentTask):
                needs = tuple(
                    k for maps in job.task.studies.values() for one in maps for k in (one.points, one.layout)
                )
            stated = {name: versions.get(name) for name in methods}
            for inputs in readings:
                if (old := digest([stated, inputs, [self.keys.get(need) for need in needs]])[:16]) in files:
                    self.keys[key] = old
                    self.titles[key] = dict(inputs[0]) if isinstance(job.task, ExperimentTask) else {}
                    break

    def _inputs(self, job: Job) -> tuple[list[str], list[Any]]:
        """Return a job's methods, and each form that its inputs may have had."""
        report = self.report
        match job.task:
            case PointsTask(pick) if pick.metric == "cosine":
                fingerprint = self._fingerprint(source_name(report, pick.space))
                return ["points"], [[fingerprint, self.word_keys[pick.words], pick.centre]]
            case VectorsTask():
                return ["vectors"], [[]]
            case OwnMapTask(file=file):
                content = content_digest(report.file(file))
                return ["map", "own-map"], [[content, one] for titles in self.saved_titles for one in titles]
            case MapTask(reducer=reducer) if reducer in _REDUCERS:
                return ["map", f"reducer.{reducer}"], [self._map_inputs(job, job.task)]
            # Nothing that 0.1 saved was made by a report's own code.
            case ExperimentTask(code=code) if not code.modules:
                return [f"experiment.{code.method}"], self._experiment_inputs(job.task)
        return [], []

    def _experiment_inputs(self, task: ExperimentTask) -> list[list[Any]]:
        report, experiment = self.report, self.report.settings.experiments[task.name]
        inputs = [
            [self._fingerprint(source) for source in sources_read(report, task)],
            [(words, self.word_keys[words]) for words in experiment.words],
            [(study, [planned.facets for planned in maps]) for study, maps in task.studies.items()],
            [(file, content_digest(report.file(file))) for file in experiment.files],
            repr(sorted(experiment.settings.items())),
            self.blocked,
        ]
        return [
            [list(zip(experiment.spaces, titles, strict=True)), *inputs]
            for titles in self._earlier_titles(experiment.spaces)
        ]

    def _earlier_titles(self, spaces: list[str]) -> Iterator[list[str]]:
        """Yield what some spaces may have been called: as now, as their sources, as in a result, or one otherwise."""
        report = self.report
        present = [space_title(report, space) for space in spaces]
        unset = [resolve_source(report.settings.spaces[one].source, report.content).title for one in spaces]
        yield from (titles for titles in (present, unset, *self.saved_titles) if len(titles) == len(spaces))
        for title in {title for titles in (unset, *self.saved_titles) for title in titles}:
            yield from ([*present[:at], title, *present[at + 1 :]] for at in range(len(spaces)))

    def _map_inputs(self, job: Job, task: MapTask) -> list[Any]:
        defaults, grid, most_words = _REDUCERS[task.reducer]
        study = self.report.settings.maps[job.name.removeprefix("maps/").partition(".")[0]]
        swept = {name: value for name, value in self.facets[job.key].items() if name in defaults}
        chosen = chosen_settings(study, task.reducer, swept)
        candidates = merge_settings(grid if study.tune and len(chosen) == 1 and not swept else [{}], chosen)
        return [
            task.dims,
            task.seed,
            task.candidates and candidates,
            task.positive,
            repr(defaults),
            most_words,
        ]

    def _fingerprint(self, source: str) -> str | None:
        spaces = self.report.settings.spaces
        read_otherwise = any(
            keyed_options(spaces[name]) for name in spaces if source_name(self.report, name) == source
        )
        return None if read_otherwise else self.sources[source].fingerprint

    def _word_key(self, name: str) -> str | None:
        entry = self.report.settings.words[name]
        if entry.file:
            listed = word_list(self.report, name)
            return digest([listed.words, listed.groups])
        if keyed_options(entry).keys() - {"top", "whole_words"}:
            return None
        origins = [self._fingerprint(source_name(self.report, space)) for space in entry.top_of]
        return digest([entry.top, entry.whole_words, origins, self.blocked])


def _titles_in(text: bytes) -> list[str]:
    """List the titles in a format-1 result, in order."""
    found: list[Any] = []

    def note(table: dict[str, Any]) -> dict[str, Any]:
        found.extend(table[key] for key in sorted(TITLE_KEYS & table.keys()))
        found.extend(table["titles"] if isinstance(table.get("titles"), list) else ())
        return table

    json.loads(text, object_hook=note)
    return list(dict.fromkeys(one for one in found if isinstance(one, str)))
