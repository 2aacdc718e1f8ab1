import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st

from content.experiments.maths.analogies import nearest_to_sum, word_sum
from flatwords.metrics.analogies import answer_questions, find_questions
from flatwords.neighbours import unit_rows

MAN, WOMAN, KING, QUEEN, APPLE = range(5)
# The axes are person, royal, female and fruit. Woman is only a short step from man, and queen a long one from king.
UNITS = unit_rows(np.array([[1, 0, 0, 0], [1, 0, 0.2, 0], [1, 1, 0, 0], [1, 1, 1, 0], [0, 0, 0, 1]]))


def test_inputs_are_scaled_before_they_are_added():
    total = word_sum(np.array([[10.0, 0, 0], [0, 0.1, 0], [0, 0, 3]]), plus=[0, 1], minus=[2])
    assert total == pytest.approx(np.array([1, 1, -1]) / 3**0.5)


def test_a_short_step_gives_queen_only_when_the_inputs_are_barred():
    assert nearest_to_sum(UNITS, [KING, WOMAN], [MAN], barred=False)[0][:2].tolist() == [KING, QUEEN]
    assert nearest_to_sum(UNITS, [KING, WOMAN], [MAN], barred=True)[0].tolist() == [QUEEN, APPLE]


def test_a_sum_that_cancels_is_near_nothing():
    rows, cosines = nearest_to_sum(UNITS, [KING], [KING], barred=False, count=2)
    assert (rows.tolist(), cosines.tolist()) == ([0, 1], [0, 0])


def test_barred_sums_agree_with_gensim():
    vectors = np.random.default_rng(0).normal(size=(60, 8)).astype(np.float32)
    reference = KeyedVectors(8)
    reference.add_vectors([str(row) for row in range(60)], vectors)
    words, expected = zip(*reference.most_similar(["1", "2"], ["3"]), strict=True)
    rows, cosines = nearest_to_sum(unit_rows(vectors), [1, 2], [3], barred=True)
    assert rows.tolist() == [int(word) for word in words]
    assert cosines == pytest.approx(expected, abs=1e-5)


@given(st.integers(0, 1000))
def test_many_questions_get_the_answers_that_each_gets_alone(seed):
    random = np.random.default_rng(seed)
    units = unit_rows(random.normal(size=(30, 6)))
    questions = np.array([random.choice(30, 4, replace=False) for _ in range(5)])
    answers = answer_questions(units, questions)
    for index, (a, b, c, _) in enumerate(questions):
        assert answers.allowed[index] == nearest_to_sum(units, [b, c], [a], barred=False)[0][0]
        assert answers.barred[index] == nearest_to_sum(units, [b, c], [a], barred=True)[0][0]
        alone = nearest_to_sum(units, [c], barred=True)[0]
        assert answers.no_sum[index] == next(row for row in alone if row not in (a, b))


def test_questions_match_as_spelt_then_in_lower_case_and_are_dropped_if_a_word_is_missing():
    words = ["paris", "Paris", "france", "rome", "italy"]
    questions = [["Paris", "France", "Rome", "Italy"], ["Paris", "France", "Oslo", "Norway"]]
    assert find_questions(words, questions).tolist() == [[1, 2, 3, 4]]


def test_a_kind_with_no_questions_left_has_no_answers():
    assert answer_questions(UNITS, find_questions(["a"], [["w", "x", "y", "z"]])).barred.size == 0
