"""For experiments on words: published judgements of English, training texts and tables of tokens."""

from flatwords.embed.corpus import read_corpus
from flatwords.io.matching import is_whole_word
from flatwords.io.read import read_token_table
from flatwords.io.simlex import SIMLEX_ALIKE, analogy_questions, simlex_pairs
from flatwords.metrics.analogies import answer_questions, find_questions
from flatwords.metrics.pairs import rated_pairs

__all__ = [
    "SIMLEX_ALIKE",
    "analogy_questions",
    "answer_questions",
    "find_questions",
    "is_whole_word",
    "rated_pairs",
    "read_corpus",
    "read_token_table",
    "simlex_pairs",
]
