"""A later setting displaces an earlier one only by more than the spread between seeds."""

import pytest

from flatwords.metrics.describe import describe_points
from flatwords.neighbours import make_index
from flatwords.reducers.flatten import choose_setting, make_layout
from support.reports import clustered


@pytest.mark.parametrize(
    ("by_seed", "margin", "chosen"),
    [
        # A lead of 0.10 against spreads of 0.02.
        ([[0.50, 0.51, 0.52], [0.60, 0.61, 0.62]], 0.01, 1),
        # The first seed's lead of 0.10 was luck: the means differ by 0.04, and the later setting spreads over 0.10.
        ([[0.50, 0.51, 0.52], [0.60, 0.55, 0.50]], 0.01, 0),
        # Ahead on every seed, by 0.06 on average, but the earlier setting spreads over 0.08.
        ([[0.50, 0.50, 0.58], [0.58, 0.59, 0.59]], 0.01, 0),
        # Seeds that agree exactly do not make a lead of 0.01 real.
        ([[0.50, 0.50, 0.50], [0.51, 0.51, 0.51]], 0.02, 0),
        # With no seeds, a near tie stands, and a lead counts from the setting that stands, not from the last.
        ([[0.500], [0.501]], 0.005, 0),
        ([[0.500], [0.504], [0.508], [0.510]], 0.005, 2),
        ([[0.7], [0.5], [0.6]], 0.005, 0),
        # Settings with no map.
        ([[None], [0.2], [None]], 0.005, 1),
        ([[None], [None]], 0.005, 1),
        ([[0.5, 0.5], [0.9, None]], 0.005, 0),
    ],
)
def test_hand_worked_choices(by_seed, margin, chosen):
    assert (
        choose_setting(lambda one, seed: by_seed[one][seed], len(by_seed), len(by_seed[0]), margin) == chosen
    )


def test_a_tie_is_settled_by_one_run_of_each_setting():
    asked = set()
    choose_setting(lambda *run: asked.add(run) or 0.5, 4, 5, 0.01)
    assert asked == {(setting, 0) for setting in range(4)}


def test_the_spread_is_measured_whichever_one_seed_is_drawn():
    index = make_index(clustered(40, noise=1.5)[0])
    points = describe_points(index, list(map(str, range(40))))
    candidates = [{"perplexity": perplexity, "max_iter": 300} for perplexity in (1, 10)]
    first, other = (make_layout(index, points, "tsne", 2, seed, candidates) for seed in (0, 77))
    assert first["grid"] == other["grid"]
    assert [len(tried["by_seed"]) for tried in first["grid"]] == [5, 5]
    assert first["params"]["perplexity"] == other["params"]["perplexity"] == 10
    assert first["coords"] != other["coords"]
