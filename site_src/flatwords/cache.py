"""The user's cache: downloads, and rendered figures and pages that can be made again."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import platformdirs

from flatwords.files import digest, write_whole

KEPT_DAYS = 30


def cache_folder() -> Path:
    """Return the folder that FLATWORDS_CACHE names, or else the system's cache folder for this user."""
    return Path(os.environ.get("FLATWORDS_CACHE") or platformdirs.user_cache_dir("flatwords"))


def cached(key: Any, make: Callable[[], bytes]) -> bytes:
    """Return the bytes cached under `key`, calling `make` on a miss. The key must cover all of its inputs."""
    path = cache_folder() / "made" / digest(key)
    with suppress(OSError):
        checksum, _, content = path.read_bytes().partition(b"\n")
        if checksum == digest(content).encode():
            return content
    content = make()
    with suppress(OSError):  # A full or read-only cache must not fail the build.
        write_whole(path, digest(content).encode() + b"\n" + content)
    return content


def forget_old() -> None:
    """Delete cached renderings older than KEPT_DAYS. Each edit to a figure adds one."""
    oldest = time.time() - KEPT_DAYS * 24 * 3600
    with suppress(OSError):
        for path in (cache_folder() / "made").iterdir():
            if path.stat().st_mtime < oldest:
                path.unlink()
