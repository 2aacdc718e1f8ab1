"""Keeping an author's names with their topics when the topics are found again. Figures may import this module.

An author renames a topic by the name that it was given. That name is made of the topic's own phrases, so
it can still be recognised after new rows have changed the wording, with no record of earlier builds.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from flatwords.topic_records import NAME_SEPARATOR, Topic, Topics

LEAST_FIT = 0.75
LEAST_LEAD = 0.15
RANK_DECAY = 0.93


@dataclass(frozen=True)
class Renamed:
    """The outcome of applying an author's names to some topics."""

    names: list[list[str]]
    """The name to show for each topic, laid out like `topics["levels"]`."""
    followed: dict[str, str]
    """Old names that no topic has now, each with the present name of the topic that took the rename."""
    unfit: dict[str, list[str]]
    """Old names whose rename was not applied, each with the present names of up to three likely topics."""


def apply_renames(topics: Topics, renames: Mapping[str, str]) -> Renamed:
    """Apply {given name: author's name}. A rename goes to the one topic that clearly fits, or to none."""
    named = {topic["name"]: topic for level in topics["levels"] for topic in level if topic["name"]}
    new = {old: name for old, name in renames.items() if old in named}
    followed, unfit = {}, {}
    for old in sorted(renames.keys() - new.keys()):
        fits = sorted(((_fit(old, topic), name) for name, topic in named.items()), reverse=True)
        (best, name), (second, _) = [*fits, (0, ""), (0, "")][:2]
        if best >= LEAST_FIT and best - second >= LEAST_LEAD and name not in new:
            new[name], followed[old] = renames[old], name
        else:
            unfit[old] = [name for fit, name in fits[:3] if fit]
    names = [[new.get(topic["name"], topic["name"]) for topic in level] for level in topics["levels"]]
    return Renamed(names, followed, unfit)


def _fit(old: str, topic: Topic) -> float:
    """Return how far, from 0 to 1, the words of an old name still lead a topic's phrases, and the reverse."""
    wanted = [_words(phrase) for phrase in old.split(NAME_SEPARATOR)]
    phrases = [_words(phrase) for phrase in topic["phrases"]]
    found = [
        max(RANK_DECAY**rank * len(words & own) / len(words | own) for rank, own in enumerate(phrases))
        for words in wanted
    ]
    # The first phrase says most about a topic, and so counts twice.
    fit = (found[0] + sum(found)) / (len(found) + 1)
    # A topic that is now led by something else has absorbed the old one, and is not the same.
    return fit if any(phrases[0] & words for words in wanted) else fit / 2


def _words(phrase: str) -> set[str]:
    return {word.removesuffix("s") for word in phrase.casefold().split()}
