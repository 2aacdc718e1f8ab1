"""A map's topics as readers meet them: their names, whether each is real, and whether the map shows it truly."""

from collections.abc import Mapping
from typing import Any

from flatwords.figures.map.verdict import Finding, finding
from flatwords.formatting import percent
from flatwords.messages import message
from flatwords.records import Map

REAL_GRADES = {"stable": "mostly", "loose": "partly", "chance": "no"}


def describe_topics(map_: Map) -> list[list[dict[str, Any]]]:
    """Return the topics by level, each with how this map draws it. docs/chapters.md lists the keys."""
    levels = map_.topics["levels"] if map_.topics else []
    described: list[list[dict[str, Any]]] = []
    for depth, level in enumerate(levels):
        names = [
            topic["name"] or message("map.topic.unnamed", level=depth + 1, number=number)
            for number, topic in enumerate(level, 1)
        ]
        described.append([])
        for index, topic in enumerate(level):
            placed: Mapping[str, Any] = map_.placements[depth][index] if map_.placements else {}
            described[depth].append(
                {
                    **topic,
                    "name": names[index],
                    "key": f"{depth}-{index}",
                    "share": topic["size"] / len(map_.points["words"]),
                    "children": [],
                    **{key: placed.get(key) for key in ("shape", "surroundings", "pieces")},
                    **{key: [names[other] for other in placed.get(key, [])] for key in ("false", "lost")},
                }
            )
            if topic["parent"] is not None:
                described[depth - 1][topic["parent"]]["children"].append(index)
    return described


def real_finding(topic: Mapping[str, Any]) -> Finding:
    """Say whether a topic is found again in samples of the rows more often than groups in noise are."""
    verdict = topic["verdict"]
    shares = {"stability": percent(topic["stability"]), "control": percent(topic["control"])}
    return {
        "topic": message("map.topic.real.question"),
        "grade": REAL_GRADES[verdict],
        "answer": message(f"map.topic.real.answer.{verdict}"),
        "reason": message(f"map.topic.real.reason.{verdict}", **shares),
    }


def drawn_finding(topic: Mapping[str, Any]) -> Finding:
    """Say whether a map draws a described topic whole, and beside its true neighbours."""
    shape, pieces, surroundings = topic["shape"], topic["pieces"], topic["surroundings"]
    largest = percent(pieces[0] if pieces else 0)
    reasons = [message(f"map.topic.drawn.shape.{shape}", largest=largest, count=len(pieces))]
    if surroundings in ("true", "apart"):
        reasons.append(message(f"map.topic.drawn.surroundings.{surroundings}"))
    for fault in ("false", "lost"):
        if names := [message("map.quoted", text=name) for name in topic[fault]]:
            listed = message("map.topic.separator").join(names)
            reasons.append(message(f"map.topic.drawn.{fault}", count=len(names), names=listed))
    is_true = shape == "whole" and not topic["false"]
    is_false = shape == "scattered" or (shape == "torn" and surroundings == "false")
    grade = "mostly" if is_true else "no" if is_false else "partly"
    return finding(message("map.topic.drawn.question"), grade, *reasons)
