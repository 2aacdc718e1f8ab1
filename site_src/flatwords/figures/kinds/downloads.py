"""Links to every result file, by the table of report.toml that it comes from."""

from flatwords.figures.drawing import Drawing
from flatwords.figures.markup import render
from flatwords.figures.options import FigureOptions
from flatwords.pipeline.view import Results


class Options(FigureOptions):
    pass


def draw(options: Options, results: Results) -> Drawing:
    shelves = {
        f"Maps: {study}": list(
            dict.fromkeys(path for one in maps for path in (one.points_download, one.download))
        )
        for study, maps in results.plan.studies.items()
    }
    if experiments := list(results.plan.experiment_downloads):
        shelves["Experiments"] = experiments
    return Drawing(render("downloads.html", shelves=shelves), styles=["downloads.css"])
