"""Giving saved results new keys without computing them: from format 1, and across a rewrite of their inputs."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from flatwords.config.report import Report
from flatwords.files import content_digest, digest, json_text
from flatwords.io.catalogue import CATALOGUE
from flatwords.pipeline import store
from flatwords.pipeline.jobs import (
    ExperimentTask,
    Job,
    MapTask,
    OwnMapTask,
    PlacementsTask,
    Plan,
    PointsTask,
    TopicsTask,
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
from flatwords.pipeline.redaction import redact, row_names
from flatwords.pipeline.sources import SourceStatus, source_name, space_title
from flatwords.pipeline.store import Saved
from flatwords.pipeline.view import Results
from flatwords.records import Reason, reason
from flatwords.titles import Title

ChangeValue = Callable[[Job, Any], Any]
"""Takes a job and its result's value, and returns the value to save."""


def convert_format_1(job: Job, value: Any) -> Any:
    """Return a value saved by Flatwords 0.1 in the shape that figures and pages read today.

    Add a conversion here whenever such a shape changes, since a report without its sources cannot be recomputed.
    """
    if isinstance(job.task, MapTask | OwnMapTask):
        del value["title"]
        for tried in (value, *value.get("grid", ())):
            if tried.get("failure"):
                tried["failure"] = _as_reason(tried["failure"])
    if isinstance(job.task, PointsTask):
        value["unscored"] = {score: _as_reason(sentence) for score, sentence in value["unscored"].items()}
    return value


# The sentences that format 1 held in place of reasons, by code.
_SENTENCES = {
    "same_vector": "Every word has the same vector",
    "no_position": "It gave some words no position",
    "collapsed": r"It collapsed: (?P<rows>\S+) words fell on (?P<count>\S+) spot",
    "islands": r"to its (?P<neighbours>\d+) nearest leaves (?P<count>\d+) separate",
    "too_many_rows": r"stands aside above (?P<most>\S+) words\. This map has (?P<rows>\S+)\.",
    "setting_too_large": r"With (?P<rows>\S+) .*'s (?P<setting>\w+) can be (?P<most>\d+) .* not (?P<value>\S+)\.",
    "too_few_pairs": r"and needs (?P<fewest>\d+) that .* There are (?P<count>\d+)",
    "too_few_rows": r"It needs at least (?P<count>\d+) words",
    "too_few_groups": "It needs at least two groups",
    "no_group_of_two": "It needs a group with at least two members",
}


def _as_reason(sentence: str) -> Reason | str:
    for code, pattern in _SENTENCES.items():
        if found := re.search(pattern, sentence):
            values = found.groupdict().items()
            return reason(
                code, **{k: v if k == "setting" else json.loads(v.replace(",", "")) for k, v in values}
            )
    return sentence


def carry_over(before: Results, after: Results, change_value: ChangeValue) -> None:
    """Save the results of `before` under the keys of `after`, matching jobs by name.

    This is for a rewrite of the author's files that changes no row. Load `before` ahead of the rewrite, and load
    the results once more afterwards.
    """
    old_jobs = {job.name: job for job in before.plan.jobs.values()}
    found = {
        key: before.saved[old.key]
        for key, job in after.plan.jobs.items()
        if (old := old_jobs.get(job.name)) and before.matches_inputs(old)
    }
    for key, saved in _rekeyed(after.plan, found, change_value).items():
        store.save(after.report, after.plan.jobs[key], saved)


def _rekeyed(plan: Plan, found: Mapping[str, Saved], change_value: ChangeValue) -> dict[str, Saved]:
    """Change the value of each result that was made from the others in `found`, and link them up again."""
    changed: dict[str, Saved] = {}
    for key, job in plan.jobs.items():
        if key not in found or not changed.keys() >= set(job.needs):
            continue
        if set(found[key].inputs) == {found[need].checksum for need in job.needs}:
            text = json_text(change_value(job, found[key].value())).encode()
            inputs = [changed[need].checksum for need in job.needs]
            changed[key] = replace(found[key], text=text, checksum=digest(text), inputs=inputs, path=None)
    return changed


def format_1_results(
    report: Report, sources: Mapping[str, SourceStatus], plan: Plan, paths: Mapping[str, Path]
) -> dict[str, Saved]:
    """Return, by their keys in `plan`, the format-1 results among `paths`. Writes nothing."""
    files = {key: file for key, path in paths.items() if (file := store.read_file(path, key, version=1))}
    found = {}
    for key, old_key in (_Format1Keys(report, sources, plan, files).keys if files else {}).items():
        if old_key in files:
            (head, text), job = files[old_key], plan.jobs[key]
            is_map = isinstance(job.task, MapTask | OwnMapTask)
            points = (
                head["checksum"]
                if isinstance(job.task, PointsTask)
                else head["inputs"][0]
                if is_map
                else None
            )
            methods = _format_1_versions(job, head["methods"])
            found[key] = Saved(
                text,
                head["checksum"],
                methods,
                head["inputs"],
                points and points[:16],
                "0.1.0",
                head["libraries"],
            )
    names = row_names(found[key].value() for key in found if isinstance(plan.jobs[key].task, PointsTask))

    def converted(job: Job, value: Any) -> Any:
        public = all(name.lower() in CATALOGUE for name in job.sources) and not names
        return convert_format_1(
            job, _without_titles(report, job, value if public else redact(job, value, names))
        )

    return _rekeyed(plan, found, converted)


def _without_titles(report: Report, job: Job, value: Any) -> Any:
    """Replace the titles of spaces in an experiment's format-1 result by references."""
    if not isinstance(job.task, ExperimentTask):
        return value
    spaces = [Title("space", name) for name in report.settings.experiments[job.task.name].spaces]
    if job.task.code.method == "changes":
        return value | {"titles": [space.saved() for space in spaces]}
    references = {space_title(report, space.name): space.saved() for space in spaces}

    def convert(table: dict[str, Any]) -> dict[str, Any]:
        # A layout has its reducer's title, and its facets have the name of its space.
        keys = () if "reducer" in table else table.keys() & {"space", "title"}
        return table | {key: references.get(str(table[key]), table[key]) for key in keys}

    return json.loads(json_text(value), object_hook=convert)


def _format_1_versions(job: Job, recorded: Versions) -> Versions:
    """Format 1 had one version, "map", for both scoring and tuning, and held a reducer's defaults in the key."""
    versions = {name: recorded.get(name, 1) for name in job.versions}
    if isinstance(job.task, MapTask):
        versions[f"defaults.{job.task.reducer}"] = defaults_digest(*_REDUCERS[job.task.reducer])
    elif isinstance(job.task, ExperimentTask) and job.task.code.built_in:
        name = job.task.code.method
        versions[f"defaults.experiment.{name}"] = digest(_EXPERIMENT_DEFAULTS.get(name, {}))[:8]
    return versions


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


class _Format1Keys:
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
        # A layout's title was part of its key, and the author may have changed it since.
        self.titles = [
            json.loads(text)["title"] for head, text in files.values() if "own-map" in head["methods"]
        ]
        self.compared_titles = [
            json.loads(text)["titles"]
            for head, text in files.values()
            if "experiment.changes" in head["methods"]
        ]
        versions = {name: number for head, _ in files.values() for name, number in head["methods"].items()}
        self.keys: dict[str, str] = {}
        for key, job in plan.jobs.items():
            if isinstance(job.task, TopicsTask | PlacementsTask):
                continue
            methods, readings = self._inputs(job)
            needs = job.needs
            if isinstance(job.task, ExperimentTask):
                needs = tuple(
                    k for maps in job.task.studies.values() for one in maps for k in (one.points, one.layout)
                )
            stated = {name: versions.get(name) for name in methods}
            keys = (digest([stated, inputs, [self.keys[need] for need in needs]])[:16] for inputs in readings)
            self.keys[key] = next((old for old in keys if old in files), "")

    def _inputs(self, job: Job) -> tuple[list[str], list[Any]]:
        """Return a job's methods, and each form that its inputs may have had."""
        report, task = self.report, job.task
        if isinstance(task, PointsTask):
            pick = task.pick
            rows = [
                self._fingerprint(source_name(report, pick.space)),
                self.word_keys[pick.words],
                pick.centre,
            ]
            return ["points"], [rows] if pick.metric == "cosine" else []
        if isinstance(task, VectorsTask):
            return ["vectors"], [[]]
        if isinstance(task, OwnMapTask):
            return ["map", "own-map"], [
                [content_digest(report.file(task.file)), title] for title in self.titles
            ]
        if isinstance(task, MapTask):
            return ["map", f"reducer.{task.reducer}"], [
                self._map_inputs(job, task)
            ] if task.reducer in _REDUCERS else []
        assert isinstance(task, ExperimentTask)
        experiment = report.settings.experiments[task.name]
        inputs = [
            [self._fingerprint(source) for source in sources_read(report, task)],
            [(words, self.word_keys[words]) for words in experiment.words],
            [(study, [planned.facets for planned in maps]) for study, maps in task.studies.items()],
            [(file, content_digest(report.file(file))) for file in experiment.files],
            repr(sorted(experiment.settings.items())),
            self.blocked,
        ]
        # Its spaces' titles were keyed, and the author may have changed them since.
        titles = [[space_title(report, space) for space in experiment.spaces], *self.compared_titles]
        readings = [[list(zip(experiment.spaces, one, strict=False)), *inputs] for one in titles]
        # Nothing that 0.1 saved was made by a report's own code.
        return [f"experiment.{task.code.method}"], [] if task.code.modules else readings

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
