"""Running calls in parallel with joblib, in workers that leave Ctrl+C to the build and do not outlive it."""

import gc
import os
import signal
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, closing

from joblib import Parallel, cpu_count, delayed

from flatwords.errors import FlatwordsError
from flatwords.garbage import collect_rarely

MOST_WORKERS = 4
"""Each worker holds its own libraries and tables, so memory would grow with a bigger machine's cores."""

IDLE_SECONDS = 60
"""A worker ends after this long without work. On Windows, this is also what ends those of a killed build."""

WATCH_SECONDS = 0.5


def worker_count() -> int:
    """Return FLATWORDS_WORKERS, or else one for each core, up to a limit."""
    asked = os.environ.get("FLATWORDS_WORKERS") or str(min(cpu_count(), MOST_WORKERS))
    if not asked.isdecimal() or int(asked) < 1:
        raise FlatwordsError(f'FLATWORDS_WORKERS is "{asked}". Set it to a whole number from 1, or unset it.')
    return int(asked)


def run_parallel[Value](
    calls: Sequence[Callable[[], Value]], workers: int, preload: Callable[[], None] | None = None
) -> Iterator[Value]:
    """Start the calls in order, and yield their values as they finish. One worker means this process.

    A new worker runs `preload` first. joblib keeps its workers for the next calls, with what they have loaded.
    """
    parallel = Parallel(
        workers,
        return_as="generator_unordered",
        batch_size=1,
        # Memory-mapped arrays are read-only, for which numba would compile every kernel again.
        max_nbytes=None,
        idle_worker_timeout=IDLE_SECONDS,
        initializer=_start_worker,
        initargs=(os.getpid(), preload),
    )
    try:
        with warnings.catch_warnings():
            # joblib remarks on replacing a worker that was idle or grew large, and on work that an error cancels.
            warnings.filterwarnings("ignore", module="joblib")
            with ExitStack() as restore:
                # Ctrl+C reaches every process of the terminal, and each would print a traceback. A process that
                # is started while the signal is ignored ignores it from its first instruction.
                if workers > 1 and threading.current_thread() is threading.main_thread():
                    restore.callback(
                        signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.SIG_IGN)
                    )
                values = parallel(delayed(call)() for call in calls)
            with closing(values):
                yield from values
    except BrokenExecutor as error:
        raise FlatwordsError(
            "A worker was stopped from outside, most likely for want of memory. What had finished is saved. "
            "Build again, with FLATWORDS_WORKERS=1 or fewer words if it happens twice."
        ) from error


def _start_worker(build: int, preload: Callable[[], None] | None) -> None:
    def exit_with_build() -> None:
        while os.getppid() == build:
            time.sleep(WATCH_SECONDS)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":
        threading.Thread(target=exit_with_build, daemon=True).start()
    collect_rarely()
    if preload:
        preload()
    gc.freeze()  # joblib collects between calls, and can now skip the libraries.
