"""Explorable reports on word embeddings, in which every map says how much it lies."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from flatwords.errors import FlatwordsError

if TYPE_CHECKING:
    from flatwords.api import project, score

__all__ = ["FlatwordsError", "project", "score"]


def __getattr__(name: str) -> Any:
    # NumPy and SciPy take half a second to load, which neither `--help` nor a rebuild should pay.
    if name in __all__:
        return getattr(import_module("flatwords.api"), name)
    raise AttributeError(f"module 'flatwords' has no attribute {name!r}")
