"""From the name of a source to its files. Every rebuild runs this, so it imports nothing heavy."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from pathlib import Path, PureWindowsPath

from flatwords.cache import cache_folder
from flatwords.errors import FlatwordsError, suggestion
from flatwords.io import hub
from flatwords.io.catalogue import CATALOGUE, Source, require_gensim
from flatwords.io.unpack import PACKED_ENDINGS, unpacked_name
from flatwords.messages import message

HUB_NAME = re.compile(r"hf:(?P<repository>(?:\w[\w.-]*/)?\w[\w.-]*)(?:@(?P<revision>\w[\w.-]*))?", re.ASCII)


@dataclass(frozen=True)
class FileFacts:
    """What may be recorded and published of the files that a source was read from, which is never a path."""

    files: list[str]
    revision: str | None
    """Of a model from Hugging Face."""
    extract: bool
    """Whether the file holds only some of the published rows."""

    def describe(self, source: Source) -> str:
        """Name the files in a phrase."""
        names = reduce(lambda first, last: message("page.list.pair", first=first, last=last), self.files)
        if source.repository:
            key = "source.model_revision" if self.revision else "source.model"
            return message(key, files=names, repository=source.repository, revision=self.revision)
        return message("source.extract", files=names, whole=source.file_name) if self.extract else names


def resolve_source(text: str, base: Path, labels: str | None = None) -> Source:
    """Interpret a catalogue name, "hf:org/model[@revision]", or a path from `base` that need not exist."""
    if text.lower() in CATALOGUE or text.startswith("hf:"):
        if labels:
            raise FlatwordsError(f'"{text}" names its own rows, so it takes no label file ({labels}).')
        return CATALOGUE.get(text.lower()) or _hub_source(text)
    if re.match(r"\w{2,}://", text):
        raise FlatwordsError(
            f"{text} is a web address. Download the file and give its path, "
            "or name a Hugging Face model as hf:org/model."
        )
    path = _local_path(text, base)
    return Source(
        name=text,
        title=path.name,
        file_name=path.name,
        path=path,
        labels=_local_path(labels, base) if labels else None,
    )


def resolve_texts(text: str, base: Path, model: str) -> Source:
    """Interpret a path to texts, and the model that embeds them: a folder, or else a name on Hugging Face."""
    if re.match(r"\w{2,}://", text):
        raise FlatwordsError(f"{text} is a web address. Download the texts, and give their path.")
    path, folder = _local_path(text, base), _local_path(model, base)
    is_folder = folder.is_dir() or not HUB_NAME.fullmatch(f"hf:{model.removeprefix('hf:')}")
    found = folder if is_folder else model.removeprefix("hf:")
    return Source(name=text, title=path.name, file_name=path.name, path=path, model=found)


def find_files(source: Source, data: Path | None) -> tuple[Path, ...] | None:
    """Return the source's files if they are on this computer, without writing or downloading anything."""
    if source.path:
        return _own_files(source, source.path, data)
    if supplied := next(supplied_files(source, data), None):
        return supplied
    if source.repository:
        return hub.model_files(hub.cached_folder(source), source)
    return (download_path(source),) if download_path(source).exists() else None


def supplied_files(source: Source, data: Path | None) -> Iterator[tuple[Path, ...]]:
    """Yield each form of a published source that the --data folder holds, whole copies before extracts."""
    if data and source.repository:
        folders = (data / source.file_name, data / source.repository)
        yield from filter(None, (hub.model_files(folder, source) for folder in folders))
    elif data:
        paths = _with_any_packing(data, (source.file_name, *source.copies, *source.extracts))
        yield from ((path,) for path in paths if path.exists())


def fetch_files(source: Source) -> tuple[Path, ...]:
    """Download a source that `find_files` did not find, or say how to supply it."""
    if source.path:
        if not source.has_vectors:  # Of the sources with a path, only gensim's test sets hold no vectors.
            require_gensim(source.title)
        raise FlatwordsError(_absence(source, source.path))
    if os.environ.get("FLATWORDS_OFFLINE"):
        raise _not_downloaded(source, "FLATWORDS_OFFLINE is set, so no download was tried")
    from flatwords.io import download

    try:
        if source.repository:
            return download.from_hub(source)
        return (download.from_publisher(source, download_path(source)),)
    except download.DownloadError as error:
        raise _not_downloaded(source, str(error)) from error


def file_facts(source: Source, files: tuple[Path, ...]) -> FileFacts:
    """Return what is to be recorded of the files that were really used."""
    folder = files[-1].parent
    revision = folder.name[:12] if source.repository and folder.parent.name == "snapshots" else None
    return FileFacts([file.name for file in files], revision, unpacked_name(files[0].name) in source.extracts)


def describe_files(source: Source, files: tuple[Path, ...]) -> str:
    """Name the files that were really used, in words that are safe to publish."""
    return file_facts(source, files).describe(source)


def download_path(source: Source) -> Path:
    """Return where a published file is kept once it is downloaded."""
    return cache_folder() / "downloads" / source.file_name


def _hub_source(text: str) -> Source:
    if not (match := HUB_NAME.fullmatch(text)):
        raise FlatwordsError(f'"{text}" does not name a model. Write hf:org/model or hf:org/model@revision.')
    repository = match["repository"]
    model = repository.rpartition("/")[2]
    return Source(
        name=text,
        title=model,
        file_name=model,
        url=f"https://huggingface.co/{repository}",
        repository=repository,
        revision=match["revision"] or "main",
    )


def _local_path(text: str, base: Path) -> Path:
    # A report written on Windows is built on Linux too, where its backslashes must still separate folders.
    written = PureWindowsPath(text).as_posix() if "\\" in text else text
    return Path(os.path.normpath(base.absolute() / os.path.expanduser(written)))  # noqa: PTH111 (Path raises on ~x)


def _own_files(source: Source, path: Path, data: Path | None) -> tuple[Path, ...] | None:
    def locate(wanted: Path) -> Path | None:
        # The path as written comes first: two models in different folders often share a bare name.
        return _first_present([wanted, *(_with_any_packing(data, [wanted.name]) if data else ())])

    found = locate(path)
    if found is None:
        return None
    if source.model:
        return None if _lacks_model(source) else (found,)
    if found.is_dir():
        return hub.model_files(found, source)
    if found.suffix == ".safetensors" and source.labels is None:
        return hub.with_vocabulary(found)
    if source.labels is None:
        beside = _first_present(_usual_label_files(found))
        return (found, beside) if beside else (found,)
    labels = locate(source.labels)
    return (found, labels) if labels else None


def _lacks_model(source: Source) -> bool:
    return isinstance(source.model, Path) and not source.model.is_dir()


def _usual_label_files(path: Path) -> list[Path]:
    """Only names that can mean nothing else: words.txt may well be a word list in another order."""
    if path.suffix == ".npy":
        return [path.with_name(path.stem + ending) for ending in (".labels.txt", "_labels.txt", ".vocab")]
    if projector := re.fullmatch(r"(.*)(?:vectors|vecs|tensors?)\.(?:tsv|bytes)", path.name):
        return [path.with_name(projector[1] + name) for name in ("metadata.tsv", "meta.tsv")]
    return []


def _with_any_packing(folder: Path, names: Iterable[str]) -> list[Path]:
    return [folder / (unpacked_name(name) + ending) for name in names for ending in ("", *PACKED_ENDINGS)]


def _first_present(paths: Iterable[Path]) -> Path | None:
    return next((path for path in paths if path.exists()), None)


def _absence(source: Source, path: Path) -> str:
    if _lacks_model(source):
        return f"{source.model}: there is no such folder. Give a model's folder, or its name as owner/name."
    if path.is_dir() or (path.exists() and path.suffix == ".safetensors" and not source.labels):
        return f"{path}: {hub.WHAT_A_MODEL_NEEDS} For other vectors, name the file itself."
    if path.exists() and source.labels:
        path = source.labels
    text = f"{path}: there is no such file. Correct the path, or pass --data a folder that holds {path.name}."
    if source.name.isalnum() and source.name not in CATALOGUE and not source.model:
        text += f" It is not a named source either. {suggestion(source.name, CATALOGUE)}"
    return text


def _not_downloaded(source: Source, cause: str) -> FlatwordsError:
    if source.repository:
        names = (
            " and ".join(name for name, _ in source.pinned_files) or "model.safetensors and tokenizer.json"
        )
        supply = (
            f"put its {names} in a folder named {source.file_name}, and pass --data the folder above that"
        )
    else:
        supply = f"save it as {source.file_name}, and pass --data the folder that holds it"
    return FlatwordsError(
        f"{source.title} ({source.file_name}) is needed and is not on this computer: {cause}. "
        f"To supply it yourself, download it from {source.url}, {supply}."
    )
