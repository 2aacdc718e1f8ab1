"""Writing a new report: all of it or none, and over nothing."""

from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from flatwords.errors import FlatwordsError

OPTIONAL = (".gitattributes",)
"""A repository that was just cloned may well have this already."""


def refuse_existing_report(folder: Path) -> None:
    """Raise an error unless a report can be started in this folder."""
    if folder.exists() and not folder.is_dir():
        raise FlatwordsError(f"{folder} is a file, and a report needs a folder. Choose another name.")
    if (folder / "content" / "report.toml").exists():
        raise FlatwordsError(
            f"{folder} holds a report already, so it was left alone. "
            "Choose another folder, or edit its content/report.toml and build it."
        )


def write_new(folder: Path, files: Mapping[str, bytes]) -> list[str]:
    """Write the files, and return a note for each that the author had already."""
    present = [name for name in files if (folder / name).exists() or (folder / name).is_symlink()]
    differing = [name for name in present if not _holds(folder / name, files[name])]
    if in_the_way := [name for name in differing if name not in OPTIONAL]:
        raise FlatwordsError(
            f"{folder} already has {', '.join(in_the_way)}, so nothing was written. "
            "Choose another folder, or move those away."
        )
    with ExitStack() as undo:
        for name, content in files.items():
            if name not in present:
                _create(folder / name, content, undo)
        undo.pop_all()
    return [
        f"Your {name} was left as it is. Add to it: "
        + ", ".join(line for line in files[name].decode().splitlines() if line and not line.startswith("#"))
        for name in differing
    ]


def _holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.read_bytes() == content


def _create(path: Path, content: bytes, undo: ExitStack) -> None:
    for parent in reversed(path.parents):
        if not parent.exists():
            parent.mkdir()
            undo.callback(_remove_if_empty, parent)
    with path.open("xb") as file:
        undo.callback(path.unlink)
        file.write(content)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
