"""Links to every result file, by the table of report.toml that it comes from."""

from flatwords.figures.drawing import Drawing, FigureOptions
from flatwords.figures.markup import render
from flatwords.messages import message
from flatwords.pipeline.view import Results


class Options(FigureOptions):
    """A `downloads` figure has no options of its own."""


def draw(options: Options, results: Results) -> Drawing:
    """List the files of each study, and then those of the experiments."""
    sections = {}
    for study, maps in results.plan.studies.items():
        paths = list(dict.fromkeys(path for one in maps for path in (one.points_download, one.download)))
        sections[message("toys.downloads.maps", study=study, count=len(paths))] = paths
    if experiments := list(results.plan.experiment_downloads):
        sections[message("toys.downloads.experiments", count=len(experiments))] = experiments
    return Drawing(render("downloads.html", sections=sections), styles=["downloads.css"], needs_site=True)
