"""Downloading sources from their publishers, with a progress bar and a checksum."""

import sys
from pathlib import Path

from flatwords.errors import FlatwordsError
from flatwords.io import hub
from flatwords.io.catalogue import Source
from flatwords.io.fingerprint import fingerprint
from flatwords.io.signatures import refuse_impostor
from flatwords.io.unpack import first_bytes

PATIENCE_SECONDS = 30


class DownloadError(Exception):
    """Why a download failed, as a clause."""


def from_publisher(source: Source, target: Path) -> Path:
    """Download to `target`, which comes into being only once the whole file has passed its checks."""
    import pooch
    import requests

    def transfer(url: str, draft: str, _: object) -> None:
        print(f"Downloading {source.title} from {url}", file=sys.stderr)
        pooch.HTTPDownloader(progressbar=True, chunk_size=1 << 18, timeout=PATIENCE_SECONDS)(url, draft, None)
        try:
            refuse_impostor(Path(draft), first_bytes(Path(draft)))
            if source.checksum is None:
                fingerprint(
                    [Path(draft)], remember=False
                )  # Unpacking to the end tests the archive's own CRC.
        except FlatwordsError as error:
            raise DownloadError("what arrived is a web page, or is damaged") from error

    pooch.get_logger().setLevel("WARNING")
    try:
        pooch.retrieve(source.url, source.checksum, target.name, target.parent, downloader=transfer)
    except requests.HTTPError as error:
        raise DownloadError(f"its publisher answered {error}") from error
    except requests.exceptions.ChunkedEncodingError as error:
        raise DownloadError("the download was cut off") from error
    except requests.RequestException as error:
        raise DownloadError("its publisher could not be reached") from error
    except OSError as error:
        raise DownloadError(f"it could not be saved in {target.parent} ({error.strerror})") from error
    except ValueError as error:
        raise DownloadError("what arrived does not match its checksum, and was thrown away") from error
    return target


def from_hub(source: Source) -> tuple[Path, ...]:
    """Download only the weights that hold the input table, and the vocabulary, into Hugging Face's cache."""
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
