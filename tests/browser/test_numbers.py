import json
from pathlib import Path

from flatwords.languages import Language, using
from flatwords.site.assets import browser_locale
from support.pages import chapter, figure

CASES = json.loads((Path(__file__).parents[1] / "cases" / "numbers.json").read_text(encoding="utf-8"))
LOCALES = json.loads((Path(__file__).parents[1] / "cases" / "locales.json").read_text(encoding="utf-8"))


def test_scripts_write_the_shared_cases_as_python_does(open_page, publish):
    page = open_page(publish(chapter(figure("table", data=[{"a": 1}]))).url)
    for name, cases in CASES.items():
        written = page.evaluate(
            "([name, cases]) => cases.map(([given]) => Flatwords.format[name](...given))", [name, cases]
        )
        assert written == [text for _, text in cases]
    write = """(locale) => {
        window.flatwordsLocale = locale;
        const { number, percent } = Flatwords.format;
        return [number(-1234567.125), number(4369, 0), percent(0.645)];
    }"""
    for tag, texts in LOCALES.items():
        with using(Language(tag)):
            assert page.evaluate(write, browser_locale()) == texts
        # A map's CSV is written from the numbers on screen.
        assert page.evaluate("Flatwords.format.parse", texts[0]) == -1234567.13
