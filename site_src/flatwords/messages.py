"""The catalogue of every sentence and label that Flatwords puts on a page.

The key "map.kept" names the entry `kept` of templates/messages/en/map.toml. An entry is a text with `{name}`
placeholders, or a table of two such texts, `one` and `other`, between which the value `count` chooses.
"""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from typing import Any

from markupsafe import Markup, escape

from flatwords.resources import resource

Entry = str | dict[str, str]

_QUOTED_KEY = re.compile(r"""["'`]([a-z][\w-]*\.[\w.-]*)(?=["'`{$])""")


def message(key: str, /, **values: Any) -> str:
    """Return a message with its placeholders filled. A whole-number `count` gets thousands separators.

    The result is plain text, unless a value is `Markup`: then it is `Markup` with everything else escaped.
    templates/js/core/messages.js follows the same rules; tests/cases/messages.json holds both to them.
    """
    entry = catalogue()[key]
    text = entry if isinstance(entry, str) else entry["one" if values["count"] == 1 else "other"]
    if isinstance(values.get("count"), int):
        values["count"] = f"{values['count']:,}"
    has_markup = any(isinstance(value, Markup) for value in values.values())
    return (escape(text) if has_markup else text).format(**values)


@cache
def catalogue() -> dict[str, Entry]:
    """Return every entry by its dotted key."""
    files = sorted((resource("templates") / "messages" / "en").glob("*.toml"))
    return dict(_entries({file.stem: tomllib.loads(file.read_text(encoding="utf-8")) for file in files}))


def quoted_keys(code: str) -> set[str]:
    """Return the quoted strings in source code that have the form of a key, or of a key's start up to a dot."""
    return set(_QUOTED_KEY.findall(code))


def messages_used(code: str) -> dict[str, Entry]:
    """Return the entries that source code names. A computed key, as `map.verdict.${level}`, names its table."""
    quoted = quoted_keys(code)
    tables = tuple(start for start in quoted if start.endswith("."))
    return {key: entry for key, entry in catalogue().items() if key in quoted or key.startswith(tables)}


def _entries(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Entry]]:
    for name, value in table.items():
        if isinstance(value, str) or value.keys() == {"one", "other"}:
            yield prefix + name, value
        else:
            yield from _entries(value, f"{prefix}{name}.")
