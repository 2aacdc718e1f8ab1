import gzip
from pathlib import Path

import numpy as np
import pytest
from gensim.models import KeyedVectors
from gensim.models.fasttext import load_facebook_vectors
from gensim.test.utils import datapath

from flatwords.errors import FlatwordsError
from support.vector_files import MATRIX, WORDS, assert_holds, read, read_vectors, word2vec_binary


def test_word2vec_agrees_with_gensim():
    expected = KeyedVectors.load_word2vec_format(datapath("euclidean_vectors.bin"), binary=True)
    assert_holds(
        read_vectors(Path(datapath("euclidean_vectors.bin"))), expected.index_to_key, expected.vectors
    )


@pytest.mark.parametrize("end", [b"", b"\n", b"\r\n"])
def test_words_may_hold_spaces(tmp_path, end):
    words = [
        "New York",
        "Rio de Janeiro",
        ". . .",
        "route 66",
        "são tomé",
        *(f"w{at} x" for at in range(3000)),
    ]
    matrix = np.random.default_rng(0).normal(size=(len(words), 50)).astype(np.float32)
    assert_holds(read(tmp_path, "v.bin", word2vec_binary(words, matrix, end)), words, matrix)


def test_numbers_may_hold_any_byte(tmp_path):
    matrix = np.frombuffer(b" \n ?" * 4 + b"\n\n\n@" * 4 + b"ab >" * 4 + b"\0\0\0\1" * 4, "<f4").reshape(4, 4)
    assert_holds(read(tmp_path, "v.bin", word2vec_binary(WORDS[:4], matrix, b"")), WORDS[:4], matrix)


@pytest.mark.parametrize("promised", [b"4", b"6"])
def test_the_header_may_be_off_by_one(tmp_path, promised):
    assert_holds(read(tmp_path, "v.bin", promised + word2vec_binary()[1:]))


def test_a_word_cut_mid_character_is_counted(tmp_path):
    vectors = read(tmp_path, "v.bin", word2vec_binary().replace("é".encode(), b"\xc3"))
    assert_holds(vectors, [WORDS[0], *WORDS[2:]], MATRIX[[0, 2, 3, 4]])
    assert sum(vectors.skipped.values()) == 1


@pytest.mark.parametrize("content", [word2vec_binary()[:-6], b"9" + word2vec_binary()[1:]])
def test_a_cut_off_file_is_refused(tmp_path, content):
    with pytest.raises(FlatwordsError, match=r"row [56]: the file is cut off"):
        read(tmp_path, "v.bin", content)


def test_another_type_of_number_is_refused(tmp_path):
    matrix = np.random.default_rng(0).normal(size=(200, 50))
    with pytest.raises(FlatwordsError, match="do not follow the header"):
        read(tmp_path, "v.bin", word2vec_binary([f"w{at}" for at in range(200)], matrix))


@pytest.mark.parametrize("name", ["crime-and-punishment", "toy-model", "lee_fasttext"])
def test_a_fasttext_model_gives_the_vectors_that_fasttext_itself_exported(name):
    model, exported = (read_vectors(Path(datapath(name + ending))) for ending in (".bin", ".vec"))
    assert model.words == exported.words
    np.testing.assert_allclose(model.matrix, exported.matrix, rtol=1e-4, atol=1e-6)


def test_a_packed_fasttext_model_agrees_with_gensim(tmp_path):
    path = Path(datapath("lee_fasttext_new.bin"))
    expected = load_facebook_vectors(str(path))
    vectors = read(
        tmp_path, "cc.bin.gz", gzip.compress(path.read_bytes(), 1), keep={"the", "police"}.__contains__
    )
    np.testing.assert_allclose(vectors.matrix, expected[["the", "police"]], atol=1e-6)
    assert vectors.counts == [expected.get_vecattr(word, "count") for word in ("the", "police")]


@pytest.mark.parametrize("length", [30, 200, 50_000])
def test_a_cut_off_fasttext_model_is_refused(tmp_path, length):
    with pytest.raises(FlatwordsError, match="fastText model that is cut off"):
        read(tmp_path, "v.bin", Path(datapath("lee_fasttext_new.bin")).read_bytes()[:length])
