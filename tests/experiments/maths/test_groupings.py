import numpy as np

from content.experiments.maths.groupings import share_moved, telling_words


def test_rows_that_move_are_counted_after_the_groups_are_paired():
    one = np.array([0, 0, 0, 1, 1, 2, 2, 2])
    assert share_moved(one, 2 - one) == 0
    assert share_moved(one, np.array([1, 1, 0, 0, 0, 2, 2, 2])) == 1 / 8


def test_a_shuffled_grouping_moves_about_as_many_rows_as_chance_does():
    one = np.arange(4000) % 4
    assert 0.72 < share_moved(one, np.random.default_rng(0).permutation(one)) <= 0.75


def test_a_group_is_named_by_what_sets_it_apart_and_never_by_a_barred_word():
    texts = ["nation tariff rude"] * 4 + ["nation tariff"] + ["nation peace"] * 5
    groups = np.repeat([0, 1], 5)
    assert telling_words(texts, groups, 2) == [["tariff", "rude"], ["peace", "nation"]]
    assert telling_words(texts, groups, 2, {"rude"})[0] == ["tariff", "nation"]
