import pytest

from flatwords.languages import english
from flatwords.pipeline.migration import _as_reason
from flatwords.reasons import explain
from flatwords.records import reason
from support.reports import SETTINGS, computed, write_report

RELEASED = [
    ("Every word has the same vector, so there is nothing to lay out.", reason("same_vector")),
    ("It gave some words no position at all.", reason("no_position")),
    ("It collapsed: 1,200 words fell on 1 spot.", reason("collapsed", rows=1200, count=1)),
    (
        "Joining each word to its 5 nearest leaves 4 separate islands",
        reason("islands", neighbours=5, count=4),
    ),
    (
        "MDS compares every word with every other, so it stands aside above 1,500 words. This map has 2,000.",
        reason("too_many_rows", most=1500, rows=2000),
    ),
    (
        "With 10 words, Laplacian eigenmaps's n_neighbors can be 9 at most, not 12.5.",
        reason("setting_too_large", rows=10, setting="n_neighbors", most=9, value=12.5),
    ),
    (
        "and needs 50 that are in this space but not on the map. There are 3.",
        reason("too_few_pairs", fewest=50, count=3),
    ),
    ("It needs at least 32 words.", reason("too_few_rows", count=32)),
    ("It needs at least two groups.", reason("too_few_groups")),
    ("It needs a group with at least two members.", reason("no_group_of_two")),
]


@pytest.mark.parametrize(("sentence", "why"), RELEASED)
def test_a_sentence_saved_by_the_first_release_becomes_a_code_that_reads_as_it_did(sentence, why):
    assert _as_reason(sentence) == why
    assert sentence.replace("word", "row")[-20:] in explain(why)


def test_every_reason_is_tried_above():
    assert {f"reason.{why['$reason']}" for _, why in RELEASED} == {
        key for key in english() if key.startswith("reason.")
    }


def test_results_hold_codes_while_pages_and_downloads_have_sentences(tmp_path):
    settings = SETTINGS.replace(
        'reducers = "pca"', 'reducers = ["lle", "drlim"]\nsettings.lle.n_neighbors = 50'
    )
    home = "# Home\n\n{{ maps.other.one.lle.failure }}\n\n{{ maps.other.one.points.unscored.kept_30 }}\n"
    folder = write_report(tmp_path, settings, index=home)
    computed(folder)
    failure = "With 20 rows, its n_neighbors can be 19 at most, not 50."
    page = (folder / "output/index.html").read_text(encoding="utf-8")
    assert failure in page and "It needs at least 32 rows." in page

    def joined(pattern):
        return "".join(path.read_text(encoding="utf-8") for path in folder.glob(pattern))

    saved, downloads = joined("content/results/*/*.json"), joined("output/data/**/*.json")
    for sentence in (failure, "It needs at least 32 rows.", "It learns from SimLex-999"):
        assert sentence in downloads and sentence not in saved
    assert "$reason" in saved and "$reason" not in downloads
