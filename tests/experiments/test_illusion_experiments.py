import pytest

from content.experiments import attention, known_shapes, noise, tsne_steps
from flatwords.errors import FlatwordsError
from flatwords.neighbours import make_index
from flatwords.reducers.flatten import make_layout
from support.contexts import kept_by, one_space_context
from support.reports import clustered

WORDS = [f"w{row}" for row in range(55)]
VECTORS, _ = clustered(55, clusters=5, noise=0.2)
CONTEXT = one_space_context(WORDS, VECTORS, WORDS)


def test_tsne_steps_go_from_chance_to_the_groups_and_end_where_an_unbroken_run_does():
    result = tsne_steps.run(CONTEXT, stops=[0, 300], perplexity=10)
    kept, points = kept_by(result, "step"), result["maps"][0]["points"]
    assert kept[0] == pytest.approx(points["chance"]["kept"], abs=0.06)
    assert kept[300] > 0.95
    settings = {"perplexity": 10, "init": "random", "max_iter": 300}
    unbroken = make_layout(make_index(CONTEXT.vectors("space").matrix), points, "tsne", candidates=[settings])
    assert result["maps"][0]["layouts"][-1]["layout"]["coords"] == unbroken["coords"]


def test_attention_goes_to_a_words_own_group_and_not_beyond():
    result = attention.run(CONTEXT, word="w0", settings=[3])
    inside = {f"w{row}" for row in range(5, 55, 5)}
    assert set(result["neighbours"][:10]) == inside
    tsne = [row["weight"] for row in result["weights"] if row["method"] == "t-SNE"]
    assert sum(tsne) == pytest.approx(1, abs=0.001)
    assert [row["weight"] for row in result["weights"] if row["neighbour"] not in inside] == [0] * 4


def test_attention_names_a_word_that_is_not_listed():
    with pytest.raises(FlatwordsError, match='"w99" is not among'):
        attention.run(CONTEXT, word="w99", settings=[3])


def test_known_shapes_measure_true_on_the_truth_and_false_on_the_maps():
    result = known_shapes.run(None)
    sizes, gaps, even = result["measured"].values()
    assert [sizes["truth"], gaps["truth"], even["truth"]] == pytest.approx([8, 6, 1], rel=0.15)
    assert kept_by(result, "reducer")["truth"] > 0.99
    for name in ("tsne", "umap"):
        assert sizes[name] < 3
        assert gaps[name] < 3
        assert even[name] > 1.15


def test_noise_clumps_under_umap_but_not_under_pca():
    result = noise.run(None, lengths=[4], reach=5, count=80)
    assert set(kept_by(result, "reducer")) == {"pca", "tsne", "umap", "faithful"}
    assert result["clumpiness"][0]["pca"] < 1.15 < result["clumpiness"][0]["umap"]
