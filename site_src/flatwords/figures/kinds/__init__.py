"""The kinds of figure. Each is a module with a model `Options` and a function `draw(options, results)`."""

from types import ModuleType

from flatwords.figures.kinds import (
    chart,
    context_window,
    cosine_dial,
    dendrogram,
    downloads,
    explorer,
    map,
    map_grid,
    table,
    topics,
    turning_line,
)

KINDS: dict[str, ModuleType] = {
    "chart": chart,
    "context-window": context_window,
    "cosine-dial": cosine_dial,
    "dendrogram": dendrogram,
    "downloads": downloads,
    "explorer": explorer,
    "map": map,
    "map-grid": map_grid,
    "table": table,
    "topics": topics,
    "turning-line": turning_line,
}
