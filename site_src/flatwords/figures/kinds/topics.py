"""Every topic of a map as a nested list, with its size, its typical rows and its two verdicts."""

from typing import Any
from urllib.parse import quote_plus

from pydantic import Field

from flatwords.errors import FlatwordsError
from flatwords.figures.drawing import Drawing, FigureOptions
from flatwords.figures.map.facets import Value, select_maps
from flatwords.figures.map.points import labels_of
from flatwords.figures.map.topics import describe_topics, drawn_finding, real_finding
from flatwords.figures.markup import render
from flatwords.messages import message
from flatwords.pipeline.view import Results

TYPICAL_TEXTS = 3


class Options(FigureOptions):
    """The options of a `topics` figure."""

    maps: str
    only: dict[str, Value | list[Value]] = Field(default_factory=dict)
    map: str = Field("", pattern=r"^(([a-z0-9-]+\.html)?#[\w-]+)?$")
    """The figure that each topic links to, such as "index.html#first-map"."""


def draw(options: Options, results: Results) -> Drawing:
    """List the topics of the first map that `only` allows. The list needs no script."""
    selection = select_maps(results.maps(options.maps), options.only, [], {})
    map_ = selection.maps[selection.first]
    levels = describe_topics(map_)
    if not levels:
        raise FlatwordsError(
            f"[maps.{options.maps}] has no topics to list. Give it `topics = true`. "
            "If none were found, leave this figure out."
        )
    names, labels = map_.points["words"], labels_of(map_.points)
    target = "" if map_.layout["failure"] else options.map

    def branch(depth: int, index: int) -> dict[str, Any]:
        topic = levels[depth][index]
        children = [branch(depth + 1, child) for child in topic["children"]]
        if len(children) == 1:
            return children[0]
        findings = [real_finding(topic) | {"label": message("topics.real")}]
        if topic["shape"]:
            findings.append(drawn_finding(topic) | {"label": message("topics.drawn")})
        return topic | {
            "findings": findings,
            "phrases": [phrase for phrase in topic["phrases"] if phrase not in topic["name"]],
            # A vocabulary's typical rows are its phrases.
            "typical": [
                {"text": labels[row], "link": target and f"{target}.word={quote_plus(names[row])}"}
                for row in topic["typical"][:TYPICAL_TEXTS]
                if "labels" in map_.points or labels[row] not in topic["phrases"]
            ],
            "link": target and f"{target}.topic={topic['key']}",
            "children": children,
        }

    roots = [branch(0, index) for index in range(len(levels[0]))]
    return Drawing(render("topics.html", roots=roots), styles=["topics.css"])
