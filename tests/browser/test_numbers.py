import json
from pathlib import Path

from support.pages import chapter, figure

CASES = json.loads((Path(__file__).parents[1] / "cases" / "numbers.json").read_text(encoding="utf-8"))


def test_scripts_write_the_shared_cases_as_python_does(open_page, publish):
    page = open_page(publish(chapter(figure("table", data=[{"a": 1}]))).url)
    for name, cases in CASES.items():
        written = page.evaluate(
            "([name, cases]) => cases.map(([given]) => Flatwords.format[name](...given))", [name, cases]
        )
        assert written == [text for _, text in cases]
