"""A map's scores in plain words: the headline figures, and a verdict on what can be read from the picture."""

from collections.abc import Sequence
from statistics import fmean
from typing import TypedDict

from flatwords.figures.map.points import neighbour_count
from flatwords.formatting import number, percent, rounded, significant, small_number
from flatwords.messages import message
from flatwords.pipeline.jobs import OWN_MAP
from flatwords.records import Layout, Points

# The least that earns "Mostly" and "Partly". Neighbours and groups are measured from chance (0) to the full space (1).
NEIGHBOUR_MARKS = (0.7, 0.35)
GROUP_MARKS = (0.85, 0.5)
DISTANCE_MARKS = (0.8, 0.5)

WEAKEST_GROUPS = 0.25
"""Groups whose consistency in the full space is less than this far from chance to 1 get no grade."""

EXAGGERATION = 0.15
"""A silhouette this much above the full space's means that the map has widened the gaps."""


class Finding(TypedDict):
    """One line of the verdict."""

    topic: str
    grade: str
    """One of mostly, partly, no and unknown."""
    answer: str
    reason: str


class Summary(TypedDict):
    """All that a page says about one layout's quality."""

    kept: str
    count: int
    chance: str
    runs: int
    """How many seeds the method was run with."""
    findings: list[Finding]
    settings: str


def summarise(points: Points, layout: Layout, noun: str, runs: Sequence[Layout] = ()) -> Summary:
    """Describe a layout. `runs` holds the layouts that differ from it only by their seed, and itself."""
    count, kept = neighbour_count(points), fmean(layout["kept"])
    chance = count * (points["chance"]["kept"] or 0)
    false = number(count - rounded(kept, 1), 1)  # The two figures shown must add up to `count`.
    neighbours = finding(
        message("map.verdict.neighbours"),
        _grade((kept - chance) / (count - chance), NEIGHBOUR_MARKS) if chance < count else "unknown",
        message("map.verdict.false_neighbours", count=count, noun=noun, false=false),
    )
    return {
        "kept": small_number(kept),
        "count": count,
        "chance": small_number(chance),
        "runs": max(1, len(runs)),
        "findings": [neighbours, _groups(points, layout, noun), _distances(points, layout, noun)],
        "settings": _settings(points, layout, noun, runs),
    }


def finding(topic: str, grade: str, *reasons: str) -> Finding:
    """Answer a question with a grade, for some reasons."""
    answer = message(f"map.grade.{grade}")
    return {"topic": topic, "grade": grade, "answer": answer, "reason": " ".join(reasons)}


def _grade(value: float, marks: tuple[float, float]) -> str:
    return "mostly" if value >= marks[0] else "partly" if value >= marks[1] else "no"


def _groups(points: Points, layout: Layout, noun: str) -> Finding:
    topic = message("map.verdict.groups")
    for kind in ("groups", "kmeans"):
        key = f"consistency_{kind}"
        here, full, chance = layout["scores"].get(key), points["full"].get(key), points["chance"].get(key)
        if here is None or full is None or chance is None or chance >= 1:
            continue
        reasons = [message(f"map.verdict.shared.{kind}", here=percent(here), full=percent(full), noun=noun)]
        if (full - chance) / (1 - chance) < WEAKEST_GROUPS:
            reasons.append(message("map.verdict.near_chance", chance=percent(chance)))
            return finding(topic, "unknown", *reasons)
        gaps, true_gaps = (s.get(f"silhouette_{kind}") for s in (layout["scores"], points["full"]))
        if gaps is not None and true_gaps is not None and gaps - true_gaps > EXAGGERATION:
            reasons.append(message("map.verdict.wider_gaps"))
        return finding(topic, _grade((here - chance) / (full - chance), GROUP_MARKS), *reasons)
    return finding(topic, "unknown", message("map.verdict.no_groups"))


def _distances(points: Points, layout: Layout, noun: str) -> Finding:
    topic, agreement = message("map.verdict.distances"), layout["scores"].get("distance_correlation")
    if agreement is None:
        reason = points["unscored"].get("distance_correlation", message("map.verdict.unmeasured"))
        return finding(topic, "unknown", reason)
    reason = message("map.verdict.agreement", noun=noun, agreement=number(agreement))
    return finding(topic, _grade(agreement, DISTANCE_MARKS), reason)


def _settings(points: Points, layout: Layout, noun: str, runs: Sequence[Layout]) -> str:
    settings = message("page.list.between_settings").join(
        message("map.setting", name=name, value=significant(value, 4) if isinstance(value, float) else value)
        for name, value in {**layout["params"], message("map.seed"): layout["seed"]}.items()
    )
    dims = {"dims": number(points["dims"], 0), "map_dims": layout["dims"]}
    made = {"method": layout["title"], "count": len(points["words"]), "settings": settings}
    # Nothing is known of the method or the seed behind a layout that the author brings.
    key = "map.verdict.settings_own" if layout["reducer"] == OWN_MAP else "map.verdict.settings"
    sentences = [message(key, noun=noun, **made, **dims)]
    if len(runs) > 1:
        mean = fmean(fmean(run["kept"]) for run in runs)
        sentences.append(message("map.verdict.runs", count=len(runs), mean=number(mean, 1)))
    if layout["sampled"]:
        sentences.append(message("map.verdict.scored_on_sample", noun=noun, count=layout["sampled"]))
    else:
        sentences.append(message("map.verdict.scored_on_all", noun=noun))
    return " ".join(sentences)
