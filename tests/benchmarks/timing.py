"""Timing a command, with the peak memory of it and its workers together."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass

import psutil

POLL_SECONDS = 0.05
CENSUS_SECONDS = 0.5
"""Listing a process's children is slow, and takes that time from a command that uses every core."""


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float

    def __add__(self, later):
        return Cost(self.seconds + later.seconds, max(self.megabytes, later.megabytes))

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def python(*arguments, executable=sys.executable, **environment):
    """Run Python with these arguments and extra environment variables, and return what it cost."""
    variables = os.environ | {name: str(value) for name, value in environment.items()}
    with tempfile.TemporaryFile("w+") as output:
        started, peak = time.perf_counter(), 0
        process = psutil.Popen(
            [executable, *map(str, arguments)], env=variables, stdout=output, stderr=subprocess.STDOUT
        )
        family, listed = [process], started
        while process.poll() is None:
            with suppress(psutil.Error):
                if time.perf_counter() - listed > CENSUS_SECONDS:
                    family, listed = [process, *process.children(recursive=True)], time.perf_counter()
                peak = max(peak, sum(map(_resident, family)))
                process.wait(POLL_SECONDS)
        seconds = time.perf_counter() - started
        if process.returncode:
            output.seek(0)
            sys.exit(f"{arguments} failed:\n{output.read()}")
    return Cost(seconds, peak / 1e6)


def _resident(process):
    try:
        return process.memory_info().rss
    except psutil.NoSuchProcess:
        return 0


def flatwords_command(*arguments, **environment):
    return python("-m", "flatwords", *arguments, **environment)


def show(work, ours, peer=None, remark=""):
    ratio = f"{peer.seconds / ours.seconds:.1f}x" if peer else ""
    print(f"| {work} | {ours} | {peer or ''} | {ratio} | {remark} |", flush=True)
