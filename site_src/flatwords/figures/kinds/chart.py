"""A chart of some rows, drawn once for a phone and once for a wider screen."""

from typing import Any

from flatwords.figures import vega
from flatwords.figures.charts.options import GRID_MARKS, RANKED_MARKS, ChartOptions
from flatwords.figures.charts.plot import Plot, prepare
from flatwords.figures.choices import split_rows
from flatwords.figures.data_files import DataFiles
from flatwords.figures.drawing import Drawing
from flatwords.figures.markup import render

Options = ChartOptions

WIDTHS = {"narrow": 344, "broad": 656}
"""In pixels. css/chart.css shows one or the other."""

TABLE_ROWS = 60
"""The most rows in the table that screen readers get."""


def draw(options: Options, results: Any) -> Drawing:
    """Draw the first view as still pictures, and publish the specs and every view's rows."""
    # These load Altair, which a report of maps and tables does not need.
    from flatwords.figures.charts import curves, grid, ranked

    choices = split_rows(options)
    plot = prepare(options, choices)
    family = ranked if options.mark in RANKED_MARKS else grid if options.mark in GRID_MARKS else curves
    views = [family.annotate(plot, view) for view in plot.views]
    first = views[choices.initial]

    specs = {name: vega.themed(family.spec(plot, width)) for name, width in WIDTHS.items()}
    stills = {name: vega.still(_with_rows(spec, first)) for name, spec in specs.items()}
    columns = _columns(plot)
    files = DataFiles()
    data_path = files.add(
        {
            "specs": {name: vega.compiled(spec) for name, spec in specs.items()},
            "source": specs["broad"],
            "columns": columns,
            "tableRows": TABLE_ROWS,
            **choices.for_browser([{"rows": view} for view in views]),
        }
    )
    html = render(
        "chart.html",
        choices=choices,
        stills=stills,
        columns=columns,
        abridged=any(len(view) > TABLE_ROWS for view in views),
        rows=first[:TABLE_ROWS],
    )
    return Drawing(
        html=html,
        widget="chart",
        data=data_path,
        scripts=["choices.js", "captioned.js", "chart"],
        styles=["choices.css", "chart.css"],
        files=dict(files),
        preview=str(stills["narrow"]),
    )


def _with_rows(spec: vega.Spec, rows: list[dict[str, Any]]) -> vega.Spec:
    return spec | {"datasets": spec.get("datasets", {}) | {"rows": rows}}


def _columns(plot: Plot) -> list[dict[str, str]]:
    """Return what tooltips, the table and the CSV list: names before numbers, and each column once."""
    by_column: dict[str, dict[str, str]] = {}
    for series in sorted(plot.series.values(), key=lambda series: series.pattern is not None):
        name = series.source.column
        # A column that is used twice keeps a title that the author wrote. An untitled one is shown bare.
        if name not in by_column or series.source.title is not None:
            by_column[name] = {
                "name": name,
                "field": series.field,
                "text": series.text_field,
                "title": series.title,
            }
    return list(by_column.values())
