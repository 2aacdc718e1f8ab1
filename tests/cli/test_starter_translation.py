"""The German starter follows the English one, and makes a wholly German site."""

import re
import shlex
from pathlib import Path

import pytest
from jinja2 import Environment

from flatwords.cli.starter.translation import passages, translated
from flatwords.languages import load_language, using
from flatwords.site import previews
from support.reports import ROOT, clustered
from support.starter import built_pages, start, write_table

STARTER = ROOT / "templates/starter"
CHAPTERS = {path.name: path.read_text(encoding="utf-8") for path in sorted((STARTER / "chapters").iterdir())}
TAG = re.compile(r"(?s)\{\{.*?\}\}|\{%.*?%\}|<%.*?%>")
COMMON_ENGLISH = re.compile(
    r"(?i)\b(the|of|and|is|are|it|its|to|with|this|each|our|rows?|maps?|words?|texts)\b(?![./:])"
)


@pytest.fixture(scope="module")
def german():
    with using(load_language("de")):
        return passages("word")


def prose(template):
    """Return what a reader could see: text outside tags and figures, and quoted text inside them."""
    quoted = [text for tag in TAG.findall(template) for text in re.findall(r'"([^"]*)"', tag)]
    bare = TAG.sub("", template)
    options = re.findall(r'\b(?:alt|caption|description|title|label|pick) = "([^"]*)"', bare)
    lines = re.sub(r"(?ms)^```\w.*?^```|^\+\+\+.*?^\+\+\+|^::: \w+|\]\(.*?\)|\{#.*?\}", "", bare).splitlines()
    sentences = [text for text in quoted if re.match(r"[A-Z]|[a-z]+ ", text)]
    return [text for text in [*sentences, *options, *lines] if re.search("[A-Za-z]{2}", text)]


def test_prose_is_told_from_logic():
    template = (
        '# Hi\n{% set a = "two words" if b["key"] %}\n```figure\nkind = "map"\nalt = "Alt"\n```\n{{ x }}'
    )
    assert prose(template) == ["two words", "Alt", "# Hi"]


@pytest.mark.parametrize("name", CHAPTERS)
def test_every_passage_has_a_translation(name, german):
    # The marks that a passage holds are kept, so that what is left can still be told from logic.
    emptied = {english: "".join(re.findall(r"^:::.*?\w+|\{%.*?%\}", english)) for english in german}
    assert prose(translated(CHAPTERS[name], emptied)) == []


def test_every_translation_has_its_passage_and_keeps_its_logic_and_links(german):
    def logic(text):
        return re.findall(r"\{%.*?%\}", text), sorted(re.findall(r"\]\(.*?\)", text))

    def values(text):
        """The expressions that give a number or a name, and do not merely choose between wordings."""
        return sorted(tag for tag in re.findall(r"\{\{.*?\}\}", text) if not re.search(r'"|translated', tag))

    templates = "".join([*CHAPTERS.values(), (STARTER / "report.toml").read_text(encoding="utf-8")])
    assert [english for english in german if english not in templates] == []
    assert [en for en, de in german.items() if (logic(en), values(en)) != (logic(de), values(de))] == []
    for expression in re.findall(r"\{\{.*?\}\}", "".join(german.values())):
        Environment().parse(expression)


def test_the_manuals_german_report_has_no_english(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(previews, "rasterise", lambda *_: b"")
    manual = (ROOT / "docs/languages.md").read_text(encoding="utf-8")
    folder, *options = shlex.split(re.search("flatwords new (.*)", manual)[1])
    vectors, groups = clustered(120, clusters=3, noise=0.05)
    subjects = ["spätes Paket", "kaputter Bildschirm", "falsche Rechnung"]
    rows = [(f"{subjects[group]}, Fall {row}", "ab"[row // 60]) for row, group in enumerate(groups)]
    write_table(Path("post.csv"), ["text", "group"], rows, vectors)
    pages = built_pages(start(Path(folder), *options, "--vectors", "post.csv", "--noun", "answer"))
    assert "Die Antworten verteilen sich auf 3 Themen" in pages["index"]
    assert "Jede Antwort ist eine Liste von Zahlen" in pages["index"]
    assert "40 (33 %)" in pages["topics"]
    english = {
        name: COMMON_ENGLISH.findall(re.sub(r"\S+\.(json|csv)", "", text)) for name, text in pages.items()
    }
    assert english == {name: [] for name in pages}
