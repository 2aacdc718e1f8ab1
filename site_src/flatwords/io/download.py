"""Downloading sources from their publishers, with retries, resumption, a progress bar and a checksum."""

import hashlib
import sys
from http import HTTPStatus
from pathlib import Path

import requests
from filelock import FileLock
from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_exponential
from tqdm import tqdm

from flatwords.errors import FlatwordsError
from flatwords.files import rename
from flatwords.io import hub
from flatwords.io.catalogue import Source
from flatwords.io.fingerprint import fingerprint
from flatwords.io.signatures import refuse_by_signature
from flatwords.io.unpack import first_bytes

TIMEOUT_SECONDS = 30
ATTEMPTS = 5
FIRST_WAIT_SECONDS = 0.5
CHUNK_BYTES = 1 << 16


class DownloadError(Exception):
    """Why a download failed, as a clause."""


def from_publisher(source: Source, target: Path) -> Path:
    """Download to `target`, which exists only once the whole file has passed its checks.

    What has arrived is kept beside it, so that the next attempt, or the next build, asks only for the rest.
    """
    partial, version = (target.with_name(target.name + ending) for ending in (".part", ".version"))
    retrying = Retrying(
        retry=retry_if_exception(_is_transient),
        stop=stop_after_attempt(ATTEMPTS),
        wait=wait_exponential(FIRST_WAIT_SECONDS),
        before_sleep=lambda _: print("The download failed. Trying again.", file=sys.stderr),
        reraise=True,
    )
    print(f"Downloading {source.title} from {source.url}", file=sys.stderr)
    try:
        with FileLock(target.with_name(target.name + ".lock")):
            # Another report's build may have fetched it during the wait for the lock.
            if not target.exists():
                retrying(_transfer, source.url, partial, version)
                version.unlink()
                _verify(partial, source.checksum)
                rename(partial, target)
    except requests.HTTPError as error:
        raise DownloadError(f"its publisher answered {error}") from error
    except requests.exceptions.ChunkedEncodingError as error:
        raise DownloadError("the download was cut off") from error
    except requests.RequestException as error:
        raise DownloadError("its publisher could not be reached") from error
    except OSError as error:
        raise DownloadError(f"it could not be saved in {target.parent} ({error.strerror})") from error
    return target


def _is_transient(error: BaseException) -> bool:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return error.response.status_code >= 500 or error.response.status_code == HTTPStatus.TOO_MANY_REQUESTS
    return isinstance(error, requests.RequestException)


def _transfer(url: str, partial: Path, version: Path) -> None:
    """Complete the file `partial`. `version` holds the server's validator for the bytes that it has so far."""
    validator = version.read_text("utf-8") if version.exists() and partial.exists() else ""
    held = partial.stat().st_size if validator else 0
    # With If-Range, a server whose file has changed sends all of it, as does one that cannot resume.
    resume = {"Range": f"bytes={held}-", "If-Range": validator} if held else {}
    headers = {"Accept-Encoding": "identity", **resume}
    with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS) as response:
        if held and response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            partial.unlink()
            return _transfer(url, partial, version)
        response.raise_for_status()
        if response.status_code != HTTPStatus.PARTIAL_CONTENT:
            held = 0
            partial.write_bytes(b"")
            version.write_text(_validator(response), "utf-8")
        total = held + int(response.headers.get("Content-Length", 0))
        with partial.open("ab") as file, tqdm(total=total, initial=held, unit="B", unit_scale=True) as bar:
            for chunk in response.iter_content(CHUNK_BYTES):
                bar.update(file.write(chunk))
    return None


def _validator(response: requests.Response) -> str:
    """Return the header value that identifies this version of a file, or "" if it cannot be resumed."""
    if "Content-Encoding" in response.headers:  # Ranges count encoded bytes, and decoded ones are saved.
        return ""
    return response.headers.get("ETag") or response.headers.get("Last-Modified", "")


def _verify(path: Path, checksum: str | None) -> None:
    """Delete a download that is a web page, is damaged, or does not match a checksum given as "algorithm:hex"."""
    try:
        refuse_by_signature(path, first_bytes(path))
        if checksum is None:
            fingerprint([path], remember=False)  # Unpacking to the end tests the archive's own CRC.
            return
    except FlatwordsError as error:
        path.unlink()
        raise DownloadError("what arrived is a web page, or is damaged") from error
    algorithm, _, expected = checksum.partition(":")
    with path.open("rb") as file:
        found = hashlib.file_digest(file, algorithm).hexdigest()
    if found != expected:
        path.unlink()
        raise DownloadError("what arrived does not match its checksum, and was thrown away")


def from_hub(source: Source) -> tuple[Path, ...]:
    """Download only the weights that hold the input table, and the vocabulary, into Hugging Face's cache.

    huggingface_hub retries and resumes a transfer by itself.
    """
    from huggingface_hub import errors, hf_hub_download

    def first_of(*names: str) -> Path:
        for name in names:
            try:
                return Path(
                    hf_hub_download(str(source.repository), name, revision=source.revision, token=False)
                )
            except errors.RemoteEntryNotFoundError:
                continue
            except errors.HfHubHTTPError as error:
                raise DownloadError(
                    f"Hugging Face answered {error.response.status_code}; check the name and the revision, "
                    "and that the model needs no login"
                ) from error
            except Exception as error:  # The hub lets through the errors of whichever HTTP library it uses.
                raise DownloadError(f"the download failed ({type(error).__name__}: {error})") from error
        raise FlatwordsError(f"{source.repository} has no {names[0]}: {hub.WHAT_A_MODEL_NEEDS}")

    def verified(name: str, checksum: str) -> Path:
        path = first_of(name)
        if fingerprint([path]) != checksum:
            path.resolve().unlink()  # Left in the cache, it would be found and trusted next time.
            path.unlink(missing_ok=True)
            raise DownloadError(f"its {name} does not match its checksum, and was thrown away")
        return path

    print(f"Downloading {source.title} from {source.url}", file=sys.stderr)
    if source.pinned_files:
        return tuple(verified(name, checksum) for name, checksum in source.pinned_files)
    vocabulary = first_of(*hub.VOCABULARIES)
    weights = first_of(hub.WEIGHTS, hub.SHARD_INDEX)
    return (first_of(hub.table_shard(weights)) if weights.name == hub.SHARD_INDEX else weights), vocabulary
