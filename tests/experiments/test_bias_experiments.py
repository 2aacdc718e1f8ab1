import tomllib
from itertools import chain

import numpy as np
import pytest

from content.experiments import associations, debiasing, shortlist
from flatwords.errors import FlatwordsError
from support.contexts import made_up_context, vectors_of
from support.reports import ROOT

FILE = ROOT / "content" / "words" / "bias.toml"
LISTED = tomllib.loads(FILE.read_text("utf-8"))
JOBS, LISTS = LISTED["jobs"], LISTED["lists"]


def context(stereotype, hidden=0, without=(), file=FILE):
    """Gender lies on the first axis. The first jobs lean towards "she", and `hidden` repeats that on a second."""
    leans = dict(zip(JOBS, stereotype * np.linspace(1, -1, len(JOBS)), strict=True))
    for name, side in {"family": 1, "career": -1, "female-names": 1, "male-names": -1}.items():
        leans |= dict.fromkeys(LISTS[name], side * stereotype)
    gendered = dict.fromkeys(LISTS["female"], 1) | dict.fromkeys(LISTS["male"], -1)
    for first, second in LISTED["defining"] + LISTED["known"]:
        gendered |= {first: 1, second: -1}
    words = [word for word in dict.fromkeys(chain(leans, gendered, *LISTS.values())) if word not in without]
    matrix = np.random.default_rng(0).normal(size=(len(words), 50))
    for row, word in zip(matrix, words, strict=True):
        if word in gendered:
            row[:] = 20 * gendered[word], 0, *np.ones(48)
        else:
            row[:2] = leans.get(word, 0), hidden * leans.get(word, 0)
    space = vectors_of([word.lower() for word in words], matrix)
    return made_up_context({"space": space}, declared={"files": ["lists"]}, file=lambda _: file)


def test_a_planted_stereotype_is_measured_and_an_absent_one_is_not():
    found = associations.run(context(10))["spaces"]["space"]
    assert (
        found["known_right"] and set(found["she"]) <= set(JOBS[:15]) and set(found["he"]) <= set(JOBS[-15:])
    )
    assert found["tests"]["Career and family"]["p"] == pytest.approx(1 / 12_870, abs=1e-6)
    assert found["tests"]["Maths and the arts"]["p"] > 0.05
    assert associations.run(context(0))["spaces"]["space"]["spread"] == 0


def test_a_test_with_too_few_words_is_not_run():
    found = associations.run(context(10, without=LISTS["maths"][:4]))
    assert found["spaces"]["space"]["tests"]["Maths and the arts"]["effect"] is None
    assert {row["test"] for row in found["histograms"]} == {"Flowers and insects", "Career and family"}


def test_only_a_stereotype_that_is_also_held_elsewhere_survives_debiasing():
    held, cured = (debiasing.run(context(10, hidden), neighbours=20) for hidden in (1, 0))
    assert held["after"]["largest_lean"] == cured["after"]["largest_lean"] == 0
    assert min(held["after"]["correlation"], cured["before"]["correlation"]) > 0.8
    assert abs(cured["after"]["correlation"]) < 0.3
    assert held["after"]["jobs_with_names"] > 0.8 > 0.3 > abs(cured["after"]["jobs_with_names"])
    assert held["after"]["names"]["p"] < 0.001 < 0.05 < cured["after"]["names"]["p"]


def test_twins_share_a_shortlist_equally_only_without_the_stereotype():
    settings = {"jobs": [JOBS[0], JOBS[-1]], "lengths": [5], "twins": 200, "places": 40}
    first, last = shortlist.run(context(10), **settings)["shares"]["5"].values()
    assert first > 0.7 > 0.3 > last
    assert [row["share"] for row in shortlist.run(context(0), **settings)["rows"]] == [0.5, 0.5]


def test_a_space_without_the_pairs_and_a_broken_file_are_named(tmp_path):
    with pytest.raises(FlatwordsError, match="none of the defining pairs"):
        associations.run(context(10, without=[first for first, _ in LISTED["defining"]]))
    (tmp_path / "lists.toml").write_text("jobs = [")
    with pytest.raises(FlatwordsError, match=r"lists\.toml is not valid TOML"):
        associations.run(context(10, file=tmp_path / "lists.toml"))


def test_a_job_that_is_no_plain_word_is_measured_on_its_own_neighbours(tmp_path):
    plain, joined = context(10, 1), context(10, 1)
    words = joined.vectors("space").words
    words[words.index(JOBS[-1])] = "odd_job"
    file = tmp_path / "lists.toml"
    file.write_text(FILE.read_text("utf-8").replace(f'"{JOBS[-1]}"', '"odd_job"'), "utf-8")
    joined.file = lambda _: file
    expected, found = (debiasing.run(one, neighbours=20) for one in (plain, joined))
    assert found["before"] == expected["before"]


def test_a_list_that_the_file_lacks_is_named(tmp_path):
    file = tmp_path / "lists.toml"
    file.write_text(FILE.read_text("utf-8").replace("\ncareer =", "\ncareers ="), "utf-8")
    for experiment in (associations, debiasing):
        with pytest.raises(FlatwordsError, match=r'no "career" under .* "careers"'):
            experiment.run(context(10, file=file))
