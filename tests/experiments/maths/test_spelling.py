import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from content.experiments.maths.spelling import edit_profile, gendered_pairs, one_edit_kind, share_letters
from flatwords import neighbours
from flatwords.neighbours import unit_rows


def test_three_words_by_hand():
    units = np.array([[1, 0], [0.6, 0.8], [0, 1]], dtype=np.float32)
    profile = edit_profile(["cat", "cats", "elephant"], [units], farthest=3, listed=2)
    np.testing.assert_allclose(
        profile.cosines[0], [[0.6, np.nan, 0], [0.6, np.nan, 0.8], [np.nan, np.nan, 0.4]]
    )
    assert profile.pairs.tolist() == [[0, 1, 1]]


@given(st.integers(0, 1000))
def test_blocks_give_what_a_whole_table_would(seed):
    random = np.random.default_rng(seed)
    words = sorted({"".join(random.choice(list("abé"), random.integers(2, 8))) for _ in range(110)})
    units = unit_rows(random.normal(size=(len(words), 5)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(neighbours, "BLOCK_CELLS", 1)
        profile = edit_profile(words, [units], farthest=4, listed=2)
    edits = np.minimum([[Levenshtein.distance(a, b) for a in words] for b in words], 4)
    for distance in range(1, 5):
        expected = np.ma.array(units @ units.T, mask=edits != distance).mean(axis=1).filled(np.nan)
        np.testing.assert_allclose(profile.cosines[0, :, distance - 1], expected, atol=1e-5)
    assert profile.pairs[:, :2].tolist() == np.argwhere(np.triu(edits <= 2, 1)).tolist()


def test_plurals_that_share_a_vector_show_at_one_edit_unless_shuffled():
    random = np.random.default_rng(0)
    stems = ["".join(random.choice(list("abcdefghij"), 9)) for _ in range(100)]
    units = unit_rows(np.tile(random.normal(size=(100, 50)), (2, 1)))
    tables = [units, random.permutation(units)]
    real, shuffled = edit_profile(stems + [stem + "s" for stem in stems], tables, 2, 1).cosines.mean(axis=1)
    assert real == pytest.approx([1, 0], abs=0.01)
    assert shuffled == pytest.approx([0, 0], abs=0.06)


@pytest.mark.parametrize(
    ("first", "second", "kind"),
    [
        ("year", "years", "Adds -s"),
        ("late", "later", "Adds another last letter"),
        ("thing", "think", "Changes the last letter"),
        ("cake", "lake", "First letter"),
        ("rain", "train", "First letter"),
        ("last", "lost", "Middle letter"),
        ("cost", "coast", "Middle letter"),
    ],
)
def test_kinds_of_edit(first, second, kind):
    assert one_edit_kind(first, second) == one_edit_kind(second, first) == kind


def test_gendered_pairs_go_by_spelling_alone():
    words = ["actor", "actress", "chairman", "chairwoman", "matter", "mattress", "queen", "king"]
    assert gendered_pairs(words).tolist() == [[0, 1], [2, 3], [4, 5]]
    assert gendered_pairs(["king"]).shape == (0, 2)


def test_shared_letters_must_be_a_whole_run():
    assert share_letters("station", "gestation", 4)
    assert share_letters("house", "mouse", 4)
    assert not share_letters("stop", "pots", 4)
    assert not share_letters("cat", "cats", 4)
