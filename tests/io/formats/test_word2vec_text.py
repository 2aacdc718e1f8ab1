from pathlib import Path

import pytest
from gensim.models import KeyedVectors
from gensim.test.utils import datapath

from flatwords.errors import FlatwordsError
from flatwords.io.formats import word2vec_text as text_format
from support.vector_files import MATRIX, WORDS, assert_holds, glove, read, read_vectors, word2vec_text

AS_SAVED = {
    "mark and CRLF": lambda clean: b"\xef\xbb\xbf" + clean.replace(b"\n", b"\r\n"),
    "blank lines": lambda clean: b"\n" + clean.replace(b"\n", b"\n \n\n"),
    "trailing spaces": lambda clean: clean.replace(b"\n", b" \n"),
    "padding": lambda clean: b"  " + clean.replace(b" ", b"   ").replace(b"\n", b"\n  "),
    "tabs": lambda clean: clean.replace(b" ", b"\t"),
    "no last newline": lambda clean: clean.rstrip(),
    "header one high": lambda clean: clean.replace(b"5 4\n", b"6 4\n"),
    "header one low": lambda clean: clean.replace(b"5 4\n", b"4 4\n"),
    "header counts the word": lambda clean: clean.replace(b"5 4\n", b"5 5\n"),
}


@pytest.fixture(params=["NumPy", "Arrow"])
def either_parser(request, monkeypatch):
    if request.param == "Arrow":
        monkeypatch.setattr(text_format, "WORTH_ARROW", 0)


@pytest.mark.usefixtures("either_parser")
@pytest.mark.parametrize("write", [glove, word2vec_text])
@pytest.mark.parametrize("change", AS_SAVED)
def test_a_file_as_people_save_it_reads_as_a_clean_one(tmp_path, write, change):
    vectors = read(tmp_path, "v.txt", AS_SAVED[change](write()))
    assert_holds(vectors)
    assert (vectors.rows, vectors.skipped) == (5, {})


@pytest.mark.parametrize("write", [glove, word2vec_text])
@pytest.mark.parametrize(
    "word", [". . .", "at a@b.com", "route 66", "web 2.0", "1 000", "\xa0", "a\u2028b", "<html>"]
)
def test_a_word_may_hold_spaces(tmp_path, write, word):
    for words in ([word, *WORDS[1:]], [*WORDS[:-1], word]):
        assert_holds(read(tmp_path, "v.txt", write(words)), words)


def test_cut_and_blank_words_are_counted(tmp_path):
    content = word2vec_text(["cat", "café", " ", "dog", "emu"]).replace(b"\xc3\xa9", b"\xc3")
    vectors = read(tmp_path, "v.txt", content)
    assert_holds(vectors, ["cat", "dog", "emu"], MATRIX[[0, 3, 4]])
    assert vectors.skipped == {"word cut mid-character or not in UTF-8": 1, "no word": 1}
    assert vectors.rows == 5


def test_numberbatch_keys_are_words_in_english_only(tmp_path):
    content = "3 2\n/c/de/kind 1.5 2\n/c/en/ice_cream 3 4\n/c/en/kind 5 6e-1\n"
    assert_holds(
        read(tmp_path, "v.txt", content), ["/c/de/kind", "ice_cream", "kind"], [[1.5, 2], [3, 4], [5, 0.6]]
    )


@pytest.mark.usefixtures("either_parser")
@pytest.mark.parametrize("line", [1, 3])
@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("odd 0.5 0.25", "too short: it has 2 numbers where the others have 3"),
        ("odd 0.1234", "too short: it has 1"),
        ("odd", "too short: it has 0"),
        ("odd 0.5 0.5 0.5 0.5", "too long: it has 4"),
        ("odd 0.1234 0.5 0.5 0.5", "too long: it has 4"),
        ("odd 0.5 nan 0.5", "NaN"),
        ("odd 0.5 1e99 0.5", "infinite or huge"),
        ("odd 0.5 0,5 0.5", '"0,5" where one of its 3 numbers should be'),
    ],
)
def test_a_faulty_row_is_named_with_its_line(tmp_path, line, row, cause):
    rows = [f"{word} 0.5 1.5 2.5" for word in "abc"]
    rows.insert(line - 1, row)
    with pytest.raises(FlatwordsError, match=f'line {line}: .*"odd".*{cause}'):
        read(tmp_path, "v.txt", "\n".join(rows) + "\n")


@pytest.mark.parametrize("keep", [None, lambda word: word == "cat"])
@pytest.mark.parametrize(
    ("content", "line"),
    [(glove()[:-25], 5), (b"".join(word2vec_text().splitlines(True)[:3]), 3), (b"5 4\n", 1)],
)
def test_a_cut_off_file_is_refused_even_if_the_wanted_rows_are_whole(tmp_path, content, line, keep):
    with pytest.raises(FlatwordsError, match=f"line {line}: .*cut off"):
        read(tmp_path, "v.txt", content, keep=keep)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("cat\ndog\n", "pass it with --words"),
        ("cat,0.5,0.5\n", "end its name with .csv"),
        (glove().replace(b"\n", b"\r"), "CR alone"),
        (b"5 300\n" + glove(), "header promises 300"),
        (glove() * 6 + b"x" * 3_000_000, "line 31: the line is over 2 MB"),
        (b"cat" + b" 1" * 50_001, "reads 1 to 50,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_text_gets_its_cause_named(tmp_path, content, cause):
    with pytest.raises(FlatwordsError, match=cause):
        read(tmp_path, "v.txt", content)


@pytest.mark.parametrize("name", ["crime-and-punishment.vec", "word2vec_pre_kv_c", "test_glove.txt"])
def test_real_files_agree_with_gensim(name):
    expected = KeyedVectors.load_word2vec_format(datapath(name), no_header="glove" in name)
    assert_holds(read_vectors(Path(datapath(name))), expected.index_to_key, expected.vectors)
