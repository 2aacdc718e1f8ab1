"""What a running experiment shares with the build: the methods that it uses, and the maps that it may keep."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from flatwords.records import MapSet


@dataclass(eq=False)
class Usage:
    """One run of an experiment."""

    earlier_maps: Sequence[MapSet]
    """The maps of its saved result, if that is only outdated and their reducers have not changed."""
    methods: set[str] = field(default_factory=set)
    """Those that it has used, by their names in methods.json. Its result is outdated when one of them changes."""


# Not a context variable, which threads that an experiment starts would not inherit.
_running: list[Usage] = []


@contextmanager
def recording_usage(earlier_maps: Sequence[MapSet] = ()) -> Iterator[Usage]:
    """Yield the record of the experiment that runs inside the block."""
    usage = Usage(earlier_maps)
    _running.append(usage)
    try:
        yield usage
    finally:
        _running.remove(usage)


def record_method(*names: str) -> None:
    """Note that methods are being used. Outside `recording_usage` this does nothing."""
    for usage in _running:
        usage.methods.update(names)


def earlier_maps() -> Sequence[MapSet]:
    """Return the maps that the running experiment may keep."""
    return _running[-1].earlier_maps if _running else ()
