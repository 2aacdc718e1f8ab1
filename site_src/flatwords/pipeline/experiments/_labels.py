"""Naming rows in a list or a menu, where a name must be short and must not be mistaken for another."""

from collections import Counter
from collections.abc import Sequence

LONGEST = 70


def shorten(label: str) -> str:
    """Put a label on one line, and cut it if it is long."""
    line = " ".join(label.split())
    return line if len(line) <= LONGEST else f"{line[:LONGEST]}…"


def distinct_labels(words: Sequence[str], labels: Sequence[str] | None) -> list[str]:
    """Shorten each row's label, and add its name to one that repeats. A row with only a name keeps it whole."""
    short = [shorten(label) for label in labels or words]
    uses = Counter(short)
    return [
        label if uses[label] == 1 else f"{label} ({word})" if labels else word
        for word, label in zip(words, short, strict=True)
    ]
