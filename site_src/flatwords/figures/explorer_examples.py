"""The explorer's one-tap examples. Each is offered only in a space that has its words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from flatwords.figures.map.options import MapOptions
from flatwords.records import FEWEST_WORDS, Map

ENDS = ("left", "right", "bottom", "top")

WORDS = ["music", "river", "doctor", "king", "happy"]
SUMS = [["king", "man", "woman"], ["paris", "france", "italy"], ["walked", "walk", "play"]]
AXES = [("he", "she", "small", "large"), ("bad", "good", "old", "new")]
LISTS = {
    "Numbers": "one two three four five six seven eight nine ten eleven twelve twenty thirty hundred thousand",
    "Family": "mother father sister brother daughter son wife husband aunt uncle girl boy woman man queen king",
}


class ExampleOptions(MapOptions):
    """The words, sums and other examples that an explorer offers."""

    examples: list[str] = Field(default_factory=lambda: WORDS)
    sums: list[Annotated[list[str], Field(min_length=1)]] = Field(default_factory=lambda: SUMS)
    axes: list[tuple[str, str, str, str]] = Field(default_factory=lambda: AXES)
    lists: dict[str, list[str]] = Field(
        default_factory=lambda: {name: words.split() for name, words in LISTS.items()}
    )


@dataclass(frozen=True)
class Example:
    """One example that a reader can tap."""

    text: str
    words: Sequence[str]
    state: dict[str, str]
    """What a tap on it sets."""
    at_first: bool
    """Whether the space that the figure opens with has its words."""


def find_examples(options: ExampleOptions, first: Map, spaces: Sequence[Map]) -> dict[str, list[Example]]:
    """List the examples of each tool, leaving out those that no space could show."""
    vocabularies = [set(map_.points["words"]) for map_ in spaces]
    opening = set(first.points["words"])

    def example(text: str, words: Sequence[str], **state: str) -> Example:
        return Example(text, words, state, opening.issuperset(words))

    def sum_of(words: Sequence[str]) -> Example:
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
        tool: [one for one in examples if any(known.issuperset(one.words) for known in vocabularies)]
        for tool, examples in wanted.items()
    }
