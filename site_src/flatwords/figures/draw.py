"""Finding a kind of figure by its name, and drawing it."""

import importlib
import pkgutil
from typing import Any

from flatwords.config.validation import validate
from flatwords.errors import FlatwordsError, suggestion
from flatwords.figures import kinds
from flatwords.figures.drawing import Drawing


def kind_names() -> list[str]:
    modules = pkgutil.iter_modules(kinds.__path__)
    return [module.name.replace("_", "-") for module in modules if not module.name.startswith("_")]


def draw_figure(kind: str, options: dict[str, Any], results: Any) -> Drawing:
    """Check an author's options and draw. Only now is the kind imported, and Altair with it."""
    known = kind_names()
    if kind.replace("_", "-") not in known:
        raise FlatwordsError(f'There is no kind of figure called "{kind}". {suggestion(kind, known)}')
    module = importlib.import_module(f"{kinds.__name__}.{kind.replace('-', '_')}")
    return module.draw(validate(module.Options, options), results)
