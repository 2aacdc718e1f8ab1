"""Numbers, catalogues and authors' own messages. tests/browser/test_languages.py looks for text outside them."""

import json
import re
import tomllib

import pytest
from babel.numbers import format_decimal, format_percent
from hypothesis import given
from hypothesis import strategies as st

from flatwords import formatting
from flatwords.building import check
from flatwords.catalogues import flattened, problems_in
from flatwords.config.report import Settings, Study
from flatwords.errors import FlatwordsError
from flatwords.figures.draw import draw_figure
from flatwords.io.catalogue import CATALOGUE
from flatwords.languages import Language, english, load_language, using
from flatwords.messages import message, stock
from flatwords.reducers.registry import REDUCERS
from support.reports import ROOT, edit, request
from support.starter import built_pages

NUMBERS = json.loads((ROOT / "tests/cases/locales.json").read_text(encoding="utf-8"))


def write_messages(content, tag, text):
    path = content / "messages" / f"{tag}.toml"
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def set_language(folder, tag):
    edit(folder / "content/report.toml", 'title = "Tiny"', f'title = "Tiny"\nlanguage = "{tag}"')


@pytest.mark.parametrize("tag", NUMBERS)
def test_numbers_take_the_marks_of_the_locale(tag):
    with using(Language(tag)):
        assert [
            formatting.number(-1234567.125),
            formatting.number(4369, 0),
            formatting.percent(0.645),
        ] == NUMBERS[tag]


@given(st.integers(0, 10**10), st.sampled_from(["en", "de", "de-CH", "fr", "hi", "tr", "he", "sv"]))
def test_numbers_that_need_no_rounding_are_as_babel_writes_them(count, tag):
    language = Language(tag)
    with using(language):
        assert formatting.number(count, 0) == format_decimal(count, locale=language.locale)
        assert formatting.percent(count % 100 / 100) == format_percent(
            count % 100 / 100, locale=language.locale
        )


@pytest.mark.parametrize(
    ("tag", "shares", "thousands"),
    [("en", "50%", "40,000"), ("de", "50\u00a0%", "40.000"), ("tr", "%50", "40.000")],
)
def test_a_charts_axes_write_numbers_as_prose_does(tag, shares, thousands):
    rows = [{"x": 0, "y": 0}, {"x": 40_000, "y": 0.5}]
    with using(Language(tag)):
        html = draw_figure(
            "chart", {"data": rows, "mark": "line", "x": "x", "y": {"column": "y", "format": "percent"}}, None
        ).html
    assert {shares, thousands} <= set(re.findall(r">([^<>]+)</text>", html))


def test_an_english_fallback_keeps_english_plurals():
    with using(Language("ru")):
        assert [message("sources.maps", count=count) for count in (1, 21)] == ["1 map", "21 maps"]


def test_german_nouns_take_their_gender_and_case():
    with using(load_language("de-AT")):
        hints = [message("map.word.hint", noun=noun) for noun in ("word", "text", "Antwort", "Rezept")]
        assert "von 12 Wörtern" in message(
            "explorer.list.settings", count=12, noun="word", dims=3, map_dims=2
        )
    assert [re.search("Sie (.*?),", hint)[1] for hint in hints] == [
        "ein Wort",
        "einen Text",
        "eine Antwort",
        "einen Rezept-Eintrag",
    ]


def test_the_german_catalogue_is_complete_and_well_formed():
    assert load_language("de").missing == []
    german = load_language("de").translated
    assert list(problems_in(german, english(), german)) == []


def test_no_message_glues_an_ending_or_an_article_to_a_noun():
    glued = re.compile(r"\{noun\}s|\b[Aa]n? \{noun\}")
    assert [key for key, entry in english().items() if glued.search(str(entry))] == []


def test_styles_space_and_align_text_by_its_direction():
    one_sided = re.compile(r"(margin|padding|border)-(left|right)|text-align: (left|right)")
    lines = [
        line for path in (ROOT / "templates/css").iterdir() for line in path.read_text("utf-8").splitlines()
    ]
    # The dendrogram is a picture, and keeps its handle on the right.
    assert [line for line in lines if one_sided.search(line) and not line.startswith(".tree {")] == []


def test_every_title_and_credit_that_flatwords_supplies_can_be_translated():
    supplied = [
        *(reducer.title for reducer in REDUCERS.values()),
        *(source.credit for source in CATALOGUE.values()),
        Settings().title,
        Study.model_fields["coords_title"].default,
    ]
    with using(Language("en", dict.fromkeys(english(), "translated"))):
        assert [text for text in [*supplied, "Mine"] if stock(text) == text] == ["Mine"]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('page.contnets = "x"', 'no message "page.contnets". Did you mean "page.contents"'),
        ('page.chapter = "{numer}"', "no placeholder {numer}. It can use: {number}"),
        ('page.chapter = "{number.__class__}"', "no placeholder {number.__class__}"),
        ('page.chapter = "{number"', "has a brace"),
        ("page.chapter = 3", "is not a text"),
        ('page.chapter = { one = "a", other = "b" }', "counts nothing"),
        ('sources.maps = { one = "a" }', 'must include "other"'),
        ('map.word.hint = "{noun.dativ}"', 'has no form "dativ"'),
        (
            'noun.recipe = { singular = "Rezept", plural = "Rezepte", dative = "Rezepten" }',
            "[noun.recipe] has no form",
        ),
        ('noun.recipe = { plural = "Rezepte" }', 'needs a form "singular"'),
        ('noun.recipe = "Rezept"', "must be a table of forms"),
        ("page.contents = Inhalt", "line 1"),
    ],
)
def test_a_mistake_in_an_authors_messages_is_explained(text, complaint, tmp_path):
    path = write_messages(tmp_path, "de", text)
    with pytest.raises(FlatwordsError, match=f"(?s){re.escape(str(path))}.*{re.escape(complaint)}"):
        load_language("de", tmp_path)


EMPTY_BLOCK = "# BEGIN Flatwords\n# END Flatwords\n"


def test_a_reworded_message_is_staged_rebuilt_and_stays_text(built):
    path = write_messages(built / "content", "en", 'page.licences = "<b>Thanks</b> & more"')
    (built / ".gitignore").write_text(EMPTY_BLOCK)
    assert check(request(built))[0].startswith("the messages changed")
    assert "<b>Thanks</b> & more" in built_pages(built)["index"]
    assert "!/content/messages/en.toml\n" in (built / ".gitignore").read_text()
    path.unlink()
    assert "Software licences" in built_pages(built)["index"]


def test_the_manuals_language_is_used_and_what_it_lacks_is_listed(built, capsys):
    manual = (ROOT / "docs/languages.md").read_text(encoding="utf-8")
    french, recipe, reworded = re.findall(r"(?s)```toml\n(.*?)```", manual)
    set_language(built, "fr")
    write_messages(built / "content", "fr", french)
    stray = write_messages(built / "content", "de", recipe)
    (built / ".gitignore").write_text(EMPTY_BLOCK)
    page, said = built_pages(built)["index"], capsys.readouterr().out
    assert "Sommaire" in page and "Software licences" in page and re.search(r"keeps \d+ %", page)
    assert "Shown in English" in said and f"{stray} is not used" in said
    assert re.findall(r"messages/(\w+)\.toml", (built / ".gitignore").read_text()) == ["fr"]
    listed = flattened(tomllib.loads((built / ".flatwords/untranslated.toml").read_text(encoding="utf-8")))
    assert listed["sources.maps"] == english()["sources.maps"] and "page.contents" not in listed

    write_messages(built / "content", "en", reworded)
    for tag, noun, start in [("fr", "word", "Choisissez un mot"), ("de", "recipe", "Wählen Sie ein Rezept")]:
        with using(load_language(tag, built / "content")):
            assert message("map.word.hint", noun=noun).startswith(start)
    with using(load_language("en-GB", built / "content")):
        assert message("map.table.name", noun="person") == "The people of this map"
