import bz2
import gzip
import io
import os
import pickle
import random
import tracemalloc
import zipfile
from pathlib import Path

import numpy as np
import pytest
from gensim.test.utils import datapath
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from flatwords.errors import FlatwordsError
from flatwords.io.pinned import write_pin
from flatwords.io.read import read_source
from flatwords.io.rows import looks_frequency_ordered
from flatwords.io.sources import find_files, resolve_source
from support import vector_files as files
from support.vector_files import MATRIX, WORDS, WRITERS, assert_holds, read, read_vectors, save


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return file.getvalue()


PACKERS = {
    ".gz": lambda name, content: gzip.compress(content, mtime=0),
    ".bz2": lambda name, content: bz2.compress(content),
    ".zip": lambda name, content: zipped(
        {"a/README": "Hello", f"a/{name}": content, f"__MACOSX/._{name}": ""}
    ),
}
AWKWARD = ["null", "nan", "true", "007", "1.5", '"', "a,b", "#", "=1+1", "<img/src=x>", "{{7*7}}", "a\xa0b"]
words = st.text(st.characters(categories=["L", "M", "N", "P", "S"]), min_size=1, max_size=8)


@st.composite
def tables(draw):
    names = ["first", *draw(st.lists(words | st.sampled_from(AWKWARD), min_size=2, max_size=6, unique=True))]
    size = st.floats(2**-20, 2**10, width=32)
    shape = len(names), draw(st.integers(2, 6))
    return names, draw(arrays(np.float32, shape, elements=size | size.map(lambda number: -number)))


@pytest.mark.parametrize("name", WRITERS)
@given(table=tables())
def test_what_is_written_is_read_back(tmp_path_factory, name, table):
    vectors = read(tmp_path_factory.mktemp("trip"), name, WRITERS[name](*table))
    assert_holds(vectors, *table)
    assert (vectors.rows, vectors.skipped) == (len(table[0]), {})


@pytest.mark.parametrize("name", ["vectors.npy", "numbers.tsv"])
@given(table=tables())
def test_an_array_and_its_labels_are_read_back(tmp_path_factory, name, table):
    names, matrix = table
    content = files.npy(matrix) if "npy" in name else "\n".join(files.numbers(row, "\t") for row in matrix)
    assert_holds(read(tmp_path_factory.mktemp("trip"), name, content, "\n".join(names)), *table)


@pytest.mark.parametrize("ending", PACKERS)
@pytest.mark.parametrize("name", WRITERS)
def test_packed_files_are_read_and_cut_ones_refused(tmp_path, name, ending):
    packed = PACKERS[ending](name, WRITERS[name]())
    assert_holds(read(tmp_path, name + ending, packed))
    with pytest.raises(FlatwordsError, match="cut off"):
        read(tmp_path, name + ending, packed[:-12])


def test_packing_is_told_by_content_and_not_by_name(tmp_path):
    assert_holds(read(tmp_path, "unpacked-by-a-browser.txt.gz", files.glove()))
    assert_holds(read(tmp_path, "vectors", gzip.compress(files.word2vec_binary())))
    assert read(tmp_path, "v.txt", "BZh9 0.5 1.5\n").words == ["BZh9"]


def test_a_zip_of_several_files_lists_them(tmp_path):
    with pytest.raises(FlatwordsError, match=r"2 files \(50d.txt, 100d.txt\)"):
        read(tmp_path, "glove.zip", zipped({"50d.txt": files.glove(), "100d.txt": files.glove()}))


@pytest.mark.parametrize("name", [name for name in WRITERS if name != "lists.csv"])
def test_repeats_and_zero_rows_are_skipped_and_counted(tmp_path, name):
    matrix = MATRIX * np.float32([[1], [0], [1], [1], [1]])
    content = WRITERS[name](["cat", "pad", "cat", "dog", "emu"], matrix)
    vectors = read(tmp_path, name, content)
    assert_holds(vectors, ["cat", "dog", "emu"], MATRIX[[0, 3, 4]])
    assert (vectors.rows, vectors.skipped) == (5, {"repeated word": 1, "all zeros": 1})
    assert read(tmp_path, name, content, first=2).words == ["cat", "dog"]


@pytest.mark.parametrize("name", WRITERS)
def test_keep_sees_each_word_once_and_only_kept_rows_are_parsed(tmp_path, name):
    matrix = MATRIX.copy()
    matrix[2, 1] = np.nan
    content, seen = WRITERS[name](WORDS, matrix), []
    vectors = read(tmp_path, name, content, keep=lambda word: seen.append(word) or word == "007")
    assert seen == WORDS
    assert_holds(vectors, ["007"], MATRIX[[3]])
    assert read(tmp_path, name, content, keep=lambda _: False).matrix.shape == (0, 4)
    with pytest.raises(FlatwordsError, match=r'(line|row) [34]: the vector for "null" holds NaN'):
        read(tmp_path, name, content)


def test_reading_stops_when_the_caller_has_enough(tmp_path):
    seen = []
    vectors = read(
        tmp_path,
        "v.txt",
        files.glove(),
        keep=lambda word: not seen.append(word),
        until=lambda: "café" in seen,
    )
    assert seen == vectors.words == WORDS[:2]
    assert vectors.rows is None
    assert read(tmp_path, "v.txt", files.word2vec_text(), first=1).rows == 5


@pytest.mark.parametrize("name", ["word2vec.txt", "no-newlines.bin"])
def test_picking_holds_little_of_a_file_in_memory(tmp_path, name):
    rows = 10_000
    row = WRITERS[name](["w"], np.full((1, 300), 0.123, np.float32)).partition(b"\nw")[2]
    path = save(tmp_path, name, b"%d 300\n" % rows + b"".join(b"w%d%s" % (at, row) for at in range(rows)))
    tracemalloc.start()
    vectors = read_vectors(path, keep=lambda word: word.endswith("000"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (len(vectors.words), vectors.rows) == (9, rows)
    assert peak < path.stat().st_size / 4


@pytest.mark.parametrize("name", ["v.txt", "v.bin", "v.npy", "v.npz", "v.csv", "v.parquet", "v.txt.gz"])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("\n<!DOCTYPE html>\n<html><body>Sign in</body></html>", "line 1: this is a web page"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 9\n", "Git LFS pointer"),
        ("", "is empty"),
    ],
)
def test_what_is_not_vectors_is_named(tmp_path, name, content, cause):
    with pytest.raises(FlatwordsError, match=cause):
        read(tmp_path, name, content)


class Tripwire:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_no_pickle_is_ever_opened(tmp_path):
    tripwire = Tripwire(tmp_path / "ran")
    for name, content, advice in [
        ("model.kv", pickle.dumps(tripwire), "save_word2vec_format"),
        ("model.gz", gzip.compress(pickle.dumps(tripwire, 2)), "save_word2vec_format"),
        ("v.npy", files.npy(np.array([[tripwire]])), "numpy.save"),
        ("v.pt", zipped({"v/data.pkl": pickle.dumps(tripwire), "v/version": "3"}), "PyTorch"),
    ]:
        with pytest.raises(FlatwordsError, match=f"(?s)pickle.*{advice}|{advice} pickle"):
            read(tmp_path, name, content)
    assert not tripwire.path.exists()


def test_a_pinned_model_is_sieved_like_any_other(tmp_path):
    write_pin(tmp_path / "model.npz", WORDS, MATRIX, [50, 40, 30, 20, 10], {})
    vectors = read_vectors(tmp_path / "model.npz", first=2, keep=lambda word: word != "cat")
    assert_holds(vectors, WORDS[1:3], MATRIX[1:3].astype(np.float16))
    assert (vectors.counts, vectors.rows, vectors.frequency_order) == ([40, 30], 5, True)


@pytest.mark.parametrize("name", ["wikitext-2", "minilm"])
def test_a_named_source_with_no_vectors_points_to_those_that_have_them(tmp_path, name):
    with pytest.raises(FlatwordsError, match=r"not a table of word vectors.*word2vec"):
        read_source(resolve_source(name, tmp_path), [save(tmp_path, "text", "Some text")])


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="no named pipes on Windows")
def test_a_pipe_is_refused_and_not_read_in_part(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(FlatwordsError, match="not an ordinary file"):
        read_vectors(tmp_path / "pipe")


def test_frequency_order_is_judged_from_the_first_words():
    frequent = read_vectors(Path(datapath("lee_fasttext.vec"))).words
    assert looks_frequency_ordered(frequent[:100]) is True
    assert looks_frequency_ordered(sorted(frequent)[:100]) is False
    assert looks_frequency_ordered(frequent[::-1][:100]) is not True
    assert looks_frequency_ordered(frequent[:5]) is None


SAMPLES = {
    **{name: write() for name, write in WRITERS.items()},
    "v.npy": files.npy(),
    "v.jsonl": b'{"text": "a b", "v": [1.5, 2]}\n{"text": "c", "v": [3, 4.5]}\n' * 3,
    "v.json": b'[{"text": "a b", "v": [1.5, 2]}, {"text": "c", "v": [3, 4.5]}]',
    "spaced.txt": b'"V1" "V2"\n"cat" 0.1 0.2\n"dog" 0.3 0.4\n"emu" 0.5 0.6\n',
    "v.tsv": files.wide_csv().replace(b",", b"\t"),
    "fasttext.bin": Path(datapath("toy-model.bin")).read_bytes(),
    "model.safetensors": files.safetensors(MATRIX),
    **{f"v.txt{ending}": pack("v.txt", files.glove()) for ending, pack in PACKERS.items()},
}


def damage(content, chance):
    at = chance.randrange(min(len(content), chance.choice([100, 10_000])))
    filler = chance.choice(
        [b"", chance.randbytes(1), chance.randbytes(4), b"\n", b" ", b'"', b"\xff\xff", b"-"]
    )
    return chance.choice(
        [content[:at], *(content[:at] + filler + content[at + gap :] for gap in (0, 1, 4, 9))]
    )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_gives_sound_vectors_or_a_message(tmp_path, name):
    save(tmp_path, "tokenizer.json", files.tokenizer(WORDS))
    chance = random.Random(name)
    for attempt in range(80):
        try:
            vectors = read(tmp_path, f"{attempt}{name}", damage(SAMPLES[name], chance))
        except FlatwordsError as error:
            assert name in str(error)
        else:
            assert len(set(vectors.words)) == len(vectors.matrix) <= vectors.rows
            assert np.isfinite(vectors.matrix).all() and vectors.matrix.any(axis=1).all()


@pytest.mark.real_data
def test_word2vec_gives_the_published_cosine(real_data):
    source = resolve_source("word2vec", real_data)
    wanted = {"king", "man", "woman", "queen"}
    vectors = read_source(source, find_files(source, real_data), keep=wanted.__contains__)
    row = dict(zip(vectors.words, vectors.matrix, strict=True))
    target = row["king"] - row["man"] + row["woman"]
    assert target @ row["queen"] / np.linalg.norm(target) == pytest.approx(0.7118, abs=1e-4)
    assert (vectors.rows, vectors.frequency_order) == (43_981, False)
