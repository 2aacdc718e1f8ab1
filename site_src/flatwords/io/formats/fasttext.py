"""fastText's .bin models, in which a word's vector is the mean of its own row and those of its n-grams.

gensim loads the whole model, 7 GB for the published ones, where a word list needs a few thousand rows.
"""

import mmap
import re
import struct
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import numpy as np

from flatwords.errors import FlatwordsError, refusing
from flatwords.io.rows import RawRecord, Record, Rows, decoded

MAGIC = struct.pack("<i", 793712314)
# Models from before May 2017 have no magic number, and open with their dimensions, loss and kind of model.
EARLY_MODEL = re.compile(rb"(?s)..\0\0.{20}[\x01-\x04]\0\0\0[\x01-\x03]\0\0\0")
SETTINGS = struct.Struct("<12id")
DICTIONARY = struct.Struct("<3iq")
ENTRY = struct.Struct("<qb")
SHAPE = struct.Struct("<2q")
SUPERVISED = 3


@dataclass(frozen=True)
class _Model:
    entries_at: int
    words: int
    buckets: int
    shortest_ngram: int
    longest_ngram: int
    matrix: np.ndarray
    without_ngrams: str | None
    """The end-of-line marker, in all but the early models."""


def is_fasttext(start: bytes) -> bool:
    """Tell a fastText model by its first bytes."""
    return start.startswith(MAGIC) or bool(EARLY_MODEL.match(start))


def fasttext_rows(path: Path, file: IO[bytes]) -> Rows:
    """Open a model. Only the rows of the words that are parsed are read from the disk."""
    from gensim.models.fasttext import ft_ngram_hashes

    data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    damaged = f"{path} is a fastText model that is cut off or damaged. Download it again."
    with refusing(damaged, struct.error, ValueError, OverflowError):
        model = _locate_parts(path, data)
    counts: dict[str, int] = {}

    def vector(word: str, place: int, count: int) -> np.ndarray:
        counts[word] = count
        parts = [place - 1]
        if model.buckets and model.longest_ngram and word != model.without_ngrams:
            ngrams = ft_ngram_hashes(word, model.shortest_ngram, model.longest_ngram, model.buckets)
            parts += [model.words + bucket for bucket in ngrams]
        return model.matrix[parts].mean(axis=0)

    def parse(records: list[Record]) -> np.ndarray:
        return np.array([vector(*record) for record in records])

    withheld: Counter[str] = Counter()
    return Rows(
        path,
        format="fastText binary model",
        dims=model.matrix.shape[1],
        records=decoded(_entries(data, model.entries_at, model.words), withheld),
        parse=parse,
        total=model.words,
        withheld=withheld,
        counts=counts,
        frequency_order=True,
    )


def _locate_parts(path: Path, data: mmap.mmap) -> _Model:
    versioned = data[:4] == MAGIC
    at = 8 if versioned else 0
    dims, *_, kind, buckets, shortest, longest, _, _ = SETTINGS.unpack_from(data, at)
    if kind == SUPERVISED and data[4:8] == struct.pack("<i", 11):
        longest = 0  # Classifiers of that version record n-grams that they never used.
    entries, words, _, _ = DICTIONARY.unpack_from(data, at + SETTINGS.size)
    entries_at = at = at + SETTINGS.size + DICTIONARY.size + (8 if versioned else 0)
    for _ in range(entries):
        at = _word_end(data, at) + 1 + ENTRY.size
    if versioned:
        pruned, quantised = struct.unpack_from("<q", data, entries_at - 8)[0] >= 0, data[at : at + 1] == b"\1"
        if pruned or quantised:
            raise FlatwordsError(f"{path} is a quantised fastText model (.ftz). Use its .bin or .vec file.")
        at += 1
    rows, columns = SHAPE.unpack_from(data, at)
    sizes = (words, entries - words, buckets, shortest, longest)
    if (rows, columns) != (words + buckets, dims) or min(sizes) < 0:
        raise ValueError("its sizes disagree")
    matrix = np.frombuffer(data, "<f4", rows * dims, at + SHAPE.size).reshape(rows, dims)
    return _Model(entries_at, words, buckets, shortest, longest, matrix, "</s>" if versioned else None)


def _entries(data: mmap.mmap, at: int, words: int) -> Iterator[RawRecord]:
    for place in range(1, words + 1):
        end = _word_end(data, at)
        yield data[at:end], place, ENTRY.unpack_from(data, end + 1)[0]
        at = end + 1 + ENTRY.size


def _word_end(data: mmap.mmap, at: int) -> int:
    if (end := data.find(b"\0", at)) < 0:
        raise ValueError("its dictionary is cut off")
    return end
