"""Published judgements of words, as they come with gensim."""

from flatwords.io.catalogue import CATALOGUE, require_gensim

SIMLEX_ALIKE = 5.0
"""SimLex-999 rates from 0 to 10. A pair in the upper half of the scale counts as alike."""


def simlex_pairs() -> list[tuple[str, str, float]]:
    """Return SimLex-999 (Hill, Reichart and Korhonen 2015): two words, and how alike people rated them."""
    rows = (line.split("\t") for line in _lines("simlex-999") if not line.startswith("#"))
    return [(first, second, float(rating)) for first, second, rating in rows]


def analogy_questions() -> dict[str, list[list[str]]]:
    """Return Google's analogies (Mikolov et al. 2013) by kind. Each reads: a is to b as c is to d."""
    kinds: dict[str, list[list[str]]] = {}
    for line in _lines("google-analogies"):
        if line.startswith(":"):
            questions = kinds.setdefault(line[1:].strip(), [])
        else:
            questions.append(line.split())
    return kinds


def _lines(source: str) -> list[str]:
    require_gensim(CATALOGUE[source].title)
    path = CATALOGUE[source].path
    assert path
    return path.read_text("utf-8").splitlines()
