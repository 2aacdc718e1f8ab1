import argparse
import json

import numpy as np
import pytest
from gensim.models import KeyedVectors
from gensim.test.utils import datapath

from flatwords.cli import inspect
from flatwords.errors import FlatwordsError
from flatwords.io import rows, survey
from support.vector_files import WORDS, npy, save

VECTORS = "6 2\nking 3 4\nqueen 4 3\nice_cream 0 2\napple -3 -4\nking 1 1\npad 0 0\n"


@pytest.fixture
def run(capsys):
    def printed(*arguments):
        parser = argparse.ArgumentParser()
        inspect.add_arguments(parser)
        assert inspect.run(parser.parse_args(list(map(str, arguments)))) == 0
        return capsys.readouterr().out

    return printed


@pytest.fixture
def vectors(tmp_path):
    return save(tmp_path, "v.txt", VECTORS)


@pytest.fixture
def words(tmp_path):
    return save(tmp_path, "words.txt", "Queen\nice cream\naple\n")


def test_json_answers_only_what_was_asked(run, vectors):
    answer = json.loads(run(vectors, "--json"))
    assert (answer["rows"], answer["usable"], answer["dims"], answer["lengths"]) == (6, 4, 2, [2, 5])
    assert answer["skipped"] == {"repeated word": 1, "all zeros": 1}
    assert not {"found", "missing", "near"} & answer.keys()


def test_json_spells_words_as_the_list_does_and_gives_hand_worked_cosines(run, vectors, words):
    answer = json.loads(run(vectors, "--json", "--words", words, "--near", "KING"))
    assert (answer["found"], answer["missing"]) == (["Queen", "ice cream"], ["aple"])
    assert answer["near"] == [["queen", 0.96], ["ice_cream", 0.8], ["apple", -1]]


def test_text_says_the_same(run, vectors, words):
    printed = " ".join(run(vectors, "--words", words, "--near", "king").split())
    for fact in (
        "Format word2vec text Rows 6 Dimensions 2",
        "Skipped 1 (repeated word) Skipped 1 (all zeros) Usable 4",
        "Found 2 of the list's 3 words",
        '"Queen" is there as "queen"',
        '"aple" is missing (near spellings: apple)',
        "0.9600 queen",
    ):
        assert fact in printed


def test_neighbours_found_block_by_block_agree_with_gensim(run, monkeypatch):
    monkeypatch.setattr(rows, "BLOCK_NUMBERS", 500)
    expected = KeyedVectors.load_word2vec_format(datapath("euclidean_vectors.bin"), binary=True).most_similar(
        "war"
    )
    near = json.loads(run(datapath("euclidean_vectors.bin"), "--near", "war", "--json"))["near"]
    assert [word for word, _ in near] == [word for word, _ in expected]
    np.testing.assert_allclose([cosine for _, cosine in near], [cosine for _, cosine in expected], atol=1e-5)


def test_an_unknown_word_gets_near_spellings(run, vectors):
    with pytest.raises(FlatwordsError, match=r'no vector for "kinng". Near spellings: king'):
        run(vectors, "--near", "kinng")


def test_every_row_is_checked_unless_the_answer_says_otherwise(run, tmp_path, words, monkeypatch):
    faulty = save(tmp_path, "v.txt", VECTORS + "odd nan 1\n")
    with pytest.raises(FlatwordsError, match=r"line 8: .*NaN"):
        run(faulty, "--words", words)
    monkeypatch.setattr(survey, "QUICK_TO_CHECK_BYTES", 0)
    assert "only the rows for the list" in run(faulty, "--words", words)


def test_labels_and_the_data_folder(run, tmp_path):
    save(tmp_path, "unlabelled.npy", npy())
    save(tmp_path, "names.txt", "\n".join(WORDS))
    assert "--labels FILE names them" in run("unlabelled.npy", "--data", tmp_path)
    answer = json.loads(run("unlabelled.npy", "--data", tmp_path, "--labels", "names.txt", "--json"))
    assert (answer["files"], answer["first"]) == ("unlabelled.npy and names.txt", WORDS)


def test_a_word_cannot_command_the_terminal(run, tmp_path):
    printed = run(save(tmp_path, "v.txt", "cat 1 2\n\x1b[2Jdog 2 1\n"), "--near", "cat")
    assert "\x1b" not in printed
    assert "\\x1b[2Jdog" in printed
