"""Drawing a figure of a named kind."""

from typing import Any

from flatwords.config.validation import validate
from flatwords.errors import FlatwordsError, suggestion
from flatwords.figures.drawing import Drawing


def draw_figure(kind: str, options: dict[str, Any], results: Any) -> Drawing:
    """Check an author's options against those of the kind, and draw the figure."""
    # Loads NumPy, which a build with cached figures does not need.
    from flatwords.figures.kinds import KINDS

    module = KINDS.get(kind.replace("_", "-"))
    if module is None:
        raise FlatwordsError(f'There is no kind of figure called "{kind}". {suggestion(kind, KINDS)}')
    drawing: Drawing = module.draw(validate(module.Options, options), results)
    return drawing
