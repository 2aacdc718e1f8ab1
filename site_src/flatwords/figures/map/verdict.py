"""A map's scores in plain words: one sentence, and a verdict on what can be read from the picture."""

from typing import TypedDict

from flatwords.figures.map.neighbours import neighbour_count
from flatwords.formatting import number, percent, rounded, small_number
from flatwords.records import Layout, Points

# The least that earns "Mostly" and "Partly". Neighbours and groups are measured from chance (0) to the full space (1).
NEIGHBOUR_MARKS = (0.7, 0.35)
GROUP_MARKS = (0.85, 0.5)
DISTANCE_MARKS = (0.8, 0.5)

FAINTEST_GROUPS = 0.25
"""Groups that hold less of their words' neighbours than this, above chance, are hardly there to be shown."""

EXAGGERATION = 0.15
"""A silhouette this much above the full space's means that the map has widened the gaps."""


class Finding(TypedDict):
    topic: str
    answer: str
    reason: str


class Summary(TypedDict):
    kept: str
    """The headline number alone, such as "4.2"."""
    score: str
    """The rest of the sentence that begins "keeps 4.2"."""
    brief: str
    """The same, short enough for a small panel."""
    findings: list[Finding]
    settings: str


def summarise(points: Points, layout: Layout, noun: str) -> Summary:
    count = neighbour_count(points)
    chance = count * count / (len(points["words"]) - 1)
    kept = sum(layout["kept"]) / len(layout["kept"])
    return {
        "kept": number(kept, 1),
        "score": f"of each {noun}’s {count} nearest neighbours; chance would keep {small_number(chance)}.",
        "brief": f"of {count}",
        "findings": [
            _neighbours(kept, chance, count, noun),
            _groups(points, layout, noun),
            _distances(points, layout, noun),
        ],
        "settings": _settings(points, layout, noun),
    }


def _finding(topic: str, answer: str, reason: str) -> Finding:
    return {"topic": topic, "answer": answer, "reason": reason}


def _grade(value: float, marks: tuple[float, float]) -> str:
    return "Mostly" if value >= marks[0] else "Partly" if value >= marks[1] else "No"


def _neighbours(kept: float, chance: float, count: int, noun: str) -> Finding:
    false = number(count - rounded(kept, 1), 1)  # The two figures shown must add up to `count`.
    reason = f"Of the {count} {noun}s drawn nearest to each, {false} on average do not belong there."
    return _finding("Neighbours", _grade((kept - chance) / (count - chance), NEIGHBOUR_MARKS), reason)


def _groups(points: Points, layout: Layout, noun: str) -> Finding:
    for ending, name in (("groups", "group"), ("kmeans", "cluster (found by k-means)")):
        key = f"consistency_{ending}"
        here, full, chance = layout["scores"].get(key), points["full"].get(key), points["chance"].get(key)
        if here is None or full is None or chance is None or chance >= 1:
            continue
        reason = (
            f"{percent(here)} of a {noun}’s neighbours here share its {name}; "
            f"in the full space {percent(full)} do."
        )
        if (full - chance) / (1 - chance) < FAINTEST_GROUPS:
            warning = f"That is close to chance ({percent(chance)}), so do not read much into any clumps."
            return _finding("Groups", "Can’t tell", f"{reason} {warning}")
        gaps, true_gaps = (s.get(f"silhouette_{ending}") for s in (layout["scores"], points["full"]))
        if gaps is not None and true_gaps is not None and gaps - true_gaps > EXAGGERATION:
            reason += " The gaps between them look cleaner than they are."
        return _finding("Groups", _grade((here - chance) / (full - chance), GROUP_MARKS), reason)
    return _finding("Groups", "Can’t tell", "There are no groups to measure.")


def _distances(points: Points, layout: Layout, noun: str) -> Finding:
    agreement = layout["scores"].get("distance_correlation")
    if agreement is None:
        reason = points["unscored"].get("distance_correlation", "They could not be measured.")
        return _finding("Distances", "Can’t tell", reason)
    reason = (
        f"Ranking pairs of {noun}s from near to far, the map agrees with the full space by {number(agreement)}, "
        "where 1 is perfect and 0 is chance."
    )
    return _finding("Distances", _grade(agreement, DISTANCE_MARKS), reason)


def _settings(points: Points, layout: Layout, noun: str) -> str:
    used = {**layout["params"], "seed": layout["seed"]}
    settings = ", ".join(
        f"{name} {value:.4g}" if isinstance(value, float) else f"{name} {value}"
        for name, value in used.items()
    )
    sampled = layout["sampled"]
    return (
        f"{layout['title']} of {len(points['words']):,} {noun}s, from {points['dims']:,} dimensions "
        f"to {layout['dims']} ({settings}). "
        + (
            f"Neighbours kept counts every {noun}; scores that compare all pairs use a sample of {sampled:,}."
            if sampled
            else f"Scored on every {noun}."
        )
    )
