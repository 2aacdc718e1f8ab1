"""Worker processes that leave Ctrl+C to the build, and do not outlive it."""

import gc
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from contextlib import ExitStack
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

IDLE_SECONDS = 60
"""On Windows a worker cannot see that its build was killed, and starts to end after this long without work."""

WATCH_SECONDS = 0.5
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"), "1"
)

Started = tuple[Any, Future[None]]


@dataclass
class WorkerPool:
    """The workers of one build. A build with nothing to compute starts none."""

    meanwhile: Callable[[], None]
    """What the build itself can get on with while they load their libraries."""
    workers: list[Any] = field(default_factory=list)

    def hire(self, modules: Sequence[str]) -> list[Started]:
        """Return a worker for each module, with the task of importing it."""
        self.close()
        started = []
        for module in modules:
            started.append(start_worker(module))
            self.workers.append(started[-1][0])
        return started

    def keep_one(self) -> Executor | None:
        """Let the others go, with the memory that they hold."""
        while len(self.workers) > 1:
            self.workers.pop().shutdown(kill_workers=True)
        return self.workers[0] if self.workers else None

    def close(self) -> None:
        while self.workers:
            self.workers.pop().shutdown(kill_workers=True)


def start_worker(module: str) -> Started:
    """Return an executor of one process, and its first task, which is to import a module."""
    from loky import ProcessPoolExecutor

    with ExitStack() as restore:
        # Ctrl+C reaches every process of the terminal, and each would print a traceback. A process that is
        # started while the signal is ignored ignores it from its first instruction.
        if threading.current_thread() is threading.main_thread():
            restore.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.SIG_IGN))
        worker = ProcessPoolExecutor(
            1, env=ONE_THREAD, timeout=IDLE_SECONDS, initializer=_follow, initargs=(os.getpid(),)
        )
        # The first task is what starts the process.
        return worker, worker.submit(_warm_up, module)


def _warm_up(module: str) -> None:
    # Libraries make a great many objects that last, and the collector would search them for garbage again and again.
    gc.disable()
    # scikit-learn loads pandas if it can, for the sake of data frames, and we never hand it one.
    sys.modules["pandas"] = None  # type: ignore[assignment]
    import_module(module)
    del sys.modules["pandas"]
    gc.freeze()
    gc.enable()


def _follow(build: int) -> None:
    from loky import process_executor

    def watch() -> None:
        while os.getppid() == build:
            time.sleep(WATCH_SECONDS)
        os._exit(1)

    # Where psutil is installed, loky takes the tables that a worker keeps on purpose for a leak, and restarts it.
    process_executor._USE_PSUTIL = False
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()
