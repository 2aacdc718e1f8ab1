"""Keeping a report's .gitignore to the files that belong in its repository: the site, and what builds it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from flatwords.config.report import Report, load_report
from flatwords.errors import FlatwordsError
from flatwords.io.pinned import pin_record, record_path
from flatwords.io.sources import find_files, resolve_source
from flatwords.languages import message_files
from flatwords.pipeline import experiment_code, store
from flatwords.pipeline.sources import RECORD, space_source
from flatwords.privacy import gitignore
from flatwords.privacy.gitignore import allowed_by, ask_git, names_inside, read_lines, render_block
from flatwords.site.inputs import IMAGES, chapter_files
from flatwords.site.publish import published_files
from flatwords.terminal import pasteable

# Comments that `new` has written since 0.1. Any one of them shows that it made the report.
STARTER_COMMENTS = {
    ".gitignore": "# Commit content/results/ and output/",
    ".gitattributes": "# The same bytes on every system, so that a checkout on Windows recomputes nothing.",
    gitignore.WORKFLOW: "# Publishes output/ as you committed it.",
}
STARTER_SETTINGS = "# This file says what the report is called and what is computed."
MOST_NAMED = 20


@contextmanager
def allow_list_refreshed(folder: Path, output: Path) -> Iterator[None]:
    """Refresh the block after the enclosed build, whether it succeeds or fails."""
    built = False
    try:
        yield
        built = True
    finally:
        try:
            _refresh(folder.resolve(), output.resolve(), built)
        except OSError as error:
            print(
                f"{folder / '.gitignore'} could not be updated ({error.strerror}). Build again before you commit."
            )


def made_by_new(root: Path) -> bool:
    """Tell whether `flatwords new` started the report in a folder, by the comments that it writes."""
    if not (settings := read_lines(root / "content/report.toml")):
        return False
    if any(comment in read_lines(root / name) for name, comment in STARTER_COMMENTS.items()):
        return True
    # With only this sign, content/ may have been copied into a project whose .gitignore is not the report's.
    return STARTER_SETTINGS in settings and not (root / ".gitignore").exists()


def _refresh(root: Path, output: Path, built: bool) -> None:
    path = root / ".gitignore"
    text = read_lines(path)
    if found := gitignore.BLOCK.search(text):
        # If the report has a mistake that stops its files being listed, the last block stands.
        with suppress(FlatwordsError):
            block = _block(root, output, None if built else found[0])
            if block.splitlines() != found[0].splitlines():
                gitignore.write_lines(path, text.replace(found[0], block, 1))
    elif gitignore.BEGIN in text:
        print(f'{path} has lost its "{gitignore.END}" line. Put it back, or git will miss new files.')
    elif made_by_new(root):
        print(*_add_first_block(root, output, built, text), sep="\n")


def _add_first_block(root: Path, output: Path, built: bool, text: str) -> Iterator[str]:
    """Add the block to a report that 0.1 started, and say what git may already hold."""
    try:
        complete, block = _block(root, output), _block(root, output, None if built else "")
    except FlatwordsError:
        complete, block = None, render_block(root)
    # 0.1 wrote its own .gitignore only where the folder had none, so that folder is no larger project.
    opened = gitignore.project_folders(root) if text and STARTER_COMMENTS[".gitignore"] not in text else []
    # The block would override the author's wish to keep content/ private, if it is stated outside this file.
    hidden = ask_git(root, "check-ignore", "--stdin", stdin="content\0")
    yield from gitignore.add_block(root, block, opened, hidden)
    yield (
        "If you have committed this report before, git's history may hold private data: your list and layout "
        "with all their columns, ids, unused results, drafts, and any other file that lay in the folder. "
        "To erase it, remove those files with `git filter-repo --invert-paths --path FILE` and force-push, "
        "or start a new repository. Treat whatever was pushed to a public one as seen."
    )
    tracked = ask_git(root, "ls-files", "--cached", "--ignored", "--exclude-standard")
    needless = sorted(set(tracked).difference(allowed_by(complete, tracked))) if complete else []
    if held := [name for name in needless if name.isprintable() and (root / name).exists()]:
        yield "Git still tracks files that the report does not need. To untrack and keep them, run:"
        yield "  " + pasteable("git", "-C", str(root), "rm", "--cached", "--", *held[:MOST_NAMED])
    yield "After a successful build, `git ls-files -ci --exclude-standard` lists all that git need not track."
    if any((root / "content/chapters").glob("*/**/*.md")):
        yield "Chapters in subfolders of content/chapters now count as drafts. Move one up to publish it."


def _block(root: Path, output: Path, earlier: str | None = None) -> str:
    """Write the block for a report as it stands.

    After a failed build, pass the `earlier` block: only the results and lists that it allowed stay allowed,
    since the build may not have removed unused results or private columns from the others.
    """
    report = load_report(root)
    files, sources = _data_files(report), list(_source_files(report))
    if earlier is not None:
        files = [root / name for name in allowed_by(earlier, names_inside(root, files))]
    pinned = [path for path in sources if _is_pinned_model(path)]
    files += [*pinned, *map(record_path, pinned), *chapter_files(report), *experiment_code.code_files(report)]
    files += message_files(report.settings.language, report.content)
    files = [report.content / name for name in names_inside(report.content, files)]
    for site in {root / "output", output}:
        names = published_files(site)
        files += [site / name for name in (*names, "CNAME")]
        files += [report.content / name for name in names if name.startswith(f"{IMAGES}/")]
    # A source stays private even if report.toml also names it as a list.
    return render_block(root, files, set(sources).difference(pinned))


def _data_files(report: Report) -> list[Path]:
    """List the saved results, and the lists, layouts and experiment inputs that report.toml names."""
    settings = report.settings
    names = [
        f"results/{RECORD}",
        experiment_code.RECORD,
        settings.blocked_words,
        *(words.file for words in settings.words.values()),
        *(study.coords for study in settings.maps.values()),
        *(name for experiment in settings.experiments.values() for name in experiment.files),
    ]
    files = [report.file(name) for name in names if name]
    for _, path in store.saved_files(store.results_folder(report)):
        files += [path, *store.parts_of(path)]
    return files


def _source_files(report: Report) -> Iterator[Path]:
    settings = report.settings
    sources = [space_source(report, space) for space in settings.spaces]
    sources += [
        resolve_source(name, report.content) for one in settings.experiments.values() for name in one.sources
    ]
    for source in sources:
        if source.path:
            yield from filter(None, [source.path, source.labels, *(find_files(source, None) or ())])


def _is_pinned_model(path: Path) -> bool:
    with suppress(FlatwordsError):
        return path.suffix == ".npz" and bool(pin_record(path))
    return False
