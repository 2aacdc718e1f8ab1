"""The user's cache: downloads, and rendered figures and pages that can be made again."""

import json
import os
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import platformdirs

from flatwords.files import digest, json_text, write_whole

KEPT_DAYS = 30


def cache_folder() -> Path:
    """Return the folder that FLATWORDS_CACHE names, or else the system's cache folder for this user."""
    return Path(os.environ.get("FLATWORDS_CACHE") or platformdirs.user_cache_dir("flatwords"))


def cached(key: Any, make: Callable[[], bytes]) -> bytes:
    """Return the bytes cached under `key`, calling `make` on a miss. The key must cover all of its inputs."""
    with suppress(OSError, LookupError):
        return _read(key)
    return _write(key, make())


def cached_files(key: Any, make: Callable[[], dict[str, bytes]]) -> dict[str, bytes]:
    """Do what `cached` does for several files, by name. A file that many keys share is stored once."""
    with suppress(OSError, LookupError):
        return {name: _read(checksum) for name, checksum in json.loads(_read(key)).items()}
    files = make()
    checksums = {name: digest(content) for name, content in files.items()}
    for name, checksum in checksums.items():
        cached(checksum, partial(files.__getitem__, name))
    _write(key, json_text(checksums).encode())
    return files


def _read(key: Any) -> bytes:
    checksum, _, content = _path(key).read_bytes().partition(b"\n")
    if checksum != digest(content).encode():
        raise LookupError(key)
    return content


def _write(key: Any, content: bytes) -> bytes:
    with suppress(OSError):  # A full or read-only cache must not fail the build.
        write_whole(_path(key), digest(content).encode() + b"\n" + content)
    return content


def _path(key: Any) -> Path:
    return cache_folder() / "made" / digest(key)


def forget_old() -> None:
    """Delete cached renderings older than KEPT_DAYS. Each edit to a figure adds one."""
    oldest = time.time() - KEPT_DAYS * 24 * 3600
    with suppress(OSError):
        for path in (cache_folder() / "made").iterdir():
            if path.stat().st_mtime < oldest:
                path.unlink()
