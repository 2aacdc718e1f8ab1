import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.decomposition import PCA

from content.experiments.maths import isotropy
from flatwords.neighbours import unit_rows


def ball(seed=0, rows=2000):
    return np.random.default_rng(seed).normal(size=(rows, 20)).astype(np.float32)


@given(st.integers(0, 1000), st.integers(2, 50), st.floats(0, 3))
def test_the_mean_cosine_is_that_of_every_pair(seed, rows, lean):
    units = unit_rows(ball(seed, rows) + lean)
    assert isotropy.mean_cosine(units) == pytest.approx(
        (units @ units.T)[np.triu_indices(rows, 1)].mean(), abs=1e-5
    )


def test_the_ratio_by_hand_whichever_way_the_rows_point():
    units = np.array([[1, 0], [1, 0], [0, 1]], dtype=np.float32)
    expected = (2 / np.e + 1) / (2 * np.e + 1)
    assert [isotropy.isotropy_ratio(units), isotropy.isotropy_ratio(-units)] == pytest.approx([expected] * 2)


def test_a_shifted_ball_is_lopsided_until_it_is_centred():
    shifted = ball() + 1
    assert isotropy.mean_cosine(unit_rows(shifted)) == pytest.approx(0.5, abs=0.02)
    assert isotropy.isotropy_ratio(unit_rows(shifted)) < 0.3
    for even in (unit_rows(ball()), isotropy.centred_units(shifted)):
        assert abs(isotropy.mean_cosine(even)) < 0.001
        assert isotropy.isotropy_ratio(even) > 0.95


def test_removing_the_top_components_leaves_what_pca_cannot_rebuild():
    vectors = ball() * np.linspace(5, 1, 20, dtype=np.float32) + 3
    centred, trimmed = isotropy.all_but_the_top(vectors, [0, 3])
    pca = PCA(3, svd_solver="full")
    np.testing.assert_allclose(
        trimmed, unit_rows(vectors - pca.inverse_transform(pca.fit_transform(vectors))), atol=1e-3
    )
    np.testing.assert_allclose(centred, isotropy.centred_units(vectors), atol=1e-4)
