"""Which sources a report has to hand, and the fingerprint of each."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

from flatwords.config.report import Report
from flatwords.errors import FlatwordsError
from flatwords.files import write_whole
from flatwords.io.fingerprint import fingerprint
from flatwords.io.pinned import verify_pin
from flatwords.io.sources import Source, describe_files, fetch_files, find_files, resolve_source

FORMAT = 1
RECORD = "results/sources.json"


@dataclass(frozen=True)
class SourceStatus:
    source: Source
    files: tuple[Path, ...] | None
    """None while the source is absent. It is then taken as recorded."""
    fingerprint: str | None
    """None only if the source has never been seen."""
    description: str


def source_name(report: Report, space: str) -> str:
    """The name under which a space's source is supplied and recorded."""
    entry = report.settings.spaces[space]
    return f"{entry.source} + {entry.labels}" if entry.labels else entry.source


def space_title(report: Report, space: str) -> str:
    entry = report.settings.spaces[space]
    return entry.title or resolve_source(entry.source, report.content).title


def survey(report: Report, data: Path | None, remember: bool) -> dict[str, SourceStatus]:
    """Verify each source that is on this computer, and take the others as recorded. Downloads nothing."""
    settings = report.settings
    sources = {
        source_name(report, name): resolve_source(space.source, report.content, space.labels)
        for name, space in settings.spaces.items()
    }
    for experiment in settings.experiments.values():
        sources |= {name: resolve_source(name, report.content) for name in experiment.sources}
    recorded = _read_record(report)
    supplies = {}
    for name, source in sources.items():
        known = recorded.get(name, {})
        supply = SourceStatus(source, None, known.get("fingerprint"), known.get("files", source.file_name))
        files = find_files(source, data)
        supplies[name] = _verified(supply, files, remember) if files else supply
    return supplies


def obtain(supply: SourceStatus) -> SourceStatus:
    """Download an absent source, or raise an error that says how to supply it."""
    return _verified(supply, fetch_files(supply.source), remember=True)


def record_fingerprints(report: Report, supplies: dict[str, SourceStatus], forget_unused: bool) -> None:
    recorded = _read_record(report)
    current = {} if forget_unused else dict(recorded)
    for name, supply in supplies.items():
        if supply.fingerprint:
            current[name] = {"fingerprint": supply.fingerprint, "files": supply.description}
    if current != recorded:
        record = {"format": FORMAT, "sources": current}
        write_whole(report.file(RECORD), json.dumps(record, indent=1, sort_keys=True) + "\n")


def _verified(supply: SourceStatus, files: tuple[Path, ...], remember: bool) -> SourceStatus:
    if files[0].suffix == ".npz":
        verify_pin(files[0])
    found = fingerprint(files, remember)
    if found == supply.fingerprint:
        # The same content under another name must not change a byte of the site.
        return replace(supply, files=files)
    return SourceStatus(supply.source, files, found, describe_files(supply.source, files))


def _read_record(report: Report) -> dict[str, dict[str, str]]:
    path = report.file(RECORD)
    if not path.exists():
        return {}
    try:
        record = json.loads(path.read_bytes())
        if record["format"] == FORMAT:
            return {name: dict(entry) for name, entry in record["sources"].items()}
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise FlatwordsError(
            f"{path} is damaged ({error}). Restore it from version control, "
            "or delete it and build with the sources at hand."
        ) from error
    raise FlatwordsError(
        f"{path} was saved by a newer Flatwords, in format {record['format']}. Upgrade Flatwords."
    )
