import numpy as np
import pytest

from flatwords.errors import FlatwordsError
from flatwords.figures.draw import draw_figure
from flatwords.metrics.describe import describe_layout, describe_points
from flatwords.neighbours import make_index
from flatwords.records import Map
from support.maps import Shelf, study


class PrivateShelf(Shelf):
    def vectors(self, study, space):
        return None


@pytest.fixture(scope="module")
def shelf():
    return PrivateShelf({"main": study(), "again": study()[:1]})


def test_everything_that_varies_has_a_control_and_examples_need_their_words(shelf):
    drawing = draw_figure("explorer", {"maps": "main", "examples": ["king", "emperor"]}, shelf)
    assert [control["facet"] for control in drawing.data["controls"]] == ["space", "reducer", "dims", "seed"]
    assert drawing.html.count("data-example=") == 1
    assert "emperor" not in drawing.html
    assert not any(drawing.data["axes"].values())


def test_two_tables_may_not_share_a_space(shelf):
    with pytest.raises(FlatwordsError, match='both map the space "one"'):
        draw_figure("explorer", {"maps": "main", "also": ["again"]}, shelf)


@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
def test_the_tools_that_use_cosines_are_offered_only_in_a_cosine_space(metric):
    class PublicShelf(Shelf):
        def vectors(self, study, space):
            return {
                "format": 1,
                "bits": 8,
                "parts": [],
                "agreement": {"trials": 5, "neighbours": 1, "sums": 1},
            }

    vectors = np.random.default_rng(0).normal(size=(12, 4))
    index = make_index(vectors, metric)
    points = describe_points(index, list("abcdefghijkl"))
    layout = describe_layout(index, points, vectors[:, :2], reducer="pca", title="PCA")
    maps = [Map({"space": "one", "reducer": "pca"}, layout, points, "One")]
    drawing = draw_figure("explorer", {"maps": "main"}, PublicShelf({"main": maps}))
    offered = ['data-tool="sum"' in drawing.html, 'data-tool="axes"' in drawing.html]
    assert [*offered, bool(drawing.data["maps"][0]["vectors"])] == [metric == "cosine"] * 3
