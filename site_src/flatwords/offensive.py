"""Words that a reader may look up, but that Flatwords never suggests unasked.

templates/offensive-words.txt is a model-labelled list of English slurs, obscenities, and sexual or violent words.
"""

import re
from collections.abc import Container, Iterable
from functools import cache

from flatwords.resources import resource

_LONGEST_PHRASE = 3
"""In words. A longer label is a text, which a search must find whatever it mentions."""


def is_offensive(label: str, blocked: Container[str] = ()) -> bool:
    """Say whether a word or short phrase holds a listed word, or one of a report's own `blocked` words."""
    words = re.findall(r"[^\W_]+", label.casefold())
    parts = [label.casefold(), *(words if len(words) <= _LONGEST_PHRASE else ())]
    return any(part in _listed() or part in blocked for part in parts)


def unsuggested_rows(labels: Iterable[str], blocked: Container[str] = ()) -> list[int]:
    """Return the rows that a search box must not offer. Pages get these numbers, and never the list itself."""
    return [row for row, label in enumerate(labels) if is_offensive(label, blocked)]


@cache
def _listed() -> frozenset[str]:
    return frozenset((resource("templates") / "offensive-words.txt").read_text(encoding="utf-8").split())
