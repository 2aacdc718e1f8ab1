import gzip
import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import flatwords
from flatwords.errors import FlatwordsError
from flatwords.io import download
from flatwords.io.catalogue import Source
from flatwords.io.read import read_source
from flatwords.io.sources import fetch_files, find_files
from support.vector_files import MATRIX, WORDS, assert_holds, glove, safetensors

PACKED = gzip.compress(glove(), mtime=0)
CHECKSUM = f"sha256:{hashlib.sha256(PACKED).hexdigest()}"
COMMIT = "a" * 40
CUT = 8
SERVED = {
    "/whole": PACKED,
    "/truncated": PACKED[:-10],
    "/other": gzip.compress(b"cat 1 2\n"),
    "/login": b"<!doctype html><p>Sign in to this network",
    "/org/tiny/model.safetensors": safetensors(MATRIX[:2]),
    "/org/tiny/vocab.txt": "\n".join(WORDS[:2]).encode(),
    "/org/pickled/vocab.txt": b"cat",
}


class Publisher(BaseHTTPRequestHandler):
    """Serves plain files, and answers for models as Hugging Face does."""

    def do_HEAD(self):
        self.server.requests.append(self.headers)
        content = SERVED.get(self.path.replace("/resolve/main", "").replace(f"/resolve/{COMMIT}", ""), b"")
        tag, status = hashlib.sha256(content).hexdigest(), 200 if content else 404
        if self.server.resumes and self.headers["Range"] and self.headers.get("If-Range", tag) == tag:
            content = content[int(self.headers["Range"].removeprefix("bytes=").rstrip("-")) :]
            status = 206 if content else 416
        self.send_response(status)
        if not content:
            self.send_header("X-Error-Code", "RepoNotFound" if "absent" in self.path else "EntryNotFound")
        self.send_header("Content-Length", str(len(content)))
        self.send_header("ETag", tag)
        self.send_header("X-Repo-Commit", COMMIT)
        self.end_headers()
        return content

    def do_GET(self):
        fault = self.server.faults.pop(0) if self.server.faults else None
        if fault == "busy":
            return self.send_error(503)
        return self.wfile.write(self.do_HEAD()[: CUT if fault == "cut" else None])

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.delenv("FLATWORDS_OFFLINE")
    monkeypatch.setenv("FLATWORDS_CACHE", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(download, "FIRST_WAIT_SECONDS", 0)
    monkeypatch.setattr(download, "CHUNK_BYTES", CUT)
    with ThreadingHTTPServer(("127.0.0.1", 0), Publisher) as running:
        running.faults, running.resumes = [], True
        running.requests, running.url = [], f"http://127.0.0.1:{running.server_port}"
        threading.Thread(target=running.serve_forever, args=(0.01,)).start()
        yield running
        running.shutdown()


def source_at(url, checksum):
    return Source("tiny", "Tiny", "tiny.txt.gz", url=url, checksum=checksum)


@pytest.mark.parametrize("checksum", [CHECKSUM, None])
def test_a_download_shows_progress_and_is_found_afterwards(server, capsys, checksum):
    source = source_at(f"{server.url}/whole", checksum)
    files = fetch_files(source)
    assert "100%" in capsys.readouterr().err
    assert find_files(source, None) == files
    assert_holds(read_source(source, files))


@pytest.mark.parametrize(
    ("path", "checksum", "cause"),
    [
        ("/other", CHECKSUM, "does not match its checksum"),
        ("/truncated", None, "damaged"),
        ("/login", None, "web page"),
        ("/gone", None, "answered 404"),
    ],
)
def test_a_failed_download_leaves_nothing_and_says_how_to_supply_the_file(
    server, tmp_path, path, checksum, cause
):
    with pytest.raises(FlatwordsError, match=f"{cause}.*save it as tiny.txt.gz.*--data"):
        fetch_files(source_at(server.url + path, checksum))
    assert not [file for file in tmp_path.rglob("*") if file.is_file() and file.suffix != ".lock"]
    assert len(server.requests) == 1


def ranges(server):
    return [headers["Range"] for headers in server.requests]


@pytest.mark.parametrize(("resumes", "last"), [(True, 2 * CUT), (False, CUT)])
def test_a_download_is_retried_and_resumed_where_the_server_allows(server, resumes, last):
    server.faults, server.resumes = ["cut", "busy", "cut"], resumes
    (file,) = fetch_files(source_at(f"{server.url}/whole", CHECKSUM))
    assert file.read_bytes() == PACKED
    assert ranges(server) == [None, f"bytes={CUT}-", f"bytes={last}-"]


@pytest.fixture
def given_up(server):
    server.faults = ["cut"] * download.ATTEMPTS
    source = source_at(f"{server.url}/whole", None)
    with pytest.raises(FlatwordsError, match=r"cut off.*--data"):
        fetch_files(source)
    assert find_files(source, None) is None
    return source


def test_the_next_build_resumes(server, given_up):
    assert fetch_files(given_up)[0].read_bytes() == PACKED
    assert ranges(server)[-1] == f"bytes={CUT * download.ATTEMPTS}-"


def test_two_versions_of_a_file_are_never_joined(given_up, monkeypatch):
    newer = gzip.compress(glove() * 2, mtime=1)
    monkeypatch.setitem(SERVED, "/whole", newer)
    assert fetch_files(given_up)[0].read_bytes() == newer


def test_a_range_that_the_server_refuses_starts_the_download_again(given_up, tmp_path):
    next(tmp_path.rglob("*.part")).write_bytes(PACKED + b"more")
    assert fetch_files(given_up)[0].read_bytes() == PACKED


def test_offline_nothing_is_tried(server, monkeypatch):
    monkeypatch.setenv("FLATWORDS_OFFLINE", "1")
    with pytest.raises(FlatwordsError, match="no download was tried"):
        fetch_files(source_at(f"{server.url}/whole", None))
    assert server.requests == []


FETCH_MODELS = """
import dataclasses, json, pathlib
from flatwords.errors import FlatwordsError
from flatwords.io.read import read_source
from flatwords.io.sources import fetch_files, find_files, resolve_source

def outcome(source):
    try:
        answer = read_source(source, fetch_files(source)).words
    except FlatwordsError as error:
        answer = str(error)
    return answer, find_files(source, None) is not None

sources = [resolve_source(f"hf:org/{name}", pathlib.Path()) for name in ("tiny", "pickled", "absent")]
sources.append(dataclasses.replace(sources[0], pinned_files=(("model.safetensors", "0" * 64),)))
print(json.dumps([outcome(source) for source in sources]))
"""


def test_models_come_from_the_hub(server, tmp_path):
    # The hub's library reads its address when it is imported, so it needs a process of its own.
    environment = {name: value for name, value in os.environ.items() if "OFFLINE" not in name} | {
        "PYTHONPATH": str(Path(flatwords.__file__).parents[1]),
        "HF_ENDPOINT": server.url,
        "HF_HOME": str(tmp_path),
        "HF_HUB_CACHE": str(tmp_path / "hub"),
        "HF_HUB_DISABLE_TELEMETRY": "1",
        "HF_TOKEN": "not-to-be-sent",
    }
    server.faults = ["cut"]
    printed = subprocess.check_output([sys.executable, "-c", FETCH_MODELS], env=environment)
    tiny, pickled, absent, tampered = json.loads(printed)
    assert tiny == [WORDS[:2], True]
    assert "has no model.safetensors" in pickled[0]
    assert "answered 404" in absent[0]
    assert "does not match its checksum" in tampered[0]
    assert not any(found for _, found in (pickled, absent, tampered))
    assert {headers["Authorization"] for headers in server.requests} == {None}
