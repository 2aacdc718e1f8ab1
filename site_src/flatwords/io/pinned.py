"""Pinned models: NAME.npz holds the rows, and NAME.json says how they were made and what they hash to."""

from __future__ import annotations

import io
import json
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from flatwords.errors import FlatwordsError, refusing
from flatwords.files import digest, write_whole
from flatwords.io.fingerprint import fingerprint

if TYPE_CHECKING:  # Every rebuild reads the records, and must not wait for NumPy.
    import numpy as np

    from flatwords.io.vectors import Vectors

PIN_FORMAT = 1


def is_pinned(path: Path) -> bool:
    """Tell a model that `flatwords train` made from any other .npz file, by its record or else its arrays."""
    if path.suffix != ".npz":
        return False
    if record_path(path).is_file() and b'"sha256"' in record_path(path).read_bytes():
        return True
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return set(archive.namelist()) == {"words.npy", "vectors.npy", "counts.npy"}
    return False


def record_path(path: Path) -> Path:
    """Where the record of a pinned model stands."""
    return path.with_suffix(".json")


def pin_record(path: Path) -> dict[str, Any]:
    """Return the record that stands beside a pinned .npz file. docs/training.md lists its keys."""
    beside = record_path(path)
    try:
        record = json.loads(beside.read_bytes())
    except OSError as error:
        raise FlatwordsError(
            f"{path} needs its record {beside.name} beside it ({error.strerror}). Copy the two together. "
            "If `flatwords train` did not make this file, save its vectors as .npy with a label file."
        ) from error
    except ValueError:
        record = None
    if not isinstance(record, dict) or not {"format", "sha256"} <= record.keys():
        raise FlatwordsError(f"{beside} is damaged. Restore it, or train the model again.")
    if record["format"] != PIN_FORMAT:
        raise FlatwordsError(
            f"{beside} has format {record['format']}, and this Flatwords reads format {PIN_FORMAT}. "
            "Upgrade Flatwords, or train the model again."
        )
    return record


def verify_pin(path: Path) -> None:
    """Refuse a model that is not the one that its record names."""
    if not path.is_file():
        raise FlatwordsError(f"{path} cannot be read. Restore it, or make it with `flatwords train`.")
    expected, found = pin_record(path)["sha256"], fingerprint([path], remember=False)
    if found != expected:
        raise FlatwordsError(
            f"{path} is not the model that was pinned: its SHA-256 is {found}, and {record_path(path).name} "
            f"says {expected}. Restore both files, or pin a new model with `flatwords train --overwrite`."
        )


def read_pinned(path: Path) -> Vectors:
    """Verify a pinned model and return all its rows, the most frequent word first."""
    import numpy as np

    from flatwords.io.vectors import Vectors

    verify_pin(path)
    foreign = f"{path} was not made by `flatwords train`. Train the model again."
    with (
        refusing(foreign, ValueError, KeyError, zipfile.BadZipFile),
        np.load(path, allow_pickle=False) as arrays,
    ):
        words, matrix, counts = arrays["words"].tolist(), arrays["vectors"], arrays["counts"].tolist()
    return Vectors(words, matrix.astype(np.float32), len(words), counts=counts, frequency_order=True)


def write_pin(
    path: Path, words: Sequence[str], matrix: np.ndarray, counts: Sequence[int], facts: dict[str, Any]
) -> dict[str, Any]:
    """Save rows, which must be in frequency order, and their record. Returns the record."""
    import numpy as np

    packed = io.BytesIO()
    np.savez_compressed(
        packed, words=np.array(words), vectors=matrix.astype("<f2"), counts=np.array(counts, dtype="<i8")
    )
    content = packed.getvalue()
    record = {"format": PIN_FORMAT, "sha256": digest(content), "rows": len(words), "dims": matrix.shape[1]}
    record |= facts
    try:
        write_whole(path, content)
        write_whole(record_path(path), json.dumps(record, indent=2, ensure_ascii=False) + "\n")
    except OSError as error:
        raise FlatwordsError(f"{path} cannot be written ({error.strerror}). Choose another place.") from error
    return record
