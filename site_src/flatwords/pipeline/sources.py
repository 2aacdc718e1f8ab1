"""Which of a report's sources are on this computer, and the record of those that are not."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from flatwords.config.report import Report
from flatwords.embed.models import model_identity
from flatwords.errors import FlatwordsError
from flatwords.files import digest, write_whole
from flatwords.io.fingerprint import fingerprint
from flatwords.io.pinned import is_pinned, verify_pin
from flatwords.io.sources import (
    FileFacts,
    Source,
    fetch_files,
    file_facts,
    find_files,
    resolve_source,
    resolve_texts,
    supplied_files,
)
from flatwords.messages import stock
from flatwords.pipeline.store import FORMAT, newer_format, results_folder, unused_folder

RECORD = "sources.json"

Record = tuple[str, FileFacts]
"""A source's fingerprint, and the files that it was taken from."""


@dataclass(frozen=True)
class SourceStatus:
    """A source, and what is known of its content."""

    source: Source
    files: tuple[Path, ...] | None = None
    """None while the source is absent. It is then taken as recorded."""
    fingerprint: str | None = None
    """None only if the source has never been seen."""
    facts: FileFacts | None = None
    rejected: Path | None = None
    """A file in the --data folder that has the source's name, but is not known to be the source."""

    @property
    def description(self) -> str:
        """The files that the results come from, in words that are safe to publish."""
        return self.facts.describe(self.source) if self.facts else self.source.file_name

    @property
    def extract(self) -> bool:
        """Whether the results come from a file that holds only some of the published rows."""
        return bool(self.facts and self.facts.extract)


def source_name(report: Report, space: str) -> str:
    """Return the name under which a space's source is recorded."""
    entry = report.settings.spaces[space]
    return " + ".join(filter(None, (entry.source, entry.labels, entry.model)))


def space_source(report: Report, space: str) -> Source:
    """Return the file or model that a space is read from."""
    entry = report.settings.spaces[space]
    if entry.model:
        return resolve_texts(entry.source, report.content, entry.model)
    return resolve_source(entry.source, report.content, entry.labels)


def space_title(report: Report, space: str) -> str:
    """Return what readers see a space called."""
    return report.settings.spaces[space].title or stock(space_source(report, space).title)


def find_sources(report: Report, data: Path | None, remember: bool = True) -> dict[str, SourceStatus]:
    """Fingerprint each source that is on this computer, and take the others as recorded. Downloads nothing.

    `data` is the --data folder. With `remember` off, nothing is written to the cache.
    """
    sources = {source_name(report, name): space_source(report, name) for name in report.settings.spaces}
    for experiment in report.settings.experiments.values():
        sources |= {name: resolve_source(name, report.content) for name in experiment.sources}
    records = _read_records(unused_folder(report)) | _read_records(results_folder(report))
    namesakes = Counter(path.name for path in {source.path for source in sources.values()} if path)
    statuses = {}
    for name, source in sources.items():
        recorded = SourceStatus(source, None, *records.get(name, (None, None)))
        if source.path:
            statuses[name] = _find_own(recorded, data, namesakes[source.path.name] > 1, remember)
        else:
            statuses[name] = _find_published(recorded, data, remember)
    return statuses


def _find_own(recorded: SourceStatus, data: Path | None, ambiguous: bool, remember: bool) -> SourceStatus:
    """The file at the written path is the source. One in --data must prove to be, since bare names recur."""
    if files := find_files(recorded.source, None):
        return _fingerprinted(recorded, files, remember)
    if not (files := find_files(recorded.source, data)):
        return recorded
    found = _fingerprinted(recorded, files, remember)
    accepted = found.fingerprint == recorded.fingerprint if recorded.fingerprint else not ambiguous
    return found if accepted else replace(recorded, rejected=files[0])


def _find_published(recorded: SourceStatus, data: Path | None, remember: bool) -> SourceStatus:
    """Prefer the recorded content. Another file displaces it only if the author supplies it with --data."""
    supplied = []
    for files in supplied_files(recorded.source, data):
        supplied.append(_fingerprinted(recorded, files, remember))
        if recorded.fingerprint in (None, supplied[-1].fingerprint):
            return supplied[-1]
    # A download is never an extract, and takes a while to hash.
    if not recorded.extract and (cached := find_files(recorded.source, None)):
        found = _fingerprinted(recorded, cached, remember)
        if recorded.fingerprint in (None, found.fingerprint):
            return found
    return supplied[0] if supplied else recorded


def obtain(status: SourceStatus) -> SourceStatus:
    """Take an absent source from the cache or its publisher, or raise an error that says how to supply it."""
    source = status.source
    if status.rejected:
        reason = "its content differs" if status.fingerprint else "another source has that name too"
        raise FlatwordsError(
            f"{source.name} was not found, and {status.rejected} cannot stand in for it: {reason}. "
            "Correct the path in report.toml."
        )
    return _fingerprinted(status, find_files(source, None) or fetch_files(source), remember=True)


def _fingerprinted(status: SourceStatus, files: tuple[Path, ...], remember: bool) -> SourceStatus:
    model = status.source.model
    found = fingerprint(files, remember)
    if model:
        found = digest([found, model_identity(model)])
    elif is_pinned(files[0]):
        verify_pin(files[0])
    if found == status.fingerprint:
        # The same content under another name must not change a byte of the site.
        return replace(status, files=files)
    return SourceStatus(status.source, files, found, file_facts(status.source, files))


def record_sources(report: Report, sources: Mapping[str, SourceStatus]) -> None:
    """Record the sources in use beside the results, and move the records of others beside the unused results."""
    current = {
        name: (one.fingerprint, one.facts) for name, one in sources.items() if one.fingerprint and one.facts
    }
    recorded = _read_records(results_folder(report))
    if withdrawn := {name: record for name, record in recorded.items() if name not in current}:
        folder = unused_folder(report, create=True)
        _write_records(folder, _read_records(folder) | withdrawn)
    if current or recorded:
        _write_records(results_folder(report), current)


def _write_records(folder: Path, records: dict[str, Record]) -> None:
    entries = {name: {"fingerprint": found, **asdict(facts)} for name, (found, facts) in records.items()}
    text = json.dumps({"format": FORMAT, "sources": entries}, indent=1, sort_keys=True) + "\n"
    path = folder / RECORD
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        write_whole(path, text)


def _read_records(folder: Path) -> dict[str, Record]:
    path = folder / RECORD
    if not path.exists():
        return {}
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] in (1, FORMAT):
            facts = _format_1_facts if stored["format"] == 1 else FileFacts
            return {name: (one.pop("fingerprint"), facts(**one)) for name, one in stored["sources"].items()}
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise FlatwordsError(
            f"{path} is damaged ({error}). Restore it from version control, "
            "or delete it and build with the sources at hand."
        ) from error
    raise newer_format(path, stored["format"])


def _format_1_facts(files: str) -> FileFacts:
    """Format 1 recorded the description itself."""
    names, extract, _ = files.partition(" (an extract of ")
    names, _, revision = names.partition(" at revision ")
    if "/" in names or revision:
        names = names.rpartition(" of ")[0]
    return FileFacts(names.split(" and "), revision or None, bool(extract))
