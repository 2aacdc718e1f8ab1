"""NumPy's .npy arrays, mapped so that only the wanted rows are read."""

import warnings
from pathlib import Path
from tokenize import TokenError
from typing import IO

import numpy as np
from numpy.lib import format as npy

from flatwords.errors import FlatwordsError
from flatwords.io.rows import Rows, array_parser, array_records


def npy_rows(path: Path, file: IO[bytes]) -> Rows:
    array = map_array(path, file)
    if array.ndim != 2 or array.dtype.kind not in "fiu":
        raise FlatwordsError(
            f"{path} holds an array of {array.dtype.name} with shape {array.shape}. "
            "Vectors are numbers with shape (rows, dimensions): save them so."
        )
    rows, dims = array.shape
    names = (f"row {row}" for row in range(1, rows + 1))
    return Rows(path, "NumPy array", dims, array_records(names), array_parser(array), total=rows, named=False)


def map_array(path: Path, file: IO[bytes]) -> np.ndarray:
    """Do as numpy.load does with mmap_mode, which takes only a name, for a file that is already open."""
    try:
        read_header = npy.read_array_header_1_0 if npy.read_magic(file)[0] == 1 else npy.read_array_header_2_0
        with warnings.catch_warnings(action="ignore"):  # About headers that Python 2 wrote.
            shape, by_column, dtype = read_header(file)
        if not dtype.hasobject:
            return np.memmap(file, dtype, "r", file.tell(), shape, "F" if by_column else "C")
    except (ValueError, OverflowError, SyntaxError, TokenError, TypeError) as error:
        raise FlatwordsError(f"{path} is a NumPy array that is cut off or damaged. Save it again.") from error
    raise FlatwordsError(
        f"{path} holds a pickle, which can run code and is never opened. Save plain numbers with "
        'numpy.save("vectors.npy", numpy.stack(vectors).astype("float32")), and labels as text, one a line.'
    )
