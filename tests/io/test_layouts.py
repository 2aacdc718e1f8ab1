from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from flatwords.errors import FlatwordsError
from flatwords.io.columns import Column
from flatwords.io.layouts import place, read_layout
from flatwords.io.selection import Selection

NAMES = ["cat", "nan", "007", "ice cream"]
COORDS = [[0.5, -1.25], [2.5, 3.0], [-4.75, 0.001], [6.5, 7.5]]
BODY = "007,-4.75,1e-3\ncat,0.5,-1.25\nice cream,6.5,7.5\nnan,2.5,3\n"
NAMED = "word,x,y\n" + BODY
BARE = "0.5,-1.25\n2.5,3\n-4.75,1e-3\n6.5,7.5\n"


@pytest.fixture(scope="module")
def layout(tmp_path_factory):
    path = tmp_path_factory.mktemp("layouts") / "layout.csv"

    def write(text):
        path.write_text(text, encoding="utf-8")
        return path

    return write


def read_coords(path, names, *columns, choices=()):
    selection = Selection(list(names), np.ones((len(names), 2)), len(names), columns=list(columns))
    return place(read_layout(path, choices), selection)


def each_line(text, form):
    return "".join(form.format(line, number) + "\n" for number, line in enumerate(text.splitlines()))


FORMS = {
    "named": NAMED,
    "no header": BODY,
    "in a code fence": f"```csv\n{NAMED}```\n",
    "by order, above a total": "x,y,note\n" + each_line(BARE, "{},") + "4.75,9.25,Total\n",
    "tabs and a typeset minus": BODY.replace(",", "\t").replace(",-", ",−").replace("\t-", "\t−"),
    "spaces": BODY.replace(",", " "),
    "decimal commas": NAMED.replace(",", ";").replace(".", ","),
    "decimal commas and no header": BARE.replace(",", ";").replace(".", ","),
    "title": "My map, final\n\n" + NAMED,
    "other letter case": NAMED.replace("cat", "Cat").replace("ice cream", "ice_cream"),
    "more rows than words": NAMED + "dog,9,9\n",
    "a row given twice": NAMED + "cat,0.5,-1.25\n",
    "numbered axes beside other numbers": "token,UMAP_1,UMAP_2,score\n" + each_line(BODY, "{},0.{}"),
    "unknown headings": "thing,across,up,cluster\n" + each_line(BODY, "{},{}"),
    "row names from R": '"V1" "V2"\n' + BODY.replace("ice cream", '"ice cream"').replace(",", " "),
    "bare": BARE,
    "bare under a header": "PC1 (24%),PC2 (9%)\n" + BARE,
    "y before x": "y,x\n-1.25,0.5\n3,2.5\n0.001,-4.75\n7.5,6.5\n",
    "pandas defaults": ",0,1\n" + each_line(BARE, "{1},{0}"),
    "row numbers and no header": each_line(BARE, "{1},{0}"),
    "row numbers as ids": "id,x,y\n" + each_line(BARE, "{1},{0}"),
    "numpy.savetxt": "# x y\n" + BARE.replace(",", " "),
    "a third number that is no axis": "word,x,y,score\n" + each_line(BODY, "{},0.{}5"),
    "a cluster from numpy.savetxt": each_line(BARE, "{},{}.000e+00").replace(",", " "),
    "groups and no names": "x,y,label\n" + each_line(BARE, "{},pets"),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_coordinates(layout, form):
    assert read_coords(layout(FORMS[form]), NAMES).tolist() == COORDS


@pytest.mark.parametrize("suffix", ["xlsx", "parquet", "csv"])
def test_a_shuffled_frame_in_three_dimensions(tmp_path, suffix):
    frame = pd.DataFrame(COORDS, index=NAMES, columns=["x", "y"]).assign(z=[1, 2, 3, 4])
    path = tmp_path / f"layout.{suffix}"
    getattr(frame[::-1], "to_excel" if suffix == "xlsx" else f"to_{suffix}")(path)
    assert read_coords(path, NAMES).tolist() == frame.to_numpy().tolist()


def test_arrays(tmp_path):
    path = tmp_path / "layout.npy"
    np.save(path, COORDS)
    assert read_coords(path, NAMES).tolist() == COORDS
    for array, cause in [
        (np.ones((4, 300)), "this has 300"),
        (np.array([[1, 2], [np.nan, 1]]), "row 2"),
        (np.array([[{}, {}]]), "pickle"),
    ]:
        np.save(path, array)
        with pytest.raises(FlatwordsError, match=cause):
            read_coords(path, NAMES)


ROWS = ["row 1", "row 2", "row 3"]
IN_ORDER = [[1, 2], [3, 4], [5, 6]]


def test_ids_tell_repeated_labels_apart(layout):
    ids = Column("id", "id", ["17", "4", "9"], numeric=True, roles={"id"})
    labels = Column("name", "name", ["Red mug", "Red mug", "Tea, loose"], roles={"label"})
    by_id = 'id,name,x,y\n9,"Tea, loose",5,6\n4,Red mug,3,4\n17,Red mug,1,2\n'
    in_step = 'name,x,y\nRed mug,1,2\nRed mug,3,4\n"Tea, loose",5,6\n'
    for text in (by_id, in_step):
        assert read_coords(layout(text), ROWS, ids, labels).tolist() == IN_ORDER
    with pytest.raises(FlatwordsError, match=r'out of step.*"name".*"id"'):
        read_coords(layout('name,x,y\n"Tea, loose",5,6\nRed mug,1,2\nRed mug,3,4\n'), ROWS, ids, labels)


def test_texts_match_in_any_order(layout):
    texts = Column("answer", "answer", ["First one.", "Second one.", "Third."], roles={"text"})
    path = layout("hover,x,y\nSecond one.,3,4\nFirst one.,1,2\nThird.,5,6\n")
    assert read_coords(path, ROWS, texts).tolist() == IN_ORDER


def test_shuffled_row_numbers_are_a_key_or_not_as_the_author_says(layout):
    path = layout(",x,y\n2,5,6.0\n0,1,2.5\n1,3,4.5\n")
    choices = [("x", "x"), ("y", "y")]
    assert read_coords(path, ROWS, choices=[*choices, ("id", "1")])[:, 0].tolist() == [1, 3, 5]
    assert read_coords(path, ROWS, choices=[*choices, ("id", "")])[:, 0].tolist() == [5, 1, 3]


@pytest.mark.parametrize("header", ["", "across,up,score\n"])
def test_a_third_number_that_may_be_no_axis_gets_a_question(layout, header):
    path = layout(header + each_line(BARE, "{},0.{}5"))
    with pytest.raises(FlatwordsError, match=r"(?s)which columns are the axes.*y=(2|up) {4}.*z=(3|score)"):
        read_coords(path, NAMES)
    assert read_coords(path, NAMES, choices=[("x", "1"), ("y", "2")]).tolist() == COORDS
    assert read_coords(path, NAMES, choices=[("z", "3")]).shape == (4, 3)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (BARE + "1,1\n", "5 rows for 4 plotted.*out of step"),
        (NAMED.replace("cat", "cot"), 'no row for 1 of the 4 rows.*: "cat"'),
        ("x,y,word\n" + each_line(BARE, "{},w{}"), "no row for 4 of the 4"),
        (",x,y\n2,1.5,2.5\n0,2.5,3.5\n3,0.5,0.1\n1,0.2,0.3\n", "(?s:.*)--column id=1 (?s:.*)--column id= "),
        (NAMED + "cat,9,9\n", 'column "word".*repeat'),
        (NAMED.replace("6.5", "NaN"), 'line 4: "NaN" is not a finite number'),
        (BODY.replace("-4.75,", ","), "line 1: a coordinate is missing"),
        (BARE.replace("0.5,-1.25", "nan,nan"), 'line 1: "nan"'),
        (NAMED.replace("ice cream", "ice, cream"), "line 4: the row is too long"),
        (
            "pca1,pca2,tsne1,tsne2\n" + each_line(BARE, "{0},{0}"),
            "(?s:.*)x=pca1 --column y=pca2 (?s:.*)x=tsne1",
        ),
        ("1.5,1.5\n" * 4, "same spot"),
        ("word,x,y\n", "no coordinates"),
    ],
)
def test_rows_out_of_step_or_damaged_are_refused(layout, text, cause):
    with pytest.raises(FlatwordsError, match=f"layout.csv.*{cause}"):
        read_coords(layout(text), NAMES)


@given(order=st.permutations(range(4)), seed=st.integers(0, 99), header=st.booleans())
def test_any_order_of_rows_comes_back_exactly(layout, order, seed, header):
    frame = pd.DataFrame(np.random.default_rng(seed).normal(size=(4, 2)), index=NAMES)
    path = layout(frame.iloc[list(order)].to_csv(header=header))
    assert read_coords(path, NAMES).tolist() == frame.to_numpy().tolist()


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*',,;\n\n" 01', "x,y\n", "a", "b,", "id", "1.5,2.5\n", "3.5"]), max_size=12))
def test_any_text_gives_a_layout_or_a_message(layout, pieces):
    with suppress(FlatwordsError):
        path = layout("".join(pieces))
        assert read_coords(path, ["a", "b"]).shape in [(2, 2), (2, 3)]
