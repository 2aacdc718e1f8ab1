"""From a report to the jobs that it needs, each keyed on content. Planning opens no source."""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

from flatwords.config.report import Experiment, Report, Study
from flatwords.errors import FlatwordsError, raise_problems, suggestion
from flatwords.files import content_digest, digest
from flatwords.io.wordlist import read_word_list
from flatwords.pipeline.experiment_code import built_in_methods, find_code
from flatwords.pipeline.jobs import (
    OWN_MAP,
    ExperimentTask,
    Job,
    MapTask,
    OwnMapTask,
    Pick,
    Plan,
    PlannedMap,
    PointsTask,
    Task,
    VectorsTask,
)
from flatwords.pipeline.methods import method_versions
from flatwords.pipeline.sources import SourceStatus, source_name, space_title
from flatwords.reducers.registry import REDUCERS, Reducer, checked_setting, find_reducer

GRID_LIMIT = 4
KEY_DIGITS = 16


def make_plan(report: Report, supplies: Mapping[str, SourceStatus]) -> Plan:
    planner = _Planner(report, supplies)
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
    name = report.settings.blocked_words
    return (
        frozenset(word.casefold() for word in read_word_list(report.file(name)).words)
        if name
        else frozenset()
    )


class _Planner:
    def __init__(self, report: Report, supplies: Mapping[str, SourceStatus]) -> None:
        self.report, self.supplies, self.plan = (
            report,
            supplies,
            Plan(reducer_titles={name: one.title for name, one in REDUCERS.items()}),
        )
        self.blocked = digest(sorted(blocked_words(report)))
        self.word_keys = {name: self._word_key(name) for name in report.settings.words}

    def add_study(self, name: str, study: Study) -> None:
        reducers = {reducer: find_reducer(reducer) for reducer in study.reducers}
        _check_settings(study, reducers)
        maps = self.plan.studies[name] = []
        for space in study.spaces:
            pick = Pick(space, study.words, study.centre)
            stem = f"{name}.{space}"
            points = self._add(f"points/{stem}", ["points"], PointsTask(pick), self._pick_key(pick))
            if study.publish_vectors:
                vectors = self._add(f"vectors/{stem}", ["vectors"], VectorsTask(pick), [], points)
                self.plan.vectors[name, space] = vectors
            if study.coords:
                task = OwnMapTask(pick, study.coords, study.coords_title)
                inputs = [content_digest(self.report.file(study.coords)), study.coords_title]
                layout = self._add(f"maps/{stem}.{OWN_MAP}", ["map", "own-map"], task, inputs, points)
                facets: dict[str, Any] = {"space": space, "reducer": OWN_MAP, "seed": study.seeds[0]}
                maps.append(PlannedMap(f"{stem}.{OWN_MAP}", facets, layout, points))
            for reducer, dims in product(study.reducers, study.dims):
                maps.extend(self._add_maps(stem, study, pick, points, reducer, dims))

    def add_experiment(self, name: str, experiment: Experiment) -> None:
        method = (experiment.method or name).replace("_", "-")
        if not find_code(self.report)[name].path.exists():
            known = built_in_methods()
            where = f"{self.report.path}: in [experiments.{name}]"
            raise FlatwordsError(f'{where}: there is no method "{method}". {suggestion(method, known)}')
        studies = {study: self.plan.studies[study] for study in experiment.maps}
        sources = [self._source(space) for space in experiment.spaces] + experiment.sources
        sources += [source for words in experiment.words for source in self._word_sources(words)]
        inputs = [
            [(space, space_title(self.report, space)) for space in experiment.spaces],
            [self.supplies[source].fingerprint for source in sources],
            [(words, self.word_keys[words]) for words in experiment.words],
            [(study, [planned.facets for planned in maps]) for study, maps in studies.items()],
            [(file, content_digest(self.report.file(file))) for file in experiment.files],
            repr(sorted(experiment.settings.items())),
            self.blocked,
        ]
        needs = [
            key for maps in studies.values() for planned in maps for key in (planned.points, planned.layout)
        ]
        task = ExperimentTask(name, method, studies)
        self.plan.experiments[name] = self._add(
            f"experiments/{name}", [f"experiment.{method}"], task, inputs, *needs, sources=sources
        )

    def _add_maps(
        self, stem: str, study: Study, pick: Pick, points: str, name: str, dims: int
    ) -> Iterator[PlannedMap]:
        reducer = find_reducer(name)
        defaults = {key: [one.default, one.words_each, *one.then] for key, one in reducer.settings.items()}
        for swept in _combinations(reducer, {k: v for k, v in study.sweep.items() if k in reducer.settings}):
            needs, candidates = [points], _candidates(study, name, swept)
            for seed in study.seeds if reducer.seeded else study.seeds[:1]:
                task = MapTask(pick, name, dims, seed, candidates, tuple(study.positive))
                parts = [stem, name, f"{dims}d", *(f"{k}-{v}" for k, v in swept.items()), f"seed-{seed}"]
                inputs = [dims, seed, candidates, study.positive, repr(defaults), reducer.most_words]
                layout = self._add(
                    "maps/" + ".".join(parts), ["map", f"reducer.{name}"], task, inputs, *needs
                )
                facets = {"space": pick.space, "reducer": name, "dims": dims, **swept, "seed": seed}
                yield PlannedMap(".".join(parts), facets, layout, points)
                if len(candidates) > 1:
                    needs, candidates = [points, layout], ()

    def _add(
        self,
        name: str,
        methods: list[str],
        task: Task,
        inputs: Any,
        *needs: str,
        sources: list[str] | None = None,
    ) -> str:
        if not isinstance(task, ExperimentTask):
            sources = [self._source(task.pick.space), *self._word_sources(task.pick.words)]
        versions = method_versions(*methods)
        key = digest([versions, inputs, needs])[:KEY_DIGITS]
        job = Job(name, key, versions, task, tuple(dict.fromkeys(sources or [])), tuple(dict.fromkeys(needs)))
        self.plan.jobs.setdefault(key, job)
        return key

    def _source(self, space: str) -> str:
        return source_name(self.report, space)

    def _word_sources(self, words: str) -> list[str]:
        origin = self.report.settings.words[words].top_of
        return [self._source(origin)] if origin else []

    def _pick_key(self, pick: Pick) -> Any:
        return [self.supplies[self._source(pick.space)].fingerprint, self.word_keys[pick.words], pick.centre]

    def _word_key(self, name: str) -> str:
        entry = self.report.settings.words[name]
        if entry.file:
            listed = read_word_list(self.report.file(entry.file))
            return digest([listed.words, listed.groups])
        origins = [self.supplies[source].fingerprint for source in self._word_sources(name)]
        return digest([entry.top, entry.whole_words, origins, self.blocked])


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


def _candidates(study: Study, name: str, swept: Mapping[str, Any]) -> tuple[dict[str, Any], ...]:
    """The settings to try: the author's own where given, and the published grid for the rest."""
    reducer = find_reducer(name)
    own = _combinations(reducer, study.settings.get(name, {}))
    # A sweep must vary one thing only, and an author's grid takes the place of ours.
    grid = reducer.grid if study.tune and len(own) == 1 and not swept else ({},)
    merged = [sorted({**ours, **theirs, **swept}.items()) for ours, theirs in product(grid, own)]
    return tuple(dict(items) for items in dict.fromkeys(map(tuple, merged)))
