"""Recording which reducers an experiment uses, so that its result goes stale when one of them changes."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_used: ContextVar[set[str]] = ContextVar("reducers used")


@contextmanager
def recording_reducers() -> Iterator[set[str]]:
    """Yield a set that gains the name of each reducer used inside the block."""
    used: set[str] = set()
    token = _used.set(used)
    try:
        yield used
    finally:
        _used.reset(token)


def record_reducer(name: str) -> None:
    """Note that a reducer is being used. Outside `recording_reducers` this does nothing."""
    _used.get(set()).add(name)
