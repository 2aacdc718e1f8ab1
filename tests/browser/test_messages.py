import json

from flatwords.languages import Language, using
from flatwords.site.assets import browser_locale
from support.pages import chapter
from support.reports import ROOT

CASES = json.loads((ROOT / "tests/cases/messages.json").read_text(encoding="utf-8"))


def test_scripts_fill_messages_as_python_does(publish, open_page):
    page = open_page(publish(chapter("<p>Text.</p>")).file_url)
    fill = """([messages, locale, values]) => {
        Object.assign(window, {flatwordsMessages: messages, flatwordsLocale: locale});
        return Flatwords.message("a.b", values);
    }"""
    for case in CASES:
        language = Language(case.get("language", "en"), {"a.b": case["entry"], **case.get("grammar", {})})
        with using(language):
            assert page.evaluate(fill, [language.messages, browser_locale(), case["values"]]) == case["text"]
