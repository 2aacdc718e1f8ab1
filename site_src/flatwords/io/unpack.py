"""Opening a file's content, whether it is plain or packed as gz, bz2 or zip."""

import bz2
import io
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Any

from flatwords.errors import FlatwordsError

PACKED_ENDINGS = (".gz", ".bz2", ".zip")
GZIP, BZIP2, ZIP = b"\x1f\x8b", b"BZh", b"PK\x03\x04"
BUFFER_BYTES = 1 << 18
PAPERWORK = (".", "readme", "license", "licence", "meta.json")


def unpacked_name(name: str) -> str:
    """Drop the ending of a packed file's name."""
    return name.rpartition(".")[0] if name.lower().endswith(PACKED_ENDINGS) else name


def packing(path: Path) -> bytes | None:
    """Tell how a file is packed by its first bytes, since browsers unpack downloads and keep their names."""
    if path.exists() and not path.is_file():  # A pipe would lose its start each time that it is opened.
        raise FlatwordsError(f"{path} is not an ordinary file. Save its content to a file, and name that.")
    if path.suffix.lower() in (".npz", ".xlsx", ".safetensors"):  # Two are zips inside; one has no magic.
        return None
    with path.open("rb") as file:
        start = file.read(10)
    if start.startswith(BZIP2) and start[4:] != b"1AY&SY":  # Then "BZh" is only the start of a word.
        return None
    return next((magic for magic in (GZIP, BZIP2, ZIP) if start.startswith(magic)), None)


@contextmanager
def open_unpacked(path: Path) -> Iterator[io.BufferedReader]:
    """Stream a file's unpacked bytes. Damage met while reading becomes a FlatwordsError."""
    from isal import igzip, isal_zlib

    faults: Any = (EOFError, zipfile.BadZipFile, zlib.error, isal_zlib.error, OSError)
    try:
        with ExitStack() as stack:
            kind = packing(path)
            raw: Any
            if kind == GZIP:
                raw = igzip.open(path)
            elif kind == BZIP2:
                raw = bz2.open(path)  # noqa: SIM115 (the stack closes it)
            elif kind == ZIP:
                archive = stack.enter_context(zipfile.ZipFile(path))
                raw = _open_member(archive, path)
            else:
                raw = io.FileIO(path)
            yield stack.enter_context(io.BufferedReader(raw, BUFFER_BYTES))
    except faults as error:
        if isinstance(error, OSError) and error.errno:
            raise FlatwordsError(f"{path} cannot be read: {error.strerror}.") from error
        raise FlatwordsError(f"{path} is cut off or damaged ({error}). Download or copy it again.") from error


@contextmanager
def open_seekable(path: Path) -> Iterator[IO[bytes]]:
    """Open a format that cannot be read from front to back, unpacking it to a temporary file if need be."""
    if packing(path) is None:
        with path.open("rb") as file:
            yield file
        return
    with tempfile.TemporaryFile() as file:
        with open_unpacked(path) as stream:
            shutil.copyfileobj(stream, file)
        file.seek(0)
        yield file


def first_bytes(path: Path, count: int = 1 << 16) -> bytes:
    """Return the start of a file's unpacked content, or with -1 all of it."""
    with open_unpacked(path) as stream:
        return stream.read(count)


def content_ending(path: Path) -> str:
    """Return the ending, such as ".csv", of the name that the file would have once unpacked."""
    if packing(path) != ZIP:
        return Path(unpacked_name(path.name)).suffix.lower()
    with open_unpacked(path), zipfile.ZipFile(path) as archive:
        return PurePosixPath(_only_member(archive, path)).suffix.lower()


def _open_member(archive: zipfile.ZipFile, path: Path) -> IO[bytes]:
    try:
        return archive.open(_only_member(archive, path))
    except RuntimeError as error:  # A password, or a compression method that Python lacks.
        raise FlatwordsError(f"{path} cannot be unpacked here ({error}). Unzip it first.") from error


def _only_member(archive: zipfile.ZipFile, path: Path) -> str:
    names = [
        name
        for name in archive.namelist()
        if not name.endswith("/") and not PurePosixPath(name).name.lower().startswith(PAPERWORK)
    ]
    if any(name.endswith("data.pkl") for name in names):
        raise FlatwordsError(
            f"{path} is a PyTorch pickle, which can run code and is never opened. Where you trust it, export "
            'the table with numpy.save("vectors.npy", table.detach().float().numpy()).'
        )
    if len(names) != 1:
        listed = f" ({', '.join(names[:8])})" if names else ""
        raise FlatwordsError(f"{path} holds {len(names)} files{listed}. Unzip it and name the one you want.")
    return names[0]
