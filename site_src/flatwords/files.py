"""File helpers: reproducible JSON and hashes, atomic writes, and a report's git-ignored folder."""

import hashlib
import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from flatwords.errors import FlatwordsError

PRIVATE_FOLDER = ".flatwords"
DRAFTS = ".flatwords-[0-9]*-*"
"""What a process that is killed in `write_whole` leaves behind."""
RENAME_WAITS_SECONDS = (0.05, 0.1, 0.2, 0.4, 0.8)


def json_text(value: Any) -> str:
    """Return compact JSON. A non-finite number is refused, as browsers would refuse it."""
    return json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))


def toml_text(value: str | list[str] | dict[str, str]) -> str:
    """Write a value for a TOML file. JSON's strings and lists will do, but for one character that JSON lets stand."""
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key} = {toml_text(text)}' for key, text in value.items())} }}"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def digest(value: Any) -> str:
    """Return the SHA-256 of bytes, or of any value that JSON can hold."""
    return hashlib.sha256(value if isinstance(value, bytes) else json_text(value).encode()).hexdigest()


def rename(source: Path, target: Path) -> None:
    """Move a file or folder, replacing any file at `target`.

    Windows refuses while a virus scanner or an editor has either open, so a refusal is retried briefly.
    """
    for seconds in RENAME_WAITS_SECONDS:
        try:
            source.replace(target)
            return
        except PermissionError:
            time.sleep(seconds)
    source.replace(target)


def write_whole(path: Path, content: str | bytes) -> None:
    """Write by rename: a reader sees the old file or the new one, never part of either."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".flatwords-{os.getpid()}-{path.name}")
    try:
        with naming(path):
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
            rename(draft, path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Blame `path` for a failure in the block. A full disk names no file, and a draft's name helps nobody."""
    try:
        yield
    except OSError as error:
        error.filename = str(path)
        raise


def private_folder(report_root: Path) -> Path:
    """Create and return a report's `.flatwords/`. Its own .gitignore hides it from any repository."""
    folder = report_root / PRIVATE_FOLDER
    if not (folder / ".gitignore").is_file():
        write_whole(folder / ".gitignore", "*\n")
    return folder


def keep_original(report_root: Path, path: Path) -> Path:
    """Copy a file into `.flatwords/originals/` before it is rewritten, and return the copy's path.

    No earlier copy is overwritten: other content under the same name becomes words.2.csv, words.3.csv and so on.
    """
    folder, content = private_folder(report_root) / "originals", path.read_bytes()
    names = (path.name if number == 1 else f"{path.stem}.{number}{path.suffix}" for number in count(1))
    copies = (folder / name for name in names)
    copy = next(copy for copy in copies if not copy.exists() or copy.read_bytes() == content)
    write_whole(copy, content)
    return copy


def content_digest(file: Path | bytes) -> str:
    """Hash a file so that a checkout with Windows line ends gives the same answer."""
    content = file.read_bytes() if isinstance(file, Path) else file
    # Looking for one byte is many times faster than replacing nothing.
    is_windows_text = b"\r" in content and b"\0" not in content
    return digest(content.replace(b"\r\n", b"\n") if is_windows_text else content)


def files_under(folder: Path) -> list[Path]:
    """List a folder's files in one order on every system, without hidden files and Python's caches."""
    found = {path.relative_to(folder).parts: path for path in folder.rglob("*") if path.is_file()}
    return [
        found[parts]
        for parts in sorted(found)
        if not any(part.startswith(".") or part == "__pycache__" for part in parts)
    ]


def read_text(path: Path) -> str:
    """Read an author's UTF-8 file. Any other encoding is an error that names the line."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise FlatwordsError(
            f"{path}:{line}: this is not UTF-8 text. Save the file again as UTF-8."
        ) from error
