"""Telling the author what is being computed."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

LOG_SECONDS = 10
"""Where there is no terminal to draw a bar on, a long step prints a line this often."""
QUIET_SECONDS = 2
COMPILING = "A method's first run after installing also compiles it, which can take a minute or two."


class _StepHandler(logging.Handler):
    """Shows the `step`, `done` and `total` that the mathematics logs during its long steps."""

    def __init__(self, show: Callable[[str, int, int], None]) -> None:
        super().__init__()
        self.show = show

    def emit(self, record: logging.LogRecord) -> None:
        self.show(*(getattr(record, name) for name in ("step", "done", "total")))


@contextmanager
def step_progress() -> Iterator[Callable[[str, int, int], None]]:
    """Yield a function to call with a step's name, and how much of how much is done. A total of 0 is unknown."""
    with _bars() as (_, show):
        yield show


@contextmanager
def shown_if_slow(step: str) -> Iterator[None]:
    """Name the enclosed step once it has lasted QUIET_SECONDS, so that no wait is silent."""
    ended = threading.Event()

    def watch() -> None:
        if not ended.wait(QUIET_SECONDS):
            with step_progress() as show:
                show(step, 0, 0)
                while not ended.wait(1):
                    show(step, 0, 0)

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        ended.set()
        watcher.join()


@contextmanager
def progress(total: int) -> Iterator[Callable[[str, float], None]]:
    """Yield a function to call with each finished result. A terminal also gets a bar that shows time passing."""
    print(f"Computing {total} result{'s' * (total != 1)}.", flush=True)
    with _bars() as (bars, show):
        task, active, ended = bars.add_task("Results", total=total), threading.Event(), threading.Event()

        def tell(name: str, seconds: float) -> None:
            bars.console.print(f"{seconds:6.1f} s  {name}", soft_wrap=True)
            bars.advance(task)
            show_step("", 0, 0)

        def show_step(step: str, done: int, steps: int) -> None:
            active.set()
            show(step, done, steps)

        def explain_waits() -> None:
            started, why = monotonic(), COMPILING
            while not ended.wait(LOG_SECONDS / 2 if why else LOG_SECONDS):
                if not active.is_set() and (why or not bars.console.is_terminal):
                    bars.console.print(
                        f"          Still computing, after {monotonic() - started:.0f} s. {why}",
                        soft_wrap=True,
                    )
                    why = ""
                active.clear()

        threading.Thread(target=explain_waits, daemon=True).start()
        logger, handler = logging.getLogger("flatwords.progress"), _StepHandler(show_step)
        logger.setLevel(logging.INFO)
        logger.addHandler(handler)
        try:
            yield tell
        finally:
            ended.set()
            logger.removeHandler(handler)


@contextmanager
def _bars() -> Iterator[tuple["Progress", Callable[[str, int, int], None]]]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    console = Console(highlight=False, markup=False)
    columns = (TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bars:
        task, current, printed = bars.add_task("", visible=False), "", 0.0

        def show(step: str, done: int, total: int) -> None:
            nonlocal task, current, printed
            if step != current:
                bars.remove_task(task)
                task = bars.add_task(step, total=total or None, visible=bool(step))
            if step and not console.is_terminal and (step != current or monotonic() > printed + LOG_SECONDS):
                console.print(f"          {step}" + f": {done:,} of {total:,}" * bool(total))
                printed = monotonic()
            bars.update(task, completed=done)
            current = step

        yield bars, show
