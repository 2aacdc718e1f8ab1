"""Prose is bound to results: values stay text, and anything untrue or broken fails the build by file and line."""

import html
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from flatwords import FlatwordsError
from flatwords.building import build
from flatwords.figures.drawing import Drawing
from flatwords.records import Map
from flatwords.site.binding import bind
from flatwords.site.compose import compose
from flatwords.site.map_facts import Maps
from support.reports import computed, request, snapshot

AWKWARD = [
    "<img src=x onerror=alert(1)>",
    "{{7*7}}",
    "![a](b)",
    "*bold*",
    "a|b",
    "$x$",
    '"q"',
    "\ufdd00\ufdd1",
    "&amp;",
]


def composed(source, **names):
    problems = []
    bound = bind(source, "page.md", names, problems)
    page = bound and compose("page", bound, lambda kind, options: (Drawing("", data=options), []))
    return page, problems


def body(source, **names):
    page, problems = composed("# Title\n\n" + source, **names)
    assert problems == []
    return "".join(part for part in page.chapter.parts if isinstance(part, str)).strip()


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("{{ 0.4256 | percent }} {{ percent(0.4256, 1) }}", "43% 42.6%"),
        ("{{ 12000 }} {{ -0.256 }} {{ -0.001 | number(1) }}", "12,000 −0.26 0.0"),
        ("{{ ['a', 'b', 'c'] }}", "a, b and c"),
        ("{{ 'king' | words }}", "<em><bdi>king</bdi></em>"),
        ("{{ {'items': 3}.items }} {{ {'kernel-pca': 4}.kernel_pca }}", "3 4"),
        ("{% for x in [1, 2] %}{{ loop.index + x }} {% endfor %}", "2 4"),
        ("a<!-- {{ hidden }} -->b <b>", "ab &lt;b&gt;"),
    ],
)
def test_values_read_as_prose(source, text):
    assert body(source) == f"<p>{text}</p>"


@given(st.sampled_from(AWKWARD) | st.text(min_size=1))
def test_any_word_stays_text(word):
    escaped = html.escape(word)
    assert (
        body("{{ w }} `{{ w }}` *{{ w }}*", w=word)
        == f"<p>{escaped} <code>{escaped}</code> <em>{escaped}</em></p>"
    )
    assert f"<td>{escaped}</td>" in body("| a |\n| - |\n| {{ w }} |", w=word)


def test_a_word_cannot_break_out_of_an_address_or_an_attribute():
    assert 'href="javascript%3Aalert%281%29"' in body("[a]({{ w }})", w="javascript:alert(1)")
    assert 'alt="&quot;&gt;&lt;b&gt;"' in body("![{{ w | words }}](images/a.png)", w='"><b>')


def test_a_figure_takes_whole_values_and_keeps_its_caption_as_text():
    source = '# T\n\n```figure\nkind = "x"\nalt = "Of {{ w }}"\ncaption = "*See* {{ w }}"\nrows = "{{ rows }}"\n```\n'
    page, _ = composed(source, w="<b>", rows=[{"n": 1.5, "w": '"'}])
    (figure,) = page.chapter.parts
    assert (figure.alt, figure.caption) == ("Of <b>", "<em>See</em> &lt;b&gt;")
    assert figure.drawing.data == {"rows": [{"n": 1.5, "w": '"'}]}


def test_boxes_formulas_and_anchors():
    text = body(
        "## It's 5 *words*\n\n## Own {#mine}\n\n::: fold Why {{ 2 }}?\n$a*b*c$ costs $5 or $6.\n:::\n\nTerm\n: Meaning"
    )
    for expected in (
        'id="its-5-words"',
        '<h2 id="mine">Own</h2>',
        "<summary>Why 2?</summary>",
        "<math",
        "$5 or $6",
        '<dt id="term">',
    ):
        assert expected in text


def test_every_problem_is_reported_in_one_run_with_its_line(built):
    site = snapshot(built / "output")
    lines = [
        "# Home",
        "{% if false %}\n\n\n{% endif %}",
        "{{ maps.main.one.pcaa.kept_10 }}",
        "Random is best.{% check maps.main.one.random.beats(maps.main.one.pca) %}",
        "{{ 1e308 * 10 }} and {{ maps.main.one.pca.kept_30 }}",
        "[there](nowhere.html)",
        "[here](#missing) ![](images/none.png)",
        '```figure\nkind = "map"\n```',
        '```figure\nkind = "mapp"\nalt = "A map."\n```',
        "{{ maps.main.pca.kept_10 }}",
    ]
    (built / "content/chapters/index.md").write_text("\n".join(lines), encoding="utf-8")
    with pytest.raises(FlatwordsError) as failure:
        computed(built)
    report = str(failure.value).splitlines()
    for line, cause in [
        (6, 'Did you mean "pca"'),
        (7, "no longer holds: maps.main.one.random.beats(maps.main.one.pca)"),
        (8, "not a finite number"),
        (8, "not measured"),
        (9, '"nowhere.html"'),
        (10, 'no anchor "missing"'),
        (10, "no text alternative"),
        (11, '"alt" is missing'),
        (14, 'Did you mean "map"'),
        (18, "Say which space: one, two"),
    ]:
        assert any(f"index.md:{line}: " in problem and cause in problem for problem in report), (
            line,
            cause,
            report,
        )
    assert snapshot(built / "output") == site


@pytest.mark.parametrize(
    "mistake", ["{% if nothing.here %}{% endif %}", "{{ 1 + }}", "{{ 1 | precent }}", "{% set a = 1 / 0 %}"]
)
def test_a_mistake_that_ends_a_chapter_still_has_its_line(mistake):
    _, problems = composed(f"# Title\n\nText.\n{mistake}\nMore.\n")
    assert problems[0].startswith("page.md:4: ")


def test_a_quoted_number_is_the_saved_one(built):
    saved = json.loads((built / "output/data/maps/main.one.pca.2d.seed-0.json").read_bytes())
    assert f"PCA keeps {saved['scores']['kept_10']:.0%}." in (built / "output/index.html").read_text(
        encoding="utf-8"
    )


def test_chapters_follow_their_numbers_and_pictures_are_published(built):
    for name in ("100-last", "20-first"):
        (built / f"content/chapters/{name}.md").write_text(f"# The {name}\n\n![A dot](images/dot.png)")
    (built / "content/images").mkdir()
    (built / "content/images/dot.png").write_bytes(b"\0dot")
    files = build(request(built)).files
    assert files["index.html"].index(b"first.html") < files["index.html"].index(b"last.html")
    assert files["images/dot.png"] == b"\0dot"


def runs(score, **seeds):
    points = {"chance": {score: 0}}
    return Maps(
        [
            Map(
                {"reducer": name, "seed": seed},
                {"dims": 2, "title": name, "scores": {score: value}},
                points,
                "",
            )
            for name, values in seeds.items()
            for seed, value in enumerate(values)
        ],
        None,
    )


def test_a_winner_must_lead_by_more_than_the_spread_between_seeds():
    assert runs("kept", a=[0.50, 0.56], b=[0.50], c=[0.2]).winner().leaders == ["a", "b"]
    assert runs("kept", a=[0.52, 0.54], b=[0.50], c=[None]).winner().leaders == ["a"]
    assert runs("kept", a=[0.5], b=[0.5]).winner().tie
    assert runs("davies_bouldin_groups", a=[2.0], b=[1.0]).winner("davies_bouldin_groups").leaders == ["b"]


@pytest.mark.parametrize(
    "front", ["+++ \nappendix = true \n+++\t\n", "+++\nappendix = true\n+++\n", "+++\n+++\n"]
)
def test_front_matter_may_be_empty_or_have_stray_spaces(front):
    page, problems = composed(front + "# Title\n")
    assert (problems, page.chapter.title, page.chapter.appendix) == ([], "Title", "appendix" in front)


def test_a_mean_is_the_same_on_every_python():
    assert body("{% check ([0.1] * 10) | mean == 0.1 %}Exact.") == "<p>Exact.</p>"


def test_reading_time_leaves_out_what_is_folded_away():
    prose = "word " * 600
    assert composed(f"# Title\n\n{prose}\n\n::: fold More\n{prose}\n:::\n")[0].chapter.minutes == 3


MARKS = [
    "{# a note #}",
    "{ x }}",
    "{ if x %}",
    "<% if x %>",
    "<# note #>",
    "<< word >>",
    "::: warning",
    "a ``` b",
]
PLACES = [
    "Text.\nMore MARK\nText.",
    "Text.\n- [MARK](https://example.org)",
    "Text.\n## Heading MARK here",
    "Text.\n::: fold Title MARK\nText.\n:::",
    "| a |\n| - |\n| MARK |",
    "Text.\n![A MARK](images/a.png)",
    '```figure\nalt = "A MARK"\nkind = "x"\n```',
    '```figure\ncaption = "A MARK"\nalt = "A."\nkind = "x"\n```',
    '```figure\nx = { title = "A MARK" }\nalt = "A."\nkind = "x"\n```',
]


@pytest.mark.parametrize("place", PLACES)
def test_a_leftover_mark_fails_with_its_line_but_the_same_characters_in_a_row_stay_text(place):
    line = 3 + place[: place.index("MARK")].count("\n")
    for mark in MARKS:
        _, problems = composed("# Title\n\n" + place.replace("MARK", mark))
        assert len(problems) == 1, mark
        assert problems[0].startswith(f"page.md:{line}: ") and "would be printed" in problems[0]
        assert composed("# Title\n\n" + place.replace("MARK", "{{ row }}"), row=mark)[1] == []


@pytest.mark.parametrize(
    "source", ["# Title {# a #}", '+++\ndescription = "{# a #}"\n+++\n# T', "# T\n\n+++\n"]
)
def test_a_leftover_mark_fails_in_the_title_and_the_front_matter(source):
    assert "would be printed" in composed(source)[1][0]


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("`{# a #} ::: <% b %>`", "{# a #} ::: &lt;% b %&gt;"),
        ("```\n::: {# a #}\n```", "::: {# a #}"),
        ("{% raw %}{{ a }}\n{% b %}{% endraw %}", "{{ a }}\n{% b %}"),
        ("$x^{a_{1}}$ and 50%>40%, << oui >>", "50%&gt;40%"),
    ],
)
def test_marks_may_be_shown_on_purpose(source, shown):
    assert shown in body(source)
