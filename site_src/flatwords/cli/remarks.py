"""Telling an author what became of their words. `new` and `build` say it alike."""

from collections.abc import Iterator

from flatwords.io.catalogue import Source
from flatwords.io.wordlist import WordList
from flatwords.records import Picked
from flatwords.terminal import listing

MOST_LISTED = 30
MANY_MISSING = 0.1
"""The share of a list from which its gaps are more likely the source's fault than slips of the keyboard."""

LARGER_SOURCES = {"numberbatch": "half a million words and phrases", "glove": "400,000 words"}


def on_list(name: str, listed: WordList) -> Iterator[str]:
    """Say what in a word list was not taken as a word."""
    yield from (f"{name}: {note}" for note in listed.notes)
    if listed.repeated:
        yield f"{name}: listed more than once, and plotted once: {listing(listed.repeated, MOST_LISTED)}."


def on_picking(title: str, source: Source, picked: Picked, found: int, by_order: bool) -> Iterator[str]:
    """Say which rows are not plotted. `by_order` says that the rest are the source's first, and not a list's."""
    if missing := picked["missing"]:
        yield f"{title} lacks {len(missing):,} of the {len(missing) + found:,} words:"
        for word, near in list(missing.items())[:MOST_LISTED]:
            yield f"  {word}" + (f" (it has {', '.join(near)})" if near else "")
        if len(missing) > MOST_LISTED:
            yield f"  and {len(missing) - MOST_LISTED:,} more, all listed in the site's data/points folder"
        if not picked.get("collection") and len(missing) >= MANY_MISSING * (len(missing) + found):
            yield larger_source_advice(source)
    if respelled := [f"{typed} as {spelt}" for typed, spelt in picked["respelled"].items()]:
        yield f"{title} spells some words otherwise: {listing(respelled, MOST_LISTED)}."
    skipped, total = picked["skipped"], picked["rows"]
    reasons = "; ".join(f"{why} ({rows:,})" for why, rows in skipped.items())
    if total and found < total and (by_order or skipped or picked.get("collection")):
        why = f" Rows skipped: {reasons}." if skipped else ""
        yield f"{title}: {found:,} of its {total:,} rows are plotted.{why}"
    elif skipped:
        yield f"{title}: rows skipped: {reasons}."
    if by_order and not picked["frequency_order"] and not picked.get("collection") and found != total:
        doubt = "may not be" if picked["frequency_order"] is None else "is not"
        yield (
            f"{title} {doubt} in frequency order, so its first {found:,} rows need not be its commonest. "
            "A word list lets you choose."
        )


def larger_source_advice(source: Source) -> str:
    """Suggest a named source with more words than this one."""
    name, size = next(pair for pair in LARGER_SOURCES.items() if pair[0] != source.name)
    return (
        f"If the words are English, try {name}, a download with {size}: "
        f'`--vectors {name}` for a new report, or `source = "{name}"` in report.toml.'
    )
