"""Recording which of Flatwords' methods an experiment uses, so that its result is outdated when one changes."""

from collections.abc import Iterator
from contextlib import contextmanager

# Not a context variable, which threads that an experiment starts would not inherit.
_recordings: dict[int, set[str]] = {}


@contextmanager
def recording_methods() -> Iterator[set[str]]:
    """Yield a set that gains each method used inside the block, by its name in methods.json."""
    used: set[str] = set()
    _recordings[id(used)] = used
    try:
        yield used
    finally:
        del _recordings[id(used)]


def record_method(name: str) -> None:
    """Note that a method is being used. Outside `recording_methods` this does nothing."""
    for used in list(_recordings.values()):
        used.add(name)
