"""How a transformer's tokenizer cuts words up."""

from typing import Any

from flatwords.embed.contextual import read_tokenizer
from flatwords.errors import FlatwordsError
from flatwords.pipeline.context import ExperimentContext


def run(lab: ExperimentContext, *, words: list[str]) -> dict[str, Any]:
    space = lab.declared.spaces[0]
    file = next((file for file in lab.space_files(space) if file.name == "tokenizer.json"), None)
    if not file:
        raise FlatwordsError(f"{lab.title(space)} has no tokenizer.json. Name a transformer, such as bert.")
    tokenizer = read_tokenizer(file)
    return {"pieces": {word: tokenizer.tokenize(word, add_special_tokens=False) for word in words}}
