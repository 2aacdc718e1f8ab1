from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from flatwords.io import selection
from flatwords.io.matching import fold, is_whole_word, is_word
from flatwords.io.read import open_rows
from flatwords.io.selection import pick_top, select_words
from flatwords.io.sources import find_files, resolve_source
from flatwords.io.wordlist import WordList, read_word_list
from flatwords.resources import resource


@pytest.fixture(scope="module")
def vector_file(tmp_path_factory):
    """Write tokens with vectors whose first number is their row, counted from 1."""
    folder = tmp_path_factory.mktemp("vectors")

    def write(tokens, more=""):
        lines = "".join(f"{token} {row} 0.5 0.5\n" for row, token in enumerate(tokens, start=1))
        (folder / "vectors.txt").write_text(lines + more, encoding="utf-8")
        return resolve_source("vectors.txt", folder), (folder / "vectors.txt",)

    return write


def select_top(source, files, count, **options):
    with open_rows(source, files) as rows:
        return pick_top(rows, count, **options)


def rows_of(found):
    return dict(zip(found.words, found.matrix[:, 0].tolist(), strict=True))


def test_words_keep_the_order_and_groups_of_the_list(vector_file):
    found = select_words(*vector_file(["a", "b", "c"]), WordList(("c", "x", "a"), ("one", "two", "")))
    assert list(rows_of(found).items()) == [("c", 3), ("a", 1)]
    assert (found.groups, found.missing, found.rows, found.dims) == (["one", ""], {"x": []}, 3, 3)


@pytest.mark.parametrize(
    ("word", "tokens", "chosen"),
    [
        ("apple", ["Apple", "APPLE", "apple"], "apple"),
        ("Apple", ["apple", "Apple"], "Apple"),
        ("APPLE", ["Apple", "apple"], "apple"),
        ("paris", ["PARIS", "Paris"], "Paris"),
        ("Cafe\u0301", ["café", "Café"], "Café"),
        ("café", ["cafe", "cafe\u0301"], "cafe\u0301"),
        ("New York", ["new_york", "New_York"], "New_York"),
        ("ice_cream", ["ice", "ice\u00a0cream"], "ice\u00a0cream"),
        ("don’t", ["dont", "don't"], "don't"),
        ("Maße", ["masse", "maße"], "maße"),
        ("МОСКВА", ["Москва"], "Москва"),
        ("cat", ["cat_NOUN", "cat_ADJ"], "cat_NOUN"),
        ("cat", ["cat_NOUN", "Cat"], "Cat"),
        ("new york", ["New_York|PROPN"], "New_York|PROPN"),
        ("Katze", ["/c/de/katzen", "/c/de/katze"], "/c/de/katze"),
        ("\u0643\u064a\u0641", ["\u06a9\u06cc\u0641"], "\u06a9\u06cc\u0641"),
    ],
)
def test_the_closest_spelling_wins_wherever_it_stands(vector_file, word, tokens, chosen):
    found = select_words(*vector_file([*tokens, "filler"]), WordList((word,)))
    assert rows_of(found) == {word: tokens.index(chosen) + 1}
    assert found.respelled == ({} if chosen == word else {word: chosen})


def test_a_word_with_a_tag_is_not_found_under_another_tag(vector_file):
    assert not select_words(*vector_file(["run_VERB", "filler"]), WordList(("run_NOUN",))).words


def test_the_top_counts_the_rows_of_a_file_that_does_not_say(vector_file):
    assert select_top(*vector_file([f"w{number}" for number in range(500)]), 5).rows == 500


def test_two_words_never_share_a_row(vector_file):
    found = select_words(*vector_file(["cat", "dog"]), WordList(("Cat", "cat", "DOG", "Dog")))
    assert rows_of(found) == {"cat": 1, "DOG": 2}
    assert found.missing == {"Cat": ["cat"], "Dog": ["dog"]}


def test_missing_words_get_near_spellings_from_the_whole_file(vector_file, monkeypatch):
    monkeypatch.setattr(selection, "BATCH", 2)
    file = vector_file(["Friend", "fried", "friend", "naive", "darn", "##ing", "color"])
    words = WordList(("freind", "naïve", "colour", "barn", "#ing", "zebra"))
    found = select_words(*file, words, blocked=frozenset({"DARN"}))
    assert found.matrix.shape == (0, 3)
    assert found.missing == {
        "freind": ["friend", "fried"],
        "naïve": ["naive"],
        "colour": ["color"],
        "barn": [],
        "#ing": [],
        "zebra": [],
    }


def test_a_word_whose_row_is_all_zeros_is_missing(vector_file):
    found = select_words(*vector_file(["cat"], "void 0 0 0\n"), WordList(("cat", "void")))
    assert (found.missing, found.skipped) == ({"void": []}, {"all zeros": 1})


def test_a_small_file_is_counted_and_a_large_one_read_only_until_every_word_is_found(
    vector_file, monkeypatch
):
    file = vector_file([f"w{number}" for number in range(500)])
    assert select_words(*file, WordList(("w3", "w1"))).rows == 500
    monkeypatch.setattr(selection, "QUICK_TO_COUNT_BYTES", 100)
    assert select_words(*file, WordList(("w3", "w1"))).rows is None
    assert select_words(*file, WordList(("W3", "w1"))).rows == 500


SPELLINGS = st.lists(st.text("aAbé_", min_size=1, max_size=2), min_size=2, max_size=10, unique=True)


@given(tokens=SPELLINGS, words=SPELLINGS)
def test_each_word_gets_a_row_of_its_own_or_is_reported(vector_file, tokens, words):
    found = select_words(*vector_file(tokens), WordList(tuple(words)))
    assert sorted([*found.words, *found.missing]) == sorted(words)
    assert len(set(rows_of(found).values())) == len(found.words)
    for word, row in rows_of(found).items():
        token = tokens[int(row) - 1]
        assert token == word if word in tokens else fold(token) == fold(word)
    assert not set(found.missing) & set(tokens)


def test_the_top_leaves_out_what_is_not_a_word(vector_file):
    file = vector_file(
        ["</s>", "the", ",", "<unk>", "a", "##ing", "1999", "Darn", "[CLS]", "été", "cat", "!"]
    )
    assert select_top(*file, 4).words == ["the", "a", "1999", "Darn"]
    assert len(select_top(*file, 99).words) == 6
    strict = select_top(*file, 2, whole_words=True, blocked=frozenset({"darn"}))
    assert rows_of(strict) == {"the": 2, "été": 10}
    assert strict.skipped == {
        "marker, word piece or punctuation": 5,
        "not a whole word": 2,
        "blocked word": 1,
    }


def test_what_counts_as_a_word():
    assert all(map(is_word, ["don't", "U.S.", "😀", "#tag", "<3", "<img src=x>", "=1+1", "ice_cream"]))
    assert not any(map(is_word, ["<|endoftext|>", "[unused7]", "@-@", "...", "—", "un@@", "$", "\ufffd", ""]))
    assert all(map(is_whole_word, ["ox", "हिन्दी", "cafe\u0301", "Москва"]))
    assert not any(map(is_whole_word, ["a", "e\u0301", "mp3", "don't", "##ing", "ice_cream", ""]))


@pytest.fixture(scope="module")
def everyday():
    return read_word_list(resource("content/words/everyday.csv"))


def test_the_word_set_is_ten_groups_of_fourteen(everyday):
    assert list(Counter(everyday.groups).values()) == [14] * 10
    assert {"man", "woman", "king", "queen"} <= set(everyday.words)


def test_the_blocked_list_spares_identity_terms_and_the_word_set(everyday):
    blocked = read_word_list(resource("content/words/blocked.txt")).words
    assert list(blocked) == sorted(word.casefold() for word in blocked)
    assert not set(blocked) & {"gay", "lesbian", "queer", "jew", "muslim", "disabled", *everyday.words}


@pytest.mark.parametrize(
    "name",
    [
        *(pytest.param(name, marks=pytest.mark.real_data) for name in ("word2vec", "numberbatch", "glove")),
        pytest.param("bert", marks=pytest.mark.hub),
        "content/models/wikitext-skipgram.npz",
    ],
)
def test_the_word_set_is_in_every_space_exactly(everyday, name, request, unavailable):
    data = request.getfixturevalue("real_data") if request.node.get_closest_marker("real_data") else None
    source = resolve_source(name, resource(""))
    found = select_words(source, find_files(source, data) or unavailable(f"needs {name}"), everyday)
    assert (found.words, found.respelled) == (list(everyday.words), {})
