import json
import re

import pytest
from markupsafe import Markup

from flatwords import messages
from flatwords.files import files_under
from flatwords.messages import catalogue, message, messages_used, quoted_keys
from support.reports import ROOT

CASES = json.loads((ROOT / "tests/cases/messages.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def code():
    files = [*files_under(ROOT / "site_src"), *files_under(ROOT / "templates")]
    sources = [file for file in files if file.suffix in (".py", ".js", ".html", ".svg", ".md")]
    return "\n".join(file.read_text(encoding="utf-8") for file in sources if file.name != "messages.py")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["text"])
def test_placeholders_and_plurals(case, monkeypatch):
    monkeypatch.setattr(messages, "catalogue", lambda: {"a.b": case["entry"]})
    assert message("a.b", **case["values"]) == case["text"]


def test_a_markup_value_leaves_the_other_values_text():
    text = message("page.byline", title=Markup("<b>A</b>"), author="<i>")
    assert isinstance(text, Markup)
    assert text == "<b>A</b>, by &lt;i&gt;"


def test_code_gets_only_the_messages_that_it_names():
    used = messages_used("message(x ? 'page.next' : \"page.start\"); message(`page.list.${x}`); page.skip")
    assert set(used) == {"page.next", "page.start", "page.list.none", "page.list.pair"}


def test_every_message_is_used(code):
    assert catalogue().keys() - messages_used(code).keys() == set()


def test_every_key_used_exists(code):
    calls = " ".join(re.findall(r"\bmessage(?:Parts)?\(\s*([^,)]*)", code))
    keys = quoted_keys(calls)
    assert "page.skip" in keys
    assert [key for key in keys if not messages_used(f'"{key}"')] == []


def test_placeholders_are_plain_names_that_both_languages_can_fill():
    for key, entry in catalogue().items():
        for text in [entry] if isinstance(entry, str) else entry.values():
            assert not re.search("[{}]", re.sub(r"\{[a-z_]\w*\}", "", text)), key
