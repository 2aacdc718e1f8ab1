"""The `flatwords` command, and the entry that build.py calls."""

import argparse
import io
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from flatwords.cli import build, export, inspect, new, train
from flatwords.errors import FlatwordsError, explain
from flatwords.garbage import collect_rarely

COMMANDS = {
    "new": (new, "start a report on your own texts, vectors or words"),
    "build": (build, "build a report's site"),
    "export": (export, "write one figure of a report as one HTML file"),
    "inspect": (inspect, "say what a vector file holds"),
    "train": (train, "train a model on text, and pin it"),
}
INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    parser = argparse.ArgumentParser(
        prog="flatwords",
        description="Explorable maps of texts and embeddings, in which every map says how much it lies.",
    )
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    for name, (module, purpose) in COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=f"{purpose.capitalize()}.")
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    arguments = parser.parse_args(argv)
    return _report_failures(lambda: arguments.run(arguments))


def build_report(folder: Path, argv: Sequence[str] | None = None) -> int:
    """Run `flatwords build` on one fixed report."""
    parser = argparse.ArgumentParser(description="Build this report's site.")
    build.add_options(parser)
    parser.set_defaults(folder=Path() if folder.resolve() == Path.cwd() else folder)
    arguments = parser.parse_args(argv)
    return _report_failures(lambda: build.run(arguments))


def _report_failures(command: Callable[[], int]) -> int:
    collect_rarely()
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A word in any script must be printable on a terminal that cannot show it.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return command()
    except (FlatwordsError, OSError) as error:
        print(f"Error: {explain(error)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print(
            "\nStopped. What had finished is saved, and the next run carries on from there.", file=sys.stderr
        )
        return INTERRUPTED
