"""Swapping a finished site in whole, and only over a folder that Flatwords made."""

import json
import os
import shutil
import stat
import uuid
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from flatwords.errors import FlatwordsError
from flatwords.files import content_digest, naming, rename, write_whole
from flatwords.site.inputs import IMAGES

FORMAT = 1
MANIFEST = ".flatwords.json"
HARMLESS = {".DS_Store", "Thumbs.db", "desktop.ini", ".gitkeep"}


def why_behind(output: Path, inputs: Mapping[str, str]) -> list[str]:
    """List the reasons why the site in `output` is out of date for these inputs. Writes nothing."""
    manifest = _read_manifest(output)
    if manifest is None:
        return [f"{output} holds no site"]
    reasons = [
        f"{name} changed since {output} was built"
        for name, recorded in manifest["inputs"].items()
        if inputs.get(name) != recorded
    ]
    if reasons:
        return reasons
    for name, recorded in manifest["files"].items():
        if not (output / name).is_file() or content_digest(output / name) != recorded:
            return [f"{output / name} was changed or deleted after the build"]
    return []


def claim(output: Path, content: Path) -> None:
    """Refuse a folder that is not ours to replace, and clear up after an interrupted swap."""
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
    _clear_up(output)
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
    """Write the site beside `output`, then swap it in. Files that the author added there are kept."""
    _clear_up(output)
    staging = _beside(output, "new")
    manifest = {
        "format": FORMAT,
        # An unused picture is not committed, and a clone without it must not count as changed.
        "inputs": {
            name: inputs[name] for name in inputs if name in files or not name.startswith(f"{IMAGES}/")
        },
        "files": {name: content_digest(files[name]) for name in sorted(files)},
    }
    additions = _additions(output, files)
    try:
        with naming(output):
            _stage(staging, output, {**files, MANIFEST: json.dumps(manifest, indent=1).encode() + b"\n"})
        if output.exists() and Path.cwd().is_relative_to(output):
            _replace_files(staging, output, files)
        else:
            _replace_folder(staging, output, additions)
    finally:
        _clear_up(output)


def published_files(output: Path) -> dict[str, str]:
    """Return the hash of each file that Flatwords wrote in a site's folder, by name. Its manifest has an empty one."""
    manifest = _read_manifest(output)
    return manifest["files"] | {MANIFEST: ""} if manifest else {}


def _additions(output: Path, files: Mapping[str, bytes]) -> list[Path]:
    """List what the author put into the site's folder, such as a CNAME file or a repository's empty folders."""
    additions = []
    for name in sorted(set(_leaves(output)).difference(published_files(output))):
        path = output / name
        if name not in files:
            additions.append(path)
        elif not path.is_file() or content_digest(path) != content_digest(files[name]):
            raise FlatwordsError(
                f"{path} was not made by Flatwords, and the site now has a file of that name. Move it away."
            )
    return additions


def _leaves(folder: Path, prefix: str = "") -> Iterator[str]:
    """Name the files, links and empty folders under a folder."""
    for entry in list(os.scandir(folder)) if folder.exists() else ():
        inner = entry.is_dir(follow_symlinks=False) and list(_leaves(Path(entry), f"{prefix}{entry.name}/"))
        yield from inner or [prefix + entry.name]


def _stage(staging: Path, output: Path, files: Mapping[str, bytes]) -> None:
    """Write the files. Those that the last site has too are linked, which takes less time and no space."""
    for folder in {name.rpartition("/")[0] for name in files}:
        (staging / folder).mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        before, path = output / name, staging / name
        with suppress(OSError):  # It is new, or the file system has no links.
            if not before.is_symlink() and before.read_bytes() == content:
                path.hardlink_to(before)
                continue
        path.write_bytes(content)


def _replace_folder(staging: Path, output: Path, additions: list[Path]) -> None:
    for path in additions:
        copy = staging / path.relative_to(output)
        copy.parent.mkdir(parents=True, exist_ok=True)
        if _is_folder(path):
            copy.mkdir(exist_ok=True)
        else:
            shutil.copy2(path, copy, follow_symlinks=False)
    if output.exists():
        if os.name == "posix":
            with suppress(PermissionError):  # Only a member of the group may hand a folder to it.
                shutil.chown(staging, group=output.stat().st_gid)
        shutil.copymode(output, staging)
        rename(output, _beside(output, "old"))
    rename(staging, output)


def _replace_files(staging: Path, output: Path, files: Mapping[str, bytes]) -> None:
    """Update the folder file by file, since a swap would leave the user's shell in a deleted folder."""
    published = set(published_files(output))
    before = [path for path in output.rglob("*") if path.relative_to(output).as_posix() in published]
    for path in {*before, *(path.parent for path in before)} - {output}:
        _make_writable(path)
    # If this is interrupted, the next build must find every file marked as ours and as out of date.
    interim = {"inputs": {}, "files": dict.fromkeys([*published - {MANIFEST}, *files], "")}
    write_whole(output / MANIFEST, json.dumps(interim))
    for path in before:
        if not (staging / path.relative_to(output)).exists():
            path.unlink()
    for name in [*files, MANIFEST]:
        (output / name).parent.mkdir(parents=True, exist_ok=True)
        rename(staging / name, output / name)


def _clear_up(output: Path) -> None:
    """Put the last site back if no new one took its place, and delete whatever else a swap left."""
    if _beside(output, "old").is_dir() and not output.exists():
        rename(_beside(output, "old"), output)
    for role in ("new", "old"):
        _remove_tree(_beside(output, role))


def _remove_tree(folder: Path) -> None:
    """Delete a folder even if parts of it are read-only, or else move it out of the next build's way."""
    shutil.rmtree(folder, ignore_errors=True)
    if folder.exists():
        for path in [folder, *folder.rglob("*")]:
            _make_writable(path)
        shutil.rmtree(folder, ignore_errors=True)
    if folder.exists():  # It holds another user's files, or one that is open on Windows.
        with suppress(OSError):
            rename(folder, folder.with_name(f"{folder.name}-{uuid.uuid4().hex}"))


def _make_writable(path: Path) -> None:
    """Only Windows minds a read-only file. Elsewhere it is the folder's mode that counts."""
    if _is_folder(path) or (os.name == "nt" and not path.is_symlink()):
        with suppress(OSError):
            path.chmod(path.stat().st_mode | stat.S_IWUSR)


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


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
