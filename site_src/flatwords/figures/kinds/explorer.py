"""The explorer: a map with word sums, axes and lists of the reader's own. docs/explorer.md explains each option."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pydantic import Field, PositiveInt

from flatwords.errors import FlatwordsError
from flatwords.figures.drawing import Drawing
from flatwords.figures.explorer_examples import ENDS, ExampleOptions, find_examples
from flatwords.figures.map.choices import check_facet, choose, facet_values
from flatwords.figures.map.figure import Panel, draw_map
from flatwords.figures.map.payload import Payload
from flatwords.figures.map.settings import opening
from flatwords.figures.map.verdict import NEIGHBOUR_MARKS
from flatwords.figures.markup import render
from flatwords.messages import message
from flatwords.records import FEWEST_WORDS, NEIGHBOURS, Map

VECTOR_FORMAT = 1


class Options(ExampleOptions):
    """The options of an `explorer` figure, as docs/explorer.md gives them."""

    also: list[str] = Field(default_factory=list)
    editions: dict[str, PositiveInt] = Field(default_factory=dict)
    """By space, a number that the author raises on drawing its maps afresh."""


def draw(options: Options, results: Any) -> Drawing:
    """Draw the map, with the tools that its spaces allow."""
    studies = _studies_by_space([options.maps, *options.also], results)
    maps = [map_ for study in dict.fromkeys(studies.values()) for map_ in results.maps(study)]
    controls = list(facet_values(maps)) if options.controls is None else options.controls
    choices = choose(maps, options.only, controls, options.start)
    # The search box stands among the explorer's own tools, above the map.
    plain = options.model_copy(update={"search": False})
    drawing = draw_map(plain, results, choices, [Panel(opening(options, choices))], whole=True)

    spaces = {_space(map_): map_ for map_ in choices.maps}
    check_facet("editions", "space", list(options.editions), {"space": list(spaces)})
    saved = {space: results.vectors(studies[space], space) for space in spaces}
    # Sums, axes and PCA work on unit vectors, and would misstate a space in which length matters.
    all_cosine = all(map_.points["metric"] == "cosine" for map_ in spaces.values())
    published = saved if all_cosine and all(saved.values()) else {}
    tools = ["find", "sum", "axes", "list"] if published else ["find", "list"]
    payload = Payload(dict(drawing.files))
    vectors = {space: _publish(table, payload) for space, table in published.items()}
    entries = [
        entry
        | {
            "spaceTitle": map_.space_title,
            "edition": options.editions.get(_space(map_), 1),
            "vectors": vectors.get(_space(map_)),
            "chance": map_.points["chance"]["kept"],
        }
        for entry, map_ in zip(drawing.data["maps"], choices.maps, strict=True)
    ]
    examples = find_examples(options, choices.maps[choices.first], list(spaces.values()))
    axes = next((example.state for example in examples["axes"] if example.at_first), dict.fromkeys(ENDS, ""))
    html = render(
        "explorer.html",
        map=drawing.html,
        noun=drawing.data["noun"],
        tools=[(tool, message(f"explorer.tool.{tool}")) for tool in tools],
        shapes=[(shape, message(f"explorer.list.shape.{shape}")) for shape in ("2", "3", "marked")],
        examples=examples,
        published=[(spaces[space].space_title, table) for space, table in published.items()],
    )
    rules = {"fewest": FEWEST_WORDS, "neighbours": NEIGHBOURS, "marks": NEIGHBOUR_MARKS}
    return replace(
        drawing,
        html=html,
        widget="explorer",
        data=drawing.data | {"maps": entries, "axes": axes, "rules": rules},
        scripts=[*drawing.scripts, "explorer"],
        styles=[*drawing.styles, "explorer.css"],
        files=payload.files,
    )


def _space(map_: Map) -> str:
    return str(map_.facets.get("space", ""))


def _studies_by_space(names: Sequence[str], results: Any) -> dict[str, str]:
    studies: dict[str, str] = {}
    for name in names:
        for space in map(_space, results.maps(name)):
            if studies.setdefault(space, name) != name:
                raise FlatwordsError(
                    f'also: "{studies[space]}" and "{name}" both map the space "{space}", '
                    "so a reader could not tell them apart. Name only one."
                )
    return studies


def _publish(table: dict[str, Any], payload: Payload) -> str:
    """Give each part a file of its own, and return the path of the index that lists them."""
    if table["format"] != VECTOR_FORMAT:
        raise FlatwordsError("Its vectors were saved in another format. Build with --fresh.")
    return payload.add(table | {"parts": [payload.add(part) for part in table["parts"]]})
