"""References to titles. A result holds these in their place, so that a new title needs no recomputing."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from flatwords.errors import FlatwordsError
from flatwords.reasons import explained

KINDS = {"$space": "space", "$reducer": "reducer"}


@dataclass(frozen=True)
class Title:
    """Stands for the title of a space or a reducer. Pages and downloads show the title itself."""

    kind: Literal["space", "reducer"]
    name: str

    def __str__(self) -> str:
        raise FlatwordsError(
            "A title is filled in when pages are made, so it cannot be part of a string. "
            "Return it as a value of its own, and write the sentence in a chapter."
        )

    def saved(self) -> dict[str, str]:
        """The form that it takes in a saved result."""
        return {f"${self.kind}": self.name}


def load_with_titles(text: bytes, title_of: Callable[[str, str], str]) -> Any:
    """Parse a saved result, with `title_of(kind, name)` in place of each reference, and reasons as sentences."""

    def resolve(table: dict[str, Any]) -> Any:
        if len(table) == 1:
            ((key, name),) = table.items()
            if key in KINDS and isinstance(name, str):
                return title_of(KINDS[key], name)
        return explained(table)

    return json.loads(text, object_hook=resolve)
