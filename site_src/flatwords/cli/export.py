"""Write one figure of a report as one HTML file."""

import argparse
from pathlib import Path

from flatwords.cli.options import add_report_folder
from flatwords.errors import FlatwordsError
from flatwords.terminal import say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the report's folder and the options."""
    add_report_folder(parser)
    parser.add_argument(
        "--figure", metavar="ID", help="the figure's id, or PAGE/ID (default: the report's first map)"
    )
    parser.add_argument(
        "--output", type=Path, metavar="FILE", help="the file to write (default: ID.html, here)"
    )


def run(arguments: argparse.Namespace) -> int:
    """Export a figure from a report's saved results, and return the exit status."""
    from flatwords.config.report import load_report
    from flatwords.pipeline.progress import shown_if_slow
    from flatwords.pipeline.status import load_results, missing_jobs
    from flatwords.site.export import export_figure
    from flatwords.site.single_file import save_single_file

    report = load_report(arguments.folder)
    with shown_if_slow("Checking the sources and the saved results"):
        results = load_results(report, None, remember=False)
    # Results in an older format may hold ids, which a build takes out.
    if missing_jobs(results) or any(saved.path is None for saved in results.saved.values()):
        raise FlatwordsError(
            f"The results of {report.path} are missing or out of date. Run flatwords build, and then export."
        )
    with shown_if_slow("Drawing the figures"):
        figure, page = export_figure(results, arguments.figure)
    saved = save_single_file(arguments.output or Path(f"{figure.id}.html"), page)
    held = "all that the figure can show"
    if figure.is_map:
        held += ": each plotted row's label or text, group, shown columns and neighbours"
    if figure.drawing.widget == "explorer" and any(entry["vectors"] for entry in figure.drawing.data["maps"]):
        held += ", and its vector"
    say([str(saved), f"It works alone and offline. Whoever has it can read {held}."])
    return 0
