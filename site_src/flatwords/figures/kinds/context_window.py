"""A window that slides over a sentence, and the guesses that CBOW and skip-gram are asked to make in it."""

from typing import Any, Self

from pydantic import Field, model_validator

from flatwords.figures.drawing import Drawing, FigureOptions
from flatwords.figures.markup import render

REACHES = [1, 2, 3]


class Options(FigureOptions):
    """The options of a `context-window` figure, as docs/figures.md gives them."""

    sentence: str
    word: str
    """The word that the window starts on."""
    swaps: list[str] = Field(default_factory=list)
    """Other words that the reader may put in its place."""

    @model_validator(mode="after")
    def _word_has_context(self) -> Self:
        words = self.sentence.split()
        if self.word not in words or len(words) < 2:
            raise ValueError(
                f'the sentence must hold "{self.word}" and at least one more word, with spaces between'
            )
        return self


def draw(options: Options, results: Any) -> Drawing:
    """Draw the sentence with the window on `word`."""
    words = options.sentence.split()
    start = words.index(options.word)
    html = render(
        "context-window.html", words=words, start=start, swaps=[options.word, *options.swaps], reaches=REACHES
    )
    return Drawing(
        html=html,
        widget="context-window",
        data={"words": words, "start": start},
        scripts=["context-window.js"],
        styles=["context-window.css"],
    )
