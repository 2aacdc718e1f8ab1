"""Saved results: one JSON file each, named for people and found by its key.

The first line holds what is known of the result and the second its value, so that a rebuild can verify
every result without parsing any.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from flatwords.errors import FlatwordsError
from flatwords.files import digest, json_text, write_whole
from flatwords.pipeline.jobs import Job

FORMAT = 1
FOLDERS = ("points", "maps", "vectors", "experiments")
VALUE_OPENS = b'"value":'


@dataclass(frozen=True)
class Saved:
    checksum: str
    inputs: list[str]
    """The checksums of the results that it was computed from."""
    libraries: dict[str, str]
    text: bytes

    def value(self) -> Any:
        return json.loads(self.text)


def saved_files(folder: Path) -> list[tuple[str, Path]]:
    """List the key and path of every result in a folder of results."""
    paths = (
        path for kind in FOLDERS for path in sorted((folder / kind).glob(f"[!.]*.{'[0-9a-f]' * 16}.json"))
    )
    return [(path.name.split(".")[-2], path) for path in paths]


def load(path: Path, key: str) -> Saved | None:
    """Return a result, or None if its file is damaged."""
    first, _, rest = path.read_bytes().partition(b"\n")
    text = rest.strip().removeprefix(VALUE_OPENS).removesuffix(b"}")
    try:
        head = json.loads(first.strip().removesuffix(b",") + b"}")
        if head["format"] == FORMAT:
            whole = head["key"] == key and head["checksum"] == digest(text)
            return Saved(head["checksum"], head["inputs"], head["libraries"], text) if whole else None
    except (ValueError, LookupError):
        return None
    raise FlatwordsError(
        f"{path} was saved by a newer Flatwords, in format {head['format']}. Upgrade Flatwords."
    )


def save(path: Path, job: Job, saved: Saved) -> None:
    head = {
        "format": FORMAT,
        "key": job.key,
        "methods": job.versions,
        "libraries": saved.libraries,
        "inputs": saved.inputs,
        "checksum": saved.checksum,
    }
    write_whole(path, json_text(head).encode()[:-1] + b",\n" + VALUE_OPENS + saved.text + b"}\n")


def new_path(folder: Path, job: Job) -> Path:
    return folder / f"{job.name}.{job.key}.json"
