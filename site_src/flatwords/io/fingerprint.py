"""What a source's files hold, as one hash that results are keyed on."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from flatwords.cache import cache_folder
from flatwords.files import digest, write_whole
from flatwords.io.documents import read_documents
from flatwords.io.unpack import open_unpacked

SHA256_DIGITS = 64


def fingerprint(files: Sequence[Path], remember: bool = True) -> str:
    """Return the SHA-256 of a file's unpacked content, or for several files the SHA-256 of theirs.

    A file is read again only when its size or time has changed. With `remember` off, nothing is written.
    """
    hashes = [_folder_hash(file) if file.is_dir() else _file_hash(file, remember) for file in files]
    return hashes[0] if len(hashes) == 1 else digest(hashes)


def _folder_hash(folder: Path) -> str:
    return digest([(name, digest(content)) for name, content in read_documents(folder)])


def _file_hash(path: Path, remember: bool) -> str:
    status = path.stat()
    stamp = cache_folder() / "stamps" / digest(bytes(path.resolve()))
    # The inode and change time catch a file swapped for another of the same size and date, as unzipping does.
    state = f"1 {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"
    with suppress(OSError, ValueError):
        recorded_state, recorded_hash = stamp.read_text("ascii").split("\n")
        if recorded_state == state and len(bytes.fromhex(recorded_hash)) * 2 == SHA256_DIGITS:
            return recorded_hash
    with open_unpacked(path) as stream:
        found = hashlib.file_digest(stream, "sha256").hexdigest()
    if remember:
        with suppress(OSError):  # Without a stamp the next build is slower, and no less right.
            write_whole(stamp, f"{state}\n{found}")
    return found
