"""Text for the terminal: counts, commands to paste, and quotations from a file."""

import os
import shlex
import subprocess
from collections.abc import Iterable
from itertools import islice


def say(lines: Iterable[str]) -> None:
    """Print lines that hold a file's words, which must not be able to send commands to the terminal."""
    for line in lines:
        print("".join(sign if sign.isprintable() else ascii(sign)[1:-1] for sign in line), flush=True)


def counted(count: int, noun: str) -> str:
    """Write "1 map" or "2 maps"."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def pasteable(*words: str) -> str:
    """Join words, quoted for this system's shell."""
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def shorten(text: str, length: int = 40) -> str:
    """Make some of a file's own text fit to quote in a message."""
    shown = "".join(character if character.isprintable() else "?" for character in text[:length])
    return shown + "…" * (len(text) > length)


def listing(items: Iterable[str], most: int) -> str:
    """Join the first few items with commas, and show by an ellipsis that there are more."""
    first = list(islice(items, most + 1))
    return ", ".join(first[:most]) + ", …" * (len(first) > most)
