"""Recording which of Flatwords' methods an experiment uses, so that its result is outdated when one changes."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_used: ContextVar[set[str]] = ContextVar("methods used")


@contextmanager
def recording_methods() -> Iterator[set[str]]:
    """Yield a set that gains each method used inside the block, by its name in methods.json."""
    used: set[str] = set()
    token = _used.set(used)
    try:
        yield used
    finally:
        _used.reset(token)


def record_method(name: str) -> None:
    """Note that a method is being used. Outside `recording_methods` this does nothing."""
    _used.get(set()).add(name)
