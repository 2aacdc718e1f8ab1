"""Reading vectors from any supported file. What a file is, is told from its content wherever it can be."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from flatwords.errors import FlatwordsError
from flatwords.io.formats.binary import binary_rows, is_binary
from flatwords.io.formats.delimited import delimited_rows, is_bare_numbers
from flatwords.io.formats.fasttext import fasttext_rows, is_fasttext
from flatwords.io.formats.labels import with_labels
from flatwords.io.formats.npy import npy_rows
from flatwords.io.formats.text import text_rows
from flatwords.io.formats.transformer import transformer_rows
from flatwords.io.rows import Keep, Rows, Sieve, Until, array_parser, array_records
from flatwords.io.signatures import refuse_impostor
from flatwords.io.sources import CATALOGUE, Source, fetch_files, find_files
from flatwords.io.tables import TABLE_SUFFIXES, WORKBOOK_SUFFIXES
from flatwords.io.unpack import ZIP, content_ending, first_bytes, open_seekable, open_unpacked
from flatwords.io.vectors import Vectors


def read_source(
    source: Source,
    files: Sequence[Path],
    *,
    first: int | None = None,
    keep: Keep | None = None,
    until: Until | None = None,
) -> Vectors:
    """Read the files that `find_files` or `fetch_files` gave for a source.

    `keep` is called once with each word in turn, and only the rows that it keeps are parsed and checked.
    Reading stops once `first` usable rows have been kept, or when `until` says so after a kept row.
    """
    with open_rows(source, files) as rows:
        return Sieve(rows, first, keep, until).vectors()


def read_vectors(
    path: Path,
    labels: Path | None = None,
    *,
    first: int | None = None,
    keep: Keep | None = None,
    until: Until | None = None,
) -> Vectors:
    """Read a file or a model's folder, as `read_source` does."""
    source = Source(str(path), path.name, path.name, path=path, labels=labels)
    return read_source(
        source, find_files(source, None) or fetch_files(source), first=first, keep=keep, until=until
    )


def read_token_table(files: Sequence[Path]) -> Vectors:
    """Read a model's whole input table in row order, special tokens too, spelt as its tokenizer has them."""
    return Sieve(transformer_rows(files[0], files[1], raw=True)).vectors()


@contextmanager
def open_rows(source: Source, files: Sequence[Path]) -> Iterator[Rows]:
    """Open a source for a `Sieve`, which can stream a file that is too large to hold."""
    if not source.has_vectors:
        names = ", ".join(name for name, other in CATALOGUE.items() if other.has_vectors)
        raise FlatwordsError(f'"{source.name}" is not a table of word vectors. Choose from: {names}.')
    with _open_files(*files) as rows:
        known = source.frequency_order
        yield rows if known is None else replace(rows, frequency_order=known)


@contextmanager
def _open_files(path: Path, second: Path | None = None) -> Iterator[Rows]:
    if path.suffix == ".safetensors" and second:
        yield transformer_rows(path, second)
        return
    with _open_format(path) as rows:
        if second is None:
            yield rows
        elif rows.named:
            raise FlatwordsError(
                f"{path} names its own rows, so it takes no label file. "
                f"Leave out {second.name}, or move it away."
            )
        else:
            yield with_labels(rows, _count_rows(path) if rows.total is None else rows.total, second)


def _count_rows(path: Path) -> int:
    with _open_format(path) as rows:
        return sum(1 for _ in rows.records)


@contextmanager
def _open_format(path: Path) -> Iterator[Rows]:
    start = first_bytes(path)
    ending = content_ending(path)
    if ending not in (".npz", *WORKBOOK_SUFFIXES) or not start.startswith(ZIP):
        refuse_impostor(path, start)
    with ExitStack() as stack:
        if ending == ".npz":
            yield _pinned_rows(path)
        elif start.startswith(b"\x93NUMPY"):
            yield npy_rows(path, stack.enter_context(open_seekable(path)))
        elif start.startswith(b"PAR1\x15"):
            from flatwords.io.formats.parquet import parquet_rows  # pyarrow is slow to import.

            yield stack.enter_context(parquet_rows(path, stack.enter_context(open_seekable(path))))
        elif is_fasttext(start):
            yield fasttext_rows(path, stack.enter_context(open_seekable(path)))
        elif is_binary(start):
            yield binary_rows(path, stack.enter_context(open_unpacked(path)))
        elif ending in TABLE_SUFFIXES or is_bare_numbers(start):
            yield stack.enter_context(delimited_rows(path))
        else:
            yield text_rows(path, stack.enter_context(open_unpacked(path)))


def _pinned_rows(path: Path) -> Rows:
    from flatwords.io.pinned import read_pinned

    model = read_pinned(path)
    return Rows(
        path,
        format="model pinned by Flatwords",
        dims=model.matrix.shape[1],
        records=array_records(model.words),
        parse=array_parser(model.matrix),
        total=len(model.words),
        counts=dict(zip(model.words, model.counts, strict=True)) if model.counts else None,
        frequency_order=model.frequency_order,
    )
