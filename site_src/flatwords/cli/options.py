"""Options that several commands share."""

import argparse
from pathlib import Path


def add_report_folder(parser: argparse.ArgumentParser) -> None:
    """Declare the argument that names an existing report."""
    parser.add_argument(
        "folder", nargs="?", type=Path, default=Path(), metavar="DIR", help="the report (default: here)"
    )


def add_table_options(parser: argparse.ArgumentParser) -> None:
    """Declare the options that say how tables are read."""
    parser.add_argument(
        "--column",
        action="append",
        default=[],
        metavar="ROLE=NAME",
        help="give a column, named by its heading or its number from 1, the role vector (FIRST:LAST for a run), "
        "word, text, label, group, link, show, id, x, y or z; ROLE= leaves the role unfilled",
    )
    parser.add_argument(
        "--encoding",
        type=_encoding,
        metavar="NAME",
        help="the encoding of files that are not Unicode, such as cp1251 (default: worked out)",
    )


def _encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError as error:
        raise argparse.ArgumentTypeError(f'"{name}" is not an encoding. Give one such as cp1251.') from error
    return name
