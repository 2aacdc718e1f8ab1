"""fastText's .bin models, in which a word's vector is the mean of its own row and those of its n-grams.

gensim loads the whole model, 7 GB for the published ones, where a word list needs a few thousand rows.
"""

import mmap
import re
import struct
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO

import numpy as np

from flatwords.errors import FlatwordsError, refusing
from flatwords.io.catalogue import require_gensim
from flatwords.io.rows import RawRecord, Record, Rows, decoded

MAGIC = struct.pack("<i", 793712314)
# Models from before May 2017 have no magic number, and open with their dimensions, loss and kind of model.
EARLY_MODEL = re.compile(rb"(?s)..\0\0.{20}[\x01-\x04]\0\0\0[\x01-\x03]\0\0\0")
SETTINGS = struct.Struct("<12id")
DICTIONARY = struct.Struct("<3iq")
ENTRY = struct.Struct("<qb")
SHAPE = struct.Struct("<2q")
SUPERVISED = 3


def is_fasttext(start: bytes) -> bool:
    """Tell a fastText model by its first bytes."""
    return start.startswith(MAGIC) or bool(EARLY_MODEL.match(start))


def fasttext_rows(path: Path, file: IO[bytes]) -> Rows:
    """Open a model. Only the rows of the words that are parsed are read from the disk."""
    require_gensim("Reading a fastText model")
    from gensim.models.fasttext import ft_ngram_hashes

    data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    versioned = data[:4] == MAGIC
    damaged = f"{path} is a fastText model that is cut off or damaged. Download it again."
    with refusing(damaged, struct.error, ValueError, OverflowError):
        at = 8 if versioned else 0
        dims, *_, kind, buckets, shortest, longest, _, _ = SETTINGS.unpack_from(data, at)
        entries, words, _, _ = DICTIONARY.unpack_from(data, at + SETTINGS.size)
        if min(words, entries - words, buckets, shortest, longest) < 0:
            raise ValueError("a size is negative")
        entries_at = at = at + SETTINGS.size + DICTIONARY.size + (8 if versioned else 0)
        for _ in range(entries):
            at = _word_end(data, at) + 1 + ENTRY.size
        if versioned:
            pruned = struct.unpack_from("<q", data, entries_at - 8)[0] >= 0
            if pruned or data[at : at + 1] == b"\1":
                raise FlatwordsError(
                    f"{path} is a quantised fastText model (.ftz). Use its .bin or .vec file."
                )
            at += 1
        if SHAPE.unpack_from(data, at) != (words + buckets, dims):
            raise ValueError("its sizes disagree")
        matrix = np.frombuffer(data, "<f4", (words + buckets) * dims, at + SHAPE.size).reshape(-1, dims)
    if kind == SUPERVISED and data[4:8] == struct.pack("<i", 11):
        longest = 0  # Classifiers of that version record n-grams that they never used.
    counts: dict[str, int] = {}

    def vector(word: str, place: int, count: int) -> np.ndarray:
        counts[word] = count
        # In all but the early models, the end-of-line marker has no n-grams.
        plain = not (buckets and longest) or (versioned and word == "</s>")
        ngrams = [] if plain else ft_ngram_hashes(word, shortest, longest, buckets)
        return matrix[[place - 1, *(words + bucket for bucket in ngrams)]].mean(axis=0)

    def parse(records: list[Record]) -> np.ndarray:
        return np.array([vector(*record) for record in records])

    withheld: Counter[str] = Counter()
    records = decoded(_entries(data, entries_at, words), withheld)
    rows = Rows(path, "fastText binary model", dims, records, parse, total=words, withheld=withheld)
    return replace(rows, counts=counts, frequency_order=True)


def _entries(data: mmap.mmap, at: int, words: int) -> Iterator[RawRecord]:
    for place in range(1, words + 1):
        end = _word_end(data, at)
        yield data[at:end], place, ENTRY.unpack_from(data, end + 1)[0]
        at = end + 1 + ENTRY.size


def _word_end(data: mmap.mmap, at: int) -> int:
    if (end := data.find(b"\0", at)) < 0:
        raise ValueError("its dictionary is cut off")
    return end
