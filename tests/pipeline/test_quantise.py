import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from content.experiments.maths.analogies import nearest_to_sum
from flatwords.neighbours import unit_rows
from flatwords.pipeline.quantise import agreement, best_answers, bits_for, pack, quantise


def units(rows=300, dims=40, seed=0):
    return unit_rows(np.random.default_rng(seed).normal(size=(rows, dims)))


def test_codes_are_packed_highest_bit_first_across_rows():
    codes = np.array([[1, 2, 3], [13, 14, 15], [4, 5, 6]], np.uint8)
    assert pack(codes, 4).hex() == "123def4560"
    assert pack(codes, 8).hex() == "0102030d0e0f040506"


def test_four_bits_reach_the_published_error_for_normal_numbers():
    # Max (1960) gives 0.0095 as the least mean squared error of 16 levels.
    numbers = np.random.default_rng(0).normal(3, 1, size=(2000, 50))
    table = quantise(numbers, 4)
    error = np.square(table.centres + table.spreads * table.levels[table.codes] - numbers).mean()
    assert error == pytest.approx(0.0095, rel=0.05)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(5, 60), st.integers(1, 30), st.integers(0, 99), st.booleans())
def test_eight_bits_keep_every_direction_even_beside_a_constant_column(rows, dims, seed, constant):
    exact = units(rows, dims, seed)
    exact = np.pad(exact, ((0, 0), (0, constant)))
    assert (np.einsum("ij,ij->i", quantise(exact, 8).restored(), exact) > 0.999).all()


def test_equal_rows_survive():
    exact = unit_rows(np.ones((5, 4)))
    assert quantise(exact, 4).restored() == pytest.approx(exact)


def test_only_a_large_table_is_cut_to_four_bits():
    assert (bits_for(10_000, 100), bits_for(10_000, 768)) == (8, 4)


def test_agreement_is_whole_with_itself_falls_with_the_bits_and_is_chance_when_shuffled():
    exact = units()
    assert agreement(exact, exact) == {"trials": 300, "neighbours": 1, "sums": 1, "cosine_error": 0}
    fine, coarse = (agreement(exact, quantise(exact, bits).restored()) for bits in (8, 2))
    shuffled = agreement(exact, np.random.default_rng(1).permutation(exact))
    for name in ("neighbours", "sums"):
        assert fine[name] > 0.95 > coarse[name] > 0.3 > 0.06 > shuffled[name]


def test_best_answers_match_one_sum_at_a_time():
    exact, questions = units(), np.random.default_rng(0).integers(300, size=(20, 3))
    expected = [nearest_to_sum(exact, [b, c], [a], barred=True)[0][0] for a, b, c in questions]
    assert best_answers(exact, questions).tolist() == expected
