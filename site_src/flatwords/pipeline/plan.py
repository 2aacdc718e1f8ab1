"""From a report to the jobs that it needs. Planning opens no source.

A key holds what the author asked for, without names or titles. A setting at its default is left out of it, so
that spelling a default out, or a release that adds a setting, changes no key. The defaults themselves count
as part of a method's version: a result made with other defaults is still found, and is known to be outdated.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from flatwords.config.report import Experiment, Report, Study, Table
from flatwords.errors import FlatwordsError, raise_problems, suggestion
from flatwords.files import content_digest, digest
from flatwords.io.wordlist import WordList, read_word_list
from flatwords.pipeline.experiment_code import find_code
from flatwords.pipeline.jobs import (
    OWN_MAP,
    ExperimentTask,
    Job,
    MapTask,
    OwnMapTask,
    Pick,
    PlacementsTask,
    Plan,
    PlannedMap,
    PointsTask,
    Task,
    TopicsTask,
    VectorsTask,
)
from flatwords.pipeline.methods import method_versions, recorded_versions
from flatwords.pipeline.sources import SourceStatus, source_name
from flatwords.reducers.registry import REDUCERS, Reducer, checked_setting, find_reducer

GRID_LIMIT = 4
KEY_DIGITS = 16
NOT_KEYED = {"source", "labels", "model", "file", "top_of", "id_order", "title", "credit", "licence"}
"""Keys of [spaces] and [words] that change no result, or that name something whose content is keyed instead."""


def make_plan(report: Report, sources: Mapping[str, SourceStatus]) -> Plan:
    """Return the jobs of every study and experiment, or raise an error that lists the faulty settings."""
    planner = _Planner(report, sources)
    problems = []
    for name, study in report.settings.maps.items():
        try:
            planner.add_study(name, study)
        except FlatwordsError as error:
            problems.append(f"{report.path}: in [maps.{name}]: {error}")
    raise_problems(problems)
    for name, experiment in report.settings.experiments.items():
        planner.add_experiment(name, experiment)
    return planner.plan


def blocked_words(report: Report) -> frozenset[str]:
    """Return the case-folded words that no result may show."""
    name = report.settings.blocked_words
    words = read_word_list(report.file(name)).words if name else ()
    return frozenset(word.casefold() for word in words)


def word_list(report: Report, name: str) -> WordList:
    """Read the file of a [words] table."""
    entry = report.settings.words[name]
    return read_word_list(
        report.file(str(entry.file)), (), entry.encoding, first_fit=report.settings.format == 1
    )


def keyed_options(table: Table) -> dict[str, Any]:
    """Return the settings of a [spaces] or [words] table that go into keys."""
    options = table.model_dump(mode="json", exclude=NOT_KEYED, exclude_defaults=True)
    return _sorted(options)


class _Planner:
    def __init__(self, report: Report, sources: Mapping[str, SourceStatus]) -> None:
        self.report, self.sources = report, sources
        titles = {name: reducer.title for name, reducer in REDUCERS.items()}
        versions, blocked = method_versions(*recorded_versions()), blocked_words(report)
        self.plan = Plan(versions, titles, experiment_code=find_code(report), blocked_words=blocked)
        self.blocked = digest(sorted(blocked))
        self.word_keys = {name: self._word_key(name) for name in report.settings.words}

    def add_study(self, name: str, study: Study) -> None:
        _check_settings(study, {reducer: find_reducer(reducer) for reducer in study.reducers})
        self.plan.studies[name] = []
        for space in study.spaces:
            maps: list[PlannedMap] = []
            pick, stem = Pick(space, study.words, study.centre, study.metric), f"{name}.{space}"
            rows = [self._space_key(space), self.word_keys[study.words], study.centre, study.metric]
            points = self._add(f"points/{stem}", PointsTask(pick), ["points", "scores"], rows)
            if study.publish_vectors:
                vectors = self._add(f"vectors/{stem}", VectorsTask(pick), ["vectors"], [], [points])
                self.plan.vectors[name, space] = vectors
            if study.coords:
                task, content = OwnMapTask(pick, study.coords), content_digest(self.report.file(study.coords))
                layout = self._add(f"maps/{stem}.{OWN_MAP}", task, ["own-map", "scores"], [content], [points])
                facets: dict[str, Any] = {"space": space, "reducer": OWN_MAP, "seed": study.seeds[0]}
                maps.append(PlannedMap(f"{stem}.{OWN_MAP}", facets, layout, points, study.coords_title))
            for reducer, dims in product(study.reducers, study.dims):
                maps.extend(self._add_maps(stem, study, pick, points, reducer, dims))
            if study.topics:
                topics = self._add(f"topics/{stem}", TopicsTask(pick), ["topics"], [], [points])
                maps = [self._with_topics(planned, topics) for planned in maps]
            self.plan.studies[name] += maps

    def _with_topics(self, planned: PlannedMap, topics: str) -> PlannedMap:
        name, needs = f"placements/{planned.name}", [topics, planned.layout]
        placements = self._add(name, PlacementsTask(), ["placements"], [], needs)
        return replace(planned, topics=topics, placements=placements)

    def _add_maps(
        self, stem: str, study: Study, pick: Pick, points: str, name: str, dims: int
    ) -> Iterator[PlannedMap]:
        reducer = REDUCERS[name]
        for swept in sweeps(study, reducer):
            chosen = chosen_settings(study, name, swept)
            # A sweep must vary one thing only, and an author's grid takes the place of ours.
            on_grid = study.tune and len(chosen) == 1 and not swept
            candidates = merge_settings(reducer.grid if on_grid else [{}], chosen)
            tuned = len(candidates) > 1
            settings = [tuned, [_without_defaults(reducer, one, tuned and on_grid) for one in chosen]]
            needs = [points]
            for seed in study.seeds if reducer.seeded else study.seeds[:1]:
                task = MapTask(pick, name, dims, seed, candidates, tuple(study.positive))
                parts = [stem, name, f"{dims}d", *(f"{k}-{v}" for k, v in swept.items()), f"seed-{seed}"]
                methods = [f"reducer.{name}", "scores", *(["tuning"] if len(candidates) > 1 else [])]
                inputs = [name, dims, seed, settings, study.positive]
                layout = self._add("maps/" + ".".join(parts), task, methods, inputs, needs)
                facets = {"space": pick.space, "reducer": name, "dims": dims, **swept, "seed": seed}
                yield PlannedMap(".".join(parts), facets, layout, points, reducer.title)
                if len(candidates) > 1:
                    needs, candidates = [points, layout], ()

    def add_experiment(self, name: str, experiment: Experiment) -> None:
        code = self.plan.experiment_code[name]
        studies = {study: self.plan.studies[study] for study in experiment.maps}
        # Unlike a map, an experiment is handed the names of what it reads, and files its findings under them.
        inputs = [
            code.method,
            code.digests,
            [(space, self._space_key(space)) for space in experiment.spaces],
            [self.sources[source].fingerprint for source in experiment.sources],
            [(words, self.word_keys[words]) for words in experiment.words],
            [(study, [planned.facets for planned in maps]) for study, maps in studies.items()],
            [(file, content_digest(self.report.file(file))) for file in experiment.files],
            code.keyed_settings(experiment.settings),
            self.blocked,
        ]
        needs = [key for maps in studies.values() for one in maps for key in one.keys]
        task = ExperimentTask(name, code, studies)
        methods = ["context", *([f"experiment.{code.method}"] if code.built_in else [])]
        self.plan.experiments[name] = self._add(f"experiments/{name}", task, methods, inputs, needs)

    def _add(self, name: str, task: Task, methods: list[str], inputs: Any, needs: Sequence[str] = ()) -> str:
        key = digest([name.partition("/")[0], inputs, needs])[:KEY_DIGITS]
        sources = tuple(dict.fromkeys(sources_read(self.report, task)))
        job = Job(name, key, method_versions(*methods), task, sources, tuple(dict.fromkeys(needs)))
        self.plan.jobs.setdefault(key, job)
        return key

    def _space_key(self, name: str) -> list[Any]:
        source = self.sources[source_name(self.report, name)]
        return [source.fingerprint, keyed_options(self.report.settings.spaces[name])]

    def _word_key(self, name: str) -> str:
        entry = self.report.settings.words[name]
        listed = word_list(self.report, name) if entry.file else None
        origin = [part for space in entry.top_of for part in self._space_key(space)] or None
        return digest([listed and [listed.words, listed.groups], origin, keyed_options(entry), self.blocked])


def sources_read(report: Report, task: Task) -> list[str]:
    """List the sources that a task opens: those of its spaces, its others, and those that its words come from."""
    if isinstance(task, PlacementsTask):
        return []
    if isinstance(task, ExperimentTask):
        experiment = report.settings.experiments[task.name]
        spaces, others, words = experiment.spaces, experiment.sources, experiment.words
    else:
        spaces, others, words = [task.pick.space], [], [task.pick.words]
    origins = (space for name in words for space in report.settings.words[name].top_of)
    return [
        *(source_name(report, space) for space in spaces),
        *others,
        *(source_name(report, space) for space in origins),
    ]


def sweeps(study: Study, reducer: Reducer) -> list[dict[str, Any]]:
    """List the combinations of swept settings that a reducer draws a map for."""
    return _combinations(reducer, {k: v for k, v in study.sweep.items() if k in reducer.settings})


def chosen_settings(study: Study, name: str, swept: Mapping[str, Any]) -> list[dict[str, Any]]:
    """List the combinations of settings that the author gives a reducer for one map."""
    return [{**own, **swept} for own in _combinations(REDUCERS[name], study.settings.get(name, {}))]


def merge_settings(
    grid: Sequence[Mapping[str, Any]], chosen: Sequence[Mapping[str, Any]]
) -> tuple[dict[str, Any], ...]:
    """Return the distinct settings to try: the author's where given, and the grid's for the rest."""
    merged = (tuple(sorted({**ours, **theirs}.items())) for ours, theirs in product(grid, chosen))
    return tuple(map(dict, dict.fromkeys(merged)))


def _without_defaults(reducer: Reducer, given: Mapping[str, Any], on_grid: bool) -> dict[str, Any]:
    """Drop the settings that make no difference by being given."""

    def matters(name: str) -> bool:
        setting = reducer.settings[name]
        # Left to itself, such a setting would be tuned, or adapted to the number of rows.
        varies = (on_grid and name in reducer.grid[0]) or setting.words_each or setting.then
        return bool(varies) or given[name] != setting.default

    return {name: given[name] for name in sorted(given) if matters(name)}


def _sorted(value: Any) -> Any:
    return {key: _sorted(value[key]) for key in sorted(value)} if isinstance(value, dict) else value


def _check_settings(study: Study, reducers: Mapping[str, Reducer]) -> None:
    for name, settings in study.settings.items():
        # Settings may outlast their reducer's place in the list, but not be misspelt.
        if len(_combinations(find_reducer(name), settings)) > GRID_LIMIT:
            raise FlatwordsError(
                f'"settings.{name}" makes more than {GRID_LIMIT} combinations, which would be unfair to the other '
                'reducers. Give fewer values, or use "sweep" to draw a map for each.'
            )
    known = {setting for reducer in reducers.values() for setting in reducer.settings}
    for setting in study.sweep.keys() - known:
        raise FlatwordsError(
            f'"sweep" names "{setting}", which none of its reducers has. {suggestion(setting, known)}'
        )


def _combinations(reducer: Reducer, choices: Mapping[str, list[Any]]) -> list[dict[str, Any]]:
    checked = [
        dict.fromkeys(checked_setting(reducer, name, value) for value in values)
        for name, values in choices.items()
    ]
    return [dict(zip(choices, values, strict=True)) for values in product(*checked)]
