"""Which sentence model is meant, where its files are, and how it asks to be run.

A model is named by a folder, or by a Hugging Face repository as "owner/name" or "owner/name@revision".
Importing this module loads no numerical library and no hub client.
"""

import json
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from flatwords.errors import FlatwordsError
from flatwords.files import digest
from flatwords.io.fingerprint import fingerprint

VERSION = 1
"""Raise this when the same model would give a text another vector."""

ENGLISH = "Xenova/all-MiniLM-L6-v2@751bff37182d3f1213fa05d7196b954e230abad9"
MULTILINGUAL = (
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2@e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
)
MODEL_LICENCES = {model.partition("@")[0]: "Apache 2.0" for model in (ENGLISH, MULTILINGUAL)}

WEIGHTS = ("onnx/model.onnx", "model.onnx", "onnx/model_quantized.onnx", "model_quantized.onnx")
"""In order of preference."""
TOKENIZER = "tokenizer.json"
SETTINGS_FILES = (
    "config.json",
    "tokenizer_config.json",
    "modules.json",
    "sentence_bert_config.json",
    "config_sentence_transformers.json",
    "*_Pooling/config.json",
)
POOLING_FLAGS = {
    "pooling_mode_cls_token": "cls",
    "pooling_mode_max_tokens": "max",
    "pooling_mode_mean_tokens": "mean",
    "pooling_mode_mean_sqrt_len_tokens": "mean_sqrt_len_tokens",
    "pooling_mode_weightedmean_tokens": "weightedmean",
    "pooling_mode_lasttoken": "lasttoken",
}
PROMPT_NAMES = ("clustering", "Clustering", "document", "passage")
"""The prompts that suit a collection of texts, for a model that names no default."""
USUAL_MAX_TOKENS = 512
LONGEST_PIECE = 2048
"""Attention's memory grows with the square of a piece's length, so longer limits are not used in full."""

REPOSITORY = re.compile(r"\w[\w.-]*/\w[\w.-]*")
COMMIT = re.compile(r"[0-9a-f]{40}")


@dataclass(frozen=True)
class ModelSettings:
    """What a model's sentence-transformers files say. The defaults are that library's."""

    max_tokens: int
    """The longest input, with its special tokens and prompt."""
    pooling: tuple[str, ...] = ("mean",)
    """The results of several modes are joined end to end."""
    normalise: bool = False
    prompt: str = ""
    pool_prompt: bool = True
    lower_case: bool = False
    other_modules: tuple[str, ...] = ()
    """Layers after the pooling, such as Dense, which only the ONNX file itself can apply."""


@dataclass(frozen=True)
class ModelFiles:
    """What it takes to run a sentence model."""

    weights: Path
    tokenizer: Path
    settings: ModelSettings


# Stated here so that a default needs two files, and no network once it has them.
PINNED_SETTINGS = {ENGLISH: ModelSettings(256, normalise=True), MULTILINGUAL: ModelSettings(128)}


def default_model(language: str = "en") -> str:
    """Return the pinned model for texts in a language, given as a tag such as "en-GB" or "de"."""
    return ENGLISH if re.split("[-_]", language.lower())[0] == "en" else MULTILINGUAL


def pin_model(name: str) -> str:
    """Return "owner/name@commit" for a repository, asking the hub only if the commit is not known."""
    repository, _, revision = name.partition("@")
    if not REPOSITORY.fullmatch(repository):
        raise FlatwordsError(
            f'The model "{name}" is neither a folder nor a Hugging Face name such as '
            f"{ENGLISH.partition('@')[0]}. Check its spelling."
        )
    if COMMIT.fullmatch(revision):
        return name
    for default in (ENGLISH, MULTILINGUAL):
        if default.startswith(f"{name}@"):
            return default
    return f"{repository}@{_download(name, 'config.json').name}"


def model_identity(model: str | Path) -> str:
    """Return a hash of all in a model that decides a text's vector, for keys. No model is loaded.

    A pinned name needs neither disk nor network. A folder's files are read again only when they change.
    """
    if isinstance(model, str):
        return digest([VERSION, pin_model(model)])
    weights = _weights(model, model)
    settings = [path for pattern in SETTINGS_FILES for path in sorted(model.glob(pattern))]
    external = sorted(weights.parent.glob(f"{weights.name}?data"))
    return digest([VERSION, fingerprint([weights, *external, model / TOKENIZER, *settings])])


def model_files(model: str | Path) -> ModelFiles:
    """Find a model's files in its folder (a Path), or download them by its name (a str)."""
    if isinstance(model, Path):
        return ModelFiles(_weights(model, model), model / TOKENIZER, _settings(model))
    name = pin_model(model)
    if name in PINNED_SETTINGS:
        from huggingface_hub import hf_hub_download

        files = [_ask_hub(hf_hub_download, name, filename=file) for file in (WEIGHTS[0], TOKENIZER)]
        return ModelFiles(files[0], files[1], PINNED_SETTINGS[name])
    for weights in WEIGHTS:
        folder = _download(name, TOKENIZER, *SETTINGS_FILES, weights, f"{weights}?data")
        if (folder / weights).is_file():
            break
    return ModelFiles(_weights(folder, name), folder / TOKENIZER, _settings(folder))


def read_settings(folder: Path) -> ModelSettings:
    """Read the sentence-transformers files in a folder."""
    modules = {
        module["type"].rpartition(".")[2]: module["path"] for module in _json(folder / "modules.json") or []
    }
    pooling = _json(folder / modules["Pooling"] / "config.json") if "Pooling" in modules else {}
    modes = pooling.get("pooling_mode") or [mode for flag, mode in POOLING_FLAGS.items() if pooling.get(flag)]
    modes = (modes,) if isinstance(modes, str) else tuple(modes)
    if ("Pooling" in modules and not modes) or not set(modes) <= set(POOLING_FLAGS.values()):
        raise FlatwordsError(
            f"{folder / modules['Pooling'] / 'config.json'} is missing or names no known pooling. "
            "Copy the model's whole folder, or choose another model."
        )
    transformer = _json(folder / "sentence_bert_config.json")
    general = _json(folder / "config_sentence_transformers.json")
    prompts = general.get("prompts") or {}
    limits = [
        _json(folder / "tokenizer_config.json").get("model_max_length"),
        _json(folder / "config.json").get("max_position_embeddings"),
    ]
    limit = transformer.get("max_seq_length") or min(filter(None, limits), default=USUAL_MAX_TOKENS)
    names = (general.get("default_prompt_name"), *PROMPT_NAMES)
    return ModelSettings(
        max_tokens=int(min(limit, LONGEST_PIECE)),
        pooling=modes or ("mean",),
        normalise="Normalize" in modules,
        prompt=next((prompts[name] for name in names if name in prompts), ""),
        pool_prompt=pooling.get("include_prompt", True),
        lower_case=transformer.get("do_lower_case", False),
        other_modules=tuple(sorted(modules.keys() - {"Transformer", "Pooling", "Normalize"})),
    )


def _settings(folder: Path) -> ModelSettings:
    # A bare ONNX export, as Xenova's are, names its original, which says how the model was trained to pool.
    original = _json(folder / "config.json").get("_name_or_path") or ""
    if (folder / "modules.json").is_file() or not REPOSITORY.fullmatch(original):
        return read_settings(folder)
    try:
        return read_settings(_download(original, *SETTINGS_FILES))
    except FlatwordsError as error:
        raise FlatwordsError(
            f"{folder} has no modules.json to say how its tokens are pooled, so its original was asked. "
            f"{error} Or use a folder that holds the model's sentence-transformers files too."
        ) from error


def _weights(folder: Path, name: str | Path) -> Path:
    found = next((folder / path for path in WEIGHTS if (folder / path).is_file()), None)
    if found is None or not (folder / TOKENIZER).is_file():
        raise FlatwordsError(
            f"The model {name} has no {TOKENIZER if found else WEIGHTS[0]}. Choose one with ONNX weights and "
            f'a {TOKENIZER}, or export it: SentenceTransformer(NAME, backend="onnx").save_pretrained(FOLDER).'
        )
    return found


def _json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes()) if path.is_file() else {}
    except ValueError as error:
        raise FlatwordsError(f"{path} is not valid JSON ({error}). Get a new copy of the model.") from error


def _download(name: str, *patterns: str) -> Path:
    """Bring those of a repository's files that match into Hugging Face's cache. Returns their folder."""
    from huggingface_hub import snapshot_download

    return _ask_hub(snapshot_download, name, allow_patterns=list(patterns))


def _ask_hub(download: Callable[..., Any], name: str, **which: Any) -> Path:
    repository, _, revision = name.partition("@")
    offline = bool(os.environ.get("FLATWORDS_OFFLINE"))
    try:
        return Path(
            download(repository, revision=revision or None, local_files_only=offline, token=False, **which)
        )
    except Exception as error:  # The hub lets through the errors of whichever HTTP library it uses.
        cause = "FLATWORDS_OFFLINE is set" if offline else type(error).__name__
        raise FlatwordsError(
            f"The model {name} could not be downloaded from Hugging Face ({cause}). "
            "Check its name, your connection, and that it needs no login."
        ) from error
