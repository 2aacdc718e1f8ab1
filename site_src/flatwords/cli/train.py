"""`flatwords train`: train word vectors on a text and pin them."""

import argparse
from pathlib import Path

from flatwords.errors import FlatwordsError

NAMED_TEXT = "wikitext-2"
FEW_TOKENS = 100_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    add = parser.add_argument
    add("text", metavar="TEXT", help=f"a text file, a folder or an archive of them, or {NAMED_TEXT}")
    add("--output", type=Path, required=True, metavar="NAME.npz", help="where to pin the model")
    add("--method", choices=["cbow", "skipgram", "fasttext"], default="skipgram", help="default: skipgram")
    for option, default, meaning in [
        ("--dims", 100, "numbers in each vector"),
        ("--window", 5, "words on each side that count as context"),
        ("--epochs", 10, "passes over the text"),
        ("--min-count", 5, "leave out words that occur less often"),
        ("--seed", 0, "the same seed gives the same model"),
    ]:
        add(option, type=int, default=default, metavar="N", help=f"{meaning} (default: {default})")
    add("--alpha", type=float, help="learning rate (default: 0.025 for skipgram, otherwise 0.05)")
    add("--keep", type=int, metavar="N", help="save only the N most frequent words (default: all)")
    add("--data", type=Path, metavar="DIR", help=f"look here for {NAMED_TEXT} before downloading it")
    add("--overwrite", action="store_true", help="replace a model of the same name")


def run(arguments: argparse.Namespace) -> int:
    """Train a model on the text, save it with its record, and return the exit code."""
    from flatwords.embed.corpus import read_corpus
    from flatwords.embed.training import STARTING_ALPHA, Settings, train_and_pin
    from flatwords.io.pinned import record_path
    from flatwords.pipeline.progress import shown_if_slow, step_progress

    output = arguments.output
    _check_output(output, [] if arguments.overwrite else [output, record_path(output)])
    given = {
        name: getattr(arguments, name) for name in ("dims", "window", "epochs", "min_count", "seed", "keep")
    }
    alpha = STARTING_ALPHA[arguments.method] if arguments.alpha is None else arguments.alpha
    settings = Settings(arguments.method, alpha=alpha, **given)

    path = _find_text(arguments.text, arguments.data)
    with shown_if_slow("Reading the text"):
        corpus = read_corpus(path, NAMED_TEXT if arguments.text == NAMED_TEXT else None)
    size = f"{corpus.tokens:,} tokens in {len(corpus.paragraphs):,} paragraphs"
    print(f"Read {corpus.name}: {size}.", flush=True)
    with step_progress() as show:
        step = f"Training {settings.method}"
        record = train_and_pin(corpus, settings, output, lambda done: show(step, done, settings.epochs))
    print(
        f"Pinned {record['rows']:,} words of {record['dims']} numbers in {output} "
        f"({output.stat().st_size / 1e6:.2f} MB). Keep {record_path(output).name} beside it."
    )
    if corpus.tokens < FEW_TOKENS:
        print(f"With fewer than {FEW_TOKENS:,} tokens to learn from, a word's neighbours are mostly chance.")
    return 0


def _check_output(output: Path, protected: list[Path]) -> None:
    """Check the output path before training, which can take hours."""
    if output.suffix != ".npz" or output.is_dir():
        raise FlatwordsError(f"--output is {output}, and must name a file that ends in .npz.")
    for path in protected:
        if path.exists():
            raise FlatwordsError(f"{path} exists. Choose another name, or replace it with --overwrite.")
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FlatwordsError(f"{output.parent} cannot be made ({error.strerror}). Choose another.") from error


def _find_text(text: str, data: Path | None) -> Path:
    from flatwords.io.sources import fetch_files, find_files, resolve_source

    if text != NAMED_TEXT:
        return Path(text).expanduser()
    source = resolve_source(text, Path.cwd())
    return (find_files(source, data) or fetch_files(source))[0]
