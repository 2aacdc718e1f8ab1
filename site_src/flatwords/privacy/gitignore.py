"""The block of a report's .gitignore that ignores everything but an allow-list of files.

The block comes first, because git obeys the last line that matches and the author's own lines must win.
"""

import os
import re
import shutil
import subprocess
import unicodedata
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from flatwords.files import keep_original, write_whole

BEGIN = "# BEGIN Flatwords"
END = "# END Flatwords"
BLOCK = re.compile(rf"(?ms)^{BEGIN}\b.*?^{END}\b[^\n]*\n?")
HEADER = f"""{BEGIN}: each build rewrites this block.
# Git ignores everything here but the site and what a clone needs to build it.
# To commit something else, add a line such as !/notes.md below the block."""

WORKFLOW = ".github/workflows/pages.yml"
# Listed whether they exist or not, so that adding one needs no build.
PROJECT_FILES = (".gitattributes", ".gitignore", WORKFLOW, "LICENSE", "README.md", "content/report.toml")
README_OR_LICENCE = re.compile(r"(readme|licen[cs]e|copying)(\.(md|txt|rst))?", re.IGNORECASE)


def start_allow_list(
    folder: Path, names: Iterable[str], sources: list[Path], inputs: list[Path]
) -> list[str]:
    """Give a new report a block that allows the files of these `names`, and return notes for the author.

    Its `sources`, and the `inputs` that `new` copied from, stay ignored even in a folder that is left open.
    """
    root = folder.resolve()
    opened = project_folders(root)
    originals = [name for name in names_inside(root, inputs) if name.partition("/")[0] in opened]
    return add_block(root, render_block(root, [root / name for name in names], sources), opened, originals)


def render_block(root: Path, files: Iterable[Path] = (), sources: Iterable[Path] = ()) -> str:
    """Write a block that allows `files`, the README, the licence and git's own files, but none of the `sources`."""
    private = {path for source in sources for path in (source, source.resolve())}
    other_spellings = [path for path in root.iterdir() if README_OR_LICENCE.fullmatch(path.name)]
    files = [*files, *other_spellings, *(root / name for name in PROJECT_FILES)]
    # A line that allowed a folder would allow all that it holds.
    public = [path for path in files if not path.is_dir() and path.resolve() not in private]
    lines = [HEADER, "/*"]
    for name in names_inside(root, public):
        for parent in reversed(PurePosixPath(name).parents[:-1]):
            lines += [f"!{_pattern(str(parent))}/", f"{_pattern(str(parent))}/*"]
        # Git on macOS compares names in composed form, however the disk spells them.
        lines += [f"!{_pattern(name)}", f"!{_pattern(unicodedata.normalize('NFC', name))}"]
    # Named outright, so that they stay ignored in a folder that the author opens.
    lines += map(_pattern, names_inside(root, private))
    return "\n".join([*dict.fromkeys(lines), END, ""])


def allowed_by(block: str, names: Iterable[str]) -> list[str]:
    """Return those of the names that a block allows."""
    lines = set(block.splitlines())
    return [name for name in names if f"!{_pattern(name)}" in lines]


def add_block(root: Path, block: str, opened: list[str], ignored: list[str]) -> list[str]:
    """Put a block above the author's lines, and return notes for them.

    Below it go lines that leave the `opened` folders open and keep `ignored` ignored. Those are then the author's.
    """
    path = root / ".gitignore"
    notes = [
        "Git now ignores all in this folder but the site and what a clone needs to build it; see .gitignore."
    ]
    if path.is_file():
        copy = keep_original(root, path).relative_to(root)
        notes[0] += f" Its earlier lines still apply, and the original is kept as {copy}."
    if opened:
        notes.append(
            f"Git already tracks files in {', '.join(opened)}, so it will still add new files there. "
            "To stop that, delete their lines below the block in .gitignore."
        )
    exceptions = [*(f"!{_pattern(name)}/\n" for name in opened), *(f"{_pattern(name)}\n" for name in ignored)]
    write_lines(path, block + "".join(exceptions) + BLOCK.sub("", read_lines(path)))
    return notes


def project_folders(root: Path) -> list[str]:
    """Name the top-level folders in which git tracks another project's files."""
    tops = {
        name.partition("/")[0] for name in ask_git(root, "ls-files") if "/" in name and name.isprintable()
    }
    return sorted(tops - {"content", "output", ".github"})


def names_inside(root: Path, paths: Iterable[Path]) -> list[str]:
    """Name the paths that lie inside `root`, in order. A name with a line break cannot be a pattern."""
    absolute = (Path(os.path.normpath(path.absolute())) for path in paths)
    names = {path.relative_to(root).as_posix() for path in absolute if root in path.parents}
    return sorted(name for name in names if name.splitlines() == [name])


def ask_git(root: Path, *arguments: str, stdin: str = "") -> list[str]:
    """Return the names that a git command lists, or none if there is no git or no repository."""
    if not shutil.which("git") or not any((folder / ".git").exists() for folder in (root, *root.parents)):
        return []
    # A repository's core.fsmonitor setting names a program, which building a report must not run.
    command = ["git", "-C", str(root), "-c", "core.fsmonitor=", *arguments, "-z"]
    listed = subprocess.run(command, input=stdin.encode(), capture_output=True).stdout
    return os.fsdecode(listed).split("\0")[:-1]


def read_lines(path: Path) -> str:
    """Read a file, if there is one, so that `write_lines` gives back the same bytes whatever its encoding."""
    return path.read_bytes().decode("utf-8-sig", "surrogateescape") if path.is_file() else ""


def write_lines(path: Path, text: str) -> None:
    """Write what `read_lines` read."""
    write_whole(path, text.encode("utf-8", "surrogateescape"))


def _pattern(name: str) -> str:
    return "/" + re.sub(r"[\[\]*?\\ ]", r"\\\g<0>", name)
