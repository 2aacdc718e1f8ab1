"""What a site is made from, as hashes. A rebuild with nothing to do needs only this, so it imports little."""

import re
from pathlib import Path

from flatwords.config.report import Report, Settings
from flatwords.config.validation import NAME
from flatwords.errors import FlatwordsError, raise_problems
from flatwords.files import content_digest, digest, files_under
from flatwords.languages import current_language, message_files
from flatwords.pipeline.view import Results
from flatwords.resources import PACKAGE, resource

IMAGES = "images"
SOURCES_PAGE = "figure-sources"
NOT_RENDERING = {"cli", "privacy", "experiments", "reducers", "metrics"}
"""The folders of the package that `lint-imports` keeps figures and pages from using."""


def chapter_files(report: Report) -> list[Path]:
    """List the chapters in reading order. Files in subfolders, such as chapters/drafts/, are not published."""

    def order(path: Path) -> tuple[float, str]:
        number = re.match(r"\d+", path.name)
        return (int(number[0]) if number else float("inf"), path.name)

    folder = report.file("chapters")
    files = [path for path in files_under(folder) if path.parent == folder]
    # Notepad and TextEdit add their own ending, and the system then hides it.
    raise_problems(
        [
            f"{path} would be left out of the site, since a chapter's name ends in .md. "
            f"Save it as plain text named {path.name.partition('.')[0]}.md."
            for path in files
            if path.name.lower().endswith((".md.txt", ".md.rtf", ".markdown"))
        ]
    )
    return sorted((path for path in files if path.suffix.lower() == ".md"), key=order)


def chapter_pages(report: Report) -> dict[str, Path]:
    """Name each chapter's page: its file's name, without the number that puts it in order. The home page leads."""
    paths: dict[str, Path] = {}
    for path in chapter_files(report):
        name = re.sub(r"^\d+[-_. ]+", "", path.stem)
        if name in ("404", SOURCES_PAGE):
            raise FlatwordsError(f"{path}: Flatwords makes a page named {name}.html itself. Rename this one.")
        if not re.match(NAME, name):
            raise FlatwordsError(
                f"{path}: this name would be the page's address. Use lower-case letters and hyphens."
            )
        if name in paths:
            raise FlatwordsError(f"{path} and {paths[name]} would both be {name}.html. Rename one.")
        paths[name] = path
    if "index" not in paths:
        raise FlatwordsError(f"{report.file('chapters')} has no home page. Add a chapter named 00-index.md.")
    return {"index": paths["index"]} | paths


def image_files(report: Report) -> dict[str, Path]:
    """Map the address of each file in content/images/ to its path. Only those that a chapter uses are published."""
    return {path.relative_to(report.content).as_posix(): path for path in files_under(report.file(IMAGES))}


def code_digest() -> str:
    """Hash the code and templates that make pages, and the language in which they are being made."""
    templates = resource("templates")
    modules = sorted(PACKAGE.rglob("*.py"), key=Path.as_posix)
    code = [path for path in modules if path.relative_to(PACKAGE).parts[0] not in NOT_RENDERING]
    return digest(
        [
            _files_digest(templates, files_under(templates)),
            _files_digest(PACKAGE, code),
            current_language().key,
        ]
    )


def cache_key(results: Results) -> str:
    """Hash all that a figure or a download is made from, apart from its own options."""
    return digest([code_digest(), results.digest()])


def site_inputs(results: Results, site: Settings) -> dict[str, str]:
    """Hash each kind of input, under the name by which `--check` reports that it has changed."""
    report = results.report
    return {
        "report.toml": digest(site.model_dump_json()),
        "the chapters": _files_digest(report.content, chapter_files(report)),
        "the messages": _files_digest(report.content, message_files(site.language, report.content)),
        "the results": results.digest(),
        "Flatwords": code_digest(),
        **{name: content_digest(path) for name, path in image_files(report).items()},
    }


def _files_digest(folder: Path, files: list[Path]) -> str:
    return digest([(path.relative_to(folder).as_posix(), content_digest(path)) for path in files])
