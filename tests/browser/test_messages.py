import json

from support.pages import chapter
from support.reports import ROOT

CASES = json.loads((ROOT / "tests/cases/messages.json").read_text(encoding="utf-8"))


def test_scripts_fill_messages_as_python_does(publish, open_page):
    page = open_page(publish(chapter("<p>Text.</p>")).file_url)
    fill = """cases => cases.map(({entry, values}) => {
        flatwordsMessages["a.b"] = entry;
        return Flatwords.message("a.b", values);
    })"""
    assert page.evaluate(fill, CASES) == [case["text"] for case in CASES]
