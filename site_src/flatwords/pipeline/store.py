"""Saved results: one JSON file each, named for people and found by its key.

The first line holds what is known of the result and the second its value, so that a rebuild can verify
every result without parsing any. Results in use are in content/results/, and the others in .flatwords/unused/.
A large value is compressed and cut into parts, which lie beside the file.
"""

import json
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from isal import isal_zlib

from flatwords.config.report import Report
from flatwords.errors import FlatwordsError
from flatwords.files import DRAFTS, digest, json_text, private_folder, rename, write_whole
from flatwords.pipeline.jobs import Job, Versions

FORMAT = 2
FOLDERS = ("points", "maps", "vectors", "topics", "placements", "experiments")
KEY = "[0-9a-f]" * 16
VALUE_OPENS = b'"value":'
PLAIN_BYTES = 10_000
"""The largest value that is saved as plain JSON."""
PART_BYTES = 45_000_000
"""GitHub warns of a file over 50 MB."""
GZIP = 31
"""zlib's number for that container."""


@dataclass(frozen=True)
class Saved:
    """A result, and how it was made."""

    text: bytes
    """Its value, as JSON."""
    checksum: str
    methods: Versions
    inputs: list[str]
    """The checksums of the results that it was computed from."""
    geometry: str | None
    """For points and maps, a name for the vectors behind them. It lasts for as long as those stay the same."""
    release: str
    """The version of Flatwords."""
    libraries: dict[str, str]
    path: Path | None = field(default=None, compare=False)
    """Where it is, unless it has yet to be written."""

    def value(self) -> Any:
        """Parse the value anew, with its reasons still as codes."""
        return json.loads(self.text)


def results_folder(report: Report) -> Path:
    """Return the folder of the results in use, which is meant to be committed."""
    return report.content / "results"


def unused_folder(report: Report, create: bool = False) -> Path:
    """Return the folder of the other results. `create` makes its parent, and has git ignore that."""
    root = report.content.parent
    return (private_folder(root) if create else root / ".flatwords") / "unused"


def saved_files(folder: Path) -> list[tuple[str, Path]]:
    """List the key and path of every result in a folder of results."""
    paths = (path for kind in FOLDERS for path in sorted((folder / kind).glob(f"[!.]*.{KEY}.json")))
    return [(_key(path), path) for path in paths]


def paths_by_key(report: Report) -> dict[str, Path]:
    """Find every result of a report, in use or not."""
    return dict(saved_files(unused_folder(report)) + saved_files(results_folder(report)))


def read_file(path: Path, key: str, version: int = FORMAT) -> tuple[dict[str, Any], bytes] | None:
    """Return a file's header and value, or None if it is damaged or in another of the known formats."""
    first, _, rest = path.read_bytes().partition(b"\n")
    text = rest.strip().removeprefix(VALUE_OPENS).removesuffix(b"}")
    try:
        head = json.loads(first.strip().removesuffix(b",") + b"}")
        stored = head.pop("format")
        if stored <= FORMAT:
            if count := head.pop("parts", 0):
                packed = b"".join(_part(path, head["checksum"], at).read_bytes() for at in range(count))
                text = isal_zlib.decompress(packed, GZIP)  # The same bytes as from zlib, sooner.
            whole = stored == version and head.pop("key") == key and head["checksum"] == digest(text)
            return (head, text) if whole else None
    except (ValueError, LookupError, TypeError, FileNotFoundError, isal_zlib.error):  # type: ignore[misc]
        return None
    raise newer_format(path, stored)


def load(path: Path, key: str) -> Saved | None:
    """Return a result, or None if its file is damaged."""
    if not (found := read_file(path, key)):
        return None
    try:
        return Saved(found[1], **found[0], path=path)
    except TypeError:
        return None


def save(report: Report, job: Job, saved: Saved) -> Path:
    """Write a job's result, by rename, in place of any earlier result with its key."""
    head = {"format": FORMAT, "key": job.key, **vars(saved)}
    del head["text"], head["path"]
    path, text = job_path(report, job), saved.text
    if len(text) > PLAIN_BYTES:
        packed, text = zlib.compress(text, wbits=GZIP), b"null"
        for at, start in enumerate(range(0, len(packed), PART_BYTES)):
            write_whole(_part(path, saved.checksum, at), packed[start : start + PART_BYTES])
            head["parts"] = at + 1
    write_whole(path, json_text(head).encode()[:-1] + b",\n" + VALUE_OPENS + text + b"}\n")
    return path


def _part(path: Path, checksum: str, at: int) -> Path:
    # Named by content, so that the result which is being replaced stays whole until its successor is.
    return path.with_name(f"{_key(path)}.{checksum[:8]}.gz.{at + 1:03}")


def _key(path: Path) -> str:
    return path.name.split(".")[-2]


def parts_of(path: Path) -> list[Path]:
    """List the files that hold a large result's value."""
    return sorted(path.parent.glob(f"{_key(path)}.*.gz.*"))


def job_path(report: Report, job: Job) -> Path:
    """Return where a job's result belongs."""
    return results_folder(report) / f"{job.name}.{job.key}.json"


def move(path: Path, target: Path) -> None:
    """Move a result, over any that is in its way."""
    target.parent.mkdir(parents=True, exist_ok=True)
    # The parts are copied, so that the result is whole in one place or the other if this is cut short.
    parts = parts_of(path) if path.parent != target.parent else []
    for part in parts:
        write_whole(target.with_name(part.name), part.read_bytes())
    rename(path, target)
    for part in parts:
        part.unlink()


def remove_leftovers(report: Report, saved: Mapping[str, Saved]) -> None:
    """Delete the parts of results other than these, by key, and the drafts that a killed command left."""
    in_use = {f"{key}.{one.checksum[:8]}" for key, one in saved.items()}
    parts = (part for kind in FOLDERS for part in (results_folder(report) / kind).glob(f"{KEY}.*.gz.*"))
    unused = [part for part in parts if part.name.partition(".gz.")[0] not in in_use]
    for path in (*unused, *report.content.parent.glob(DRAFTS), *report.content.rglob(DRAFTS)):
        path.unlink(missing_ok=True)


def newer_format(path: Path, found: Any) -> FlatwordsError:
    """Return the error for a file that a later release wrote."""
    return FlatwordsError(f"{path} was saved by a newer Flatwords, in format {found}. Upgrade Flatwords.")
