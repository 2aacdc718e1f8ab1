"""Filling in the sentences and labels that Flatwords puts on a page.

The key "map.kept" names the entry `kept` of templates/messages/en/map.toml, or its translation.
"""

import re
from functools import cache
from typing import Any

from markupsafe import Markup, escape

from flatwords.catalogues import PLACEHOLDER, Entry, noun_form
from flatwords.formatting import number
from flatwords.languages import current_language, english

_NOUN = ("noun", "Noun")
_QUOTED_KEY = re.compile(r"""["'`]([a-z][\w-]*\.[\w.-]*)(?=["'`{$])""")


def message(key: str, /, **values: Any) -> str:
    """Return a message in the current language, with its placeholders filled.

    A whole-number `count` chooses the plural form, and is written as the language writes numbers. `noun` names what
    a row is called, such as "word": the text asks for the form that it needs, as {noun} or {noun.plural}.
    The result is plain text, unless a value is `Markup`: then it is `Markup` with everything else escaped.
    templates/js/core/messages.js follows the same rules; tests/cases/messages.json holds both to them.
    """
    language = current_language()
    entry = language.messages[key]
    text = entry if isinstance(entry, str) else _plural_form(entry, values["count"])
    if isinstance(values.get("count"), int):
        values["count"] = number(values["count"], 0)
    has_markup = any(isinstance(value, Markup) for value in values.values())

    def filled(placeholder: re.Match[str]) -> str:
        is_noun = placeholder[1] in _NOUN
        value = _noun(placeholder, values["noun"]) if is_noun else values[placeholder[1]]
        text = str(escape(value) if has_markup else value)
        # A value that runs the other way, such as a Latin name, would otherwise reorder the words around it.
        is_isolated = language.direction == "rtl" and not is_noun
        return f"\N{FIRST STRONG ISOLATE}{text}\N{POP DIRECTIONAL ISOLATE}" if is_isolated else text

    return Markup(PLACEHOLDER.sub(filled, str(escape(text)))) if has_markup else PLACEHOLDER.sub(filled, text)


def with_noun(text: str, noun: str) -> str:
    """Fill in only a text's {noun} placeholders."""
    return PLACEHOLDER.sub(lambda found: _noun(found, noun) if found[1] in _NOUN else found[0], text)


def stock(text: str) -> str:
    """Translate a title, credit or default that Flatwords supplies in English. Any other text is returned as it is."""
    return message(_stock_keys()[text]) if text in _stock_keys() else text


@cache
def _stock_keys() -> dict[str, str]:
    return {str(text): key for key, text in english().items() if key.startswith("stock.")}


def _plural_form(forms: dict[str, str], count: Any) -> str:
    if not isinstance(count, int):
        return forms["other"]
    return forms.get(f"={count}") or forms.get(current_language().locale.plural_form(count)) or forms["other"]


def _noun(placeholder: re.Match[str], noun: str) -> str:
    entries = current_language().messages
    # An author's own noun need not have the forms that only English sentences ask for.
    text = (
        noun_form(entries, noun, placeholder[2] or "singular") or noun_form(entries, noun, "singular") or noun
    )
    return text[:1].upper() + text[1:] if placeholder[1] == "Noun" else text


def quoted_keys(code: str) -> set[str]:
    """Return the quoted strings in source code that have the form of a key, or of a key's start up to a dot."""
    return set(_QUOTED_KEY.findall(code))


def messages_used(code: str) -> dict[str, Entry]:
    """Return the entries that source code names. A key that is computed after a dot names its table."""
    quoted = quoted_keys(code)
    tables = tuple(start for start in quoted if start.endswith("."))
    entries = current_language().messages
    return {key: entry for key, entry in entries.items() if key in quoted or key.startswith(tables)}
