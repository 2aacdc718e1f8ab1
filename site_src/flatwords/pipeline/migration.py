"""Giving saved results new keys without computing them: from format 1, and across a rewrite of their inputs."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from flatwords.config.report import Report
from flatwords.files import digest, json_text
from flatwords.io.catalogue import CATALOGUE
from flatwords.pipeline import store
from flatwords.pipeline.jobs import ExperimentTask, Job, MapTask, OwnMapTask, Plan, PointsTask
from flatwords.pipeline.migration_keys import TITLE_KEYS, Format1Keys, format_1_versions
from flatwords.pipeline.redaction import redact, row_names
from flatwords.pipeline.sources import SourceStatus
from flatwords.pipeline.store import Saved
from flatwords.pipeline.view import Results
from flatwords.records import Reason, reason
from flatwords.titles import Title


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


def carry_over(before: Results, after: Results) -> None:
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
    for key, saved in _rekeyed(after.plan, found, lambda _, value: value).items():
        store.save(after.report, after.plan.jobs[key], saved)


def _rekeyed(
    plan: Plan, found: Mapping[str, Saved], change_value: Callable[[Job, Any], Any]
) -> dict[str, Saved]:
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
    if not files:
        return {}
    old, found = Format1Keys(report, sources, plan, files), {}
    for key, old_key in old.keys.items():
        (head, text), job = files[old_key], plan.jobs[key]
        geometry = None
        if isinstance(job.task, PointsTask | MapTask | OwnMapTask):
            geometry = (head["inputs"] or [head["checksum"]])[0][:16]  # A map's first input is its points.
        methods = format_1_versions(job, head["methods"], has_maps=b'"coords":' in text)
        found[key] = Saved(
            text, head["checksum"], methods, head["inputs"], geometry, "0.1.0", head["libraries"]
        )
    names = row_names(found[key].value() for key in found if isinstance(plan.jobs[key].task, PointsTask))

    def converted(job: Job, value: Any) -> Any:
        if names or not all(name.lower() in CATALOGUE for name in job.sources):
            value = redact(job, value, names)
        if isinstance(job.task, ExperimentTask):
            value = _without_titles(job.task, value, old.titles[job.key])
        return convert_format_1(job, value)

    return _rekeyed(plan, found, converted)


def _without_titles(task: ExperimentTask, value: Any, titles: Mapping[str, str]) -> Any:
    """Replace the `titles` of spaces in an experiment's format-1 result by references."""
    if task.code.method == "changes":
        return value | {"titles": [Title("space", name).saved() for name in titles]}
    references = {title: Title("space", name).saved() for name, title in titles.items()}

    def convert(table: dict[str, Any]) -> dict[str, Any]:
        # A layout has its reducer's title, and its facets have the name of its space.
        keys = () if "reducer" in table else table.keys() & TITLE_KEYS
        return table | {key: references.get(str(table[key]), table[key]) for key in keys}

    return json.loads(json_text(value), object_hook=convert)
