from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist

import flatwords
from flatwords.metrics import scores
from flatwords.neighbours import make_index
from flatwords.pipeline.methods import defaults_digest, method_versions
from flatwords.reducers import faithful
from flatwords.reducers.faithful import annealing, expansion, mesh, state, strips, sweep
from flatwords.reducers.faithful.correlation import make_compact_term, make_correlation_term
from flatwords.reducers.flatten import flatten

ROWS = 1500


def groups(count):
    random = np.random.default_rng(0)
    return random.normal(size=(12, 30))[random.integers(12, size=count)] + 1.3 * random.normal(
        size=(count, 30)
    )


def kept(index, coords):
    return scores.share_kept(index.neighbours, scores.map_neighbours(coords, 10), 10)


@pytest.fixture(autouse=True)
def all_maps_are_large(monkeypatch):
    monkeypatch.setattr(faithful, "THOROUGH_ROWS", 0)


@pytest.fixture(scope="module")
def index():
    return make_index(groups(ROWS))


@pytest.mark.parametrize("dims", [2, 3])
def test_the_mesh_pushes_as_all_pairs_do(dims):
    points = np.random.default_rng(0).uniform(-4, 4, (300, dims)).astype(np.float32)
    offsets = points[:, None] - points
    exact = (offsets / (1 + np.square(offsets).sum(axis=2, keepdims=True)) ** 2).sum(axis=1)
    error = mesh.push(mesh.make_mesh(6, 0.2, dims), points) - exact
    assert np.linalg.norm(error) < 0.06 * np.linalg.norm(exact)


@pytest.mark.parametrize("dims", [2, 3])
def test_a_link_pulls_by_its_weight_over_one_plus_the_squared_distance(dims):
    links = state.neighbour_matrix(np.array([[1, 2], [0, 2], [1, 0]]), np.float32([1, 0.5]))
    points = np.float32([[0, 0, 0], [0, 1, 0], [0, 0, 2]])[:, -dims:].copy()
    assert expansion.pull(links, points)[0, -2:] == pytest.approx([1 / 2, 0.5 * 2 / 5])


def test_the_compact_term_has_the_gradient_of_the_whole_one():
    few = make_index(groups(300) @ np.random.default_rng(1).normal(size=(30, 60)), "euclidean")
    points = few.vectors[:, :2] + np.random.default_rng(2).normal(0, 0.1, (300, 2))
    compact = make_compact_term(few, np.random.default_rng(0))
    assert compact.vectors.shape[1] < 60
    assert compact.gradient(points) == pytest.approx(make_correlation_term(few).gradient(points), abs=1e-3)


@pytest.mark.parametrize("dims", [2, 3])
def test_strips_move_every_point_once_and_leave_every_list_exact(index, dims, monkeypatch):
    random, true = np.random.default_rng(0), index.neighbours[:, :30]
    # So wide that the hash wraps around.
    table = state.make_state(random.uniform(-1, 1, (ROWS, dims)) * [11, 5, 1][:dims], true, 32)
    lanes = [(state.for_another_thread(table), sweep.make_scratch(ROWS)) for _ in range(3)]
    rewards = annealing.reward_table(np.array(annealing.QUICK.weights[1]))
    no_correlation = np.zeros((ROWS, 5), np.float32), np.zeros(3, np.float32)
    settings = sweep.SweepSettings(rewards, *no_correlation, *np.float32([0.6, 0.3, 1e-6, 0.5]))
    moves = []

    def counting(table, settings, draws, scratch, strip):
        barred = sweep.sweep(table, settings, draws, scratch, strip)
        moves.append((len(draws.order) - barred, strip is sweep.EVERYWHERE))
        return barred

    monkeypatch.setattr(strips, "sweep", counting)
    with ThreadPoolExecutor(3) as threads:
        for turn in range(5):
            targets = np.where(random.random(ROWS) < 0.3, true[:, turn], state.NO_POINT).astype(np.int64)
            samples, starts = annealing.make_samples(dims, random), random.integers(0, 999, ROWS)
            draws = sweep.RandomDraws(np.arange(ROWS), targets, samples, starts)
            strips.sweep_in_strips(lanes, settings, draws, threads)
    assert sum(count for count, _ in moves) == 5 * ROWS
    assert sum(count for count, alone in moves if not alone) > 2 * ROWS

    squares = np.sort(cdist(table.points[:, :3], table.points[:, :3], "sqeuclidean"))[:, 1 : state.DEPTH + 1]
    # A hair inside the limit, since entries give up their last bits to the rank.
    limits = table.nearest[:, [state.DEPTH + 1]] * 0.9999
    listed = np.minimum(table.nearest[:, 1 : state.DEPTH + 1], limits)
    assert np.allclose(listed, np.minimum(squares, limits), rtol=1e-4, atol=1e-9)


def test_a_seed_repeats_however_many_strips_run_at_once(index, monkeypatch):
    together = faithful.fit(index, 2, 7, effort=0.1)
    monkeypatch.setattr(faithful, "ThreadPoolExecutor", lambda count: ThreadPoolExecutor(1))
    monkeypatch.setattr(faithful, "cpu_count", lambda: 64)
    assert faithful.fit(index, 2, 7, effort=0.1).tobytes() == together.tobytes()
    assert not np.allclose(pdist(together), pdist(faithful.fit(index, 2, 8, effort=0.1)), rtol=0.1)


def test_more_effort_or_a_third_dimension_keeps_more_and_all_beat_pca(index):
    least, more, deep = (
        kept(index, flatwords.project(index.vectors, "faithful", dims, effort=effort))
        for dims, effort in ((2, 0.25), (2, 1), (3, 0.25))
    )
    assert min(more, deep) > least + 0.005
    assert least > 4 * kept(index, flatwords.project(index.vectors, "pca"))


AWKWARD = {
    "all but one alike": np.vstack([np.ones((399, 30)), groups(1)]),
    "half alike": np.vstack([np.ones((200, 30)), groups(200)]),
    "one far away": np.vstack([np.full((1, 30), 1e6), groups(399)]),
    "one column": groups(400)[:, :1],
    "islands": 100 * np.eye(30)[np.arange(400) % 8] + groups(400),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_no_rows_pile_up(name):
    points = faithful.fit(make_index(AWKWARD[name], "euclidean"), 2, 0, effort=0.25)
    assert pdist(points).min() > 0.5 * annealing.MIN_GAP


def test_effort_outdates_no_saved_map_and_none_is_kept_for_another_effort():
    assert method_versions("reducer.faithful")["defaults.faithful"] == defaults_digest({}, [{}], None)
    few = make_index(groups(40))
    coords, used = flatten(few, "faithful", 2, 0, {"effort": 0.25})
    again, default = flatten(few, "faithful", 2, 0, {}, kept={"coords": coords.tolist(), "params": used})
    assert (used, default) == ({"effort": 0.25}, {})
    assert not np.allclose(again, coords)
