"""The page that gives each figure's models, words, settings, data files, credits and licences."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from markupsafe import Markup

from flatwords.cache import cached
from flatwords.config.report import WordSet
from flatwords.figures.markup import environment
from flatwords.messages import message, stock
from flatwords.pipeline.jobs import PlannedMap
from flatwords.pipeline.view import Results
from flatwords.site.chapter import Chapter, Figure, Heading
from flatwords.site.compose import Composed
from flatwords.site.inputs import SOURCES_PAGE
from flatwords.site.names import file_facts, source_facts, space_facts
from flatwords.site.reads import UNKNOWN, Read
from flatwords.site.values import number, settings


@dataclass
class _Inputs:
    """Everything behind one figure, by its name in report.toml. The dicts serve as ordered sets."""

    spaces: dict[str, None] = field(default_factory=dict)
    sources: dict[str, None] = field(default_factory=dict)
    files: dict[str, None] = field(default_factory=dict)
    word_sets: dict[str, None] = field(default_factory=dict)
    experiments: dict[str, None] = field(default_factory=dict)
    maps: dict[str, PlannedMap] = field(default_factory=dict)


def sources_page(pages: Sequence[Composed], results: Results, cache_key: Any) -> Composed:
    """Return an appendix with a section for each figure. `cache_key` covers the code, settings and results."""

    def details(figure: Figure) -> Markup:
        return Markup(cached([cache_key, figure.reads], partial(_details, figure.reads, results)).decode())

    shown = [page.chapter for page in pages if page.chapter.figures]
    html = (
        environment("pages")
        .get_template("figure-sources.html")
        .render(chapters=shown, details=details, older=results.older())
    )
    headings = [Heading(chapter.name, chapter.title) for chapter in shown]
    title, description = message("sources.title"), message("sources.description")
    anchors = [figure.sources_anchor for chapter in shown for figure in chapter.figures]
    appendix = Chapter(SOURCES_PAGE, title, description, True, [html], headings, 0)
    return Composed(appendix, [*anchors, *(heading.id for heading in headings)], [])


def _details(reads: Iterable[Read], results: Results) -> bytes:
    inputs = _Inputs()
    for read in reads:
        _add_read(inputs, read, results)
    report = results.report.settings
    word_sets = [report.words[name] for name in inputs.word_sets]
    origins = [space for entry in word_sets for space in entry.top_of if space not in inputs.spaces]
    downloads = {name: path for path, name in results.plan.experiment_downloads.items()}
    html = (
        environment("pages")
        .get_template("figure-details.html")
        .render(
            models=[space_facts(results, name) for name in inputs.spaces],
            word_lists=[file_facts(results, entry.file) for entry in word_sets if entry.file],
            word_rules=list(
                dict.fromkeys(_word_rule(entry, results) for entry in word_sets if not entry.file)
            ),
            points={
                planned.points_download: (
                    space_facts(results, str(planned.facets["space"]))["title"],
                    results.value(planned.points),
                )
                for planned in inputs.maps.values()
            },
            other_data=[
                *(source_facts(results, name) for name in inputs.sources),
                *(file_facts(results, name) for name in inputs.files),
                *(space_facts(results, name) for name in dict.fromkeys(origins)),
            ],
            experiments=[
                {
                    "name": name,
                    "settings": settings(results.experiment_settings(name)),
                    "reducers": _experiment_reducers(name, results),
                    "download": downloads[name],
                }
                for name in inputs.experiments
            ],
            number=number,
            settings=settings,
            maps=_map_rows(inputs.maps.values(), results),
        )
    )
    return html.encode()


def _add_read(inputs: _Inputs, read: Read, results: Results) -> None:
    report = results.report.settings
    section, name, *steps = (*read, UNKNOWN)
    for known in [*report.maps, *report.experiments] if section == "maps" else getattr(report, section):
        if _hyphenated(name) not in (UNKNOWN, _hyphenated(known)):
            continue
        if section == "spaces":
            inputs.spaces[known] = None
        elif known in report.maps:
            _add_study(inputs, known, steps, results)
        else:
            experiment = report.experiments[known]
            inputs.experiments[known] = None
            inputs.spaces |= dict.fromkeys(experiment.spaces)
            inputs.sources |= dict.fromkeys(experiment.sources)
            inputs.files |= dict.fromkeys(experiment.files)
            inputs.word_sets |= dict.fromkeys(experiment.words)
            for study in experiment.maps:
                _add_study(inputs, study, [], results)


def _add_study(inputs: _Inputs, study: str, steps: list[str], results: Results) -> None:
    """Add the maps of the spaces, reducers and dimensions that `steps` name, or of them all where it names none."""
    maps = results.plan.studies[study]
    for facet in ("space", "reducer", "dims"):
        values = {_hyphenated(step.removeprefix(f"{facet}=")) for step in steps}
        maps = [one for one in maps if _hyphenated(one.facets.get(facet)) in values] or maps
    inputs.maps |= {one.name: one for one in maps}
    inputs.spaces |= dict.fromkeys(str(one.facets["space"]) for one in maps)
    inputs.word_sets[results.report.settings.maps[study].words] = None
    if any(one.facets["reducer"] == "drlim" for one in maps):
        inputs.sources["simlex-999"] = None


def _hyphenated(name: object) -> str:
    return str(name).replace("_", "-")


def _word_rule(entry: WordSet, results: Results) -> str:
    if not entry.top:
        return message("sources.rows.all")
    if entry.top_of:
        key = "sources.rows.first_shared" if len(entry.top_of) > 1 else "sources.rows.first_of"
        return message(key, count=entry.top, model=space_facts(results, entry.top_of[0])["title"])
    return message("sources.rows.first_words" if entry.whole_words else "sources.rows.first", count=entry.top)


def _experiment_reducers(name: str, results: Results) -> list[tuple[str, str]]:
    """Return the title and settings of each distinct way in which an experiment drew maps of its own."""
    maps = results.maps(name) if results.experiment_maps(name) else []
    return list(
        dict.fromkeys((m.layout["title"], settings(m.layout["params"])) for m in maps if m.layout["params"])
    )


def _map_rows(maps: Iterable[PlannedMap], results: Results) -> list[dict[str, Any]]:
    """Return a row for each map, with the data file of each of its seeds."""
    rows: dict[str, dict[str, Any]] = {}
    for planned in maps:
        name = planned.name.partition(".seed-")[0]
        if name not in rows:
            layout = results.value(planned.layout)
            space = space_facts(results, str(planned.facets["space"]))["title"]
            title = message("sources.map", method=stock(planned.title), model=space, dims=layout["dims"])
            rows[name] = {"title": title, "params": layout["params"], "files": {}}
        rows[name]["files"][planned.facets["seed"]] = planned.download
    return list(rows.values())
