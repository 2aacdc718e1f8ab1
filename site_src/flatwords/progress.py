"""How long computations say where they are, without printing: as records of the logger "flatwords.progress".

Each record has the attributes `step`, `done` and `total`. A total of 0 means that the step has no count.
"""

import logging
import time
from collections.abc import Iterable, Iterator

LOGGER = logging.getLogger("flatwords.progress")
INTERVAL = 0.5
"""Seconds between two records of one step. A shorter step is never logged."""


def announce(step: str, done: int = 0, total: int = 0) -> None:
    """Log that a step has begun, or how far it has come."""
    message = f"{step}: {done:,} of {total:,}" if total else step
    LOGGER.info(message, extra={"step": step, "done": done, "total": total})


def counted[Item](step: str, items: Iterable[Item]) -> Iterator[Item]:
    """Yield the items of a long loop, and log now and then how many are done."""
    items = list(items)
    logged, shown = time.monotonic(), False
    for done, item in enumerate(items, 1):
        yield item
        now = time.monotonic()
        # A step's end is logged only if an earlier part of it was.
        due = now - logged >= INTERVAL if done < len(items) else shown
        if due:
            announce(step, done, len(items))
            logged, shown = now, True
