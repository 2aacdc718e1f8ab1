"""How a transformer's tokenizer cuts words up."""

from typing import Any

from flatwords.experiments import ExperimentContext, FlatwordsError

from .helpers.contextual import read_tokenizer


def run(context: ExperimentContext, *, words: list[str]) -> dict[str, Any]:
    """The first space must be a transformer's."""
    space = context.declared.spaces[0]
    file = next((file for file in context.space_files(space) if file.name == "tokenizer.json"), None)
    if not file:
        raise FlatwordsError(f"[spaces.{space}] has no tokenizer.json. Name a transformer, such as bert.")
    tokenizer = read_tokenizer(file)
    return {"pieces": {word: tokenizer.tokenize(word, add_special_tokens=False) for word in words}}
