"""How a value from the results reads in a sentence."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from html import escape
from typing import Any

from jinja2 import Undefined

from flatwords import formatting
from flatwords.errors import FlatwordsError
from flatwords.messages import message, stock


@dataclass(frozen=True)
class Quoted:
    """Words taken from the data, to be set in italics."""

    words: tuple[str, ...]


@dataclass(frozen=True)
class Link:
    """Text that leads to a web address."""

    text: str
    url: str


def number(value: Any, decimals: int = 2) -> str:
    """Format a number with a fixed count of decimals."""
    return formatting.number(_finite(value), decimals)


def percent(value: Any, decimals: int = 0) -> str:
    """Format a share from 0 to 1 as a percentage."""
    return formatting.percent(_finite(value), decimals)


def words(value: str | Iterable[str]) -> Quoted:
    """Mark a word, or a list of words, to be set in italics."""
    return Quoted((value,) if isinstance(value, str) else tuple(str(word) for word in value))


def link(text: str, url: str | None) -> Link | str:
    """Link text to an address from the results. Without an http(s) address it stays plain text."""
    return Link(text, url) if url and url.startswith(("https://", "http://")) else text


def settings(params: Mapping[str, Any]) -> str:
    """List settings with their values, as "perplexity 30, init random"."""
    return message("page.list.between_settings").join(
        f"{name} {_setting(value)}" for name, value in params.items() if value is not None
    ) or message("page.list.none")


def _setting(value: Any) -> str:
    if isinstance(value, Mapping):
        return f"({settings(value)})"
    if isinstance(value, list | tuple):
        listed = message("page.list.between_settings").join(map(_setting, value))
        return listed if len(value) == 1 else f"({listed})"
    return formatting.significant(value) if isinstance(value, float) else str(value)


def mean(values: Iterable[float]) -> float:
    """Return the arithmetic mean."""
    numbers = [_finite(value) for value in values]
    return math.fsum(numbers) / len(numbers)


FILTERS: dict[str, Any] = {
    "number": number,
    "small_number": lambda value: formatting.small_number(_finite(value)),
    "percent": percent,
    "words": words,
    "link": link,
    "settings": settings,
    "mean": mean,
    "translated": stock,
}


def as_text(value: Any) -> str:
    """Return a value as plain text, or raise if it has no form that suits a sentence."""
    if isinstance(value, Link):
        return value.text
    if isinstance(value, Quoted):
        return _listed(list(value.words))
    if isinstance(value, list | tuple):
        return _listed([as_text(item) for item in value])
    if isinstance(value, str):
        return value
    if isinstance(value, bool | Mapping) or not (value is None or isinstance(value, int | float)):
        raise FlatwordsError(
            f"This is a {type(value).__name__}, not a number or a word. Name one of its parts."
        )
    return number(value, 0 if isinstance(value, int) else 2)


def as_html(value: Any) -> str:
    """Return a value as HTML in which its text is escaped."""
    if isinstance(value, Link):
        return f'<a href="{escape(value.url)}">{escape(value.text)}</a>'
    if isinstance(value, Quoted):
        return _listed([f"<em><bdi>{escape(word)}</bdi></em>" for word in value.words])
    return escape(as_text(value))


def as_data(value: Any) -> Any:
    """Return a value as a figure's option, in the types that JSON has."""
    if isinstance(value, Mapping):
        return {key: as_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_data(item) for item in value]
    if isinstance(value, float | Undefined):
        return _finite(value)
    return value if value is None or isinstance(value, int) else as_text(value)


def _listed(items: list[str]) -> str:
    if len(items) > 1:
        return message("page.list.pair", first=message("page.list.comma").join(items[:-1]), last=items[-1])
    return "".join(items) or message("page.list.none")


def _finite(value: Any) -> float:
    if value is None:
        raise FlatwordsError(
            "This was not measured, so it cannot be quoted. Test for that first, with {% if … %}."
        )
    if not math.isfinite(value):
        raise FlatwordsError(f"This comes out as {value}, which is not a finite number.")
    return float(value)
