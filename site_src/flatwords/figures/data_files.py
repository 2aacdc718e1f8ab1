"""Data that a page loads on demand. It is a script because a page opened from disk may not fetch."""

import json
import zlib
from base64 import b64encode
from collections.abc import Iterable
from typing import Any

from flatwords.files import digest, json_text

PLAIN_CHARACTERS = 4_000
WORTHWHILE = 0.8
"""The share of its size to which a value must shrink, to be worth unpacking on a phone."""
RAW_DEFLATE = -15


def hashed_path(stem: str, suffix: str, content: bytes) -> str:
    """Name a file by its content, so that no browser pairs a new page with an old file."""
    return f"assets/{stem}-{digest(content)[:12]}.{suffix}"


def data_file(value: Any) -> tuple[str, str]:
    """Return the path and text of a file from which `figure.load(path)` gets `value`."""
    text = _script(value)
    return hashed_path("data", "js", text.encode()), text


class DataFiles(dict[str, str]):
    """A figure's files by their paths. Each is named by its content, so figures share equal data."""

    def add(self, value: Any) -> str:
        """Publish a value, and return the path that the page loads it from."""
        path, self[path] = data_file(value)
        return path

    def add_pieces(self, values: Iterable[Any]) -> str:
        """Publish values as `STEM-0.js` and so on, so that a page needs no list of them. Return the stem."""
        texts = [_script(value) for value in values]
        stem = f"assets/data-{digest([digest(text.encode()) for text in texts])[:12]}"
        self.update((f"{stem}-{number}.js", text) for number, text in enumerate(texts))
        return stem


def _script(value: Any) -> str:
    text = json_text(value)
    if len(text) > PLAIN_CHARACTERS:
        # A host compresses either form alike, but a repository, GitHub Pages' limit and an export count stored bytes.
        packed = b64encode(zlib.compress(text.encode(), wbits=RAW_DEFLATE)).decode()
        if len(packed) < WORTHWHILE * len(text):
            return f'Flatwords.loaded(Flatwords.inflated("{packed}"));\n'
    # As an object literal, a key "__proto__" would set the prototype; JSON.parse keeps it, and is faster.
    return f"Flatwords.loaded(JSON.parse({json.dumps(text, ensure_ascii=False)}));\n"
