"""`flatwords new`: start a report on an author's own texts, vectors or words."""

import argparse
from pathlib import Path

from flatwords.cli.options import add_table_options
from flatwords.errors import FlatwordsError
from flatwords.terminal import pasteable, say

NOUNS = ("word", "sentence", "text", "answer", "document", "product", "data point")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    parser.add_argument("folder", type=Path, metavar="DIR", help="where the report goes")
    parser.add_argument(
        "--texts",
        metavar="FILE_OR_FOLDER",
        help="texts to embed and map: a table, a file with one a line, or a folder with one a file",
    )
    parser.add_argument(
        "--model",
        metavar="NAME",
        help="the sentence model for --texts: a Hugging Face name or a folder (default: one for --language)",
    )
    parser.add_argument(
        "--vectors",
        action="append",
        default=[],
        metavar="SOURCE",
        help="a file, a model's folder, hf:org/model, or one of bert, word2vec, numberbatch and glove; "
        "give it twice to compare two (default: a small English model that ships with Flatwords)",
    )
    parser.add_argument(
        "--words", type=Path, metavar="FILE", help="the words to plot, with groups or without"
    )
    parser.add_argument(
        "--top",
        type=int,
        metavar="N",
        help="with no list, plot the first N rows (default: 300 of a vocabulary, or all of a table)",
    )
    parser.add_argument(
        "--coords", type=Path, metavar="FILE", help="your own layout, to be scored beside ours"
    )
    parser.add_argument(
        "--labels",
        action="append",
        default=[],
        metavar="FILE",
        help="the file that names the rows of a .npy or TSV file; one for all --vectors, or one for each",
    )
    add_table_options(parser)
    parser.add_argument(
        "--metric",
        choices=("cosine", "euclidean"),
        help='what "near" means for the vectors (default: cosine, or what your layout follows)',
    )
    parser.add_argument("--title", metavar="TEXT", help="the report's title")
    parser.add_argument("--author", metavar="TEXT", default="", help="your name, for the foot of each page")
    parser.add_argument(
        "--language", metavar="TAG", help="the language of the pages and the texts (default: en)"
    )
    parser.add_argument(
        "--noun", choices=NOUNS, help="what the pages call a row (default: word, text or data point)"
    )
    parser.add_argument(
        "--publish-vectors",
        action="store_true",
        help="publish the plotted rows' vectors, for word arithmetic",
    )
    parser.add_argument("--data", type=Path, metavar="DIR", help="look in this folder before downloading")


def run(arguments: argparse.Namespace) -> int:
    """Check the author's files against each other, and write a report on them."""
    from flatwords.cli.starter.materials import gather
    from flatwords.cli.starter.render import starter_files
    from flatwords.cli.starter.write import refuse_existing_report, write_new
    from flatwords.languages import load_language, using

    _refuse_bad_options(arguments)
    folder = arguments.folder
    refuse_existing_report(folder)
    materials = gather(arguments)
    with using(load_language(arguments.language or "en")):
        files = starter_files(materials, arguments)
    copied = [path for path in (arguments.words, arguments.coords) if path]
    notes = write_new(folder, files, materials.source_files, copied)
    build = ["flatwords", "build", str(folder), *(["--data", str(arguments.data)] if arguments.data else [])]
    say(
        [
            *materials.remarks,
            *notes,
            f"Started a report in {folder}. Its text is in {Path('content/chapters')} "
            f"and its settings are in {Path('content/report.toml')}.",
            f"Next: {pasteable(*build)}",
        ]
    )
    return 0


def _refuse_bad_options(arguments: argparse.Namespace) -> None:
    from flatwords.records import FEWEST_WORDS, MAX_WORDS

    if arguments.language:  # Loading the validator would add a third to the command's time.
        from flatwords.config.report import Settings
        from flatwords.config.validation import validate

        validate(Settings, {"language": arguments.language}, "--language")
    if arguments.top is not None and not FEWEST_WORDS <= arguments.top <= MAX_WORDS:
        raise FlatwordsError(
            f"--top is {arguments.top:,}, but a map needs at least {FEWEST_WORDS} rows "
            f"and holds at most {MAX_WORDS:,}. Give a number in between."
        )
    if arguments.words and arguments.top is not None:
        raise FlatwordsError("--words and --top each choose what to plot. Leave one out.")
    if arguments.texts and (arguments.vectors or arguments.labels):
        raise FlatwordsError(
            "--texts makes its own vectors, so it cannot go with --vectors or --labels. "
            "For texts that have vectors already, give the table to --vectors, or the texts to --labels."
        )
    if arguments.model and not arguments.texts:
        raise FlatwordsError(
            "--model embeds texts. Give it some with --texts, or name vectors with --vectors."
        )
    if len(arguments.labels) not in (0, 1, len(arguments.vectors)):
        raise FlatwordsError("Give --labels once for all the --vectors, or once for each, in the same order.")
    if arguments.coords and not (arguments.vectors or arguments.texts):
        raise FlatwordsError(
            "A layout is scored against the vectors that it was made from. Name them with --vectors."
        )
