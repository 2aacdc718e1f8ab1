import gzip
import hashlib
import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import flatwords
from flatwords.errors import FlatwordsError
from flatwords.io import fingerprint as fingerprints
from flatwords.io.catalogue import CATALOGUE
from flatwords.io.fingerprint import fingerprint
from flatwords.io.sources import describe_files, fetch_files, find_files, resolve_source
from support.vector_files import save


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("FLATWORDS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    return tmp_path / "cache"


@pytest.mark.parametrize("name", CATALOGUE)
def test_a_named_source_has_credit_and_can_go_to_a_worker(tmp_path, name):
    source = resolve_source(name, tmp_path)
    assert source.credit and source.licence and (source.url or source.path)
    assert pickle.loads(pickle.dumps(source)) == source


@pytest.mark.parametrize(
    ("name", "file", "extract"),
    [
        ("word2vec", "word2vec_sample.zip", False),
        ("word2vec", "pruned.word2vec.txt.gz", False),
        ("numberbatch", "numberbatch-en-19.08.txt", False),
        ("numberbatch", "numberbatch-en-19.08-extract.txt.gz", True),
        ("glove", "glove-wiki-gigaword-50.gz", False),
        ("glove", "glove.6B.50d-top10k.txt.gz", True),
        ("wikitext-2", "wiki.train.tokens.gz", False),
    ],
)
def test_the_data_folder_comes_before_the_cache(tmp_path, cache, name, file, extract):
    source = resolve_source(name, tmp_path)
    assert find_files(source, tmp_path) is None
    assert not cache.exists()
    downloaded = save(cache / "downloads", source.file_name, "x")
    assert find_files(source, tmp_path) == (downloaded,)
    supplied = save(tmp_path, file, "x")
    assert find_files(source, tmp_path) == (supplied,)
    assert ("an extract" in describe_files(source, (supplied,))) == extract


def test_an_authors_file_is_found_by_its_path_and_else_by_its_bare_name(tmp_path):
    source = resolve_source("..\\models\\v.npy", tmp_path / "report", labels="names.txt")
    in_data = save(tmp_path, "data/v.npy.gz", "x"), save(tmp_path, "data/names.txt", "x")
    assert find_files(source, None) is None
    assert find_files(source, tmp_path / "data") == in_data
    own = save(tmp_path, "models/v.npy", "x")
    assert find_files(source, tmp_path / "data") == (own, in_data[1])
    assert (source.title, source.file_name) == ("v.npy", "v.npy")
    assert describe_files(source, (own, in_data[1])) == "v.npy and names.txt"
    with pytest.raises(FlatwordsError, match=r"names\.txt: there is no such file"):
        fetch_files(source)


def test_a_model_is_found_in_the_hubs_cache_or_the_data_folder(tmp_path):
    source = resolve_source("hf:org/tiny", tmp_path)
    model, names = tmp_path / "hub/models--org--tiny", ("model.safetensors", "tokenizer.json")
    save(model, "refs/main", "abc123")
    cached = tuple(save(model / "snapshots/abc123", name, "x") for name in names)
    assert (
        find_files(source, tmp_path)
        == cached
        == find_files(resolve_source("hf:org/tiny@abc123", tmp_path), None)
    )
    assert find_files(resolve_source("hf:org/tiny@other", tmp_path), None) is None
    assert describe_files(source, cached).endswith("org/tiny at revision abc123")
    supplied = tuple(save(tmp_path / "tiny", name, "x") for name in names)
    assert find_files(source, tmp_path) == supplied


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("glove", "FLATWORDS_OFFLINE.*save it as glove-wiki-gigaword-50.gz.*--data"),
        ("bert", "model.safetensors and tokenizer.json in a folder named bert-base-uncased"),
        ("glvoe", 'Did you mean "glove"'),
        ("v.txt", "no such file"),
        ("hf:../../etc", "does not name a model"),
        ("https://example.org/v.txt", "web address"),
    ],
)
def test_a_source_that_cannot_be_had_says_how_to_supply_it(tmp_path, text, cause):
    with pytest.raises(FlatwordsError, match=cause):
        fetch_files(resolve_source(text, tmp_path))


def test_a_fingerprint_is_of_the_unpacked_content(tmp_path):
    plain, packed = save(tmp_path, "v.txt", "cat 1 2\n"), save(tmp_path, "v.gz", gzip.compress(b"cat 1 2\n"))
    assert fingerprint([plain]) == fingerprint([packed]) == hashlib.sha256(b"cat 1 2\n").hexdigest()
    other = save(tmp_path, "w.txt", "dog 1 2\n")
    assert len({fingerprint(paths) for paths in ([plain], [plain, other], [other, plain])}) == 3


def test_a_file_is_hashed_again_only_when_it_changes(tmp_path, cache, monkeypatch):
    opened, open_unpacked = [], fingerprints.open_unpacked
    monkeypatch.setattr(
        fingerprints, "open_unpacked", lambda path: opened.append(path) or open_unpacked(path)
    )
    path = save(tmp_path, "v.txt", "cat 1 2\n")
    before = fingerprint([path], remember=False)
    assert not cache.exists()
    assert fingerprint([path]) == fingerprint([path]) == before
    assert len(opened) == 2
    (stamp,) = (cache / "stamps").iterdir()
    stamp.write_bytes(stamp.read_bytes()[:-2])
    assert fingerprint([path]) == before
    path.write_text("cat 1 3\n")
    os.utime(path, (1, 1))
    assert fingerprint([path]) != before


def test_a_rebuilds_check_of_its_sources_imports_nothing_heavy():
    script = """
import sys, pathlib
from flatwords.io import fingerprint, sources
from flatwords.cli import inspect
for source in sources.CATALOGUE.values():
    sources.find_files(source, pathlib.Path())
print(*{"numpy", "tenacity", "huggingface_hub", "requests"} & set(sys.modules))
"""
    environment = os.environ | {"PYTHONPATH": str(Path(flatwords.__file__).parents[1])}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment).strip() == b""
