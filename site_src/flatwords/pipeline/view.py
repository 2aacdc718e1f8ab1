"""Saved results as figures and pages read them. Each is parsed only when it is first asked for."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from flatwords.config.report import Report
from flatwords.errors import FlatwordsError, suggestion
from flatwords.files import digest
from flatwords.formatting import number, significant
from flatwords.languages import current_language
from flatwords.messages import message, stock
from flatwords.pipeline.jobs import Job, Plan, PlannedMap
from flatwords.pipeline.sources import SourceStatus, space_title
from flatwords.pipeline.store import Saved
from flatwords.reasons import explained
from flatwords.records import Map, MapSet, map_sets
from flatwords.titles import load_with_titles
from flatwords.topic_records import Topics
from flatwords.topics.renames import Renamed, apply_renames


def planned_map(report: Report, planned: PlannedMap, value: Callable[[str], Any]) -> Map:
    """Put a map together from its results, with the titles that the report gives it today."""
    layout = value(planned.layout) | {"title": stock(planned.title)}
    facets = planned.facets | {"dims": layout["dims"]}
    topics, placements = (value(key) if key else None for key in (planned.topics, planned.placements))
    return Map(
        facets, layout, value(planned.points), space_title(report, str(facets["space"])), topics, placements
    )


def _with_row_labels(value: Any) -> Any:
    """Show a collection's unlabelled rows in the pages' language. Links still know each as "row 12"."""
    is_collection = isinstance(value, dict) and value.get("picked", {}).get("collection")
    if not is_collection or message("figure.row", number=1) == "row 1":
        return value
    labels = value.get("labels", value["words"])
    shown = [
        message("figure.row", number=name.removeprefix("row "))
        if label == name and name.startswith("row ")
        else label
        for name, label in zip(value["words"], labels, strict=True)
    ]
    return value | {"labels": shown}


@dataclass(frozen=True)
class Results:
    """A report's plan, and what is saved of it, by key."""

    report: Report
    plan: Plan
    saved: dict[str, Saved]
    sources: Mapping[str, SourceStatus]
    shared: dict[Any, Any] = field(default_factory=dict)
    """What one figure made from these results and the next can use. It lasts for one build."""
    _values: dict[tuple[str, str], Any] = field(default_factory=dict)
    _experiments: dict[tuple[str, str], Any] = field(default_factory=dict)
    _maps: dict[tuple[str, str], list[Map]] = field(default_factory=dict)
    _reducer_titles: dict[str, str] = field(default_factory=dict)

    @property
    def converted(self) -> bool:
        """Whether some results were read from an earlier format, and have yet to be saved in this one."""
        return any(saved.path is None for saved in self.saved.values())

    def matches_inputs(self, job: Job) -> bool:
        """Tell whether a job has a result, made from the results that are saved for its needs."""
        if not self.saved.keys() >= {job.key, *job.needs}:
            return False
        return self.saved[job.key].inputs == [self.saved[key].checksum for key in job.needs]

    def is_outdated(self, job: Job) -> bool:
        """Tell whether another version of any of its methods made a job's saved result."""
        made_by = self.saved[job.key].methods
        current = {
            name: self.plan.versions[name] for name in made_by if name in self.plan.versions
        } | job.versions
        return any(made_by.get(name) != version for name, version in current.items())

    def older(self) -> list[dict[str, str]]:
        """List the outdated results, each as its `name` and the `release` of Flatwords that made it."""
        jobs = filter(self.is_outdated, self.plan.jobs.values())
        return [{"name": job.name, "release": self.saved[job.key].release} for job in jobs]

    def value(self, key: str) -> Any:
        """Return a result's value, with its reasons as sentences. It is shared, so do not change it."""
        worded = (key, current_language().key)
        if worded not in self._values:
            self._values[worded] = _with_row_labels(json.loads(self.saved[key].text, object_hook=explained))
        return self._values[worded]

    def experiment(self, name: str) -> Any:
        """Return the result of an [experiments] table."""
        if name not in self.plan.experiments:
            raise FlatwordsError(
                f"There is no [experiments.{name}]. {suggestion(name, self.plan.experiments)}"
            )
        worded = (name, current_language().key)
        if worded not in self._experiments:
            self._experiments[worded] = load_with_titles(
                self.saved[self.plan.experiments[name]].text, self._title
            )
        return self._experiments[worded]

    def experiment_maps(self, name: str) -> list[MapSet]:
        """Return the sets of maps that an experiment made, if any."""
        return map_sets(self.experiment(name))

    def experiment_settings(self, name: str) -> dict[str, Any]:
        """Return an experiment's settings, with its defaults filled in."""
        return self.plan.experiment_code[name].defaults | self.report.settings.experiments[name].settings

    def _title(self, kind: str, name: str) -> str:
        if kind == "reducer":
            return stock(self.plan.reducer_titles.get(name, name))
        return space_title(self.report, name) if name in self.report.settings.spaces else name

    def renamed_topics(self, study: str, key: str) -> Renamed:
        """Apply a study's `topic_names` to the topics that are saved under a key."""
        return apply_renames(self.value(key), self.report.settings.maps[study].topic_names)

    def topics(self, study: str, key: str) -> Topics:
        """Return the topics that are saved under a key, with the names that the author gives them."""
        found = self.value(key)
        levels = [
            [topic | {"name": name} for topic, name in zip(level, names, strict=True)]
            for level, names in zip(found["levels"], self.renamed_topics(study, key).names, strict=True)
        ]
        return found | {"levels": levels}

    def map(self, study: str, planned: PlannedMap) -> Map:
        """Return one map of a study."""
        found = planned_map(self.report, planned, self.value)
        return replace(found, topics=self.topics(study, planned.topics)) if planned.topics else found

    def maps(self, name: str) -> list[Map]:
        """Return the maps of a [maps] table or of an experiment (see `records.MapSet`), the same ones each time."""
        worded = (name, current_language().key)
        if worded in self._maps:
            return self._maps[worded]
        if name in self.plan.studies:
            maps = [self.map(name, planned) for planned in self.plan.studies[name]]
        elif name in self.plan.experiments and (sets := self.experiment_maps(name)):
            maps = [
                Map(entry["facets"], entry["layout"], found["points"], found["title"])
                for found in sets
                for entry in found["layouts"]
            ]
        else:
            raise FlatwordsError(f'There are no maps named "{name}". {suggestion(name, self.plan.studies)}')
        self._reducer_titles.update((one.layout["reducer"], one.layout["title"]) for one in maps)
        return self._maps.setdefault(worded, maps)

    def vectors(self, study: str, space: str) -> Any:
        """Return the plotted words' quantised vectors, or None unless the author chose to publish them."""
        key = self.plan.vectors.get((study, space))
        return key and self.value(key)

    def facet_title(self, facet: str, value: str | float) -> str:
        """What a reader should see for one value of a facet of maps that were asked for earlier."""
        if facet == "space" and value in self.report.settings.spaces:
            return space_title(self.report, str(value))
        if facet == "reducer":
            return self._reducer_titles.get(str(value), str(value))
        if facet == "dims":
            return message("figure.dimensions", dims=value)
        if isinstance(value, str) or facet == "seed":
            return str(value)
        return number(value, 0) if isinstance(value, int) else significant(value)

    def digest(self) -> str:
        """A hash of everything that a figure or a page can learn from these results."""
        settings = self.report.settings.model_dump_json(include={"spaces", "words", "maps", "experiments"})
        sources = [(one.fingerprint, one.description) for one in self.sources.values()]
        saved = [(self.saved[key].checksum, self.saved[key].libraries) for key in self.plan.jobs]
        defaults = [code.defaults for code in self.plan.experiment_code.values()]
        blocked = sorted(self.plan.blocked_words)
        return digest([settings, sources, saved, self.older(), self.plan.reducer_titles, defaults, blocked])
