"""Build a report's site, computing only the results that are missing or out of date."""

import argparse
import os
from dataclasses import fields
from pathlib import Path

from flatwords.cli.options import add_report_folder
from flatwords.errors import FlatwordsError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the report's folder and the options."""
    add_report_folder(parser)
    add_options(parser)


def add_options(parser: argparse.ArgumentParser) -> None:
    """Add the options, which build.py shares."""
    parser.add_argument("--fresh", action="store_true", help="recompute every result whose source can be had")
    parser.add_argument(
        "--check", action="store_true", help="write nothing; exit 1 if the results or site are behind"
    )
    parser.add_argument(
        "--serve", action="store_true", help="show the site on this computer, and rebuild on each save"
    )
    parser.add_argument("--prune", action="store_true", help="delete saved results that nothing uses")
    parser.add_argument(
        "--saved-only", action="store_true", help="render saved results, and fail rather than compute"
    )
    parser.add_argument(
        "--data", type=Path, metavar="DIR", help="a folder of source files, tried before any download"
    )
    parser.add_argument(
        "--output", type=Path, metavar="DIR", help="where the site goes (default: the report's output/)"
    )
    parser.add_argument(
        "--site-url", metavar="URL", help="the site's public address, in place of url in report.toml"
    )


def run(arguments: argparse.Namespace) -> int:
    """Build, check or serve a report, and return the exit status."""
    # Results are computed on one thread, and threadpoolctl cannot set that for the BLAS of macOS.
    os.environ["VECLIB_MAXIMUM_THREADS"] = "1"
    from flatwords.building import Request, check
    from flatwords.cli.summary import build_and_summarise

    _refuse_contradictions(arguments)
    arguments.output = arguments.output or arguments.folder / "output"
    request = Request(**{field.name: getattr(arguments, field.name) for field in fields(Request)})
    if arguments.check:
        reasons = check(request)
        print(
            "\n  ".join(["Behind; build to catch up:", *reasons])
            if reasons
            else "The results and the site are up to date."
        )
        return 1 if reasons else 0
    if arguments.serve:
        from flatwords.cli.serve import serve

        serve(request)
    else:
        build_and_summarise(request)
    return 0


def _refuse_contradictions(arguments: argparse.Namespace) -> None:
    if arguments.check and (arguments.fresh or arguments.serve or arguments.prune):
        raise FlatwordsError(
            "--check writes nothing, so it cannot go with --fresh, --serve or --prune. Leave one out."
        )
    if arguments.saved_only and arguments.fresh:
        raise FlatwordsError("--saved-only computes nothing, so it cannot go with --fresh. Leave one out.")
    if arguments.data and not arguments.data.is_dir():
        raise FlatwordsError(f"--data names {arguments.data}, which is not a folder. Correct the path.")
