"""Texts' vectors in the user's cache: one SQLite file for each model. It holds hashes of texts, never texts.

A cache that is full, read-only or damaged costs time and nothing else.
"""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress

import numpy as np

from flatwords.cache import cache_folder


def read_vectors(identity: str, texts: Iterable[str]) -> dict[str, np.ndarray]:
    """Return the vectors of those texts that this model has embedded before."""
    found = {}
    with suppress(OSError, sqlite3.Error), _database(identity) as database:
        for text in texts:
            if row := database.execute("SELECT vector FROM vectors WHERE text = ?", [_key(text)]).fetchone():
                found[text] = np.frombuffer(row[0], "<f4")
    return found


def write_vectors(identity: str, vectors: Mapping[str, np.ndarray]) -> None:
    """Keep vectors by their texts, in one transaction."""
    rows = [(_key(text), vector.astype("<f4").tobytes()) for text, vector in vectors.items()]
    with suppress(OSError, sqlite3.Error), _database(identity) as database:
        database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)


def _key(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()


@contextmanager
def _database(identity: str) -> Iterator[sqlite3.Connection]:
    path = cache_folder() / "embeddings" / f"{identity}.sqlite"
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path)) as database, database:
            database.execute("CREATE TABLE IF NOT EXISTS vectors (text BLOB PRIMARY KEY, vector BLOB)")
            yield database
    except sqlite3.DatabaseError as error:
        if not isinstance(error, sqlite3.OperationalError):  # Damaged, as opposed to busy or full.
            path.unlink()
        raise
