from itertools import permutations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from content.experiments.maths.company import companions, count_meetings


def test_an_unlisted_word_keeps_its_place_and_no_window_crosses_a_paragraph():
    counts = count_meetings([["a", "b", "?", "c"], ["a", "c"]], "abc", 2)
    assert counts.toarray().tolist() == [[0, 1, 1], [1, 0, 1], [1, 1, 0]]


@given(st.lists(st.lists(st.sampled_from("abcd"), max_size=8), max_size=5), st.integers(1, 4))
def test_meetings_match_a_count_of_every_pair(paragraphs, window):
    expected = np.zeros((4, 4), int)
    for paragraph in paragraphs:
        for (place, word), (other_place, other) in permutations(enumerate(paragraph), 2):
            expected["abcd".index(word), "abcd".index(other)] += abs(place - other_place) <= window
    assert np.array_equal(count_meetings(paragraphs, "abcd", window).toarray(), expected)


def test_a_faithful_companion_outranks_a_common_one_unless_it_is_too_rare():
    words = ["hot", "the", "tea", "dog"]
    text = [["hot", "the"]] * 6 + [["hot", "tea"]] * 3 + [["the", "dog"]] * 12
    meetings = count_meetings(text, words, 1)
    assert companions(meetings, 5, fewest=3)[0] == [2, 1]
    assert companions(meetings, 5, fewest=4)[0] == [1]


def test_words_that_meet_just_as_chance_would_have_it_are_not_companions():
    text = [[first, second] for first in "abc" for second in "abc"] * 10
    assert companions(count_meetings(text, "abc", 1), 5, fewest=1) == [[], [], []]
