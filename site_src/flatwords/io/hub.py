"""Which files of a Hugging Face model hold its input table, and where they are kept.

The cache is read directly, by its documented layout, as importing huggingface_hub would slow every rebuild.
"""

import json
import os
from collections.abc import Iterable
from pathlib import Path

from flatwords.errors import FlatwordsError, refusing
from flatwords.io.catalogue import Source

WEIGHTS = "model.safetensors"
SHARD_INDEX = "model.safetensors.index.json"
VOCABULARIES = ("tokenizer.json", "vocab.txt", "vocab.json")
WHAT_A_MODEL_NEEDS = (
    f"a model needs its {WEIGHTS} and, beside it, one of {', '.join(VOCABULARIES)}. "
    "(pytorch_model.bin is a pickle, which can run code, and is never opened: "
    'convert it with model.save_pretrained("folder") in transformers.)'
)
TABLE_NAMES = (
    "word_embeddings.weight",  # BERT and its family
    "wte.weight",  # GPT-2
    "shared.weight",  # T5, BART
    "embed_tokens.weight",  # Llama, Qwen, Gemma
    "embed_in.weight",  # Pythia
    "tok_embeddings.weight",  # ModernBERT
    "token_embedding.weight",  # CLIP
    "embedding.weight",  # Static sentence models
    "embeddings",  # Model2Vec
)


def table_name(tensors: Iterable[str], path: Path) -> str:
    """Pick the input table out of the names of a model's tensors."""
    names = sorted(tensors)
    for ending in TABLE_NAMES:
        for name in names:
            if name == ending or name.endswith(f".{ending}"):
                return name
    raise FlatwordsError(
        f"{path}: none of its {len(names)} tensors is named like a table of token vectors "
        f"({', '.join(TABLE_NAMES[:4])}, …). Save the table as .npy, and give its tokens as a label file."
    )


def table_shard(index: Path) -> str:
    """Return the name of the one file that is needed from a model split into several."""
    with refusing(f"{index} is damaged or cut off. Download it again.", ValueError, KeyError, TypeError):
        shards = json.loads(index.read_bytes())["weight_map"]
    return Path(shards[table_name(shards, index)]).name


def cached_folder(source: Source) -> Path:
    """Return the folder of Hugging Face's cache that holds, or would hold, this revision of a model."""
    home = os.environ.get("HF_HOME") or Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "huggingface")
    cache = Path(os.environ.get("HF_HUB_CACHE") or Path(home, "hub")).expanduser()
    model = cache / f"models/{source.repository}".replace("/", "--")
    branch = model / "refs" / source.revision
    return model / "snapshots" / (branch.read_text("utf-8").strip() if branch.is_file() else source.revision)


def model_files(folder: Path, source: Source) -> tuple[Path, ...] | None:
    """Return the weights and the vocabulary in a model's folder, if both are there."""
    if source.pinned_files:
        files = tuple(
            folder / name if (folder / name).is_file() else folder / Path(name).name
            for name, _ in source.pinned_files
        )
        return files if all(file.is_file() for file in files) else None
    index = folder / SHARD_INDEX
    return with_vocabulary(folder / (table_shard(index) if index.is_file() else WEIGHTS))


def with_vocabulary(weights: Path) -> tuple[Path, ...] | None:
    """Return a weights file and the vocabulary beside it, or None if either is absent."""
    beside = (weights.with_name(name) for name in VOCABULARIES)
    vocabulary = next((path for path in beside if path.is_file()), None)
    return (weights, vocabulary) if vocabulary and weights.is_file() else None
