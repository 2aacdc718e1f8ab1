"""The explorer: a map with word sums, axes and lists of the reader's own. docs/explorer.md explains each option."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field, PositiveInt

from flatwords.errors import FlatwordsError
from flatwords.figures.data_files import DataFiles
from flatwords.figures.drawing import Drawing
from flatwords.figures.map.facets import check_facet, facet_values, select_maps
from flatwords.figures.map.figure import Panel, draw_map
from flatwords.figures.map.options import MapOptions
from flatwords.figures.map.state import opening
from flatwords.figures.map.verdict import NEIGHBOUR_MARKS
from flatwords.figures.markup import render
from flatwords.messages import message
from flatwords.records import FEWEST_WORDS, NEIGHBOURS, Map

VECTOR_FORMAT = 1
ENDS = ("left", "right", "bottom", "top")

WORDS = ["music", "river", "doctor", "king", "happy"]
SUMS = [["king", "man", "woman"], ["paris", "france", "italy"], ["walked", "walk", "play"]]
AXES = [("he", "she", "small", "large"), ("bad", "good", "old", "new")]
LISTS = {
    "Numbers": "one two three four five six seven eight nine ten eleven twelve twenty thirty hundred thousand",
    "Family": "mother father sister brother daughter son wife husband aunt uncle girl boy woman man queen king",
}


class Options(MapOptions):
    """The options of an `explorer` figure, as docs/explorer.md gives them."""

    examples: list[str] = Field(default_factory=lambda: WORDS)
    sums: list[Annotated[list[str], Field(min_length=1)]] = Field(default_factory=lambda: SUMS)
    axes: list[tuple[str, str, str, str]] = Field(default_factory=lambda: AXES)
    lists: dict[str, list[str]] = Field(
        default_factory=lambda: {name: words.split() for name, words in LISTS.items()}
    )
    also: list[str] = Field(default_factory=list)
    editions: dict[str, PositiveInt] = Field(default_factory=dict)
    """By space, a number that the author raises on drawing its maps afresh."""


def draw(options: Options, results: Any) -> Drawing:
    """Draw the map, with the tools that its spaces allow."""
    studies = _studies_by_space([options.maps, *options.also], results)
    maps = [map_ for study in dict.fromkeys(studies.values()) for map_ in results.maps(study)]
    controls = list(facet_values(maps)) if options.controls is None else options.controls
    selection = select_maps(maps, options.only, controls, options.start)
    # The search box stands among the explorer's own tools, above the map.
    plain = options.model_copy(update={"search": False})
    drawing = draw_map(plain, results, selection, [Panel(opening(options, selection))], whole=True)

    spaces = {_space(map_): map_ for map_ in selection.maps}
    check_facet("editions", "space", list(options.editions), {"space": list(spaces)})
    saved = {space: results.vectors(studies[space], space) for space in spaces}
    # Sums, axes and PCA work on unit vectors, and would misstate a space in which length matters.
    all_cosine = all(map_.points["metric"] == "cosine" for map_ in spaces.values())
    published = saved if all_cosine and all(saved.values()) else {}
    tools = ["find", "sum", "axes", "list"] if published else ["find", "list"]
    files = DataFiles(drawing.files)
    vectors = {space: _publish(table, files) for space, table in published.items()}
    entries = [
        entry
        | {
            "spaceTitle": map_.space_title,
            "edition": options.editions.get(_space(map_), 1),
            "vectors": vectors.get(_space(map_)),
            "chance": map_.points["chance"]["kept"],
        }
        for entry, map_ in zip(drawing.data["maps"], selection.maps, strict=True)
    ]
    examples = _examples(options, selection.maps[selection.first], list(spaces.values()))
    axes = next((one["state"] for one in examples["axes"] if one["at_first"]), dict.fromkeys(ENDS, ""))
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
        files=dict(files),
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


def _publish(table: dict[str, Any], files: DataFiles) -> str:
    """Give each part a file of its own, and return the path of the index that lists them."""
    if table["format"] != VECTOR_FORMAT:
        raise FlatwordsError("Its vectors were saved in another format. Build with --fresh.")
    return files.add(table | {"parts": [files.add(part) for part in table["parts"]]})


def _examples(options: Options, first: Map, spaces: Sequence[Map]) -> dict[str, list[dict[str, Any]]]:
    """List each tool's one-tap examples, with the `state` that each sets, if some space has their words."""
    vocabularies = [set(map_.points["words"]) for map_ in spaces]
    opening = set(first.points["words"])

    def example(text: str, words: Sequence[str], **state: str) -> dict[str, Any]:
        return {"text": text, "words": words, "state": state, "at_first": opening.issuperset(words)}

    def sum_of(words: Sequence[str]) -> dict[str, Any]:
        signed = list(enumerate(words))
        text = " ".join(f"{'+−'[place % 2]} {word}" for place, word in signed).removeprefix("+ ")
        return example(text, words, sum="\n".join("+-"[place % 2] + word for place, word in signed))

    # A list is still worth drawing without a few of its words.
    shared = set.intersection(*vocabularies)
    lists = {name: [word for word in words if word in shared] for name, words in options.lists.items()}
    wanted = {
        "find": [example(word, [word], word=word) for word in options.examples],
        "sum": [sum_of(words) for words in options.sums],
        "axes": [
            example("{}–{}, {}–{}".format(*ends), ends, **dict(zip(ENDS, ends, strict=True)))
            for ends in options.axes
        ],
        "list": [
            example(name, words, list=", ".join(words), around="")
            for name, words in lists.items()
            if len(words) >= max(FEWEST_WORDS, len(options.lists[name]) / 2)
        ],
    }
    return {
        tool: [one for one in examples if any(known.issuperset(one["words"]) for known in vocabularies)]
        for tool, examples in wanted.items()
    }
