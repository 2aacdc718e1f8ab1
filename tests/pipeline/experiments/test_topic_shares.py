import pytest

from flatwords.errors import FlatwordsError
from flatwords.pipeline.experiments.topic_shares import topic_shares
from flatwords.records import Map
from flatwords.site.topic_facts import share_facts

ROWS = 240
TOPICS = {
    "levels": [[{"name": name, "parent": None, "size": ROWS // 2} for name in ("early", "late")]],
    "finest": [row * 2 // ROWS for row in range(ROWS)],
}


def points(groups=None, **columns):
    return {"words": [""] * ROWS, "groups": groups, "details": {"columns": columns}}


def facts(shown):
    return [share_facts(Map({}, {}, shown, "", TOPICS), record) for record in topic_shares(shown, TOPICS)]


def test_years_are_joined_into_periods_and_a_trend_is_found():
    (years,) = facts(points(Year=[str(2000 + row // 20) for row in range(ROWS)]))
    assert years["bins"] == ["2000 to 2002", "2003 to 2005", "2006 to 2008", "2009 to 2011"]
    assert [row["share"] for row in years["rows"] if row["topic"] == "late"] == [0, 0, 1, 1]
    assert years["differing"] == 2
    assert (years["clearest"]["share"], years["clearest"]["elsewhere"]) == (1, 1 / 3)
    assert "commoner than chance allows in: 2000 to 2002; 2003 to 2005." in years["rows"][0]["note"]


def test_groups_that_cut_across_the_topics_differ_by_no_more_than_chance():
    (groups,) = facts(points(groups=["a", "b", "b", ""] * (ROWS // 4)))
    assert (groups["column"], groups["differing"], groups["left_out"]) == (None, 0, ROWS // 4)
    assert groups["rows"][0]["note"] == "Its share overall is 50.0%. Chance could explain these differences."


def test_of_many_groups_a_topic_shows_those_that_it_is_common_in():
    (groups,) = facts(points(groups=[f"g{row // 12}" for row in range(ROWS)]))
    assert groups["abridged"]
    assert {row["bin"] for row in groups["rows"] if row["topic"] == "early"} == {f"g{n}" for n in range(10)}


def test_columns_that_divide_nothing_are_passed_over():
    shown = points(Same=["x"] * ROWS, Notes=[f"note {row}" for row in range(ROWS)], Blank=[""] * ROWS)
    assert topic_shares(shown, TOPICS) == []
    assert topic_shares(points(groups=["a", "b"]), {"levels": []}) == []


def test_together_must_name_a_shown_column_and_is_not_itself_compared():
    shown = points(Speaker=[f"s{row // 20}" for row in range(ROWS)])
    assert topic_shares(shown, TOPICS, "Speaker") == []
    with pytest.raises(FlatwordsError, match=r'no `show` column is "speker".*Speaker'):
        topic_shares(shown, TOPICS, "speker")
