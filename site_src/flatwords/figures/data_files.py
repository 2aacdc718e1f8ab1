"""Data that a page loads on demand. It is a script because a page opened from disk may not fetch."""

import json
from collections.abc import Iterable
from typing import Any

from flatwords.files import digest, json_text


def hashed_path(stem: str, suffix: str, content: bytes) -> str:
    """Name a file by its content, so that no browser pairs a new page with an old file."""
    return f"assets/{stem}-{digest(content)[:12]}.{suffix}"


def data_file(value: Any) -> tuple[str, str]:
    """Return the path and text of a file from which `figure.load(path)` gets `value`."""
    text = _script(value)
    return hashed_path("data", "js", text.encode()), text


def piece_files(values: Iterable[Any]) -> tuple[str, dict[str, str]]:
    """Return a stem and a file for each value, `STEM-0.js` and so on, so that a page needs no list of them."""
    texts = [_script(value) for value in values]
    stem = f"assets/data-{digest([digest(text.encode()) for text in texts])[:12]}"
    return stem, {f"{stem}-{number}.js": text for number, text in enumerate(texts)}


def _script(value: Any) -> str:
    # As an object literal, a key "__proto__" would set the prototype; JSON.parse keeps it, and is faster.
    return f"Flatwords.loaded(JSON.parse({json.dumps(json_text(value), ensure_ascii=False)}));\n"
