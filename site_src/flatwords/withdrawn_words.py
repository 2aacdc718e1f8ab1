"""Finding, before anything is computed, the chapters that name a word which has left its list.

The chapters are tried on the results of the last build with those words taken out, so a word counts as named only
where a map is really asked for it.
"""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from flatwords.errors import raise_problems
from flatwords.figures.draw import draw_figure
from flatwords.figures.drawing import Drawing
from flatwords.files import json_text, read_text
from flatwords.pipeline import store
from flatwords.pipeline.jobs import PointsTask
from flatwords.pipeline.plan import word_list
from flatwords.pipeline.view import Results
from flatwords.site.binding import bind
from flatwords.site.compose import compose
from flatwords.site.inputs import chapter_files
from flatwords.site.names import chapter_names
from flatwords.site.reads import Read


def refuse_withdrawn_words(results: Results) -> None:
    """Raise an error with each line of a chapter that would fail, once the new maps were made, for want of a word."""
    earlier, lists = _earlier_results(results)
    problems = []
    for path in chapter_files(results.report) if lists else ():
        text = read_text(path)
        if not (words := _quoted(lists, text)):
            continue
        for problem in _problems(path, text, earlier, words):
            line = int(re.findall(r"\d+", problem.removeprefix(str(path)))[0])
            # Elsewhere the word may have come from an earlier result, and the new one will not have it.
            problems += [
                f'{path}:{line}: this names "{word}", which is no longer in {lists[word]}. '
                "Put it back, or name another word here."
                for word in _quoted(_quoted(words, problem), _paragraph(text, line))
            ]
    raise_problems(problems)


def _earlier_results(results: Results) -> tuple[Results, dict[str, Path]]:
    """Fill the gaps with the results of the same names. Also returns the list that each withdrawn word was in."""
    report, saved = results.report, dict(results.saved)
    lists: dict[str, Path] = {}
    missing = {job.name: job for key, job in results.plan.jobs.items() if key not in saved}
    for key, path in store.saved_files(store.results_folder(report)) if missing else ():
        job = missing.get(f"{path.parent.name}/{path.name.rsplit('.', 2)[0]}")
        if not job or not (earlier := store.load(path, key)):
            continue
        if isinstance(job.task, PointsTask) and (file := report.settings.words[job.task.pick.words].file):
            points = earlier.value()
            # A collection's list may pick a row by its label or its id as well as by its name.
            if not points["picked"].get("collection"):
                gone = set(points["words"]) - set(word_list(report, job.task.pick.words).words)
                lists |= dict.fromkeys(gone, report.file(file))
                points["words"] = [
                    f"\0{at}" if word in gone else word for at, word in enumerate(points["words"])
                ]
                earlier = replace(earlier, text=json_text(points).encode())
        saved[job.key] = earlier
    plan = replace(results.plan, jobs={key: job for key, job in results.plan.jobs.items() if key in saved})
    return Results(report, plan, saved, results.sources), lists


def _problems(path: Path, text: str, results: Results, words: list[str]) -> list[str]:
    """Compose a chapter, drawing only the figures that name one of the words."""

    def draw(kind: str, options: dict[str, Any]) -> tuple[Drawing, list[Read]]:
        if _quoted(words, json_text(options)):
            with suppress(LookupError):  # Its maps are new, so there are no earlier ones.
                draw_figure(kind, options, results)
        return Drawing(""), []

    problems: list[str] = []
    if bound := bind(text, str(path), chapter_names(results), problems):
        compose(path.stem, bound, draw)
    return problems


def _quoted(words: list[str] | dict[str, Path], text: str) -> list[str]:
    return sorted(word for word in words if f'"{word}"' in text or f"'{word}'" in text)


def _paragraph(text: str, line: int) -> str:
    """Return the text around a line, from one blank line to the next, or to the end of the figure that it opens."""
    lines = text.split("\n")
    before, after = "\n".join(lines[: line - 1]), "\n".join(lines[line - 1 :])
    return before.rpartition("\n\n")[2] + after.partition("\n```" if after.startswith("```") else "\n\n")[0]
