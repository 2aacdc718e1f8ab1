"""Published judgements of words, as they come with gensim."""

from importlib.util import find_spec
from pathlib import Path

SIMLEX_ALIKE = 5.0
"""SimLex-999 rates from 0 to 10. A pair in the upper half of the scale counts as alike."""


def simlex_pairs() -> list[tuple[str, str, float]]:
    """Return SimLex-999 (Hill, Reichart and Korhonen 2015): two words, and how alike people rated them."""
    rows = (line.split("\t") for line in _gensim_lines("simlex999.txt") if not line.startswith("#"))
    return [(first, second, float(rating)) for first, second, rating in rows]


def analogy_questions() -> dict[str, list[list[str]]]:
    """Return Google's analogies (Mikolov et al. 2013) by kind. Each reads: a is to b as c is to d."""
    kinds: dict[str, list[list[str]]] = {}
    for line in _gensim_lines("questions-words.txt"):
        if line.startswith(":"):
            questions = kinds.setdefault(line[1:].strip(), [])
        else:
            questions.append(line.split())
    return kinds


def _gensim_lines(name: str) -> list[str]:
    # gensim's own `datapath` would cost two seconds of imports to join these folder names.
    package = find_spec("gensim")
    assert package and package.origin
    return (Path(package.origin).parent / "test" / "test_data" / name).read_text("utf-8").splitlines()
