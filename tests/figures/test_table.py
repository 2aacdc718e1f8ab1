import re
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from flatwords.errors import FlatwordsError
from flatwords.figures.columns import Column
from flatwords.figures.draw import draw_figure


def table(data, **options):
    return draw_figure("table", {"data": data, **options}, None)


def cells(drawing):
    return re.findall(r"<th .*?</th>", drawing.html.partition("<tbody>")[2], re.S)


@pytest.mark.parametrize(
    ("value", "pattern", "text"),
    [
        (0.426, "percent", "43%"),
        (12345, "integer", "12,345"),
        (0.5, "+.2f", "+0.50"),
        (-0.5, ".1%", "−50.0%"),
        (-0.001, ".2f", "0.00"),
        (None, ".2f", "–"),
        (True, ".2f", "yes"),
        ("007", ".2f", "007"),
    ],
)
def test_formats(value, pattern, text):
    assert Column(column="a", format=pattern).text(value) == text


def test_the_best_is_marked_with_any_that_read_the_same():
    data = [{"a": value} for value in (0.501, 0.499, 0.2, None)]
    for best, marked in [("high", [True, True, False, False]), ("low", [False, False, True, False])]:
        assert [
            "best" in cell for cell in cells(table(data, columns=[{"column": "a", "best": best}]))
        ] == marked


def test_bars_share_a_zero_and_one_scale_across_choices():
    data = [{"a": -1, "side": "x"}, {"a": 1, "side": "x"}, {"a": 3, "side": "y"}]
    drawing = table(data, columns=[{"column": "a", "bar": True}], controls=["side"])
    assert [re.search('style="(.*?)"', cell)[1] for cell in cells(drawing)] == [
        "margin-inline-start:0.0%;width:25.0%",
        "margin-inline-start:25.0%;width:25.0%",
    ]


def test_the_page_holds_the_default_choice_alone():
    data = [{"k": 5, "word": "first"}, {"k": 10.0, "word": "second"}]
    page = table(data, controls=[{"column": "k", "default": 10}]).html
    assert "second" in page
    assert "first" not in page


@given(st.lists(st.tuples(st.integers(0, 3), st.text(max_size=5)), min_size=1))
def test_every_row_is_in_exactly_the_view_of_its_choice(pairs):
    views = table([{"k": k, "word": word} for k, word in pairs], controls=["k"]).data["views"]
    shown = [(int(view["choice"][0]), text) for view in views for _, _, (_, _, (_, _, text)) in view["rows"]]
    assert sorted(shown) == sorted(pairs)


def test_mistakes_are_named():
    with pytest.raises(FlatwordsError, match="needs numbers"):
        table([{"a": "word"}], columns=[{"column": "a", "bar": True}])
    with pytest.raises(FlatwordsError, match="no column left"):
        table([{"a": "word"}], controls=["a"])


def test_the_manuals_examples_draw():
    manual = (Path(__file__).parents[2] / "docs/figures.md").read_text(encoding="utf-8")
    examples = [tomllib.loads(block) for block in re.findall(r"^```figure\n(.*?)^```", manual, re.S | re.M)]
    assert len(examples) == 2
    for example in examples:
        own = {key: value for key, value in example.items() if key not in ("kind", "id", "alt", "caption")}
        assert draw_figure(example["kind"], own, None).widget == example["kind"]
