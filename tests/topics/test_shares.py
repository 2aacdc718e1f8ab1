import numpy as np
from scipy.stats import hypergeom

from flatwords.topics import shares
from flatwords.topics.shares import shares_against_chance


def outside(found):
    share = found.counts / found.counts.sum(axis=0)
    return (share < found.low - 1e-6) | (share > found.high + 1e-6)


def test_a_topic_that_belongs_to_one_group_is_found_and_an_even_one_is_not():
    # Topic 0 is half of each group. Topic 1 is the rest of group 0, and topic 2 the rest of group 1.
    topics, groups = np.repeat([0, 1, 0, 2], 30), np.repeat([0, 1], 60)
    found = shares_against_chance(topics, 4, groups)
    assert found.counts.tolist() == [[30, 30], [30, 0], [0, 30], [0, 0]]
    assert outside(found).tolist() == [[False, False], [True, True], [True, True], [False, False]]


def test_the_range_of_one_free_count_is_that_of_fishers_exact_test():
    topics, groups = np.repeat([0, 1], [800, 1200]), np.arange(2000) % 2
    found = shares_against_chance(topics, 2, groups)
    exact = hypergeom(2000, 800, 1000).interval(1 - shares.FALSE_ALARMS)
    np.testing.assert_allclose([1000 * found.low[0, 0], 1000 * found.high[0, 0]], exact, atol=4)


def test_shuffled_rows_seldom_leave_the_range_anywhere_even_with_tiny_topics_and_groups():
    random = np.random.default_rng(0)
    topics, groups = np.repeat(range(6), [150, 90, 40, 15, 3, 2]), np.repeat(range(4), [200, 80, 18, 2])
    tables = (
        shares_against_chance(random.permutation(topics), 6, groups, ordered=True, seed=seed)
        for seed in range(100)
    )
    assert sum(outside(found).any() or np.abs(found.trend).max() > 1 for found in tables) <= 4


def test_rows_of_one_speaker_are_one_piece_of_evidence():
    speakers = np.repeat(range(6), 50)
    topics, groups = np.array([0, 0, 1, 0, 1, 1])[speakers], speakers // 3
    assert outside(shares_against_chance(topics, 2, groups)).all()
    assert not outside(shares_against_chance(topics, 2, groups, speakers)).any()
    # Where each speaker is in both groups, speakers cannot be moved whole, and rows are shuffled.
    assert outside(shares_against_chance(topics, 2, topics, np.arange(300) % 5)).all()


def test_a_steady_rise_is_found_where_no_one_bin_stands_out_and_a_hump_is_no_trend():
    def tested(counts):
        topics = np.concatenate([np.arange(100) < count for count in counts]).astype(int)
        return shares_against_chance(topics, 2, np.repeat(range(8), 100), ordered=True)

    rising = tested([38, 40, 42, 46, 54, 58, 60, 62])
    assert not outside(rising).any() and rising.trend[1] > 1 and rising.trend[0] < -1
    assert np.abs(tested([38, 42, 58, 62, 62, 58, 42, 38]).trend).max() < 0.2
