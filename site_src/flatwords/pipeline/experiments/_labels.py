"""Naming rows in a list or a menu, where a name must be short and must not be mistaken for another."""

from collections import Counter
from collections.abc import Sequence

from flatwords.io.rows import shorten

LONGEST = 70


def distinct_labels(words: Sequence[str], labels: Sequence[str] | None) -> list[str]:
    """Shorten each row's label, and add the row's id to one that repeats. A row that has only a name keeps it whole."""
    short = [shorten(label, LONGEST) for label in labels or words]
    uses = Counter(short)
    return [
        label if uses[label] == 1 else f"{label} ({word})" if labels else word
        for word, label in zip(words, short, strict=True)
    ]
