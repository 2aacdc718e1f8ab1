from types import SimpleNamespace

import numpy as np
import pytest

from content.experiments import company, gathering
from flatwords.io.wordlist import WordList
from support.contexts import made_up_context, vectors_of
from support.reports import clustered

WORDS = [first + second for first in "abcd" for second in "abcdefghijk"]
"""Four families of eleven, so that a word's relatives exactly fill its ten neighbours."""


@pytest.mark.parametrize(("family_of", "share"), [(lambda row: row // 11, 1), (lambda row: row % 4, 0.2)])
def test_neighbours_are_companions_only_if_the_space_follows_the_text(tmp_path, family_of, share):
    text = tmp_path / "text.txt"
    text.write_text("".join(" ".join(WORDS[start : start + 11]) + "\n" for start in range(0, 44, 11)) * 5)
    space = vectors_of(WORDS, np.eye(4)[family_of(np.arange(44))])
    context = made_up_context({"toy": space}, declared={"sources": ["text"]}, source_files=lambda _: [text])
    found = company.run(context, words=["aa"], spelled=["aa"], pairs=[["aa", "ab"], ["aa", "bb"]], window=10)
    assert found["asked"] == 44
    assert found["spaces"]["toy"]["companions"] == pytest.approx(share, abs=0.03)
    assert [pair["meetings"] for pair in found["pairs"]] == [5, 0]


def test_every_space_gives_its_own_cosine_for_a_pair(tmp_path):
    text = tmp_path / "text.txt"
    text.write_text((" ".join(WORDS) + "\n") * 5)
    rows = np.arange(44)
    spaces = {
        "joined": vectors_of(WORDS, np.eye(4)[rows // 11]),
        "parted": vectors_of(WORDS, np.eye(4)[rows % 4]),
    }
    context = made_up_context(spaces, declared={"sources": ["text"]}, source_files=lambda _: [text])
    found = company.run(context, words=[], spelled=[], pairs=[["aa", "ab"]], window=10)
    assert found["pairs"][0]["cosines"] == {"joined": 1, "parted": 0}


def test_a_planted_group_gathers_and_an_arbitrary_one_does_not():
    matrix, _ = clustered(44, noise=0.1)
    planted, arbitrary = WORDS[::4], WORDS[1:4]
    context = made_up_context(
        {"toy": None},
        declared={"words": ["plotted", "grouped"]},
        select=lambda *_: SimpleNamespace(words=WORDS, matrix=matrix),
        word_list=lambda _: WordList(
            (*planted, *arbitrary, "absent"), ("planted",) * 11 + ("arbitrary",) * 4
        ),
    )
    groups = gathering.run(context, seeds=[0])["groups"]
    assert (groups["planted"]["full"], groups["planted"]["strays"]) == (10, [])
    assert groups["planted"]["maps"][0] > 9
    assert groups["planted"]["chance"] == pytest.approx(10 * 10 / 43, abs=0.001)
    assert (groups["arbitrary"]["full"], groups["arbitrary"]["strays"]) == (0, arbitrary)


def test_words_listed_without_a_group_do_not_form_one():
    context = made_up_context(
        {"toy": None},
        declared={"words": ["plotted", "grouped"]},
        select=lambda *_: SimpleNamespace(words=WORDS, matrix=clustered(44)[0]),
        word_list=lambda _: WordList(tuple(WORDS[:3]), ("pair", "pair", "")),
    )
    assert list(gathering.run(context, seeds=[0])["groups"]) == ["pair"]
