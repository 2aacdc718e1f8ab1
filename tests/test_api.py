import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.datasets import load_wine, make_swiss_roll
from sklearn.decomposition import PCA

import flatwords
from support.reports import clustered, run_python

VECTORS, GROUPS = clustered()


def test_lists_and_data_frames_serve_as_well_as_arrays():
    coords = flatwords.project(VECTORS, "pca")
    assert np.array_equal(flatwords.project(VECTORS.tolist(), "pca"), coords)
    names = pd.Series([None, *(f"g{group}" for group in GROUPS[1:])])
    from_frames = flatwords.score(pd.DataFrame(VECTORS), pd.DataFrame(coords), names)
    assert from_frames == flatwords.score(VECTORS, coords, [None, *GROUPS[1:]])
    assert from_frames["silhouette_groups"] > 0


@pytest.mark.parametrize(
    "form",
    [
        lambda table: pd.Series(table.tolist(), index=range(100, 140)),
        lambda table: pd.Series(list(table)),
        lambda table: pd.DataFrame(table).astype("Float64"),
        sparse.csr_matrix,
        sparse.coo_array,
    ],
)
def test_a_column_of_lists_or_a_sparse_matrix_gives_what_an_array_does(form):
    coords = flatwords.project(VECTORS, "pca")
    assert np.array_equal(flatwords.project(form(VECTORS), "pca"), coords)
    assert flatwords.score(form(VECTORS), form(coords)) == flatwords.score(VECTORS, coords)


@pytest.mark.parametrize("dtype", ["Int64", "string", "category", "float64"])
def test_any_missing_value_means_no_group(dtype):
    groups = [None, None, *GROUPS[2:].tolist()]
    expected = flatwords.score(VECTORS, VECTORS[:, :2], groups)
    assert flatwords.score(VECTORS, VECTORS[:, :2], pd.Series(groups, dtype=dtype)) == expected
    assert expected != flatwords.score(VECTORS, VECTORS[:, :2], [9, 9, *groups[2:]])


def test_a_layout_is_judged_by_the_metric_that_it_follows():
    wine = load_wine().data
    by_distance, by_cosine = PCA(2).fit_transform(wine), flatwords.project(wine, "pca")
    found = flatwords.score(wine, by_distance)
    assert found["metric"] == "euclidean" and found["kept"] > 0.9
    assert found == flatwords.score(wine, by_distance, metric="euclidean")
    told = flatwords.score(wine, by_distance, metric="cosine")
    assert told["metric"] == "cosine" and told["kept"] < 0.5
    assert flatwords.score(wine, by_cosine)["metric"] == "cosine"


@pytest.mark.parametrize("seed", range(5))
def test_without_a_clear_lead_the_metric_is_cosine(seed):
    roll = make_swiss_roll(60, random_state=seed)[0]
    shuffled = np.random.default_rng(seed).permutation(roll[:, :2])
    assert flatwords.score(roll, shuffled)["metric"] == "cosine"
    on_a_sphere = roll / np.linalg.norm(roll, axis=1, keepdims=True)
    assert flatwords.score(on_a_sphere, on_a_sphere)["metric"] == "cosine"


def test_a_row_of_zeros_is_an_ordinary_point_by_euclidean_distance():
    flat = np.vstack([np.zeros(2), VECTORS[:, :2]])
    found = flatwords.score(flat, flatwords.project(flat, "pca", metric="euclidean"))
    assert (found["metric"], found["kept"]) == ("euclidean", 1)


def test_the_callers_arrays_are_left_alone():
    vectors, coords = VECTORS.astype(np.float32), VECTORS[:, :2].copy()
    flatwords.project(vectors, "pca")
    flatwords.score(vectors, coords)
    assert np.array_equal(vectors, VECTORS.astype(np.float32)) and np.array_equal(coords, VECTORS[:, :2])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: flatwords.project(VECTORS, "t-sne"), 'Did you mean "tsne"'),
        (lambda: flatwords.project(VECTORS, perplexty=5), 'Did you mean "perplexity"'),
        (lambda: flatwords.project(VECTORS, perplexity=30), "13 at most"),
        (lambda: flatwords.project(VECTORS, "lle", n_neighbors=2.5), "whole number"),
        (lambda: flatwords.project(VECTORS, metric="euclid"), 'Did you mean "euclidean"'),
        (lambda: flatwords.score(VECTORS, VECTORS, metric="l1"), "cosine, euclidean"),
        (lambda: flatwords.project(pd.Series([[1, 2]] * 8 + [[1]])), "rows of equal length"),
        (lambda: flatwords.project(sparse.eye_array(90_000)), "TruncatedSVD"),
        (lambda: flatwords.project(VECTORS, dims=4), "2 or 3"),
        (lambda: flatwords.project(VECTORS, seed=None), "seed must"),
        (lambda: flatwords.project(VECTORS[:3]), "has 3 rows"),
        (lambda: flatwords.project(VECTORS[0]), "shape is"),
        (lambda: flatwords.project([["a", "b"]] * 9), "table of numbers"),
        (lambda: flatwords.project(np.vstack([VECTORS, np.zeros(12)])), "Row 40 of vectors is all zeros"),
        (lambda: flatwords.project(np.ones((9, 4))), "same vector"),
        (lambda: flatwords.score(VECTORS, VECTORS[1:, :2]), "40 rows but coords has 39"),
        (lambda: flatwords.score(VECTORS, VECTORS[:, :2], "ab"), "groups has 2"),
        (lambda: flatwords.score(VECTORS, np.full((40, 2), np.nan)), "Row 0 of coords"),
        (lambda: flatwords.score(VECTORS[:, :2], VECTORS), "vectors first"),
        (lambda: flatwords.project(VECTORS, "PCA"), 'Did you mean "pca"'),
        (lambda: flatwords.score(VECTORS, np.ones((40, 2))), "collapsed"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(flatwords.FlatwordsError, match=message):
        call()


def test_importing_and_asking_for_help_load_no_heavy_library():
    script = (
        "import sys, contextlib, flatwords.cli.main as cli\n"
        "with contextlib.suppress(SystemExit): cli.main(['--help'])\n"
        "sys.exit(sorted({'numpy', 'pydantic', 'sklearn', 'altair'} & set(sys.modules)) or 0)"
    )
    status, output = run_python("-c", script)
    assert status == 0, output
    assert "inspect" in output
