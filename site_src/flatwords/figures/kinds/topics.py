"""Every topic of a map as a nested list, with its size, its typical rows and its two verdicts."""

from typing import Any
from urllib.parse import quote_plus

from pydantic import Field

from flatwords.errors import FlatwordsError
from flatwords.figures.drawing import Drawing
from flatwords.figures.map.choices import Value, choose
from flatwords.figures.map.topic_verdict import drawn_finding, real_finding, topic_key, topic_name
from flatwords.figures.markup import render
from flatwords.figures.options import FigureOptions
from flatwords.messages import message
from flatwords.pipeline.view import Results
from flatwords.records import Map
from flatwords.topic_records import Topics

TYPICAL_TEXTS = 3


class Options(FigureOptions):
    """The options of a `topics` figure."""

    maps: str
    only: dict[str, Value | list[Value]] = Field(default_factory=dict)
    map: str = Field("", pattern=r"^(([a-z0-9-]+\.html)?#[\w-]+)?$")
    """The figure that each topic links to, such as "index.html#first-map"."""


def draw(options: Options, results: Results) -> Drawing:
    """List the topics of the first map that `only` allows. The list needs no script."""
    choices = choose(results.maps(options.maps), options.only, [], {})
    map_ = choices.maps[choices.first]
    if not map_.topics or not map_.topics["levels"]:
        raise FlatwordsError(
            f"[maps.{options.maps}] has no topics to list. Give it `topics = true`. "
            "If none were found, leave this figure out."
        )
    roots = [
        _branch(map_, map_.topics, 0, index, options.map) for index in range(len(map_.topics["levels"][0]))
    ]
    return Drawing(render("topics.html", roots=roots), styles=["topics.css"])


def _branch(map_: Map, topics: Topics, level: int, index: int, target: str) -> dict[str, Any]:
    finer = topics["levels"][level + 1] if level + 1 < len(topics["levels"]) else []
    children = [at for at, child in enumerate(finer) if child["parent"] == index]
    if len(children) == 1:
        return _branch(map_, topics, level + 1, children[0], target)
    topic, points = topics["levels"][level][index], map_.points
    findings = [real_finding(topic) | {"label": message("topics.real")}]
    if map_.placements:
        drawn = drawn_finding(topics, level, map_.placements[level][index])
        findings.append(drawn | {"label": message("topics.drawn")})
    shown, name = points.get("labels", points["words"]), topic_name(topics, level, index)
    linked = bool(target) and not map_.layout["failure"]
    return {
        "name": name,
        "size": topic["size"],
        "share": topic["size"] / len(shown),
        "findings": findings,
        "phrases": [phrase for phrase in topic["phrases"] if phrase not in name],
        # A vocabulary's typical rows are its phrases.
        "typical": [
            {"text": shown[row], "link": linked and f"{target}.word={quote_plus(points['words'][row])}"}
            for row in topic["typical"][:TYPICAL_TEXTS]
            if "labels" in points or shown[row] not in topic["phrases"]
        ],
        "link": linked and f"{target}.topic={topic_key(level, index)}",
        "children": [_branch(map_, topics, level + 1, child, target) for child in children],
    }
