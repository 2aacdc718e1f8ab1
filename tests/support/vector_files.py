"""Writers for each kind of vector file, independent of the readers."""

import csv
import io
import json

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from flatwords.io.catalogue import Source
from flatwords.io.read import open_rows
from flatwords.io.rows import RowFilter
from flatwords.io.sources import fetch_files, find_files

WORDS = ["cat", "café", "null", "007", "東京"]
MATRIX = np.random.default_rng(0).normal(size=(5, 4)).astype(np.float32)


def numbers(row, separator=" "):
    return separator.join(np.format_float_positional(number, trim="0") for number in row)


def glove(words=WORDS, matrix=MATRIX):
    return "".join(f"{word} {numbers(row)}\n" for word, row in zip(words, matrix, strict=True)).encode()


def header(matrix):
    return "{} {}\n".format(*matrix.shape).encode()


def word2vec_text(words=WORDS, matrix=MATRIX):
    return header(matrix) + glove(words, matrix)


def word2vec_binary(words=WORDS, matrix=MATRIX, end=b"\n"):
    rows = (word.encode() + b" " + row.tobytes() + end for word, row in zip(words, matrix, strict=True))
    return header(matrix) + b"".join(rows)


def _csv(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


def wide_csv(words=WORDS, matrix=MATRIX):
    rows = ([word, *numbers(row).split()] for word, row in zip(words, matrix, strict=True))
    return _csv([["word", *range(matrix.shape[1])], *rows])


def list_csv(words=WORDS, matrix=MATRIX):
    return _csv([["text", "embedding"], *zip(words, matrix.tolist(), strict=True)])


def parquet_of(**columns):
    file = io.BytesIO()
    pq.write_table(pa.table(columns), file)
    return file.getvalue()


def parquet(words=WORDS, matrix=MATRIX):
    return parquet_of(word=words, vector=list(matrix))


def npy(array=MATRIX):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def safetensors(table, dtype="F32", name="bert.embeddings.word_embeddings.weight"):
    """The table comes second, so that a reader must mind its offset."""
    tensors = {
        "position_embeddings.weight": {"dtype": "F32", "shape": [1, 2], "data_offsets": [0, 8]},
        name: {"dtype": dtype, "shape": table.shape, "data_offsets": [8, 8 + table.nbytes]},
    }
    text = json.dumps(tensors).encode()
    return len(text).to_bytes(8, "little") + text + bytes(8) + table.tobytes()


def tokenizer(tokens, special=()):
    added = [{"id": tokens.index(token), "content": token, "special": True} for token in special]
    vocabulary = {token: row for row, token in enumerate(tokens)}
    return json.dumps({"added_tokens": added, "model": {"vocab": vocabulary}}).encode()


WRITERS = {
    "glove.txt": glove,
    "word2vec.txt": word2vec_text,
    "newlines.bin": word2vec_binary,
    "no-newlines.bin": lambda *table: word2vec_binary(*table, end=b""),
    "wide.csv": wide_csv,
    "lists.csv": list_csv,
    "table.parquet": parquet,
}


def save(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read_vectors(path, labels=None, columns=(), encoding=None, **options):
    """`columns` are values of --column."""
    choices = tuple(tuple(column.split("=", 1)) for column in columns)
    source = Source(
        str(path), path.name, path.name, path=path, labels=labels, columns=choices, encoding=encoding
    )
    with open_rows(source, find_files(source, None) or fetch_files(source)) as rows:
        return RowFilter(rows, **options).vectors()


def read(folder, name, content, labels=None, labels_name="labels.txt", **options):
    label_file = None if labels is None else save(folder, labels_name, labels)
    return read_vectors(save(folder, name, content), label_file, **options)


def assert_holds(vectors, words=WORDS, matrix=MATRIX):
    assert vectors.words == words
    assert vectors.matrix.dtype == np.float32
    np.testing.assert_array_equal(vectors.matrix, np.asarray(matrix, np.float32))
