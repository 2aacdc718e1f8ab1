"""The text files in a folder or an archive."""

import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path, PurePosixPath
from typing import IO

from flatwords.errors import FlatwordsError
from flatwords.io.unpack import open_unpacked, unpacked_name

MAX_TEXT_BYTES = 500_000_000
TEXT_SUFFIXES = {"", ".txt", ".text", ".md", ".rst", ".tokens", ".raw"}
NOT_PROSE = {"readme", "license", "licence", "copying"}


def read_documents(path: Path) -> list[tuple[str, bytes]]:
    """Return each text file's name and content, in the order of their names. A lone file is the only one."""
    documents = []
    bytes_left = MAX_TEXT_BYTES
    try:
        for name, opened in _open_documents(path):
            with opened as stream:
                content = stream.read(bytes_left + 1)
            bytes_left -= len(content)
            if bytes_left < 0:
                raise FlatwordsError(
                    f"{path} holds more than {MAX_TEXT_BYTES // 10**6} MB of text, which is the limit. "
                    "Use part of it, or make the vectors elsewhere and bring those."
                )
            documents.append((name, content))
    except (OSError, EOFError, tarfile.TarError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise FlatwordsError(f"{path} cannot be read ({error}). If it is damaged, get a new copy.") from error
    return sorted(documents)


def _open_documents(path: Path) -> Iterator[tuple[str, AbstractContextManager[IO[bytes]]]]:
    if path.is_dir():
        for file in path.rglob("*"):
            if file.is_file() and _is_text(name := unpacked_name(file.relative_to(path).as_posix())):
                yield name, open_unpacked(file)
    elif path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as zipped:
            for entry in zipped.infolist():
                if not entry.is_dir() and _is_text(entry.filename):
                    yield entry.filename, zipped.open(entry)
    elif {".tar", ".tgz"} & {suffix.lower() for suffix in path.suffixes}:
        with tarfile.open(path) as tarred:
            for member in tarred:
                if member.isfile() and _is_text(member.name) and (stream := tarred.extractfile(member)):
                    yield member.name, stream
    else:
        yield path.name, open_unpacked(path)


def _is_text(name: str) -> bool:
    path = PurePosixPath(name.lower())
    hidden = any(part.startswith((".", "__macosx")) for part in path.parts)
    return path.suffix in TEXT_SUFFIXES and path.stem not in NOT_PROSE and not hidden
