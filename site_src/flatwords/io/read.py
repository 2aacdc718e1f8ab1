"""Opening any supported file of vectors. What a file is, is told from its content wherever it can be."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from flatwords.errors import FlatwordsError
from flatwords.io.catalogue import CATALOGUE, Source
from flatwords.io.encoding import as_text, encoding_note, find_encoding
from flatwords.io.formats.fasttext import fasttext_rows, is_fasttext
from flatwords.io.formats.npy import npy_rows, raw_rows
from flatwords.io.formats.transformer import transformer_rows
from flatwords.io.formats.word2vec_binary import binary_rows, is_binary
from flatwords.io.formats.word2vec_text import is_table, text_rows
from flatwords.io.pinned import is_pinned, read_pinned
from flatwords.io.rows import Keep, RowFilter, Rows, array_rows, name_rows
from flatwords.io.signatures import NPY, PARQUET, check_file, refuse_by_signature, table_by_name
from flatwords.io.unpack import ZIP, content_ending, first_bytes, open_seekable, open_unpacked
from flatwords.io.vectors import Vectors

# The readers of tables are imported late, as pandas takes longer to load than most vocabularies take to read.


def read_source(source: Source, files: Sequence[Path], keep: Keep | None = None) -> Vectors:
    """Read the files that `find_files` or `fetch_files` gave for a source: all rows, or those to `keep`."""
    with open_rows(source, files) as rows:
        return RowFilter(rows, keep=keep).vectors()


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
            rows = name_rows(_table_rows(source, files, stack))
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
        model = read_pinned(path)
        rows = array_rows(path, "model pinned by Flatwords", model.matrix, model.words)
        return replace(
            rows, counts=dict(zip(model.words, model.counts or (), strict=True)), frequency_order=True
        )
    check_file(path)
    start = first_bytes(path)
    if content_ending(path) == ".bytes" or (table_by_name(path) and start.startswith(ZIP)):
        return None
    refuse_by_signature(path, start)
    if is_fasttext(start):
        return fasttext_rows(path, stack.enter_context(open_seekable(path)))
    if is_binary(start):
        return binary_rows(path, stack.enter_context(open_unpacked(path)))
    if start.startswith((NPY, PARQUET)) or table_by_name(path):
        return None
    # One word that word2vec cut mid-character makes UTF-8 look like a code page, so those must be asked for.
    encoding = find_encoding([start], path, override or "utf-8")
    lines = start.decode(encoding, "replace").removeprefix("\ufeff").split("\n")
    opening = [line.split() for line in lines[:-1] or lines if line.strip()][:50]
    if is_table(opening):
        return None
    stream = stack.enter_context(open_unpacked(path))
    text = stream if encoding == "utf-8" else stack.enter_context(as_text(stream, path, encoding, "replace"))
    notes = encoding_note(path.name, encoding, (cells[0] for cells in opening))
    return replace(text_rows(path, text), encoding=encoding, notes=notes)


def _table_rows(source: Source, files: Sequence[Path], stack: ExitStack) -> Rows:
    path, is_array = files[0], first_bytes(files[0], len(NPY)) == NPY
    if is_array and len(files) == 1:
        return npy_rows(path, stack.enter_context(open_seekable(path)))
    from flatwords.io.formats.labels import with_labels
    from flatwords.io.formats.vector_table import table_rows
    from flatwords.io.tables.reader import read_table

    labels = read_table(files[1], source.encoding) if len(files) > 1 else None
    if is_array:
        rows = npy_rows(path, stack.enter_context(open_seekable(path)))
    elif content_ending(path) == ".bytes":
        rows = raw_rows(path, stack.enter_context(open_seekable(path)), labels.count_rows() if labels else 0)
    else:
        table = read_table(path, source.encoding)
        rows = table_rows(table, source.columns, settled=source.settled, labelled=labels is not None)
    return with_labels(rows, labels, source.columns, settled=source.settled) if labels else rows
