"""Explorable reports on word embeddings, in which every map says how much it lies."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from flatwords.errors import FlatwordsError

if TYPE_CHECKING:
    from flatwords.api import project, score
    from flatwords.auditing import Audit, audit

__all__ = ["Audit", "FlatwordsError", "audit", "project", "score"]

_MODULES = {"project": "api", "score": "api", "audit": "auditing", "Audit": "auditing"}


def __getattr__(name: str) -> Any:
    # NumPy and SciPy take half a second to load, which neither `--help` nor a rebuild should pay.
    if name in _MODULES:
        return getattr(import_module(f"flatwords.{_MODULES[name]}"), name)
    raise AttributeError(f"module 'flatwords' has no attribute {name!r}")


def __dir__() -> list[str]:
    # A notebook completes names from this list.
    return sorted({*globals(), *__all__})
