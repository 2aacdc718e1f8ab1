"""`flatwords inspect`: what is in a vector file."""

import argparse
import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from flatwords.cli.options import add_table_options
from flatwords.terminal import say, shorten

ORDER = {True: "most frequent first", False: "not by frequency", None: "cannot be told from the file"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    parser.add_argument(
        "source", metavar="SOURCE", help="a file, a model's folder, hf:org/model, or a name such as bert"
    )
    parser.add_argument("--words", metavar="FILE", type=Path, help="say which words of this list it has")
    parser.add_argument("--near", metavar="WORD", help="list the ten words nearest to this one")
    parser.add_argument("--labels", metavar="FILE", help="the file that names the rows of a .npy or TSV file")
    add_table_options(parser)
    parser.add_argument("--data", metavar="DIR", type=Path, help="look in this folder before downloading")
    parser.add_argument("--json", action="store_true", help="print the answer as JSON")


def run(arguments: argparse.Namespace) -> int:
    """Print what the source holds."""
    from flatwords.io.columns import parse_choices
    from flatwords.io.settled_roles import refuse_unused
    from flatwords.io.sources import describe_files, fetch_files, find_files, resolve_source
    from flatwords.io.survey import survey
    from flatwords.io.wordlist import LIST_ROLES, read_word_list
    from flatwords.pipeline.progress import shown_if_slow

    choices = parse_choices(arguments.column)
    word_list = read_word_list(arguments.words, choices, arguments.encoding) if arguments.words else None
    source = resolve_source(arguments.source, Path.cwd(), arguments.labels)
    source = replace(source, columns=tuple(choices), encoding=arguments.encoding)
    files = find_files(source, arguments.data) or fetch_files(source)
    with shown_if_slow("Reading the rows"):
        found = survey(source, files, word_list, arguments.near)
    # What was not asked for is left out, but an order that cannot be told is an answer.
    facts = {key: value for key, value in found.items() if value is not None or key == "frequency_order"}
    refuse_unused(choices, [*facts.get("columns", ()), *(LIST_ROLES if word_list else ())])
    name = describe_files(source, files)
    if arguments.json:
        print(json.dumps({"files": name, **facts}, allow_nan=False))
        return 0
    say([name, *(f"  {heading:<12}{value}" for heading, value in _contents(facts)), *facts["remarks"]])
    if word_list:
        say(["", *_coverage(facts), *word_list.notes])
    if "near" in facts:
        say(["", f'Nearest to "{arguments.near}", by cosine:'])
        say(f"  {cosine:7.4f}  {word}" for word, cosine in facts["near"])
    return 0


def _contents(facts: dict[str, Any]) -> list[tuple[str, str]]:
    table = [
        ("Format", facts["format"]),
        ("Rows", f"{facts['rows']:,}"),
        ("Dimensions", f"{facts['dims']:,}"),
    ]
    if facts["named"]:
        table += [
            ("Order", ORDER[facts["frequency_order"]]),
            ("First", ", ".join(map(shorten, facts["first"]))),
        ]
    else:
        table += [("Names", "none, so rows go by their numbers; --labels FILE names them")]
    if facts.get("groups"):
        table += [("Groups", f"{facts['groups']:,}")]
    if "lengths" in facts:
        table += [("Lengths", "from {:.3g} to {:.3g}".format(*facts["lengths"]))]
    table += [("Skipped", f"{count:,} ({reason})") for reason, count in facts["skipped"].items()]
    if "usable" not in facts:
        table += [("Checked", "only the rows for the list; leave out --words to check them all")]
    elif facts["skipped"]:
        table += [("Usable", f"{facts['usable']:,}")]
    return table


def _coverage(facts: dict[str, Any]) -> list[str]:
    found = len(facts["found"])
    lines = [f"Found {found:,} of the list's {found + len(facts['missing']):,} words."]
    lines += [f'  "{word}" is there as "{token}"' for word, token in facts["respelled"].items()]
    for word, offers in facts["near_spellings"].items():
        lines.append(f'  "{word}" is missing' + (f" (near spellings: {', '.join(offers)})" if offers else ""))
    return lines
