"""Finding the words that an experiment's settings name."""

from collections.abc import Sequence

from flatwords.experiments import FlatwordsError, suggestion


def named_rows(words: Sequence[str], wanted: Sequence[str], among: str) -> list[int]:
    """Return each wanted word's row. `among` says what `words` are, for the message if one is missing."""
    row_of = {word: row for row, word in enumerate(words)}
    for word in wanted:
        if word not in row_of:
            raise FlatwordsError(f'"{word}" is not among {among}. {suggestion(word, words)}')
    return [row_of[word] for word in wanted]
