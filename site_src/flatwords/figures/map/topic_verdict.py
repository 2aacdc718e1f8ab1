"""A topic's name and its two verdicts in plain words: whether it is real, and whether a map shows it truly."""

from flatwords.figures.map.verdict import Finding
from flatwords.formatting import percent
from flatwords.messages import message
from flatwords.topic_records import Placement, Topic, Topics

REAL_GRADES = {"stable": "mostly", "loose": "partly", "chance": "no"}


def topic_key(level: int, index: int) -> str:
    """Name a topic in a link, as in `index.html#map.topic=1-4`. Both numbers count from 0."""
    return f"{level}-{index}"


def topic_name(topics: Topics, level: int, index: int) -> str:
    """Return a topic's name, or a number if it has none."""
    name = topics["levels"][level][index]["name"]
    return name or message("map.topic.unnamed", level=level + 1, number=index + 1)


def real_finding(topic: Topic) -> Finding:
    """Say whether a topic is found again in samples of the rows more often than groups in noise are."""
    verdict = topic["verdict"]
    shares = {"stability": percent(topic["stability"]), "control": percent(topic["control"])}
    return {
        "topic": message("map.topic.real.question"),
        "grade": REAL_GRADES[verdict],
        "answer": message(f"map.topic.real.answer.{verdict}"),
        "reason": message(f"map.topic.real.reason.{verdict}", **shares),
    }


def drawn_finding(topics: Topics, level: int, placement: Placement) -> Finding:
    """Say whether a map draws a topic of some level whole, and beside its true neighbours."""
    shape, pieces = placement["shape"], placement["pieces"]
    largest = percent(pieces[0] if pieces else 0)
    reasons = [message(f"map.topic.drawn.shape.{shape}", largest=largest, count=len(pieces))]
    if placement["surroundings"] in ("true", "apart"):
        reasons.append(message(f"map.topic.drawn.surroundings.{placement['surroundings']}"))
    for fault, others in (("false", placement["false"]), ("lost", placement["lost"])):
        if others:
            names = [message("map.quoted", text=topic_name(topics, level, other)) for other in others]
            listed = message("map.topic.separator").join(names)
            reasons.append(message(f"map.topic.drawn.{fault}", count=len(others), names=listed))
    is_true = shape == "whole" and not placement["false"]
    is_false = shape == "scattered" or (shape == "torn" and placement["surroundings"] == "false")
    grade = "mostly" if is_true else "no" if is_false else "partly"
    return {
        "topic": message("map.topic.drawn.question"),
        "grade": grade,
        "answer": message(f"map.grade.{grade}"),
        "reason": " ".join(reasons),
    }
