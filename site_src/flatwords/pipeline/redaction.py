"""Taking out of format-1 results what is not for publishing: ids, and spellings from rows that are not plotted."""

from collections.abc import Iterable, Mapping
from typing import Any

from flatwords.io.tables.cells import is_personal
from flatwords.pipeline.jobs import ExperimentTask, Job, PointsTask
from flatwords.records import Points, plotted_spellings


def row_names(every: Iterable[Points]) -> dict[str, str]:
    """Give a row's name to each id. Format 1 named rows by id wherever they had labels too."""
    named_by_id = (one["words"] for one in every if "labels" in one or is_personal("", one["words"]))
    ids = dict.fromkeys(name for words in named_by_id for name in words)
    return {name: f"row {number}" for number, name in enumerate(ids, 1)}


def redact(job: Job, value: Any, names: Mapping[str, str]) -> Any:
    """Return a result's value with these `names` in place of ids."""
    if isinstance(job.task, ExperimentTask):
        return _renamed(value, names) if names else value
    if isinstance(job.task, PointsTask):
        picked, words = value["picked"], value["words"]
        picked["missing"] = plotted_spellings(picked["missing"], {*words, *picked["respelled"].values()})
        if words[0] in names:
            # A row with no label showed its id.
            labels = zip(words, value.get("labels", words), strict=True)
            value["labels"] = [names[word] if label == word else label for word, label in labels]
            value["words"] = [names[word] for word in words]
            picked |= {"missing": {}, "respelled": {}, "collection": True}
    return value


def _renamed(value: Any, names: Mapping[str, str]) -> Any:
    """Replace ids that stand alone, or in brackets after a label."""
    if isinstance(value, dict):
        return {key: one if key == "group" else _renamed(one, names) for key, one in value.items()}
    if isinstance(value, list):
        return [_renamed(one, names) for one in value]
    if not isinstance(value, str):
        return value
    label, _, name = value.removesuffix(")").rpartition(" (")
    return f"{label} ({names[name]})" if label and name in names else names.get(value, value)
