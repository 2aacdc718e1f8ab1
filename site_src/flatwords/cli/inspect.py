"""`flatwords inspect`: what is in a vector file."""

import argparse
import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING

from flatwords.cli.options import add_table_options
from flatwords.terminal import shorten

if TYPE_CHECKING:
    from flatwords.io.survey import Survey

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
    from flatwords.cli.remarks import say
    from flatwords.io.columns import parse_choices
    from flatwords.io.settled_roles import refuse_unused
    from flatwords.io.sources import describe_files, fetch_files, find_files, resolve_source
    from flatwords.io.survey import survey
    from flatwords.io.wordlist import LIST_ROLES, read_word_list

    choices = parse_choices(arguments.column)
    word_list = read_word_list(arguments.words, choices, arguments.encoding) if arguments.words else None
    source = resolve_source(arguments.source, Path.cwd(), arguments.labels)
    source = replace(source, columns=tuple(choices), encoding=arguments.encoding)
    files = find_files(source, arguments.data) or fetch_files(source)
    facts = survey(source, files, word_list, arguments.near)
    refuse_unused(choices, [*(facts.columns or {}), *(LIST_ROLES if word_list else ())])
    name = describe_files(source, files)
    if arguments.json:
        # What was not asked for is left out, but an order that cannot be told is an answer.
        answered = {key: value for key, value in asdict(facts).items() if value is not None}
        print(
            json.dumps({"files": name, **answered, "frequency_order": facts.frequency_order}, allow_nan=False)
        )
    else:
        notes = word_list.notes if word_list else ()
        say(
            [
                name,
                *_contents(facts),
                *facts.remarks,
                *_coverage(facts),
                *notes,
                *_nearest(facts, arguments.near),
            ]
        )
    return 0


def _contents(facts: "Survey") -> list[str]:
    table = [("Format", facts.format), ("Rows", f"{facts.rows:,}"), ("Dimensions", f"{facts.dims:,}")]
    if facts.named:
        table += [("Order", ORDER[facts.frequency_order]), ("First", ", ".join(map(shorten, facts.first)))]
    else:
        table += [("Names", "none, so rows go by their numbers; --labels FILE names them")]
    if facts.groups:
        table += [("Groups", f"{facts.groups:,}")]
    if facts.lengths:
        table += [("Lengths", "from {:.3g} to {:.3g}".format(*facts.lengths))]
    table += [("Skipped", f"{count:,} ({reason})") for reason, count in facts.skipped.items()]
    if facts.usable is None:
        table += [("Checked", "only the rows for the list; leave out --words to check them all")]
    elif facts.skipped:
        table += [("Usable", f"{facts.usable:,}")]
    return [f"  {heading:<12}{value}" for heading, value in table]


def _coverage(facts: "Survey") -> list[str]:
    if facts.found is None or facts.missing is None:
        return []
    lines = ["", f"Found {len(facts.found):,} of the list's {len(facts.found) + len(facts.missing):,} words."]
    lines += [f'  "{word}" is there as "{token}"' for word, token in (facts.respelled or {}).items()]
    for word, offers in (facts.near_spellings or {}).items():
        lines.append(f'  "{word}" is missing' + (f" (near spellings: {', '.join(offers)})" if offers else ""))
    return lines


def _nearest(facts: "Survey", word: str | None) -> list[str]:
    if facts.near is None:
        return []
    return [
        "",
        f'Nearest to "{word}", by cosine:',
        *(f"  {cosine:7.4f}  {other}" for other, cosine in facts.near),
    ]
