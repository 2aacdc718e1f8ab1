"""A report's language: its messages, its plural rules, its way of writing numbers, and its direction.

Pages are made inside `with using(load_language(...))`. Anywhere else, as in the terminal, the language is English.
"""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from flatwords.catalogues import GRAMMAR, Entry, flattened, merged, problems_in
from flatwords.errors import FlatwordsError, raise_problems
from flatwords.files import digest, files_under, read_text
from flatwords.resources import resource

if TYPE_CHECKING:
    from babel import Locale

MESSAGES = "messages"
"""The folder of catalogues, in templates/ and in a report's content/."""


@dataclass(frozen=True)
class Language:
    """A language tag, with the messages that take the place of the English ones."""

    tag: str = "en"
    translated: dict[str, Entry] = field(default_factory=dict)

    @cached_property
    def messages(self) -> dict[str, Entry]:
        """Every entry by its dotted key, in English where there is no translation."""
        # An English sentence keeps its own plural rule: French "one" takes in 0, and Russian "one" 21.
        fallback = {
            key: entry if isinstance(entry, str) else {"=1": entry["one"], "other": entry["other"]}
            for key, entry in english().items()
        }
        return merged(fallback, self.translated)

    @cached_property
    def missing(self) -> list[str]:
        """The keys that fall back to English."""
        if _is_english(self.tag):
            return []
        # Of the English nouns' forms, a language needs only the two that any language has.
        wanted = (k for k in english() if not k.startswith(GRAMMAR) or k.endswith((".singular", ".plural")))
        return [key for key in wanted if key not in self.translated]

    @cached_property
    def key(self) -> str:
        """A hash of all that is particular to this language, for caches."""
        return digest([self.tag, self.translated])

    @cached_property
    def locale(self) -> "Locale":
        """The nearest locale that the Unicode CLDR describes, or else English."""
        from babel import Locale, UnknownLocaleError

        for tag in _widening(self.tag):
            with suppress(UnknownLocaleError, ValueError):
                return Locale.parse(tag, sep="-")
        return Locale("en")

    @cached_property
    def direction(self) -> str:
        """The direction of its text, "ltr" or "rtl"."""
        return "ltr" if self.tag == "en" else str(self.locale.text_direction)  # Spares `new` loading Babel.

    @cached_property
    def numbers(self) -> dict[str, Any]:
        """The marks that numbers are written with. Charts and scripts are given these, so that all three agree."""
        marks = self.locale.number_symbols["latn"]
        percent = self.locale.percent_formats[None]
        return {
            "decimal": marks["decimal"],
            "thousands": marks["group"],
            "grouping": list(self.locale.decimal_formats[None].grouping),
            "plus": marks["plusSign"],
            "minus": marks["minusSign"].replace("-", "−"),
            "percent": [
                side[0].replace("%", marks["percentSign"]) for side in (percent.prefix, percent.suffix)
            ],
        }


_ENGLISH = Language()
_current: ContextVar[Language] = ContextVar("language")


def current_language() -> Language:
    """Return the language in which pages are being made."""
    return _current.get(_ENGLISH)


@contextmanager
def using(language: Language) -> Iterator[None]:
    """Write messages and numbers in a language until the block ends."""
    token = _current.set(language)
    try:
        yield
    finally:
        _current.reset(token)


def load_language(tag: str, content: Path | None = None) -> Language:
    """Return a language with Flatwords's own messages for it, under those in a report's `content` folder."""
    translated: dict[str, Entry] = {}
    for path in message_files(tag, resource("templates")):
        translated = merged(translated, _read(path))
    for path in message_files(tag, content) if content else []:
        own = _read(path)
        translated = merged(translated, own)
        spoken = merged(english(), translated) if _is_english(tag) else translated
        raise_problems([f"{path}: {problem}" for problem in problems_in(own, english(), spoken)])
    return Language(tag, translated)


def message_files(tag: str, parent: Path) -> list[Path]:
    """List the catalogues in `parent`/messages that serve a language."""
    return language_files(tag, parent / MESSAGES, ".toml")


def language_files(tag: str, folder: Path, suffix: str) -> list[Path]:
    """List a folder's files that are named for a language, the most general first: de, then de-AT."""
    found = {path.name.lower(): path for path in files_under(folder) if path.parent == folder}
    return [found[name] for wider in reversed(_widening(tag)) if (name := wider + suffix) in found]


@cache
def english() -> dict[str, Entry]:
    """Return the English catalogue, which defines the keys and their placeholders."""
    files = sorted((resource("templates") / MESSAGES / "en").glob("*.toml"))
    return flattened({file.stem: tomllib.loads(file.read_text(encoding="utf-8")) for file in files})


def _is_english(tag: str) -> bool:
    return _widening(tag)[-1] == "en"


def _widening(tag: str) -> list[str]:
    parts = tag.lower().split("-")
    return ["-".join(parts[:length]) for length in range(len(parts), 0, -1)]


def _read(path: Path) -> dict[str, Entry]:
    try:
        return flattened(tomllib.loads(read_text(path)))
    except tomllib.TOMLDecodeError as error:
        raise FlatwordsError(
            f'{path}: {error}. A message is written key = "its text", on one line.'
        ) from error
