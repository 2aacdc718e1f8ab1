"""The block of a report's .gitignore that ignores everything but an allow-list of files.

The block comes first, because git obeys the last line that matches and the author's own lines must win.
"""

import os
import re
import shutil
import subprocess
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

from flatwords.config.report import load_report
from flatwords.errors import FlatwordsError
from flatwords.files import keep_original, write_whole
from flatwords.privacy import allowed
from flatwords.terminal import pasteable

BEGIN = "# BEGIN Flatwords"
END = "# END Flatwords"
BLOCK = re.compile(rf"(?ms)^{BEGIN}\b.*?^{END}\b[^\n]*\n?")
HEADER = f"""{BEGIN}: each build rewrites this block.
# Git ignores everything here but the site and what a clone needs to build it.
# To commit something else, add a line such as !/notes.md below the block."""

# Comments that `new` has written since 0.1. Any one of them shows that it made the report.
OLD_GITIGNORE = "# Commit content/results/ and output/"
STARTER_COMMENTS = {
    ".gitignore": OLD_GITIGNORE,
    ".gitattributes": "# The same bytes on every system, so that a checkout on Windows recomputes nothing.",
    allowed.WORKFLOW: "# Publishes output/ as you committed it.",
}
STARTER_SETTINGS = "# This file says what the report is called and what is computed."
MOST_NAMED = 20


def start_allow_list(folder: Path, inputs: Iterable[Path | None]) -> list[str]:
    """Give a new report its block, and return notes for the author.

    `inputs` are the files that `new` copied from. They stay ignored even in a folder that is left open.
    """
    root = folder.resolve()
    own_lines, opened = BLOCK.sub("", _read(root / ".gitignore")), _project_folders(root)
    originals = [name for name in _relative(root, filter(None, inputs)) if name.partition("/")[0] in opened]
    notes = _back_up(root) + _on_open_folders(opened)
    _write(root, _block(root, root / "output") + _exceptions(opened, originals) + own_lines)
    return notes


@contextmanager
def allow_list_refreshed(folder: Path, output: Path) -> Iterator[None]:
    """Refresh the block after the enclosed build, whether it succeeds or fails."""
    built = False
    try:
        yield
        built = True
    finally:
        try:
            notes = _refresh(folder.resolve(), output.resolve(), built)
        except OSError as error:
            notes = [
                f"{folder / '.gitignore'} could not be updated ({error.strerror}). Check what you commit."
            ]
        for note in notes:
            print(note, flush=True)


def _refresh(root: Path, output: Path, built: bool) -> list[str]:
    text = _read(root / ".gitignore")
    if found := BLOCK.search(text):
        # If the report has a mistake that stops its files being listed, the last block stands.
        with suppress(FlatwordsError):
            block = _block(root, output, None if built else found[0])
            if block.splitlines() != found[0].splitlines():
                _write(root, text[: found.start()] + block + text[found.end() :])
        return []
    if BEGIN in text:
        return [f'{root / ".gitignore"} has lost its "{END}" line. Put it back, or git will miss new files.']
    return _upgrade(root, output, built, text) if made_by_new(root) else []


def made_by_new(root: Path) -> bool:
    """Tell whether `flatwords new` started the report in a folder, by the comments that it writes."""
    if not (root / "content/report.toml").is_file():
        return False
    if any(comment in _read(root / name) for name, comment in STARTER_COMMENTS.items()):
        return True
    # With only this sign, content/ may have been copied into a project whose .gitignore is not the report's.
    return STARTER_SETTINGS in _read(root / "content/report.toml") and not (root / ".gitignore").exists()


def _upgrade(root: Path, output: Path, built: bool, text: str) -> list[str]:
    """Add the block to a report that has none, and say what git may already hold."""
    try:
        complete, block = _block(root, output), _block(root, output, None if built else "")
    except FlatwordsError:
        complete, block = None, _render(root, allowed.project_files(root), [])
    # 0.1 wrote its own .gitignore only where the folder had none, so that folder is no larger project.
    opened = _project_folders(root) if text and OLD_GITIGNORE not in text else []
    # The block would override the author's wish to keep content/ private, if it is stated outside this file.
    hidden = _git(root, "check-ignore", "--stdin", stdin="content\0")
    notes = _back_up(root)
    _write(root, block + _exceptions(opened, hidden) + text)
    held = [
        name
        for name in _git(root, "ls-files", "--cached", "--ignored", "--exclude-standard")
        if complete
        and f"!{_pattern(name)}\n" not in complete
        and name.isprintable()
        and (root / name).exists()
    ]
    return [*notes, *_on_open_folders(opened), *_on_history(root, held)]


def _block(root: Path, output: Path, earlier: str | None = None) -> str:
    """Write the block for a report as it stands.

    After a failed build, pass the `earlier` block: only the results and lists that it allowed stay allowed,
    since the build may not have removed unused results or private columns from the others.
    """
    report = load_report(root)
    data = allowed.data_files(report)
    if earlier is not None:
        known = set(earlier.splitlines())
        data = [root / name for name in _relative(root, data) if f"!{_pattern(name)}" in known]
    content = _relative(report.content, [*allowed.authored_files(report), *data])
    files = [*allowed.project_files(root), *(report.content / name for name in content)]
    for site in {root / "output", output}:
        files += allowed.site_files(root, site)
    return _render(root, files, allowed.private_sources(report))


def _render(root: Path, files: list[Path], sources: list[Path]) -> str:
    private = {source.resolve() for source in sources}
    # A line that allowed a folder would allow all that it holds.
    public = [path for path in files if not path.is_dir() and path.resolve() not in private]
    lines = [HEADER, "/*"]
    for name in _relative(root, public):
        for parent in reversed(PurePosixPath(name).parents[:-1]):
            lines += [f"!{_pattern(str(parent))}/", f"{_pattern(str(parent))}/*"]
        # Git on macOS compares names in composed form, however the disk spells them.
        lines += [f"!{_pattern(name)}", f"!{_pattern(unicodedata.normalize('NFC', name))}"]
    # Named outright, so that they stay ignored in a folder that the author opens.
    lines += map(_pattern, _relative(root, [*sources, *private]))
    return "\n".join([*dict.fromkeys(lines), END, ""])


def _relative(root: Path, paths: Iterable[Path]) -> list[str]:
    """Name the paths that lie inside `root`, in order. A name with a line break cannot be a pattern."""
    absolute = (Path(os.path.normpath(path.absolute())) for path in paths)
    names = {path.relative_to(root).as_posix() for path in absolute if root in path.parents}
    return sorted(name for name in names if name.splitlines() == [name])


def _pattern(name: str) -> str:
    return "/" + re.sub(r"[\[\]*?\\ ]", r"\\\g<0>", name)


def _project_folders(root: Path) -> list[str]:
    """Name the top-level folders in which git tracks another project's files."""
    tops = {name.partition("/")[0] for name in _git(root, "ls-files") if "/" in name and name.isprintable()}
    return sorted(tops - {"content", "output", ".github"})


def _exceptions(opened: list[str], ignored: list[str]) -> str:
    """Lines for below the block. From then on they are the author's."""
    return "".join(
        [*(f"!{_pattern(name)}/\n" for name in opened), *(f"{_pattern(name)}\n" for name in ignored)]
    )


def _back_up(root: Path) -> list[str]:
    note = (
        "Git now ignores all in this folder but the site and what a clone needs to build it; see .gitignore."
    )
    if not (root / ".gitignore").is_file():
        return [note]
    copy = keep_original(root, root / ".gitignore").relative_to(root)
    return [f"{note} Its earlier lines still apply, and the original is kept as {copy}."]


def _on_open_folders(opened: list[str]) -> list[str]:
    if not opened:
        return []
    return [
        f"Git already tracks files in {', '.join(opened)}, so it will still add new files there. "
        "To stop that, delete their lines below the block in .gitignore."
    ]


def _on_history(root: Path, held: list[str]) -> Iterator[str]:
    yield (
        "If you have committed this report before, git's history may hold private data: your list and layout "
        "with all their columns, ids, unused results, drafts, and any other file that lay in the folder. "
        "To erase it, remove those files with `git filter-repo --invert-paths --path FILE` and force-push, "
        "or start a new repository. Treat whatever was pushed to a public one as seen."
    )
    if held:
        yield "Git still tracks files that the report does not need. To untrack and keep them, run:"
        yield "  " + pasteable("git", "-C", str(root), "rm", "--cached", "--", *held[:MOST_NAMED])
    yield "After a successful build, `git ls-files -ci --exclude-standard` lists all that git need not track."
    if any((root / "content/chapters").glob("*/**/*.md")):
        yield "Chapters in subfolders of content/chapters now count as drafts. Move one up to publish it."


def _git(root: Path, *arguments: str, stdin: str = "") -> list[str]:
    """Return the names that a git command lists, or none if there is no git or no repository."""
    if not shutil.which("git") or not any((folder / ".git").exists() for folder in (root, *root.parents)):
        return []
    # A repository's core.fsmonitor setting names a program, which building a report must not run.
    command = ["git", "-C", str(root), "-c", "core.fsmonitor=", *arguments, "-z"]
    listed = subprocess.run(command, input=stdin.encode(), capture_output=True).stdout
    return os.fsdecode(listed).split("\0")[:-1]


def _read(path: Path) -> str:
    """Git reads bytes, so whatever the encoding, an author's lines must be written back as they were."""
    return path.read_bytes().decode("utf-8-sig", "surrogateescape") if path.is_file() else ""


def _write(root: Path, text: str) -> None:
    write_whole(root / ".gitignore", text.encode("utf-8", "surrogateescape"))
