"""Writing a new report: all of it or none, and over nothing."""

import shutil
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

from flatwords.errors import FlatwordsError
from flatwords.files import write_whole
from flatwords.privacy.gitignore import start_allow_list

SETTINGS = "content/report.toml"
OPTIONAL = ".gitattributes"
"""A repository that was just cloned may well have this already."""


def refuse_existing_report(folder: Path) -> None:
    """Raise an error unless a report can be started in this folder."""
    if folder.exists() and not folder.is_dir():
        raise FlatwordsError(f"{folder} is a file, and a report needs a folder. Choose another name.")
    if (folder / SETTINGS).exists():
        raise FlatwordsError(
            f"{folder} holds a report already, so it was left alone. "
            "Choose another folder, or edit its content/report.toml and build it."
        )


def write_new(folder: Path, files: Mapping[str, bytes], sources: list[Path], inputs: list[Path]) -> list[str]:
    """Write the files and a .gitignore that keeps out `sources` and `inputs`. Returns notes for the author."""
    present = [name for name in files if (folder / name).exists() or (folder / name).is_symlink()]
    differing = [name for name in present if not _holds(folder / name, files[name])]
    if in_the_way := [name for name in differing if name != OPTIONAL]:
        raise FlatwordsError(
            f"{folder} already has {', '.join(in_the_way)}, so nothing was written. "
            "Choose another folder, or move those away."
        )
    notes = []
    if differing:
        lines = [line for line in files[OPTIONAL].decode().splitlines() if line and line[0] != "#"]
        notes.append(f"Your {OPTIONAL} was left as it is. Add to it: {', '.join(lines)}")
    with ExitStack() as undo:
        for name in files.keys() - {*present, SETTINGS}:
            _create(folder / name, files[name], undo)
        notes += start_allow_list(folder, files, sources, inputs)
        # Last, since it makes the folder a report. Until then, the same command finishes what a kill cut short.
        _create(folder / SETTINGS, files[SETTINGS], undo)
        undo.pop_all()
    return notes


def _holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.read_bytes() == content


def _create(path: Path, content: bytes, undo: ExitStack) -> None:
    for parent in reversed(path.parents):
        if not parent.exists():
            parent.mkdir()
            undo.callback(shutil.rmtree, parent, ignore_errors=True)
    write_whole(path, content)
    undo.callback(path.unlink)
