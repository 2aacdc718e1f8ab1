import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numba import njit
from scipy.spatial.distance import cdist, pdist
from sklearn.manifold import TSNE

import flatwords
from flatwords.metrics import scores
from flatwords.neighbours import make_index
from flatwords.reducers.faithful import annealing, fit, initialisation, state, sweep
from flatwords.reducers.faithful.correlation import make_correlation_term
from flatwords.reducers.faithful.simd import WIDTH, aligned_zeros, if_less, load, store


def topics(count, seed=0):
    """Overlapping groups in 30 dimensions, which no flat map can show whole."""
    random = np.random.default_rng(seed)
    return random.normal(size=(12, 30))[random.integers(12, size=count)] + 1.3 * random.normal(
        size=(count, 30)
    )


def kept(index, coords, k=10):
    return scores.share_kept(index.neighbours, scores.map_neighbours(coords, k), k)


def slopes(function, points, step=1e-4):
    nudges = step * np.eye(points.size).reshape(-1, *points.shape)
    rises = [function(points + nudge) - function(points - nudge) for nudge in nudges]
    return np.reshape(rises, points.shape) / (2 * step)


@pytest.fixture(scope="module")
def index():
    return make_index(topics(300))


@pytest.fixture(scope="module")
def coords(index):
    return fit(index, 2, 0)


def test_it_keeps_far_more_than_its_own_start(index, coords):
    assert kept(index, coords) > 1.07 * kept(
        index, initialisation.initial_map(index, 2, np.random.default_rng(0))
    )


def test_it_beats_tsne(index, coords):
    peer = TSNE(perplexity=15, random_state=0).fit_transform(index.vectors).astype(np.float64)
    ours, theirs = (flatwords.score(index.vectors, one, metric="cosine") for one in (coords, peer))
    assert ours["kept_10"] > 1.15 * theirs["kept_10"]
    assert ours["kept_5"] > 1.12 * theirs["kept_5"]
    for name in ("kept_1", "kept_20", "kept_30", "trustworthiness", "distance_correlation"):
        assert ours[name] >= theirs[name], name


def test_with_its_words_shuffled_the_map_scores_as_chance(index, coords):
    assert kept(index, np.random.default_rng(0).permutation(coords)) == pytest.approx(10 / 299, abs=0.015)


def test_a_third_dimension_keeps_more(index, coords):
    assert kept(index, fit(index, 3, 0)) > kept(index, coords) + 0.02


def test_a_seed_repeats_exactly_and_another_gives_another_map():
    small = make_index(topics(60))
    first = fit(small, 2, 7)
    assert first.tobytes() == fit(small, 2, 7).tobytes()
    assert not np.allclose(pdist(first), pdist(fit(small, 2, 8)), rtol=0.1)


def test_a_flat_sheet_comes_back_nearly_whole():
    random = np.random.default_rng(0)
    tilt = np.linalg.qr(random.normal(size=(8, 2)))[0].T
    sheet = make_index(random.random((150, 2)) @ tilt, "euclidean")
    assert kept(sheet, fit(sheet, 2, 0)) > 0.95


def test_islands_stay_apart():
    random = np.random.default_rng(0)
    island = np.arange(120) // 40
    islands = make_index(100 * np.eye(10)[island] + random.normal(size=(120, 10)), "euclidean")
    assert (island[scores.map_neighbours(fit(islands, 2, 0), 5)] == island[:, None]).all()


AWKWARD = {
    "noise": np.random.default_rng(0).normal(size=(120, 300)),
    "all alike": np.ones((120, 4)),
    "half alike": np.vstack([np.ones((60, 30)), topics(60)]),
    "one far away": np.vstack([np.full((1, 30), 1e4), topics(119)]),
    "one column": topics(120)[:, :1],
    "huge": topics(120) * 1e12,
    "minute": topics(120) * 1e-12,
}


@pytest.mark.parametrize("name", AWKWARD)
def test_no_words_pile_up(name):
    points = fit(make_index(AWKWARD[name], "euclidean"), 2, 0)
    # Two pixels on a phone.
    assert pdist(points).min() > np.ptp(points, axis=0).max() * 2 / 360


@settings(max_examples=12)
@given(
    count=st.integers(3, 35), width=st.integers(1, 6), dims=st.sampled_from([2, 3]), seed=st.integers(0, 99)
)
def test_tiny_inputs_with_repeated_rows_get_a_spot_for_every_word(count, width, dims, seed):
    vectors = np.random.default_rng(seed).integers(-1, 2, size=(count, width)).astype(float)
    points = fit(make_index(vectors), dims, seed)
    assert points.shape == (count, dims)
    assert pdist(points).min() > 0.8 * annealing.MIN_GAP


def test_five_words_in_a_row_keep_their_neighbours():
    row = make_index(np.array([[0.0], [1], [3], [7], [15]]), "euclidean")
    points = fit(row, 2, 0)
    assert kept(row, points, 1) == kept(row, points, 2) == 1


@pytest.mark.parametrize("dims", [2, 3])
def test_the_global_gradient_is_that_of_the_log_correlation_over_all_pairs(dims):
    few = make_index(topics(20), "euclidean")
    true = cdist(few.vectors, few.vectors, "sqeuclidean").ravel()
    points = np.random.default_rng(1).normal(3, [1, 2, 3][:dims], size=(20, dims)) + 2 * few.source[:, :dims]

    def log_correlation(moved):
        return np.log(np.corrcoef(true, cdist(moved, moved, "sqeuclidean").ravel())[0, 1])

    assert make_correlation_term(few).gradient(points) == pytest.approx(
        10 * slopes(log_correlation, points), abs=1e-5
    )


def test_the_forces_of_the_start_are_the_gradient_of_the_tsne_cost():
    random = np.random.default_rng(0)
    neighbours = make_index(topics(20)).neighbours[:, :3].astype(np.uint32)
    points, pull = random.normal(size=(20, 3)), np.array([0.25, 0.15, 0.1], np.float32)

    def cost(moved):
        similarity = 1 / (1 + cdist(moved, moved, "sqeuclidean"))
        shares = np.take_along_axis(similarity, neighbours, axis=1) / (similarity.sum() - 20)
        return -(2 * pull / 20 * np.log(shares)).sum()

    towards, away = initialisation.forces(points.astype(np.float32), neighbours, pull, random.permutation(20))
    assert towards + away == pytest.approx(-20 / 4 * slopes(cost, points), abs=1e-5)


def true_ranks(true):
    ranks = np.full((len(true), len(true)), state.UNRANKED)
    np.put_along_axis(ranks, true, np.arange(true.shape[1]), axis=1)
    return ranks


def plain_settings(count, weights, temperature=0):
    """Settings with no correlation term and next to no crowding penalty."""
    numbers = np.float32([0.3, 0.3, 1e-6, temperature])
    coefficients, centre = np.zeros((count, 5), np.float32), np.zeros(3, np.float32)
    return sweep.SweepSettings(annealing.reward_table(weights), coefficients, centre, *numbers)


@pytest.mark.parametrize("dims", [2, 3])
def test_trial_spots_differ_in_score_as_the_map_would_in_neighbours_kept(dims):
    random = np.random.default_rng(dims)
    words = make_index(topics(80))
    points = (0.55 * random.random((80, dims))).astype(np.float32)  # All within one cutoff.
    weights = random.random(len(sweep.SIZES))
    table, scratch = state.make_state(points, words.neighbours[:, :30]), sweep.make_scratch(80)
    scratch.trials[:dims] = 0.55 * random.random((dims, WIDTH))
    word, others = 5, np.delete(np.arange(80, dtype=np.uint32), 5)
    state.set_ranks(table, word, True)
    state.remove_point(table, word, others)
    sweep.score_trials(table, plain_settings(80, weights), word, np.float32(1), others, scratch)

    def recount(spot):
        points[word] = spot
        return 80 * weights @ [kept(words, points, k) for k in sweep.SIZES]

    expected = np.array([recount(spot) for spot in scratch.trials[:dims].T])
    found = scratch.trials[sweep.SCORE]
    assert np.ptp(expected) > 0.5
    assert found - found[0] == pytest.approx(expected - expected[0], abs=1e-4)


@pytest.mark.parametrize("dims", [2, 3])
def test_after_many_moves_every_word_still_lists_exactly_those_within_its_limit(index, dims):
    random = np.random.default_rng(0)
    true = index.neighbours[:, :30]
    table = state.make_state(random.normal(size=(300, dims)) * 2 / dims, true)
    before, scratch = table.points.copy(), sweep.make_scratch(300)
    settings, samples = (
        plain_settings(300, np.array(annealing.THOROUGH.weights[1]), 0.5),
        annealing.make_samples(dims, random),
    )
    for turn in range(10):
        draws = sweep.RandomDraws(
            np.arange(300), true[:, turn].astype(np.int64), samples, random.integers(0, 999, 300)
        )
        sweep.sweep(table, settings, draws, scratch, sweep.EVERYWHERE)
    assert (table.points[:, 0] != before[:, 0]).all()

    squares = cdist(table.points[:, :3], table.points[:, :3], "sqeuclidean") + 9 * np.eye(300)
    for row, distances, ranks in zip(table.nearest, squares, true_ranks(true), strict=True):
        # A hair inside the limit, since entries give up their last bits to the rank.
        limit = row[state.DEPTH + 1] * 0.9999
        listed = row[1 : state.DEPTH + 1][row[1 : state.DEPTH + 1] < limit]
        nearest = np.argsort(distances)[: (distances < limit).sum()]
        assert listed == pytest.approx(distances[nearest], rel=1e-4)
        assert sorted(listed.view(np.int32) & state.UNRANKED) == sorted(ranks[nearest])


def test_lanes_work_as_numpy_does():
    @njit
    def work(table):
        first, second = load(table, 0, 3), load(table, 1, 0)
        store(table, 2, 1, if_less(first, second, first * second - 2, 7) + second)

    table = aligned_zeros(3, 20)
    table[:2] = np.random.default_rng(0).normal(size=table[:2].shape)
    work(table)
    first, second = table[0, 3 : 3 + WIDTH], table[1, :WIDTH]
    assert (
        table[2, 1 : 1 + WIDTH].tolist()
        == (np.where(first < second, first * second - 2, 7) + second).tolist()
    )
    assert table[2, 0] == table[2, 1 + WIDTH] == 0


@pytest.mark.parametrize("seed", range(3))
def test_pure_noise_fills_the_frame(seed):
    coords = fit(make_index(np.random.default_rng(seed).normal(size=(140, 300))), 2, seed)
    filled, _, _ = np.histogram2d(*coords.T, bins=5)
    assert np.count_nonzero(filled) >= 15
