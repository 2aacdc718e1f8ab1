"""Reading vectors from any supported file. What a file is, is told from its content wherever it can be."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from flatwords.errors import FlatwordsError
from flatwords.io.catalogue import CATALOGUE, Source
from flatwords.io.encoding import encoding_note, find_encoding, open_text
from flatwords.io.formats.fasttext import fasttext_rows, is_fasttext
from flatwords.io.formats.npy import npy_rows, raw_rows
from flatwords.io.formats.transformer import transformer_rows
from flatwords.io.formats.word2vec_binary import binary_rows, is_binary
from flatwords.io.formats.word2vec_text import HEADER, text_rows
from flatwords.io.pinned import is_pinned, read_pinned
from flatwords.io.rows import Keep, RowFilter, Rows, Until, array_parser, array_records
from flatwords.io.signatures import NPY, PARQUET, refuse_by_signature, table_by_name
from flatwords.io.tables.cells import kind_of
from flatwords.io.tables.delimited import holds_numbers, numbers_its_columns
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
    """Read the files that `find_files` or `fetch_files` gave for a source. `RowFilter` explains the options."""
    with open_rows(source, files) as rows:
        return RowFilter(rows, first, keep, until).vectors()


def read_token_table(files: Sequence[Path]) -> Vectors:
    """Read a model's whole input table in row order, special tokens too, spelt as its tokenizer has them."""
    return RowFilter(transformer_rows(files[0], files[1], raw=True)).vectors()


@contextmanager
def open_rows(source: Source, files: Sequence[Path]) -> Iterator[Rows]:
    """Open a source for a `RowFilter`, which can stream a file that is too large to hold."""
    if not source.has_vectors:
        names = ", ".join(name for name, other in CATALOGUE.items() if other.has_vectors)
        raise FlatwordsError(f'"{source.name}" is not a table of word vectors. Choose from: {names}.')
    with ExitStack() as stack:
        if source.model:
            from flatwords.io.formats.texts import texts_rows

            rows = texts_rows(source, files[0])
        elif files[0].suffix == ".safetensors" and len(files) > 1:
            rows = transformer_rows(files[0], files[1])
        elif (found := _vocabulary_rows(files[0], source.encoding, stack)) is None:
            rows = _table_rows(source, files, stack)
        elif len(files) == 1:
            rows = found
        else:
            raise FlatwordsError(
                f"{files[0]} names its own rows, so it takes no label file. "
                f"Leave out {files[1].name}, or move it away."
            )
        known = source.frequency_order
        yield rows if known is None else replace(rows, frequency_order=known)


def _vocabulary_rows(path: Path, override: str | None, stack: ExitStack) -> Rows | None:
    """Open a file in one of the formats of word vectors, or return None for a table or an array."""
    if is_pinned(path):
        return _pinned_rows(path)
    start = first_bytes(path)
    if content_ending(path) == ".bytes" or (table_by_name(path) and start.startswith(ZIP)):
        return None
    refuse_by_signature(path, start)
    if is_fasttext(start):
        return fasttext_rows(path, stack.enter_context(open_seekable(path)))
    if start.startswith((NPY, PARQUET)):
        return None
    if is_binary(start):
        return binary_rows(path, stack.enter_context(open_unpacked(path)))
    encoding = "utf-8"
    with suppress(FlatwordsError):  # The text reader names the line at which a damaged file goes wrong.
        encoding = find_encoding(start, str(path))
    # One word that word2vec cut mid-character makes UTF-8 look like a code page, so those must be asked for.
    encoding = encoding if encoding.startswith("utf") else override or "utf-8"
    lines = start.decode(encoding, "replace").removeprefix("\ufeff").split("\n")
    opening = [line.split() for line in lines[:-1] or lines if line.strip()][:50]
    if table_by_name(path) or _is_table(opening):
        return None
    stream = stack.enter_context(open_unpacked(path))
    rows = text_rows(
        path, stream if encoding == "utf-8" else stack.enter_context(open_text(stream, encoding, "replace"))
    )
    return replace(rows, encoding=encoding, notes=encoding_note(path, encoding, (one[0] for one in opening)))


def _is_table(opening: list[list[str]]) -> bool:
    """Tell lines with a header, with quotes or with no words, as R and NumPy write them, from words and numbers."""
    if len(opening) < 2:
        return False
    if all(kind_of(cells[0]) in ("integer", "decimal") for cells in opening):
        # Whole numbers before fractions are words, such as the nodes of a graph.
        fractions = [any("." in cell for cell in cells) for cells in zip(*opening, strict=False)]
        return len(opening[0]) == len(opening[1]) and (fractions[0] or not any(fractions))
    if HEADER.fullmatch(" ".join(opening[0]).encode()):
        return False
    quoted = all(cells[0].startswith('"') for cells in opening)
    # A lone word above rows of numbers is a faulty row, and no header.
    lone = len(opening[0]) == 1 < len(opening[1]) and not set(opening[0][0]) & set(",;|")
    headed = not (lone or holds_numbers(opening[0][1:])) or numbers_its_columns(opening[0], opening[1])
    return quoted or headed


def _table_rows(source: Source, files: Sequence[Path], stack: ExitStack) -> Rows:
    # pandas takes longer to import than most vocabularies take to read.
    from flatwords.io.formats.vector_table import choices_for, name_rows, table_rows, with_labels
    from flatwords.io.tables.reader import read_table

    path, choices = files[0], list(source.columns)
    labels = read_table(files[1], source.encoding) if len(files) > 1 else None
    if content_ending(path) == ".bytes":
        rows = raw_rows(
            path, stack.enter_context(open_seekable(path)), len(labels.texts([])[0]) if labels else 0
        )
    elif first_bytes(path, len(NPY)) == NPY:
        rows = npy_rows(path, stack.enter_context(open_seekable(path)))
    else:
        table = read_table(path, source.encoding)
        own = choices if source.settled else choices_for(table, choices)
        rows = table_rows(table, own, settled=source.settled, labelled=labels is not None)
    return name_rows(with_labels(rows, labels, choices, settled=source.settled) if labels else rows)


def _pinned_rows(path: Path) -> Rows:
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
