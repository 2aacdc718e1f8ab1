"""What a build tells its author when it ends."""

from collections import Counter
from collections.abc import Iterator
from time import perf_counter

from flatwords.building import Outcome, Request, build
from flatwords.cli.remarks import on_list, on_picking
from flatwords.cli.untranslated import on_language
from flatwords.io.catalogue import CATALOGUE
from flatwords.pipeline.jobs import MapTask, PointsTask, TopicsTask
from flatwords.pipeline.plan import word_list
from flatwords.pipeline.sources import source_name, space_title
from flatwords.pipeline.store import unused_folder
from flatwords.terminal import counted, say

WHY_NO_TOPICS = {
    "too_few": "there are too few rows",
    "alike": "the rows are too much alike",
    "no_clusters": "no group holds together better than noise does",
}


def build_and_summarise(request: Request, address: str | None = None) -> None:
    """Build, and print what happened. `address` is where the site is being served, if it is."""
    started = perf_counter()
    outcome = build(request)
    lines = [*_remarks(outcome), *_on_topics(outcome), *_on_results(outcome, request)]
    lines += on_language(outcome.results.report)
    page = address or request.output / "index.html"
    if outcome.files is None:
        lines.append(f"The site is up to date ({perf_counter() - started:.1f} s). Open {page}")
    else:
        pages = sum(name.endswith(".html") for name in outcome.files)
        size = sum(map(len, outcome.files.values())) / 1e6
        lines += [
            _what_is_public(outcome),
            f"Built {pages} pages, {size:.1f} MB, in {perf_counter() - started:.1f} s. Open {page}",
        ]
    say(lines)


def _remarks(outcome: Outcome) -> Iterator[str]:
    """Say what was left out of the results that this build computed."""
    report, lists = outcome.results.report, set()
    for job in outcome.computed:
        if isinstance(job.task, MapTask) and (failure := outcome.results.value(job.key)["failure"]):
            yield f"No map for {job.name}: {failure}"
        if not isinstance(job.task, PointsTask):
            continue
        space, entry = job.task.pick.space, report.settings.words[job.task.pick.words]
        if entry.file and entry.file not in lists:
            lists.add(entry.file)
            yield from on_list(entry.file, word_list(report, job.task.pick.words))
        points = outcome.results.value(job.key)
        source = outcome.results.sources[source_name(report, space)].source
        by_order = bool(entry.top) and entry.top_of[:1] in ([], [space])
        yield from on_picking(
            space_title(report, space), source, points["picked"], len(points["words"]), by_order
        )


def _on_topics(outcome: Outcome) -> Iterator[str]:
    """Count the topics that this build found, and say at every build which of the author's names do not fit."""
    results = outcome.results
    for job in outcome.computed:
        if isinstance(job.task, TopicsTask):
            found, title = results.value(job.key), space_title(results.report, job.task.pick.space)
            counts = ", then ".join(f"{len(level):,}" for level in found["levels"])
            yield f"Topics in {title}: {counts or 'none, since ' + WHY_NO_TOPICS[found['why_none']]}."
    for name, study in results.report.settings.maps.items():
        if not study.topic_names:
            continue
        keys = dict.fromkeys(planned.topics for planned in results.plan.studies[name] if planned.topics)
        renamed = [results.renamed_topics(name, key) for key in keys]
        for old, new in study.topic_names.items():
            if all(old in one.unfit for one in renamed):
                likely = " or ".join(f'"{other}"' for one in renamed[:1] for other in one.unfit[old])
                advice = f"Is it now {likely}?" if likely else "Copy a name from the site."
                yield f'topic_names: no topic fits "{old}", so the name "{new}" is not used. {advice}'
            for now in {one.followed[old] for one in renamed if old in one.followed}:
                yield f'topic_names: "{new}" stays with the topic that was "{old}" and is now "{now}".'


def _on_results(outcome: Outcome, request: Request) -> Iterator[str]:
    results = outcome.results
    for status in results.sources.values():
        # A named source is expected to be absent. An author's own file may have been moved, or changed since.
        named = status.source in CATALOGUE.values()
        if status.source.path and not named and status.fingerprint and not status.files:
            absent = status.source.labels if status.source.path.exists() else None
            yield f"{absent or status.source.path} was not found, so its saved results are used as they are."
        if status.rejected:
            yield f"{status.rejected} has the name of {status.source.name}, but is not known to be that file."
    computed = {job.key for job in outcome.computed}
    reused = [job for key, job in results.plan.jobs.items() if key not in computed]
    if request.fresh and reused:
        yield f"Kept {counted(len(reused), 'valid result')}, since a source could not be had:"
        yield from (f"  {job.name}" for job in reused)
    if older := results.older():
        yield (
            f"Kept {counted(len(older), 'result')} from older methods. "
            "A build with their sources, and the code of every experiment, brings them up to date."
        )
    counts = [f"{len(computed)} computed", f"{len(reused)} reused"]
    if outcome.pruned:
        counts.append(f"{outcome.pruned} pruned")
    elif outcome.set_aside:
        counts.append(
            f"{outcome.set_aside} unused and moved to {unused_folder(results.report)} (--prune deletes them)"
        )
    yield f"Results: {', '.join(counts)}."


def _what_is_public(outcome: Outcome) -> str:
    results = outcome.results
    made = Counter(name.rpartition("/")[0] for name in outcome.files or ())
    maps = counted(sum(map(len, results.plan.studies.values())), "map")
    shown = ["its text", f"{maps} with rows, scores and neighbour lists"]
    if any(one.model or "text" in (one.columns or ()) for one in results.report.settings.spaces.values()):
        shown.append("every plotted text in full")
    if made["data/experiments"]:
        shown.append(f"the results of {counted(made['data/experiments'], 'experiment')}")
    spaces = ", ".join(dict.fromkeys(space_title(results.report, space) for _, space in results.plan.vectors))
    vectors = (
        f"So will the plotted words' vectors from {spaces}." if spaces else "No table of vectors is included."
    )
    return f"Once you publish the site, these will be public: {'; '.join(shown)}. {vectors}"
