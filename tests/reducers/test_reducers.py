import numpy as np
import pytest
from scipy.spatial import procrustes
from sklearn import manifold, neighbors

import flatwords
from flatwords import FlatwordsError
from flatwords.metrics.describe import describe_points
from flatwords.neighbours import make_index, unit_rows
from flatwords.reducers import drlim, tsne, umap
from flatwords.reducers.flatten import make_layout
from flatwords.reducers.registry import REDUCERS, resolve_settings
from flatwords.reducers.tsne_exact import exact_objective
from support.reports import clustered


@pytest.fixture(scope="module")
def sheet():
    """A flat sheet, tilted into 20 dimensions: every honest method can lay it out again."""
    random = np.random.default_rng(0)
    return (
        random.uniform(-1, 1, (80, 2)) @ random.normal(size=(2, 20)) + 4 + 0.02 * random.normal(size=(80, 20))
    )


@pytest.mark.parametrize("dims", [2, 3])
@pytest.mark.parametrize("name", REDUCERS)
def test_each_reducer_finds_a_known_sheet_and_repeats(name, dims, sheet):
    coords = flatwords.project(sheet, name, dims, seed=1)
    assert coords.shape == (80, dims)
    assert np.array_equal(coords, flatwords.project(sheet, name, dims, seed=1))
    assert np.array_equal(coords, flatwords.project(sheet, name, dims, seed=2)) != REDUCERS[name].seeded
    shuffled = np.random.default_rng(0).permutation(coords)
    assert (
        flatwords.score(sheet, coords)["kept_10"] > 0.45 > 0.2 > flatwords.score(sheet, shuffled)["kept_10"]
    )


@pytest.mark.parametrize("name", REDUCERS)
@pytest.mark.parametrize(("scale", "offset"), [(1e-200, 0), (1e200, 0), (1, 1e9)])
def test_euclidean_data_may_have_any_units(name, scale, offset, sheet):
    coords = flatwords.project(sheet * scale + offset, name, metric="euclidean")
    found = flatwords.score(sheet, coords, metric="euclidean")["kept_10"]
    in_ones = flatwords.score(sheet, flatwords.project(sheet, name, metric="euclidean"), metric="euclidean")
    assert found > 0.45 and found == pytest.approx(in_ones["kept_10"], abs=0.06)


@pytest.mark.parametrize("name", REDUCERS)
def test_five_words_are_enough(name):
    assert np.isfinite(flatwords.project(clustered(5)[0], name, 3)).all()


@pytest.mark.parametrize("name", REDUCERS)
def test_a_grid_is_small_and_valid(name):
    reducer = REDUCERS[name]
    assert 1 <= len(reducer.grid) <= 4
    assert all(resolve_settings(reducer, given, 140).items() >= given.items() for given in reducer.grid)


def same_shape(first, second):
    return procrustes(first, second)[2] < 1e-5


def test_our_spectral_methods_agree_with_scikit_learn():
    vectors = clustered(120, noise=1.5)[0]
    unit = unit_rows(vectors).astype(float)
    graph = neighbors.kneighbors_graph(unit, 12)
    references = {
        "lle": manifold.LocallyLinearEmbedding(n_neighbors=12, reg=1, eigen_solver="dense").fit_transform(
            unit
        ),
        "laplacian": manifold.spectral_embedding((graph + graph.T) / 2, n_components=2, random_state=0),
        "isomap": manifold.Isomap(n_neighbors=12).fit_transform(unit),
    }
    for name, reference in references.items():
        assert same_shape(flatwords.project(vectors, name, n_neighbors=12), reference), name
    assert not same_shape(references["lle"], references["isomap"])


def test_pca_is_exact_where_the_default_solver_would_not_be():
    vectors = np.random.default_rng(0).normal(size=(800, 100))
    unit = unit_rows(vectors).astype(float)
    left, lengths, _ = np.linalg.svd(unit - unit.mean(axis=0), full_matrices=False)
    assert np.allclose(
        np.abs(flatwords.project(vectors, "pca")), np.abs(left[:, :2] * lengths[:2]), atol=1e-6
    )


def test_kernel_pca_is_not_pca_in_disguise():
    vectors = clustered(100, noise=1.5)[0]
    assert not same_shape(flatwords.project(vectors, "kernel-pca"), flatwords.project(vectors, "pca"))


def test_umap_is_handed_each_point_itself_at_exactly_zero():
    rows, distances = umap.neighbours_with_self(make_index(clustered()[0]), 5)
    assert rows[:, 0].tolist() == list(range(40))
    assert not distances[:, 0].any() and distances[:, 1:].all()


@pytest.mark.parametrize("name", ["lle", "laplacian", "isomap"])
def test_a_graph_in_pieces_is_refused(name):
    with pytest.raises(FlatwordsError, match="4 separate islands"):
        flatwords.project(clustered(120, noise=0.01)[0], name)


def test_the_best_setting_wins_and_failures_stay_in_the_grid():
    index = make_index(clustered(60, noise=0.05)[0])
    points = describe_points(index, list(map(str, range(60))))
    layout = make_layout(index, points, "isomap", candidates=[{"n_neighbors": k} for k in (5, 40, 50, 60)])
    assert ["failure" in tried for tried in layout["grid"]] == [True, False, False, True]
    best = max(layout["grid"], key=lambda tried: tried.get("kept_10", 0))
    assert (layout["params"], layout["scores"]["kept_10"]) == (best["params"], best["kept_10"])


def test_named_words_fix_the_signs_of_the_axes():
    index = make_index(clustered()[0])
    points = describe_points(index, list(map(str, range(40))))
    for rows in ([0, 1], [1, 2], [2, 3], [3, 0]):
        coords = np.array(make_layout(index, points, "pca", positive=rows)["coords"])
        assert (coords[rows, [0, 1]] > coords.mean(axis=0)).all()


def test_a_default_shrinks_to_fit_but_a_given_value_is_never_changed():
    assert resolve_settings(REDUCERS["tsne"], {}, 10)["perplexity"] == 3
    with pytest.raises(FlatwordsError, match=r"t-SNE made no map\. With 10 rows, .* 3 at most, not 30\."):
        flatwords.project(clustered(10)[0], perplexity=30)
    with pytest.raises(FlatwordsError, match="stands aside above 3,000"):
        flatwords.project(clustered(3001)[0], "isomap")


def test_drlim_gradient_matches_finite_differences():
    random = np.random.default_rng(0)
    network = [random.normal(size=(6, 4)), random.normal(size=4), random.normal(size=(4, 2)) / 3]
    batch = (random.normal(size=(20, 6)), random.normal(size=(20, 6)), np.arange(20) % 2 == 0)
    _, gradients = drlim.loss_and_gradient(network, *batch)
    for layer, gradient in zip(network, gradients, strict=True):
        for cell in np.ndindex(layer.shape):
            losses = []
            for nudge in (1e-6, -2e-6):
                layer[cell] += nudge
                losses.append(drlim.loss_and_gradient(network, *batch)[0])
            layer[cell] += 1e-6
            assert gradient[cell] == pytest.approx((losses[0] - losses[1]) / 2e-6, abs=1e-6)


def test_contrastive_loss_worked_on_paper():
    # The network is tanh itself, so the pairs lie 0.5, 0.25 and 1.5 apart.
    network = [np.eye(1), np.zeros(1), np.eye(1)]
    left, right = np.arctanh([[[0.5], [0.25], [0.75]], [[0.0], [0.0], [-0.75]]])
    loss, _ = drlim.loss_and_gradient(network, left, right, np.array([True, False, False]))
    assert loss == pytest.approx((0.5**2 + 0.75**2 + 0) / 2 / 3)


def test_a_default_grows_until_the_graph_holds_together_and_the_map_says_so():
    index = make_index(clustered(48, noise=0.3)[0])
    points = describe_points(index, list(map(str, range(48))))
    assert make_layout(index, points, "laplacian")["params"] == {"n_neighbors": 15}
    failure = make_layout(index, points, "laplacian", candidates=[{"n_neighbors": 5}])["failure"]
    assert failure == {"$reason": "islands", "neighbours": 5, "count": 4}


def test_the_exact_tsne_objective_is_the_kl_cost_and_its_gradient():
    index = make_index(clustered()[0])
    similarities = tsne.start(index, 2, 0, perplexity=5, angle=0.5, init="pca").affinities.P
    coords = np.random.default_rng(0).normal(size=(40, 2))
    gaps, true = coords[:, None] - coords, similarities.toarray()
    closeness = 1 / (1 + np.square(gaps).sum(axis=2)) - np.eye(40)
    shown = closeness / closeness.sum()
    cost, gradient = exact_objective(coords, similarities, should_eval_error=True)
    assert cost == pytest.approx((true[true > 0] * np.log(true[true > 0] / shown[true > 0])).sum(), abs=1e-4)
    assert gradient == pytest.approx((((true - shown) * closeness)[..., None] * gaps).sum(axis=1), abs=1e-7)


def test_exact_tsne_keeps_as_many_neighbours_as_the_tree(monkeypatch):
    vectors = clustered(150, noise=1.5)[0]
    by_tree = flatwords.project(vectors)
    monkeypatch.setattr(tsne, "EXACT_FROM", 100)
    exact = flatwords.project(vectors)
    assert np.array_equal(exact, flatwords.project(vectors)) and not np.array_equal(exact, by_tree)
    assert flatwords.score(vectors, exact)["kept_10"] > flatwords.score(vectors, by_tree)["kept_10"] - 0.02


@pytest.mark.parametrize("name", ["pca", "random"])
def test_a_projection_compares_no_pairs(name, sheet, monkeypatch):
    monkeypatch.delattr("flatwords.neighbours.nearest_rows")
    assert flatwords.project(sheet, name).shape == (80, 2)
