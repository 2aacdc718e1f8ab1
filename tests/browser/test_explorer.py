import json
import re
from types import SimpleNamespace
from urllib.parse import urlencode

import numpy as np
import pytest
from playwright.sync_api import expect

from content.experiments.maths.analogies import nearest_to_sum, word_sum
from flatwords.building import build
from flatwords.figures.map.verdict import summarise
from flatwords.figures.theme import FAINT
from flatwords.messages import message
from flatwords.metrics.describe import describe_layout, describe_points
from flatwords.metrics.scores import map_neighbours, shared_counts
from flatwords.neighbours import make_index, unit_rows
from flatwords.reducers import pca
from support.browser import copied_link, download, ready, serious_violations, sideways_scroll
from support.explorer import (
    LOOKALIKES,
    SENTENCES,
    SPACES,
    answered,
    as_published,
    build_report,
    enter,
    numbers_of,
    paste,
    press,
    table_of,
    vectors_of,
)
from support.pages import AWKWARD_WORDS
from support.reports import ROOT, request, write_report

WORDS = SPACES["wide"][0]
ENDS = ("Left", "Right", "Bottom", "Top")


@pytest.fixture(scope="module")
def site(tmp_path_factory, serve):
    folder = build_report(tmp_path_factory.mktemp("explorer"))
    parts = {
        path.name for path in folder.glob("assets/data-*") if 'parse("\\"' in path.read_text("utf-8")[:40]
    }
    return SimpleNamespace(folder=folder, base=serve(folder), parts=parts)


@pytest.fixture
def visit(site, open_page):
    def visit(name="index", state=None, url=None, **options):
        page = open_page(reduced_motion="reduce", **options)
        page.fetched = set()
        page.on("request", lambda request: page.fetched.update({request.url.split("/")[-1]} & site.parts))
        link = urlencode({f"it.{key}": value for key, value in (state or {}).items()})
        page.goto(url or f"{site.base}{name}.html#{link}")
        return answered(ready(page, "it"))

    return visit


def status(figure):
    return figure.locator(".explorer-status")


def seen(figure):
    """What a reader would see, and a link must bring back."""
    fields = figure.locator("textarea:visible, input:visible").evaluate_all(
        "all => all.map(one => one.value + one.placeholder)"
    )
    drawn = figure.locator(".map-overlay :is(g, .map-guide)").evaluate_all(
        "all => all.map(one => one.outerHTML)"
    )
    return fields, drawn, figure.locator(".explorer-tools, .map-about, .map-chosen").all_inner_texts()


def assert_link_restores(figure, visit):
    link = copied_link(figure)
    assert seen(visit(url=link)) == seen(figure)


def test_finding_a_word_needs_no_vectors_and_a_missing_one_gets_near_spellings(visit):
    figure = visit()
    for word in ("constructor", "</script>", "naïve"):
        enter(figure, "Find", word.upper())
        expect(figure.locator(".map-word-head bdi")).to_have_text(word)
    true = make_index(vectors_of("wide")).neighbours[WORDS.index("naïve"), :10]
    shown = figure.locator("[data-fate=kept] bdi, [data-fate=lost] bdi").all_text_contents()
    assert sorted(shown) == sorted(WORDS[row] for row in true)
    assert_link_restores(figure, visit)
    figure.get_by_role("combobox").fill("quen")
    expect(figure.get_by_role("option").first).to_have_text("queen")
    figure.get_by_role("combobox").press("Escape")
    press(figure, "Sums")
    assert not figure.page.fetched


@pytest.mark.parametrize("space", ["wide", "narrow"])
def test_sums_agree_with_python(visit, space):
    figure = visit(state={"space": space, "tool": "sum", "answers": 20})
    words, units = SPACES[space][0], as_published(space)
    plus, minus = ["</script>", "naïve", words[-1]], ["__proto__", "=1+1"]
    for box, typed in (("Add", plus), ("Subtract", minus)):
        for word in typed:
            enter(figure, box, word)
    found = table_of(figure)
    for rule in ("barred", "allowed"):
        rows, cosines = nearest_to_sum(
            units, [*map(words.index, plus)], [*map(words.index, minus)], barred=rule == "barred", count=20
        )
        assert figure.locator(f"[data-rule={rule}] bdi").all_text_contents() == [words[row] for row in rows]
        own = [row for row in found if row["inputs"] == rule]
        assert numbers_of(own, ["cosine"])[:, 0] == pytest.approx(cosines, abs=2e-5)
    assert_link_restores(figure, visit)


def test_a_sum_with_a_known_answer_can_be_edited_and_carried_to_another_model(visit, site):
    figure = visit(url=(site.folder / "index.html").as_uri())
    press(press(figure, "Sums"), "king − man + woman")
    expect(status(figure)).to_have_text("Nearest: queen.")
    expect(figure.locator(".map-overlay .map-arrow")).to_have_count(2)
    press(figure, "Add man instead")
    expect(status(figure)).not_to_contain_text("Nearest: queen.")
    press(press(figure, "Remove man"), "narrow")
    expect(status(figure)).to_have_text("Sorry, this model doesn’t have “king” or “woman”.")
    expect(figure.get_by_role("button", name="king − man + woman")).to_be_hidden()
    enter(enter(press(figure, "Clear"), "Add", "he"), "Subtract", "he")
    expect(status(figure)).to_contain_text("cancel out")


def test_axes_and_their_score_agree_with_python(visit):
    figure = press(visit(), "Axes")
    expect(figure.locator(".map-overlay .is-axis")).to_have_text(["← he", "she →", "small ↓", "large ↑"])
    ends = ["constructor", "</script>", "naïve", "__proto__"]
    for box, word in zip(ENDS, ends, strict=True):
        enter(figure, box, word)
    left, right, bottom, top = map(WORDS.index, ends)
    units, rows = as_published("wide"), table_of(figure)
    expected = units @ np.column_stack([word_sum(units, [right], [left]), word_sum(units, [top], [bottom])])
    coords = numbers_of(rows, "xy")
    assert coords == pytest.approx(expected, abs=2e-5)
    true = make_index(vectors_of("wide")).neighbours[:, :10]
    kept = shared_counts(true, map_neighbours(np.round(coords * 1e5), 10))
    assert [int(row["kept"]) for row in rows] == kept.tolist()
    expect(figure.locator(".map-score b")).to_have_text(f"{kept.mean():.1f}")
    expect(figure.locator("[data-key=reducer]")).to_have_attribute("inert", "")
    drawn = json.loads(download(figure, "spec"))["data"]["values"]
    assert "</script> →" in [row.get("text") for row in drawn]
    assert (
        sum(
            "x2" in row and (row["x"] == row["x2"]) != (row["y"] == row["y2"]) and row["stroke"] == FAINT
            for row in drawn
        )
        == 2
    )
    press(figure, "Zoom in")
    assert_link_restores(figure, visit)
    enter(figure, "Top", "naïve")
    expect(status(figure)).to_contain_text("must be different")


def test_a_list_gets_the_pca_map_and_the_score_that_python_gives_it(visit):
    figure = press(visit(), "My list")
    for count, dims in ((5, 2), (11, 2), (12, 3), (150, 2)):
        assert_list_agrees(press(figure, f"{dims}-D"), count, dims)


def assert_list_agrees(figure, count, dims):
    rows = np.random.default_rng(count).permutation(len(WORDS))[:count]
    words = [WORDS[row] for row in rows]
    paste(figure, "\n".join(words))
    index = make_index(as_published("wide")[rows])
    expected, found = pca.fit(index, dims, 0), table_of(figure)
    coords = numbers_of(found, "xyz"[:dims])
    assert [row["word"] for row in found] == words
    assert coords * np.sign((coords * expected).sum(axis=0)) == pytest.approx(expected, abs=5e-5)
    expect(status(figure)).to_contain_text(
        f"{expected.var(axis=0).sum() / index.vectors.var(axis=0).sum():.0%}"
    )
    points = describe_points(index, words)
    layout = describe_layout(index, points, expected, reducer="pca", title="PCA")
    summary = summarise(points, layout, "word")
    assert [int(row["kept"]) for row in found] == layout["kept"]
    score = message("map.score.only_run", subject="Your map", noun="word", **summary)
    expect(figure.locator(".map-score")).to_have_text(score)
    expect(figure.locator(".map-verdict dt b")).to_have_text(summary["findings"][0]["answer"])
    expect(figure.locator(".map-verdict dd")).to_have_text(summary["findings"][0]["reason"])


def test_a_list_is_read_however_it_is_written_and_fetches_only_its_own_vectors(visit):
    figure = press(visit(), "My list")
    meant = ["constructor", "</script>", "naïve", "ice cream", "Paris", "well-known"]
    for text in (
        "CONSTRUCTOR, </script>, nai\u0308ve, Ice Cream, paris, well-known, Paris.",
        "\ufeff1. constructor\r\n2) </script>\r\n\r\n- naive\r\n• ice cream \r\n Paris\r\nwell-known",
        '["constructor","</script>"];“naïve”\tice cream|Paris、well-known!',
        "constructor </script>  naïve\nice cream\nParis/well-known",
    ):
        assert [row["word"] for row in table_of(paste(figure, text))] == meant
        expect(figure.locator(".explorer-missing")).to_have_count(0)
    assert len(figure.page.fetched) == 1

    paste(figure, "\n".join([*AWKWARD_WORDS, "quen", "toString", "*OMAN"]))
    assert [row["word"] for row in table_of(figure)] == [*AWKWARD_WORDS, "woman"]
    expect(figure.locator(".explorer-missing")).to_have_text("Not here: quen, toString.")
    assert_link_restores(figure, visit)
    press(figure, "queen")
    expect(figure.locator(".explorer-missing")).to_have_text("Not here: toString.")
    assert [row["word"] for row in table_of(figure)] == [*AWKWARD_WORDS, "woman", "queen"]

    press(figure, "Axes").get_by_label("Plot only my list").check()
    assert len(table_of(answered(figure))) == len(AWKWARD_WORDS) + 2
    expect(status(paste(press(figure, "My list"), "he she"))).to_contain_text("needs at least 5")
    press(figure, "On the big map")
    expect(status(paste(figure, "\n".join(WORDS)))).to_contain_text("Found 500 words. A list can hold 500")


def test_a_words_nearest_or_a_box_can_have_a_map_of_their_own(visit):
    figure = enter(visit(), "Find", "naïve")
    press(figure, "Map the 50 nearest to “naïve” on their own")
    nearest, _ = nearest_to_sum(as_published("wide"), [WORDS.index("naïve")], barred=False, count=51)
    assert figure.locator("textarea").input_value().split(", ") == [WORDS[row] for row in nearest]
    assert {row["word"] for row in table_of(figure)} == {WORDS[row] for row in nearest}
    assert_link_restores(figure, visit)

    press(press(figure, "Find"), "Zoom in").locator(".map-stage").press("b")
    boxed = [row["word"] for row in table_of(figure)]
    press(figure, f"Map these {len(boxed)} words on their own")
    assert [row["word"] for row in table_of(figure)] == boxed


def test_progress_shows_and_a_lost_connection_can_be_tried_again(visit, site):
    figure, held = visit(), []
    figure.page.route(lambda url: url.split("/")[-1] in site.parts, lambda route: held.append(route))
    figure.get_by_role("button", name="Axes").click()
    expect(figure.locator(".explorer-progress")).to_contain_text("0.0 of 1.0 MB")
    enter(press(figure, "Find"), "Find", "king")
    expect(figure.locator(".explorer-progress")).to_be_hidden()
    figure.get_by_role("button", name="Axes").click()
    expect(figure.locator(".explorer-progress")).to_be_visible()
    for route in held:
        route.abort()
    expect(status(figure)).to_contain_text("could not be loaded")
    figure.page.unroute_all()
    figure.get_by_role("button", name="Try again").click()
    expect(figure.locator(".map-score")).to_contain_text("Your map")
    assert all("Could not load" in problem or "ERR_FAILED" in problem for problem in figure.page.problems)
    figure.page.problems.clear()


def test_a_damaged_link_falls_back(visit):
    figure = visit("narrow", {"tool": "constructor", "shape": 9, "sum": "king", "answers": -1, "around": "?"})
    expect(figure.get_by_role("button", name="Find", exact=True)).to_have_attribute("aria-pressed", "true")
    expect(status(press(figure, "Sums"))).to_contain_text("Add and subtract")
    expect(press(figure, "My list").locator("textarea")).to_have_value("")


def test_without_vectors_only_what_works_is_offered(visit):
    figure = visit("private", {"tool": "sum"})
    expect(figure.locator(".explorer-tabs button")).to_have_text(["Find", "My list"])
    expect(enter(figure, "Find", "naïve").locator(".map-word-head bdi")).to_have_text("naïve")
    expect(figure.locator(".explorer-links button, .explorer-exact, [data-key=shape]")).to_have_count(0)
    paste(press(figure, "My list"), "he, she, </script>")
    expect(figure.locator(".map-overlay .map-label.is-picked")).to_have_text(["he", "she", "</script>"])


def test_five_rows_are_enough(visit):
    figure = press(visit("tiny"), "Axes")
    expect(figure.locator("[data-example]")).to_have_count(0)
    expect(status(figure)).to_contain_text("Choose a word for each end")
    for box, word in zip(ENDS, "abcd", strict=True):
        enter(figure, box, word)
    expect(figure.locator(".map-score")).to_contain_text("Your map")
    press(figure, "Sums")
    for word in "abcde":
        enter(figure, "Add", word)
    expect(status(figure)).to_contain_text("nothing left")
    own = numbers_of(table_of(press(paste(press(figure, "My list"), "a b c d e"), "3-D")), "xyz")
    true = unit_rows(vectors_of("tiny"))
    assert np.linalg.norm(own - own[0], axis=1) == pytest.approx(
        np.linalg.norm(true - true[0], axis=1), abs=0.05
    )


def test_sentences_are_read_whole_and_a_repeated_one_by_its_row(visit):
    figure = press(visit("sentences"), "My list")
    paste(figure, "\n".join([*SENTENCES[:5], "row 13", "s12", "Nothing like it"]))
    assert [row["word"] for row in table_of(figure)] == [f"row {row}" for row in (1, 2, 3, 4, 5, 13)]
    # The file's ids are private, so the page does not know them.
    expect(figure.locator(".explorer-missing")).to_have_text("Not here: s12, Nothing like it.")
    enter(enter(press(figure, "Sums"), "Add", SENTENCES[3]), "Subtract", SENTENCES[4])
    expect(figure.locator("[data-rule=allowed] bdi").first).to_contain_text("Sentence 3")
    assert sideways_scroll(figure.page) == 0


def test_every_tool_is_accessible_in_light_and_dark_and_fits_a_phone(visit):
    figure = visit("narrow", {"sum": "+he\n-she\n+naïve", "list": "\n".join([*AWKWARD_WORDS, "smal"])})
    for tool in ("Sums", "Axes", "My list"):
        figure.page.emulate_media(color_scheme="light")
        assert serious_violations(press(figure, tool).page) == []
        figure.page.emulate_media(color_scheme="dark")
        assert serious_violations(figure.page, ["color-contrast"]) == []
        assert sideways_scroll(figure.page) == 0


def test_the_map_shows_with_scripts_off_and_does_not_jump(site, open_page, visit):
    still = open_page(f"{site.base}index.html", java_script_enabled=False)
    expect(still.locator(".map-still")).to_be_visible()
    live = visit().page
    live.evaluate("scrollTo({top: 0, behavior: 'instant'})")
    assert still.locator(".map-stage").bounding_box() == live.locator(".map-stage").bounding_box()


def test_enter_on_an_absent_word_says_so_and_picks_no_other(visit):
    figure = visit("narrow")
    for typed, other in (("ant", "anti"), ("pear", "pearl")):
        enter(figure, "Find", typed)
        expect(figure.locator(".map-search-note").first).to_contain_text(
            f"“{typed}” by itself isn’t on this map"
        )
        expect(figure.get_by_role("option").first).to_have_text(other)
        assert "word=" not in figure.page.url
    figure.get_by_role("combobox").press("ArrowDown")
    figure.get_by_role("combobox").press("Enter")
    expect(figure.locator(".map-word-head bdi")).to_have_text("pearl")


def test_no_offensive_or_blocked_word_is_offered_but_each_can_be_looked_up(visit):
    figure = visit("narrow")
    for typed, other in (
        ("grape", None),
        ("rope", "ropes"),
        ("rupe", "ripe"),
        ("ape", None),
        ("dar", "dare"),
    ):
        figure.get_by_role("combobox").fill(typed)
        offered = set(figure.get_by_role("option").all_text_contents())
        assert offered & set(LOOKALIKES) == {other} - {None}
    expect(enter(figure, "Find", "darn").locator(".map-word-head bdi")).to_have_text("darn")
    offers = paste(press(figure, "My list"), "rupe").locator(".explorer-words button").all_text_contents()
    assert set(offers) & set(LOOKALIKES) == {"ripe"}


def test_a_typed_sum_is_understood(visit):
    figure = enter(visit(), "Find", "King - man + woman")
    expect(status(figure)).to_have_text("Nearest: queen.")
    for typed, terms in {
        "king-man+woman = ?": "+king −man +woman",
        "well-known − ice cream": "+well-known −ice cream",
        "- he + =1+1": "−he +=1+1",
        "she + emperor": "+she +emperor",
    }.items():
        chips = enter(figure, "Add", typed).locator(".explorer-term")
        expect(chips).to_have_text([f"{term}×" for term in re.split(" (?=[+−])", terms)])
    expect(status(figure)).to_contain_text("doesn’t have “emperor”")


def test_axes_use_words_typed_without_enter(visit):
    figure = press(visit("narrow"), "Axes")
    figure.get_by_label("Left end").fill("anti")
    figure.get_by_label("Top end").fill("pearl")
    expect(figure.locator(".map-overlay .is-axis")).to_have_text(["← anti", "she →", "small ↓", "pearl ↑"])
    figure.get_by_label("Right end").fill("pear")
    figure.get_by_label("Right end").blur()
    expect(status(figure)).to_contain_text("doesn’t have “pear”")
    expect(figure.locator(".map-overlay .is-axis")).to_have_count(0)


def test_the_map_and_the_link_follow_the_list_on_screen(visit):
    figure = paste(press(visit("narrow"), "My list"), "he she small large anti pearl secret")
    figure.locator("textarea").fill("he she small large anti ")
    expect(status(figure)).to_contain_text("Found 5 words")
    expect(figure.locator("textarea")).to_have_value("he she small large anti ")
    assert len(table_of(answered(figure))) == 5
    figure.locator("textarea").fill("")
    assert "anti" not in copied_link(figure)
    expect(figure.locator(".map-score")).not_to_contain_text("Your map")

    paste(figure, "he she small large anti secret")
    for tool in ("Find", "Sums", "Axes"):
        assert "secret" not in copied_link(press(figure, tool)) + figure.page.url
    figure.get_by_label("Plot only my list").check()
    expect(figure.locator(".explorer-missing")).to_have_text("Not here: secret.")
    assert_link_restores(answered(figure), visit)
    expect(press(figure, "My list").locator("textarea")).to_have_value("he she small large anti secret")


def test_tied_neighbours_are_scored_as_python_scores_them(visit):
    words = SPACES["copies"][0]
    figure = paste(press(visit("copies"), "My list"), " ".join(words))
    index = make_index(as_published("copies"))
    points = describe_points(index, words)

    def assert_agrees():
        rows = table_of(figure)
        layout = describe_layout(index, points, numbers_of(rows, "xy"), reducer="pca", title="PCA")
        summary = summarise(points, layout, "word")
        assert [int(row["kept"]) for row in rows] == layout["kept"]
        assert layout["kept"][:14] == [10] * 14
        expect(figure.locator(".map-score")).to_contain_text(f"chance would keep {summary['chance']}.")

    assert_agrees()
    press(figure, "Axes")
    for box, word in zip(ENDS, words[-4:], strict=True):
        enter(figure, box, word)
    assert_agrees()


def test_the_shared_cases_of_ties(visit):
    scripts = [
        (ROOT / "templates/js/explorer" / name).read_text("utf-8") for name in ("algebra.js", "scoring.js")
    ]
    score = """async ({ vectors, coords }) => {
      const { format, message } = Flatwords;
      SCRIPTS
      const rules = { neighbours: 10, marks: [] };
      const units = { unit: (row) => wordSum([vectors[row]], []) };
      const space = await subset({}, [...vectors.keys()], units, rules);
      return [(await scoredLayout(space, coords, "", { noun: "word", rules })).kept, space.chance];
    }""".replace("SCRIPTS", "".join(scripts))
    page = visit("tiny").page
    for case in json.loads((ROOT / "tests/cases/neighbours.json").read_text("utf-8")):
        assert page.evaluate(score, case) == [case["kept"], pytest.approx(case["chance"])], case["name"]


def test_a_link_from_an_earlier_drawing_keeps_its_word_and_drops_its_place(visit):
    place = {"word": "Paris", "zoom": "3,0.2,0.1"}
    old = visit("redrawn", place)
    expect(old.locator(".map-word-head")).to_contain_text("Paris")
    assert copied_link(old).endswith("#it.word=Paris")

    press(old, "Zoom in")
    link = copied_link(old)
    assert "it.edition=2" in link and "it.zoom=" in link
    assert copied_link(visit(url=link)) == link
    assert "it.zoom=3" in copied_link(visit("redrawn", {"space": "copies", "zoom": place["zoom"]}))


def test_the_first_picture_does_not_wait_for_the_rarer_words(tmp_path, monkeypatch, serve, open_page):
    monkeypatch.setattr("flatwords.figures.map.rows.FIRST_ROWS", 25)
    settings = 'spaces.one.source = "../one.txt"\nwords.all.all = true\n'
    settings += 'maps.main = { spaces = "one", words = "all", reducers = "pca" }'
    fence = '```figure\nkind = "explorer"\nid = "it"\nmaps = "main"\nalt = "A map."\n```\n'
    write_report(tmp_path, settings, index=f"# Home\n\n{fence}")
    build(request(tmp_path))
    (rest,) = {
        name
        for path in tmp_path.glob("output/assets/data-*")
        for name in re.findall(r'kept[^{]*"rest\\":\\"(.*?)\\', path.read_text("utf-8"))
    }
    page, held = open_page(), []
    page.route(f"**/{rest}", lambda route: held.append(route))
    with page.expect_request(f"**/{rest}"):
        page.goto(f"{serve(tmp_path / 'output')}index.html", wait_until="commit")
    figure = answered(ready(page, "it"))
    note = figure.locator(".map-sample")
    assert note.get_attribute("hidden") is None and figure.get_attribute("data-loading") is None

    held[0].continue_()
    expect(note).to_have_attribute("hidden", "")
    assert len(table_of(figure)) == 40
