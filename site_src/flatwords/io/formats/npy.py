"""NumPy's .npy arrays, mapped so that only the wanted rows are read."""

import warnings
from pathlib import Path
from tokenize import TokenError
from typing import IO

import numpy as np
from numpy.lib import format as npy

from flatwords.errors import FlatwordsError, refusing
from flatwords.io.rows import Rows, array_rows

FEWEST_BYTES = 200
"""With fewer numbers, their spread does not show whether they are packed bits."""


def npy_rows(path: Path, file: IO[bytes]) -> Rows:
    """Open an array with a row for each vector."""
    array = map_array(path, file)
    if array.ndim != 2 or array.dtype.kind not in "fiu":
        raise FlatwordsError(
            f"{path} holds an array of {array.dtype.name} with shape {array.shape}. "
            "Vectors are numbers with shape (rows, dimensions): save them so."
        )
    if array.dtype.kind in "iu":
        refuse_packed_bits(path, array[:1000])
    return array_rows(path, "NumPy array", array)


def raw_rows(path: Path, file: IO[bytes], labels: int) -> Rows:
    """Read the Embedding Projector's .bytes: bare float32 numbers, whose labels say how many rows they make."""
    size = file.seek(0, 2)
    # An unknown heading over several columns of labels has been counted as a row.
    rows = next((rows for rows in (labels, labels - 1) if rows > 0 and size % (4 * rows) == 0), None)
    if rows is None or not size:
        raise FlatwordsError(
            f"{path} holds bare numbers, so it needs a label file with exactly one label for each of its rows. "
            "Give the Projector's metadata.tsv as --labels."
        )
    return array_rows(path, "Embedding Projector", np.memmap(file, "<f4", "r", 0, (rows, size // 4 // rows)))


def refuse_packed_bits(path: Path, numbers: np.ndarray) -> None:
    """Refuse integers that are eight bits to a byte: they fill their range evenly, as quantised numbers never do."""
    low = -128 if (numbers < 0).any() else 0
    counts = np.histogram(numbers, bins=8, range=(low, low + 256))[0]
    if counts.sum() == numbers.size >= FEWEST_BYTES and counts.min() > counts.mean() / 2:
        raise FlatwordsError(
            f"{path} looks like binary embeddings, packed eight to a byte, and a map of the bytes would mean "
            'nothing. Unpack them: numpy.save("vectors.npy", numpy.unpackbits(numpy.asarray(packed).astype("uint8"), '
            "axis=1) * 2.0 - 1). If they are plain numbers after all, save them as float32."
        )


def pickle_refusal(path: Path) -> FlatwordsError:
    """The error for an array of Python objects."""
    return FlatwordsError(
        f"{path} holds a pickle, which can run code and is never opened. Save plain numbers with "
        'numpy.save("vectors.npy", numpy.stack(vectors).astype("float32")), and names with numpy.array(names, str).'
    )


def map_array(path: Path, file: IO[bytes]) -> np.ndarray:
    """Do as numpy.load does with mmap_mode, which takes only a name, for a file that is already open."""
    damaged = f"{path} is a NumPy array that is cut off or damaged. Save it again."
    with refusing(damaged, ValueError, OverflowError, SyntaxError, TokenError, TypeError):
        read_header = npy.read_array_header_1_0 if npy.read_magic(file)[0] == 1 else npy.read_array_header_2_0
        with warnings.catch_warnings(action="ignore"):  # About headers that Python 2 wrote.
            shape, by_column, dtype = read_header(file)
        if not dtype.hasobject:
            return np.memmap(file, dtype, "r", file.tell(), shape, "F" if by_column else "C")
    raise pickle_refusal(path)
