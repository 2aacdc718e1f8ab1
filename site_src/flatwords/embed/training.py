"""Training word vectors with gensim, so that the same text and settings give the same model."""

from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from flatwords.embed.corpus import Corpus
from flatwords.errors import FlatwordsError, raise_problems
from flatwords.io.catalogue import require_gensim
from flatwords.io.pinned import write_pin

STARTING_ALPHA = {"cbow": 0.05, "skipgram": 0.025, "fasttext": 0.05}
"""Each method's initial learning rate in its reference implementation."""

SHARED_SETTINGS = {"negative": 5, "sample": 0.001}
# A quarter of gensim's buckets, which still exceeds the character n-grams of a vocabulary this size.
SUBWORD_SETTINGS = {"min_n": 3, "max_n": 6, "bucket": 500_000}
RANGES = {
    "dims": (2, 1000),
    "window": (1, 100),
    "epochs": (1, 10_000),
    "min_count": (1, 10**9),
    "alpha": (0.0001, 1),
    "seed": (0, 2**32 - 1),
    "keep": (2, 10**9),
}


@dataclass(frozen=True)
class Settings:
    """Training options, as `flatwords train` names them. A value outside RANGES is refused."""

    method: str
    dims: int
    window: int
    epochs: int
    min_count: int
    alpha: float
    seed: int
    keep: int | None = None
    """How many of the most frequent words to save. All of them take part in training."""

    def __post_init__(self) -> None:
        problems = [
            f"--{name.replace('_', '-')} is {value}, and must be from {low:,} to {high:,}."
            for name, (low, high) in RANGES.items()
            if (value := getattr(self, name)) is not None and not low <= value <= high
        ]
        raise_problems(problems)


def train_and_pin(
    corpus: Corpus, settings: Settings, path: Path, progress: Callable[[int], None] = lambda done: None
) -> dict[str, Any]:
    """Train a model and pin its word rows at `path`. `progress` hears how many epochs are done. Returns the record."""
    require_gensim("Training")
    counts = Counter(chain.from_iterable(corpus.paragraphs))
    vocabulary = sorted(
        (word for word, count in counts.items() if count >= settings.min_count),
        key=lambda word: (-counts[word], word),
    )
    if len(vocabulary) < 2:
        raise FlatwordsError(
            f"{corpus.name} has {corpus.tokens:,} words, and fewer than two of them occur "
            f"{settings.min_count} times or more. Give a longer text, or lower --min-count."
        )

    import gensim
    import numpy as np

    fixed = SHARED_SETTINGS | (SUBWORD_SETTINGS if settings.method == "fasttext" else {})
    words = vocabulary[: settings.keep]
    matrix = _fit(corpus, settings, fixed, progress)[words]
    if not np.abs(matrix).max() <= np.finfo(np.float16).max:
        raise FlatwordsError(f"Training ran out of control at --alpha {settings.alpha}. Try a lower value.")
    metadata = {
        "settings": asdict(settings) | fixed,
        "corpus": {
            "name": corpus.name,
            "fingerprint": corpus.fingerprint,
            "paragraphs": len(corpus.paragraphs),
            "tokens": corpus.tokens,
            "distinct_words": len(counts),
        },
        "vocabulary": len(vocabulary),
        "vocabulary_tokens": sum(counts[word] for word in vocabulary),
        "libraries": {"gensim": gensim.__version__, "numpy": np.__version__},
    }
    return write_pin(path, words, matrix, [counts[word] for word in words], metadata)


def _fit(corpus: Corpus, settings: Settings, fixed: dict[str, Any], progress: Callable[[int], None]) -> Any:
    from gensim.models import FastText, Word2Vec
    from gensim.models.callbacks import CallbackAny2Vec

    done = iter(range(1, settings.epochs + 1))
    progress(0)

    class Progress(CallbackAny2Vec):
        def on_epoch_end(self, model: object) -> None:
            progress(next(done))

    model = (FastText if settings.method == "fasttext" else Word2Vec)(
        corpus.paragraphs,
        sg=int(settings.method != "cbow"),
        vector_size=settings.dims,
        window=settings.window,
        epochs=settings.epochs,
        min_count=settings.min_count,
        alpha=settings.alpha,
        seed=settings.seed,
        workers=1,  # With more threads, updates interleave and the seed no longer fixes the model.
        callbacks=[Progress()],
        **fixed,
    )
    return model.wv
