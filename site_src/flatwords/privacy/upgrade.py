"""Cutting a format-1 report's word list and layout down to what its site publishes.

`flatwords new` in 0.1 copied both files whole, with every column and sheet. No map moves: the saved results are
carried over to the new files.
"""

import json
import re
from dataclasses import replace
from pathlib import Path

from flatwords.config.report import FORMAT, Report, load_report
from flatwords.files import keep_original, private_folder, read_text, rename, write_whole
from flatwords.io.columns import is_numbered
from flatwords.io.copies import layout_copy, list_copy
from flatwords.io.wordlist import WordList
from flatwords.pipeline.migration import carry_over
from flatwords.pipeline.plan import sources_read, word_list
from flatwords.pipeline.status import load_results
from flatwords.pipeline.view import Results
from flatwords.privacy.gitignore import made_by_new

STUDY, WORDS = "main", "plotted"
"""The tables that `new` wrote. Any others, and the files that they name, are the author's own work."""
COPY = re.compile(r"(words|layout)\.\w+")
PLACEHOLDER = "id kept privately, no. "
"""Stands in a list for an id until the vectors are at hand to say which row has it. It matches no row."""
IDS = "listed-ids.json"


def upgrade_copies(results: Results, data: Path | None) -> Results:
    """Rewrite the copies of a report that 0.1 started, keeping the originals. Returns its results afterwards."""
    report = results.report
    settings, root = report.settings, report.content.parent
    if (
        settings.format != 1
        or STUDY not in settings.maps
        or WORDS not in settings.words
        or not made_by_new(root)
    ):
        return results
    job = results.plan.jobs[results.plan.studies[STUDY][0].points]
    present = all(results.sources[name].files for name in sources_read(report, job.task))
    listed = word_list(report, WORDS) if COPY.fullmatch(settings.words[WORDS].file or "") else None
    waiting = bool(listed and listed.words[0].startswith(PLACEHOLDER))
    if waiting and not (present and (private_folder(root) / IDS).exists()):
        return results
    if not present and any(one.layout not in results.saved for one in results.plan.studies[STUDY]):
        return results  # The build will ask for the vectors.

    # The new files wait in the ignored folder until the results have been saved under their keys.
    drafts: dict[str, Path] = {}
    draft = report
    if listed:
        listed = _without_ids(results, listed, present)
        draft = _with_file(draft, "words", WORDS, "file", list_copy(listed), drafts)
        waiting = listed.words[0].startswith(PLACEHOLDER)
    if COPY.fullmatch(settings.maps[STUDY].coords or ""):
        draft = _with_file(draft, "maps", STUDY, "coords", _layout(results, draft, present), drafts)
    carry_over(results, load_results(draft, data))

    text = read_text(report.path)
    keep_original(root, report.path)
    for name, path in drafts.items():
        kept = keep_original(root, report.file(name))
        rename(path, report.file(path.name))
        text = re.sub(rf"""(["']){re.escape(name)}\1""", f'"{path.name}"', text)
        print(
            f"content/{path.name} now holds only what the site publishes. The original is {kept}.", flush=True
        )
    if not waiting:
        text = re.sub(r"(?m)^format *= *1\b", f"format = {FORMAT}", text)
    write_whole(report.path, text)
    for name, path in drafts.items():
        if name != path.name:
            report.file(name).unlink()
    return load_results(load_report(root), data)


def _without_ids(results: Results, listed: WordList, present: bool) -> WordList:
    """Return a list with row numbers for its ids or, if the vectors are absent, with placeholders."""
    report = results.report
    ids = private_folder(report.content.parent) / IDS
    if listed.words[0].startswith(PLACEHOLDER):
        listed = replace(listed, words=tuple(json.loads(ids.read_bytes())))
    if present:
        from flatwords.pipeline.row_reader import RowReader

        found = RowReader(report, results.sources).select(
            report.settings.maps[STUDY].spaces[0], WORDS, listed
        )
        if found.words and is_numbered(found.words):
            return WordList(
                tuple(found.words), tuple(found.groups) if listed.groups and found.groups else None
            )
    elif is_numbered(results.maps(STUDY)[0].points["words"]) and not is_numbered(listed.words):
        write_whole(ids, json.dumps(listed.words))
        return replace(
            listed, words=tuple(f"{PLACEHOLDER}{number + 1}" for number in range(len(listed.words)))
        )
    return listed


def _layout(results: Results, draft: Report, present: bool) -> bytes:
    """Write the layout from its saved maps or, where those are not of today's rows, from the author's file."""
    import numpy as np

    from flatwords.pipeline.row_reader import RowReader

    study = results.report.settings.maps[STUDY]
    own = [one for one in results.plan.studies[STUDY] if one.facets["reducer"] == "own"]
    places: dict[str, list[float]] = {}
    labels: dict[str, str] = {}
    for space, planned in zip(study.spaces, own, strict=True):
        saved = planned.layout in results.saved
        coords = np.array(results.value(planned.layout)["coords"] if saved else [])
        points = results.value(planned.points) if saved else {"words": []}
        names, shown = points["words"], points.get("labels")
        if present:
            rows = RowReader(draft, results.sources).select(space, WORDS)
            names, shown = rows.words, rows.labels
            if len(coords) != len(names):
                from flatwords.io.layouts import place, read_layout

                coords = place(read_layout(results.report.file(str(study.coords))), rows)
        # Each saved map was centred and scaled on its own.
        if shared := [row for row, name in enumerate(names) if name in places]:
            known = np.array([places[names[row]] for row in shared])
            coords = (coords - coords[shared].mean(0)) * known.std(0).sum() / coords[shared].std(
                0
            ).sum() + known.mean(0)
        places = dict(zip(names, coords.tolist(), strict=True)) | places
        labels |= zip(names, shown or (), strict=False)
    return layout_copy(places, labels)


def _with_file(
    report: Report, section: str, table: str, key: str, content: bytes, drafts: dict[str, Path]
) -> Report:
    """Write a draft of the file that a setting names, and return the report with the draft in its place."""
    tables = getattr(report.settings, section)
    name = getattr(tables[table], key)
    path = drafts[name] = private_folder(report.content.parent).absolute() / Path(name).with_suffix(".csv")
    write_whole(path, content)
    changed = tables | {table: tables[table].model_copy(update={key: path.as_posix()})}
    return replace(report, settings=report.settings.model_copy(update={section: changed}))
