"""Cutting a format-1 report's word list and layout down to what its site publishes.

`flatwords new` in 0.1 copied both files whole, with every column and sheet. No map moves: the saved results are
carried over to the new files.
"""

import json
import re
import tomllib
from dataclasses import replace
from pathlib import Path

from flatwords.config.report import FORMAT, Settings, load_report
from flatwords.files import keep_original, private_folder, read_text, rename, toml_text, write_whole
from flatwords.io.columns import is_numbered
from flatwords.io.copies import by_row_numbers, layout_copy, list_copy
from flatwords.io.wordlist import WordList
from flatwords.pipeline.migration import carry_over
from flatwords.pipeline.plan import sources_read, word_list
from flatwords.pipeline.status import load_results
from flatwords.pipeline.view import Results
from flatwords.privacy.allowed import made_by_new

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

    keep_original(root, report.path)
    spaces, has_layout = settings.maps[STUDY].spaces, COPY.fullmatch(settings.maps[STUDY].coords or "")
    given, listed = listed, listed and _without_ids(results, listed, present)
    # One change at a time and the format last, so that the next build can carry on from any point.
    if given and listed and given.words != listed.words and len(spaces) > 1:
        # Ids found the same rows in every source. Row numbers hold for the first alone.
        results = _with_word_setting(results, "top_of", spaces, data)
    if present and (listed or has_layout):
        from flatwords.pipeline.row_reader import RowReader

        order = RowReader(results.report, results.sources).id_order(spaces[0])
        results = _with_word_setting(results, "id_order", order, data)
    if has_layout:
        _replace_copy(results, ("maps", STUDY, "coords"), _layout(results, listed, present), data)
    if listed:
        _replace_copy(results, ("words", WORDS, "file"), list_copy(listed), data)
    if not (listed and listed.words[0].startswith(PLACEHOLDER)):
        write_whole(report.path, re.sub(r"(?m)^format *= *1\b", f"format = {FORMAT}", read_text(report.path)))
    return load_results(load_report(root), data)


def _with_word_setting(
    results: Results, key: str, value: str | list[str] | None, data: Path | None
) -> Results:
    """Add a setting that the [words] table lacks, once the results are saved under their new keys."""
    report = results.report
    if not value or getattr(report.settings.words[WORDS], key):
        return results
    line = f"{key} = {toml_text(value)}"
    text = re.sub(rf"(?m)^\[words\.{WORDS}\].*", rf"\g<0>\n{line}", read_text(report.path))
    changed = replace(report, settings=Settings(**tomllib.loads(text)))
    carry_over(results, load_results(changed, data))
    write_whole(report.path, text)
    return load_results(changed, data)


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
            return by_row_numbers(listed, found)
    elif is_numbered(results.maps(STUDY)[0].points["words"]) and not is_numbered(listed.words):
        write_whole(ids, json.dumps(listed.words))
        return replace(
            listed, words=tuple(f"{PLACEHOLDER}{number + 1}" for number in range(len(listed.words)))
        )
    return listed


def _layout(results: Results, listed: WordList | None, present: bool) -> bytes:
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
            rows = RowReader(results.report, results.sources).select(space, WORDS, listed)
            names, shown = rows.words, rows.labels
            if len(coords) != len(names):
                from flatwords.io.layouts import place, read_layout

                coords = place(read_layout(results.report.file(str(study.coords))), rows)
        # Each saved map was centred and scaled on its own.
        if shared := [row for row, name in enumerate(names) if name in places]:
            known = np.array([places[names[row]] for row in shared])
            centred = coords - coords[shared].mean(0)
            coords = centred * known.std(0).sum() / coords[shared].std(0).sum() + known.mean(0)
        places = dict(zip(names, coords.tolist(), strict=True)) | places
        labels |= zip(names, shown or (), strict=False)
    return layout_copy(places, labels)


def _replace_copy(results: Results, setting: tuple[str, str, str], content: bytes, data: Path | None) -> None:
    """Put a CSV file in place of the one that a setting names, once the results are saved under their new keys."""
    (section, table, key), root = setting, results.report.content.parent
    report = load_report(root)
    settings = report.settings.model_dump()
    old = report.file(settings[section][table][key])
    new = old.with_suffix(".csv")
    if old.read_bytes() == content:
        return
    draft = private_folder(root).absolute() / new.name
    write_whole(draft, content)
    settings[section][table][key] = draft.as_posix()
    carry_over(results, load_results(replace(report, settings=Settings(**settings)), data))
    kept = [keep_original(root, path) for path in (old, new) if path.exists()]
    rename(draft, new)
    if old != new:
        text = re.sub(rf"""(["']){re.escape(old.name)}\1""", f'"{new.name}"', read_text(report.path))
        write_whole(report.path, text)
        old.unlink()
    print(
        f"content/{new.name} now holds only what the site publishes. The original is {kept[0]}.", flush=True
    )
