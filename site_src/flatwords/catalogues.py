"""The format of a message catalogue, and the mistakes that one can hold. docs/languages.md describes it."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from flatwords.errors import suggestion

Entry = str | dict[str, str]
"""A text, or a text for each plural form."""

PLACEHOLDER = re.compile(r"\{(\w+)(?:\.(\w+))?\}")
GRAMMAR = ("noun.", "gender.")
"""The tables whose keys each language chooses for itself."""

ANY_NOUN = "any"
"""The noun whose forms are patterns for a noun that has no entry."""

_SINGULAR = re.compile(r"noun\..*\.singular")
_PLURAL_FORM = re.compile(r"zero|one|two|few|many|other|=\d+")


def flattened(table: Mapping[str, Any], prefix: str = "") -> dict[str, Entry]:
    """Return the entries of nested tables by their dotted keys."""
    entries: dict[str, Entry] = {}
    for name, value in table.items():
        key = prefix + name
        if isinstance(value, dict) and not _is_plural(key, value):
            entries |= flattened(value, f"{key}.")
        else:
            entries[key] = value
    return entries


def _is_plural(key: str, table: dict[str, Any]) -> bool:
    return "other" in table and all(map(_PLURAL_FORM.fullmatch, table)) and not key.startswith(GRAMMAR)


def texts(entry: Entry) -> list[str]:
    """Return an entry's text in each of its plural forms."""
    return list(entry.values()) if isinstance(entry, dict) else [entry]


def merged(below: Mapping[str, Entry], above: Mapping[str, Entry]) -> dict[str, Entry]:
    """Lay one catalogue over another. A noun is replaced whole, so that two words' forms never mix."""
    nouns = tuple(key.removesuffix("singular") for key in above if _SINGULAR.fullmatch(key))
    return {key: entry for key, entry in below.items() if not key.startswith(nouns)} | dict(above)


def noun_form(entries: Mapping[str, Entry], noun: str, form: str) -> str | None:
    """Return a form of a noun: its own, or its gender's, or else the pattern for any noun, filled in."""
    if f"noun.{noun}.singular" not in entries:
        named = (key for key, text in entries.items() if text == noun and _SINGULAR.fullmatch(key))
        key = next(named, f"noun.{ANY_NOUN}.singular").removesuffix(".singular")
    else:
        key = f"noun.{noun}"
    vowel = "_before_vowel" if re.match("[aeio]", noun, re.IGNORECASE) else ""
    places = [f"{key}.{form}", f"gender.{entries.get(f'{key}.gender')}.{form}"]
    if key == f"noun.{ANY_NOUN}":
        places.insert(0, f"{key}.{form}{vowel}")
    return next((str(entries[place]).replace("{name}", noun) for place in places if place in entries), None)


def problems_in(
    entries: Mapping[str, Any], english: Mapping[str, Entry], translated: Mapping[str, Entry]
) -> Iterator[str]:
    """Say what is wrong with one file's `entries`. `translated` holds them and the rest of their language's."""
    forms = {"plural"}
    for key, entry in translated.items():
        if key in entries and (problem := _problem(key, entry, english)):
            yield problem
        else:
            found = (match for text in texts(entry) for match in PLACEHOLDER.finditer(text))
            forms |= {match[2] for match in found if match[2]}
    whole = merged(english, translated)
    named = (key.removeprefix("noun.").rpartition(".")[0] for key in translated if key.startswith("noun."))
    for noun in dict.fromkeys([*named, "word"]):
        if f"noun.{noun}.singular" not in whole:
            yield f'[noun.{noun}] needs a form "singular". Add it.'
            continue
        lacking = sorted(form for form in forms if noun_form(whole, noun, form) is None)
        if lacking:
            yield (
                f'Messages use {{noun.{lacking[0]}}}, but [noun.{noun}] has no form "{lacking[0]}". '
                "Correct the placeholder, or add the form to the noun or to its gender."
            )


def _problem(key: str, entry: Any, english: Mapping[str, Entry]) -> str | None:
    if not all(isinstance(text, str) for text in texts(entry)):
        return f'"{key}" is not a text. Put it in quotes.'
    if key.startswith(GRAMMAR):
        return (
            None if key.count(".") >= 2 else f'"{key}" must be a table of forms, such as singular and plural.'
        )
    if key not in english:
        if (table := key.rpartition(".")[0]) in english:
            return (
                f'The plural forms of "{table}" must include "other", and may include zero, one, two, few, '
                'many, and exact numbers such as "=0".'
            )
        return f'There is no message "{key}". {suggestion(key, english)}'
    given = {match[1].lower() for text in texts(english[key]) for match in PLACEHOLDER.finditer(text)}
    given |= {"count"} if isinstance(english[key], dict) else set()
    if isinstance(entry, dict) and "count" not in given:
        return f'"{key}" counts nothing, so it has no plural forms. Give it one text.'
    for text in texts(entry):
        if re.search("[{}]", PLACEHOLDER.sub("", text)):
            return f'"{key}" has a brace that is not part of a placeholder such as {{count}}. Remove it.'
        for match in PLACEHOLDER.finditer(text):
            name = "noun" if match[1] == "Noun" else match[1]
            if name not in given or (match[2] and name != "noun"):
                offered = ", ".join(f"{{{name}}}" for name in sorted(given)) or "none"
                return f'"{key}" has no placeholder {match[0]}. It can use: {offered}.'
    return None
