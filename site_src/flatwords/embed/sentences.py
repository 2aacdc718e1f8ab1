"""From texts to vectors, embedding only those that are not in the cache."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from joblib import cpu_count

from flatwords.embed.models import model_files, model_identity
from flatwords.embed.vector_cache import read_vectors, write_vectors
from flatwords.errors import FlatwordsError

CHUNK_CHARACTERS = 80_000
"""Text embedded between two writes to the cache: a second or two of work."""


def embed_texts(
    texts: Sequence[str],
    model: str | Path,
    progress: Callable[[int, int], None] = lambda done, total: None,
    threads: int | None = None,
) -> np.ndarray:
    """Return an (n, d) float32 vector for each text, from a model's folder (a Path) or its name (a str).

    `progress` hears how many of the distinct texts that were not in the cache are done, starting with 0.
    If there are none it is not called, and the model is neither downloaded nor loaded.
    """
    if not texts:
        raise FlatwordsError("There are no texts to embed.")
    identity = model_identity(model)
    distinct = dict.fromkeys(texts)
    vectors = read_vectors(identity, distinct)
    if missing := [text for text in distinct if text not in vectors]:
        from flatwords.embed.encoder import SentenceEncoder

        encoder = SentenceEncoder(model_files(model))
        progress(done := 0, len(missing))
        with ThreadPoolExecutor(threads or cpu_count()) as pool:
            for chunk in _chunks(missing):
                found = dict(zip(chunk, encoder.encode(chunk, pool), strict=True))
                write_vectors(identity, found)
                vectors |= found
                progress(done := done + len(chunk), len(missing))
    return np.array([vectors[text] for text in texts], np.float32)


def _chunks(texts: list[str]) -> Iterator[list[str]]:
    start = characters = 0
    for end, text in enumerate(texts, 1):
        characters += len(text)
        if characters >= CHUNK_CHARACTERS or end == len(texts):
            yield texts[start:end]
            start, characters = end, 0
