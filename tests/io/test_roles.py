"""Which column gets which role, and how a label file is put in step with its vectors."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from flatwords.errors import FlatwordsError
from support import vector_files as files
from support.vector_files import read

ROWS = 60
MATRIX = np.random.default_rng(0).normal(size=(ROWS, 6)).astype(np.float32)
TEXTS = [f"What answer {row} had to say" for row in range(ROWS)]
OTHERS = [f"And another thing, the {row}th" for row in range(ROWS)]
SIX = [f"kind {row % 6}" for row in range(ROWS)]
MAILS = [f"person{row}@example.org" for row in range(ROWS)]


def table(**columns):
    return pd.DataFrame(columns).assign(embedding=MATRIX.tolist()).to_csv(index=False)


def roles(vectors):
    return {role: column.name for column in vectors.columns for role in column.roles}


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"feedback": TEXTS}, {"label": "feedback"}),
        ({"contact": MAILS, "feedback": TEXTS}, {"label": "feedback"}),
        ({"contact": MAILS}, {}),
        ({"customer": OTHERS, "Review Text": TEXTS}, {"text": "Review Text"}),
        ({"name": OTHERS, "text": TEXTS, "notes": OTHERS}, {"text": "text"}),
        ({"Title": OTHERS, "Abstract": TEXTS, "Year": 2020}, {"label": "Title", "text": "Abstract"}),
        (
            {"doc_id": range(ROWS), "text": TEXTS, "label": SIX},
            {"id": "doc_id", "text": "text", "group": "label"},
        ),
        ({"text": TEXTS, "mood": SIX, "stars": np.arange(ROWS) % 5}, {"text": "text", "group": "mood"}),
        ({"text": TEXTS, "mood": SIX, "town": SIX}, {"text": "text"}),
        ({"text": TEXTS, "source": "export 3"}, {"text": "text"}),
        ({"text": TEXTS, "group": SIX, "topic": SIX}, {"text": "text", "group": "group"}),
    ],
)
def test_a_table_with_one_sensible_reading_gets_no_question(tmp_path, columns, expected):
    vectors = read(tmp_path, "v.csv", table(**columns))
    assert roles(vectors) == expected
    assert (vectors.matrix == MATRIX).all()


@pytest.mark.parametrize(
    ("columns", "role", "names"),
    [
        ({"first": OTHERS, "second": TEXTS}, "label", ["first", "second"]),
        ({"question": OTHERS, "answer": TEXTS}, "text", ["question", "answer"]),
        ({"name": OTHERS, "feedback": TEXTS}, "label", ["name", "feedback"]),
        ({"text": TEXTS, "topic": SIX, "category": SIX}, "group", ["topic", "category"]),
    ],
)
def test_two_readings_get_a_question_whose_every_option_works(tmp_path, columns, role, names):
    with pytest.raises(FlatwordsError, match="more than one way") as asked:
        read(tmp_path, "v.csv", table(**columns))
    for name in [*names, ""]:
        assert f"--column {role}={name}    {columns[name][0] if name else '(none)'}" in str(asked.value)
        assert (
            roles(read(tmp_path, "v.csv", table(**columns), columns=[f"{role}={name}"])).get(role, "") == name
        )


@pytest.mark.parametrize("stray", [np.arange(ROWS) * 7 % 11, np.linspace(100.5, 900.5, ROWS)])
@pytest.mark.parametrize("header", [False, ["word", "price", *"abcdef"]])
def test_a_stray_column_of_numbers_is_never_taken_for_a_dimension_unasked(tmp_path, stray, header):
    frame = pd.DataFrame({"word": [f"w{row}" for row in range(ROWS)], "stray": stray}).join(
        pd.DataFrame(MATRIX)
    )
    content = frame.to_csv(index=False, header=header)
    with pytest.raises(
        FlatwordsError, match=r"(?s)vector=(3:8|a:f) +6 numbers.*vector=(2:8|price:f) +7 numbers"
    ):
        read(tmp_path, "v.csv", content)
    assert (read(tmp_path, "v.csv", content, columns=["vector=3:8"]).matrix == MATRIX).all()


def test_bertopics_table_labels_an_array(tmp_path):
    topics = np.arange(ROWS) % 7 - 1
    labels = pd.DataFrame({"Document": TEXTS, "Topic": topics, "Name": [f"{topic}_a_b" for topic in topics]})
    vectors = read(tmp_path, "v.npy", files.npy(MATRIX), labels.to_csv(index=False), "l.csv")
    assert vectors.words == TEXTS
    assert vectors.groups == ["" if topic < 0 else str(topic) for topic in topics]


def test_a_few_labels_that_repeat_are_groups_too(tmp_path):
    digits = list("721" * 20)
    vectors = read(tmp_path, "v.npy", files.npy(MATRIX), "\n".join(digits))
    assert (len(set(vectors.words)), vectors.labels, vectors.groups) == (ROWS, digits, digits)


@pytest.mark.parametrize(("ours", "theirs"), [("id", "id"), ("paper", "Paper"), ("id", "doc_id")])
@given(order=st.permutations(range(ROWS)))
def test_labels_in_any_order_are_joined_by_a_shared_key(tmp_path_factory, ours, theirs, order):
    keys = np.arange(ROWS) * 7 % 61
    labels = pd.DataFrame({theirs: keys, "text": TEXTS}).iloc[list(order)].to_csv(index=False)
    vectors = read(tmp_path_factory.getbasetemp(), "v.csv", table(**{ours: keys}), labels, "l.csv")
    assert (vectors.labels or vectors.words) == TEXTS


def test_numbers_that_may_be_no_key_get_a_question(tmp_path):
    content = table(number=range(ROWS))
    labels = pd.DataFrame({"position": range(ROWS), "text": TEXTS})[::-1].to_csv(index=False)
    with pytest.raises(FlatwordsError, match=r"(?s)--column id=position .*--column id= "):
        read(tmp_path, "v.csv", content, labels, "l.csv")
    for choice, expected in [("id=position", TEXTS), ("id=", TEXTS[::-1])]:
        vectors = read(tmp_path, "v.csv", content, labels, "l.csv", columns=[choice])
        assert (vectors.labels or vectors.words) == expected


def test_a_key_that_lacks_rows_is_refused(tmp_path):
    labels = pd.DataFrame({"id": range(1, ROWS + 1), "text": TEXTS}).to_csv(index=False)
    with pytest.raises(FlatwordsError, match=r'l.csv has no row for 1 of the 60 rows.*"0"'):
        read(tmp_path, "v.csv", table(id=range(ROWS)), labels, "l.csv")
