"""How many of the first space's neighbours each other space also names, among the words that all of them have."""

from typing import Any

from flatwords.experiments import FEWEST_WORDS, ExperimentContext, FlatwordsError, headline_count, rounded

from .helpers.lexicon import read_lexicon, shared_words
from .maths.agreement import neighbours_shared


def run(context: ExperimentContext) -> dict[str, Any]:
    """Reads two or more spaces."""
    lexicons = {space: read_lexicon(context, space) for space in context.declared.spaces}
    words = shared_words(*lexicons.values())
    if len(words) < FEWEST_WORDS:
        raise FlatwordsError(f"These spaces have only {len(words)} words in common. Leave out the smallest.")
    count = headline_count(len(words))
    reference = lexicons.pop(context.declared.spaces[0]).vectors(words)
    return {
        "words": len(words),
        "neighbours": count,
        "chance": rounded(count / (len(words) - 1)),
        "shared": {
            space: rounded(neighbours_shared(reference, lexicon.vectors(words), count))
            for space, lexicon in lexicons.items()
        },
    }
