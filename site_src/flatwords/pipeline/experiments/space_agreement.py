"""How many of the first space's neighbours each other space also names, among the words that all of them have."""

from typing import Any

from flatwords.analysis.agreement import neighbours_shared
from flatwords.errors import FlatwordsError
from flatwords.metrics.describe import rounded
from flatwords.metrics.scores import headline_count
from flatwords.pipeline.context import ExperimentContext
from flatwords.pipeline.lexicon import read_lexicon, shared_words
from flatwords.records import FEWEST_WORDS


def run(lab: ExperimentContext) -> dict[str, Any]:
    lexicons = {space: read_lexicon(lab, space) for space in lab.declared.spaces}
    words = shared_words(*lexicons.values())
    if len(words) < FEWEST_WORDS:
        raise FlatwordsError(f"These spaces have only {len(words)} words in common. Leave out the smallest.")
    count = headline_count(len(words))
    reference = lexicons.pop(lab.declared.spaces[0]).vectors(words)
    return {
        "words": len(words),
        "neighbours": count,
        "chance": rounded(count / (len(words) - 1)),
        "shared": {
            space: rounded(neighbours_shared(reference, lexicon.vectors(words), count))
            for space, lexicon in lexicons.items()
        },
    }
