"""Settings of Python's garbage collector, for the processes that Flatwords itself starts."""

import atexit
import gc


def collect_rarely() -> None:
    """Spare the collector most of its passes over the libraries and the parsed results, which hold no garbage.

    With Numba loaded, the passes at exit alone take a second.
    """
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
