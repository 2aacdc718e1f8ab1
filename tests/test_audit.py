import gc
import weakref

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

import flatwords
from flatwords import FlatwordsError, auditing
from flatwords.site import audit_page
from support.reports import clustered
from support.texts_report import CLUSTERS, PRIVATE, ROWS, TEXTS, TOPIC, VECTORS

COORDS = 1e6 + 300 * VECTORS[:, :2]
KEYS = pd.Index([f"{PRIVATE}-{row}" for row in range(ROWS)], name="key")


@pytest.fixture(scope="module")
def audit():
    return flatwords.audit(
        pd.DataFrame(VECTORS, KEYS), COORDS, labels=TEXTS, groups=CLUSTERS, metric="cosine"
    )


@pytest.mark.parametrize(
    ("vectors", "coords", "groups"),
    [
        (VECTORS, COORDS, None),
        (sparse.csr_matrix(VECTORS), COORDS.tolist(), [None, np.nan, *CLUSTERS[2:]]),
        (pd.Series(VECTORS.tolist()), pd.DataFrame(VECTORS[:, :3]), pd.Series(CLUSTERS, dtype="category")),
        (VECTORS.astype(np.float32), VECTORS[:, :1], pd.Series([pd.NA, *CLUSTERS[1:]], dtype="Int64")),
        (VECTORS[:5], VECTORS[:5, :6], "aabbb"),
        (np.round(VECTORS), np.round(COORDS, -2), CLUSTERS > 0),
    ],
)
def test_it_takes_what_score_takes_and_gives_the_same_scores(vectors, coords, groups):
    audit = flatwords.audit(vectors, coords, groups=groups)
    assert audit.scores == flatwords.score(vectors, coords, groups)
    points = audit.points
    count = len(points.kept_neighbours[0]) + len(points.lost_neighbours[0])
    assert points.kept.mean() / count == pytest.approx(audit.scores["kept"])
    assert points.kept.tolist() == points.kept_neighbours.map(len).tolist()
    assert repr(audit).startswith(
        f"This map keeps {points.kept.mean() + 1e-9:.1f} of each point’s {count} nearest"
    )


def test_points_keep_the_index_and_list_each_rows_neighbours(audit):
    points = audit.points
    assert points.index.equals(KEYS)
    assert points.index.name == "key"
    assert points.label.tolist() == TEXTS
    assert (points[["x", "y"]].to_numpy() == COORDS).all()
    true, shown = (
        KEYS.to_numpy()[table.argsort()[:, 1:11]].tolist()
        for table in (cdist(VECTORS, VECTORS, "cosine"), cdist(COORDS, COORDS))
    )
    for row, point in enumerate(points.itertuples()):
        assert point.kept_neighbours == [key for key in true[row] if key in shown[row]]
        assert point.lost_neighbours == [key for key in true[row] if key not in shown[row]]
        assert point.false_neighbours == [key for key in shown[row] if key not in true[row]]


def test_topics_are_the_planted_ones_and_a_shuffled_map_scatters_them(audit):
    broad = audit.topics.query("level == 1")
    assert broad[["size", "verdict", "drawn"]].to_numpy().tolist() == [[20, "stable", "whole"]] * 3
    assert dict(audit.points.topic_1.value_counts()) == dict(zip(broad.name, broad["size"], strict=True))
    assert "apple" in audit.points.topic_1.iloc[0]
    shuffled = flatwords.audit(
        VECTORS, np.random.default_rng(0).permutation(COORDS), labels=TEXTS, metric="cosine"
    )
    assert shuffled.topics.name.tolist() == audit.topics.name.tolist()
    assert "whole" not in shuffled.topics.drawn.tolist()
    assert "Neighbours? No." in str(shuffled)


def test_noise_has_no_topics():
    noise = np.random.default_rng(0).normal(size=(60, 12))
    audit = flatwords.audit(noise, noise[:, :2])
    assert audit.topics.empty
    assert list(audit.topics) == auditing.TOPIC_COLUMNS
    assert "None stands out from chance" in str(audit)


def test_points_agree_with_the_rows_file_of_a_build(texts_report):
    built = pd.read_csv(texts_report / "output/data/rows/main.table.csv", encoding="utf-8-sig")
    points = flatwords.audit(VECTORS.round(5), built[["x", "y"]], labels=TEXTS, metric="cosine").points
    assert list(points)[: built.shape[1]] == list(built)
    assert points[["row", "x", "y", "kept"]].equals(built[["row", "x", "y", "kept"]])
    renamed = built.topic_1 == f"'{TOPIC}"
    assert renamed.sum() == 20
    assert points.topic_1[~renamed].tolist() == built.topic_1[~renamed].tolist()


def test_without_a_layout_it_makes_a_faithful_one():
    audit = flatwords.audit(VECTORS)
    coords = audit.points[["x", "y"]]
    assert audit.scores == flatwords.score(VECTORS, coords, metric="cosine")
    assert audit.scores["kept"] > flatwords.score(VECTORS, flatwords.project(VECTORS, "pca"))["kept"] + 0.1


@pytest.mark.parametrize(
    ("labels", "noun"),
    [
        ([f"w{row}" for row in range(ROWS)], "word"),
        (CLUSTERS, "point"),
        ([None, b"a", "\ud83d", *TEXTS[3:]], "text"),
    ],
)
def test_any_labels_give_topics_and_a_file(labels, noun, tmp_path):
    audit = flatwords.audit(VECTORS, COORDS, labels=labels)
    assert f"each {noun}’s" in str(audit)
    assert audit.points.topic_1.nunique() == 3
    assert audit.save(tmp_path / "map.html").size == (tmp_path / "map.html").stat().st_size


def test_it_writes_nothing_and_shares_no_index_or_vector(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    audit = flatwords.audit(pd.DataFrame(VECTORS, KEYS), COORDS)
    shown = audit._repr_html_()
    assert (list(tmp_path.iterdir()), capsys.readouterr().out) == ([], "")
    for page in (shown, audit.save("map.html").path.read_text("utf-8")):
        assert "row 60" in page
        assert "from 12 dimensions to 2 by another tool." in page
        assert PRIVATE not in page
        assert [value for value in VECTORS[0] if f"{value:.5f}" in page] == []
    (tmp_path / "mine.html").write_text("Mine")
    with pytest.raises(FlatwordsError, match="left alone"):
        audit.save("mine.html")


def test_later_changes_to_the_inputs_change_nothing():
    vectors, coords = VECTORS.copy(), COORDS.copy()
    audit = flatwords.audit(vectors, coords)
    vectors[:], coords[:] = 1, 1
    assert audit.points.equals(flatwords.audit(VECTORS, COORDS).points)


def test_an_audit_does_not_hold_on_to_the_tables_of_all_pairs(monkeypatch):
    scored, score_coords = [], auditing.score_coords
    monkeypatch.setattr(
        auditing,
        "score_coords",
        lambda index, *rest: scored.append(weakref.ref(index)) or score_coords(index, *rest),
    )
    audit = flatwords.audit(VECTORS, COORDS)
    gc.collect()
    assert [index() for index in scored] == [None]
    assert len(audit.topics)


def test_an_index_in_another_order_is_refused():
    frame = pd.DataFrame(VECTORS, KEYS)
    with pytest.raises(flatwords.FlatwordsError, match=r"labels\.loc\[vectors\.index\]"):
        flatwords.audit(frame, COORDS, labels=pd.Series(TEXTS, KEYS)[::-1])
    vectors, coords = pd.DataFrame(VECTORS), pd.DataFrame(COORDS).sort_values(0)
    with pytest.raises(flatwords.FlatwordsError, match=r"coords\.to_numpy"):
        flatwords.score(vectors, coords)
    assert flatwords.score(vectors, coords.loc[vectors.index]) == flatwords.score(VECTORS, COORDS)
    assert flatwords.audit(VECTORS, COORDS, labels=pd.Series(TEXTS, KEYS)).points.index.equals(KEYS)


def test_what_cannot_be_drawn_shows_its_verdict(audit, tmp_path, monkeypatch):
    wide = flatwords.audit(VECTORS, VECTORS[:, :5])
    assert wide._repr_html_() is None
    with pytest.raises(FlatwordsError, match="only 2 or 3 can be drawn"):
        wide.save(tmp_path / "map.html")
    monkeypatch.setattr(audit_page, "LARGEST_OUTPUT_BYTES", 1000)
    assert audit._repr_html_().startswith("<pre>This map keeps")


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"labels": TEXTS[1:]}, "60 rows but labels has 59"),
        ({"labels": pd.DataFrame({"text": TEXTS})}, "labels must have one value for each row"),
        ({"groups": 3}, "groups must have one value for each row"),
        ({"coords": COORDS[1:]}, "coords has 59"),
        ({"coords": 0 * COORDS}, "cannot be scored"),
        ({"metric": "cosin"}, 'Did you mean "cosine"'),
        ({"vectors": clustered(1)[0].repeat(9, axis=0)}, "make no map"),
    ],
)
def test_bad_input_is_explained(arguments, complaint):
    with pytest.raises(FlatwordsError, match=complaint):
        flatwords.audit(**{"vectors": VECTORS} | arguments)
