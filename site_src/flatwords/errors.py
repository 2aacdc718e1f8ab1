"""The one exception that users see."""

import difflib
import errno
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any


class FlatwordsError(ValueError):
    """A mistake that the user can mend. The message names the file, the cause and the way out.

    The command line prints it without a traceback. Any other exception is a bug.
    """


class CannotFlatten(Exception):
    """A reducer has no map to give for these points. `reason` is a `records.Reason`."""

    def __init__(self, reason: dict[str, Any]) -> None:
        super().__init__(reason)
        self.reason = reason


@contextmanager
def refusing(message: str, *kinds: type[Exception]) -> Iterator[None]:
    """Turn a library's errors of these kinds into one that the user can act on."""
    try:
        yield
    except FlatwordsError:
        raise
    except kinds as error:
        raise FlatwordsError(message) from error


def explain(error: FlatwordsError | OSError) -> str:
    """Return what the terminal says of an error that is no bug."""
    if isinstance(error, FlatwordsError):
        return str(error)
    place = f"{error.filename}: " if error.filename else ""
    remedy = "Free some space" if error.errno == errno.ENOSPC else "Mend that"
    return f"{place}{error.strerror or error}. Nothing that was saved is lost. {remedy} and run this again."


def suggestion(wrong: str, known: Iterable[str]) -> str:
    """Return a sentence that offers the nearest known name, or else lists them."""
    names = sorted(known)
    by_folded = {name.casefold(): name for name in names}
    if nearest := difflib.get_close_matches(wrong.casefold(), by_folded, n=1):
        return f'Did you mean "{by_folded[nearest[0]]}"?'
    if not names:
        return "There are none to choose from."
    return f"Choose from: {', '.join(names[:20])}{', …' if len(names) > 20 else ''}."


def raise_problems(problems: Sequence[str]) -> None:
    """Report every problem in one go, so that mending them takes one run and not one run each."""
    distinct = list(dict.fromkeys(problems))
    if len(distinct) == 1:
        raise FlatwordsError(distinct[0])
    if distinct:
        raise FlatwordsError("\n  ".join([f"{len(distinct)} problems:", *distinct]))
