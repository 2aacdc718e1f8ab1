"""Swapping a finished site in whole, and only over a folder that Flatwords made."""

import json
import os
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from flatwords.errors import FlatwordsError
from flatwords.files import content_digest

FORMAT = 1
MANIFEST = ".flatwords.json"
HARMLESS = {".DS_Store", "Thumbs.db", "desktop.ini", ".gitkeep"}


def why_behind(output: Path, inputs: Mapping[str, str]) -> list[str]:
    """Say in what ways a site is not the one that these inputs would give. Writes nothing."""
    manifest = _read_manifest(output)
    if manifest is None:
        return [f"{output} holds no site"]
    reasons = [
        f"{name} changed since {output} was built"
        for name in inputs
        if manifest["inputs"].get(name) != inputs[name]
    ]
    for name, recorded in manifest["files"].items():
        if not (output / name).is_file() or content_digest(output / name) != recorded:
            return [*reasons, f"{output / name} was changed or deleted after the build"]
    return reasons


def claim(output: Path, content: Path) -> None:
    """Refuse a folder that is not ours to replace, and finish a swap that was cut short."""
    if content.resolve().is_relative_to(output) or output.is_relative_to(content.resolve()):
        raise FlatwordsError(
            f"The site's folder, {output}, and {content} must not hold each other. Choose another --output."
        )
    if output.exists() and not output.is_dir():
        raise FlatwordsError(f"{output} is a file, and the site needs a folder. Choose another --output.")
    if os.path.ismount(output):
        raise FlatwordsError(
            f"{output} is a drive or a mounted volume, so a new site cannot be swapped in for it. "
            f"Give --output a folder inside it, such as {output / 'site'}."
        )
    if _beside(output, "old").is_dir() and not output.exists():
        _beside(output, "old").rename(output)
    if (
        output.exists()
        and _read_manifest(output) is None
        and any(path.name not in HARMLESS for path in output.iterdir())
    ):
        raise FlatwordsError(
            f"{output} holds files that Flatwords did not make, so it was left alone. "
            "Choose a new or empty folder with --output."
        )


def publish(output: Path, files: Mapping[str, bytes], inputs: Mapping[str, str]) -> None:
    draft, old = _beside(output, "new"), _beside(output, "old")
    for leftover in (draft, old):
        shutil.rmtree(leftover, ignore_errors=True)
    manifest = {
        "format": FORMAT,
        "inputs": inputs,
        "files": {name: content_digest(files[name]) for name in sorted(files)},
    }
    try:
        _carry_over_additions(output, draft, files)
        for name, content in {**files, MANIFEST: json.dumps(manifest, indent=1).encode() + b"\n"}.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(content)
        if output.exists():
            output.rename(old)
        draft.rename(output)
    finally:
        if old.exists() and not output.exists():
            old.rename(output)
        shutil.rmtree(draft, ignore_errors=True)
    shutil.rmtree(old, ignore_errors=True)


def _carry_over_additions(output: Path, draft: Path, files: Mapping[str, bytes]) -> None:
    """Keep what the author put into the site's folder, such as a CNAME file."""
    made = {MANIFEST, *(_read_manifest(output) or {"files": ()})["files"]}
    for path in output.rglob("*"):
        name = path.relative_to(output).as_posix()
        if name in made:
            continue
        if path.is_dir() and not path.is_symlink():
            if not any(path.iterdir()):  # A repository kept in the site's folder needs its empty ones.
                (draft / name).mkdir(parents=True, exist_ok=True)
            continue
        if name in files and content_digest(path) != content_digest(files[name]):
            raise FlatwordsError(
                f"{path} was not made by Flatwords, and the site now has a file of that name. Move it away."
            )
        (draft / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(path, draft / name, follow_symlinks=False)


def _beside(output: Path, role: str) -> Path:
    return output.with_name(f".flatwords-{role}-{output.name}")


def _read_manifest(output: Path) -> dict[str, Any] | None:
    path = output / MANIFEST
    if not path.is_file():
        return None
    try:
        manifest = json.loads(path.read_bytes())
        return {"inputs": dict(manifest["inputs"]), "files": dict(manifest["files"])}
    except (ValueError, LookupError, TypeError) as error:
        raise FlatwordsError(
            f"{path} is damaged, so the site's files cannot be told from any of yours. "
            f"Move out what you want to keep, delete {output} and build again."
        ) from error
