import gzip
import hashlib
import shutil
from pathlib import Path

import pytest

from flatwords.embed.corpus import read_corpus, tokenise
from flatwords.errors import FlatwordsError


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Fellow-Citizens: on the 14th—it’s 1,000 MP3s!", "fellow citizens on the it's mp3s"),
        (" The <unk> game 's role @-@ playing didn 't end . ", "the game role playing didn't end"),
        ("'Cafe\u0301' МОСКВА", "café москва"),
        ("हिन्दी भाषा। می\u200cخواهم", "हिन्दी भाषा می\u200cخواهم"),
        ("我爱北京。コーヒーです", "我 爱 北 京 コーヒー です"),
        ("我 爱 北京 。", "我 爱 北京"),
    ],
)
def test_words_in_any_script(text, words):
    assert list(tokenise(text)) == [words.split()]


def test_a_very_long_line_loses_no_word():
    assert [len(paragraph) for paragraph in tokenise("ab " * 25_000 + "\n\n= =\nend")] == [
        10_000,
        10_000,
        5000,
        1,
    ]


@pytest.mark.parametrize("packing", [None, "zip", "gztar"])
def test_a_folder_and_its_archives_read_alike(tmp_path, packing):
    folder = tmp_path / "texts"
    (folder / "more").mkdir(parents=True)
    for name, text in {
        "more/c.md": "Three",
        "b.txt": "Two",
        "a.txt": "One",
        "README": "no",
        "p.png": "no",
    }.items():
        (folder / name).write_text(text)
    path = Path(shutil.make_archive(folder, packing, folder)) if packing else folder
    found = read_corpus(path)
    assert found.paragraphs == [["one"], ["two"], ["three"]]
    assert found.fingerprint == hashlib.sha256(b"OneTwoThree").hexdigest()


def test_refusals(tmp_path, monkeypatch):
    monkeypatch.setattr("flatwords.io.documents.MAX_TEXT_BYTES", 1000)
    for name, content, cause in [
        ("cut.txt.gz", gzip.compress(b"many words")[:-9], "cut off"),
        ("bad.zip", b"words", "cannot be read"),
        ("book.pdf", b"%PDF", "not plain text"),
        ("numbers.txt", b"1 2 3", "no words"),
        ("big.txt.gz", gzip.compress(b"a " * 501), "limit"),
    ]:
        (tmp_path / name).write_bytes(content)
        with pytest.raises(FlatwordsError, match=f"{name}.*{cause}"):
            read_corpus(tmp_path / name)
