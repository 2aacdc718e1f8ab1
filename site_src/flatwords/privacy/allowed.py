"""Which of a report's files belong in its repository: the site, and what a clone needs to build it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from flatwords.config.report import Report
from flatwords.errors import FlatwordsError
from flatwords.io.pinned import pin_record, record_path
from flatwords.io.sources import find_files, resolve_source
from flatwords.languages import message_files
from flatwords.pipeline import experiment_code, store
from flatwords.pipeline.sources import RECORD, space_source
from flatwords.site.inputs import IMAGES, chapter_files
from flatwords.site.publish import published_files

WORKFLOW = ".github/workflows/pages.yml"
# Listed whether they exist or not, so that adding one needs no build.
PROJECT_FILES = (".gitattributes", ".gitignore", WORKFLOW, "LICENSE", "README.md", "content/report.toml")
README_OR_LICENCE = re.compile(r"(readme|licen[cs]e|copying)(\.(md|txt|rst))?", re.IGNORECASE)


def project_files(root: Path) -> list[Path]:
    """List report.toml, the workflow, git's own files, and the README and licence."""
    other_spellings = [path for path in root.iterdir() if README_OR_LICENCE.fullmatch(path.name)]
    return [*(root / name for name in PROJECT_FILES), *other_spellings]


def site_files(root: Path, output: Path) -> Iterator[Path]:
    """Yield the files of the site in `output`, its CNAME, and the originals of its pictures."""
    for name in published_files(output):
        yield output / name
        if name.startswith(f"{IMAGES}/"):
            yield root / "content" / name
    yield output / "CNAME"


def authored_files(report: Report) -> Iterator[Path]:
    """Yield the published chapters, the messages and experiments in use, and the pinned models."""
    yield from chapter_files(report)
    yield from message_files(report.settings.language, report.content)
    yield from experiment_code.code_files(report)
    for path in _sources(report):
        if _is_pinned_model(path):
            yield from (path, record_path(path))


def data_files(report: Report) -> list[Path]:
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
    results = [
        file
        for _, path in store.saved_files(report.file("results"))
        for file in (path, *store.parts_of(path))
    ]
    return [*(report.file(name) for name in names if name), *results]


def private_sources(report: Report) -> list[Path]:
    """List the vector, text and label files. They stay private even if report.toml also names one as a list."""
    return [path for path in _sources(report) if not _is_pinned_model(path)]


def _sources(report: Report) -> Iterator[Path]:
    settings = report.settings
    sources = [space_source(report, space) for space in settings.spaces]
    sources += [
        resolve_source(name, report.content) for one in settings.experiments.values() for name in one.sources
    ]
    for source in sources:
        if source.path:
            yield from filter(None, [source.path, source.labels])
            yield from find_files(source, None) or ()


def _is_pinned_model(path: Path) -> bool:
    with suppress(FlatwordsError):
        return path.suffix == ".npz" and bool(pin_record(path))
    return False
