import json
import re

import pytest
from markupsafe import Markup

from flatwords import messages
from flatwords.catalogues import problems_in
from flatwords.files import files_under
from flatwords.languages import Language, english, using
from flatwords.messages import message, messages_used, quoted_keys
from support.reports import ROOT

CASES = json.loads((ROOT / "tests/cases/messages.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def code():
    files = [*files_under(ROOT / "site_src"), *files_under(ROOT / "templates")]
    sources = [file for file in files if file.suffix in (".py", ".js", ".html", ".svg", ".md")]
    return "\n".join(file.read_text(encoding="utf-8") for file in sources).replace(messages.__doc__, "")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["text"])
def test_placeholders_and_plurals(case):
    with using(Language(case.get("language", "en"), {"a.b": case["entry"], **case.get("grammar", {})})):
        assert message("a.b", **case["values"]) == case["text"]


def test_a_markup_value_leaves_the_other_values_text():
    text = message("page.byline", title=Markup("<b>A</b>"), author="<i>")
    assert isinstance(text, Markup)
    assert text == "<b>A</b>, by &lt;i&gt;"


def test_code_gets_only_the_messages_that_it_names():
    used = messages_used("message(x ? 'page.next' : \"page.start\"); message(`figure.step.${x}`); page.skip")
    assert set(used) == {"page.next", "page.start", "figure.step.previous", "figure.step.next"}


def test_every_message_is_used(code):
    assert english().keys() - messages_used(code).keys() == set()


def test_every_key_used_exists(code):
    calls = " ".join(re.findall(r"\bmessage(?:Parts)?\(\s*([^,)]*)", code))
    keys = quoted_keys(calls)
    assert "page.skip" in keys
    assert [key for key in keys if not messages_used(f'"{key}"')] == []


def test_the_english_catalogue_is_well_formed():
    assert list(problems_in(english(), english(), english())) == []
