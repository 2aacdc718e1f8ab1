"""The input table of a Hugging Face model.

The safetensors library cannot give BF16 to NumPy, so the table is mapped straight from the file, which also
leaves unread the rows that are not wanted.
"""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from flatwords.errors import FlatwordsError, refusing
from flatwords.io.formats.tokens import Vocabulary, as_words, read_vocabulary
from flatwords.io.hub import table_name
from flatwords.io.rows import Record, Rows, array_rows
from flatwords.io.signatures import refuse_by_signature
from flatwords.io.unpack import first_bytes

NUMBER_TYPES = {"F64": "<f8", "F32": "<f4", "F16": "<f2", "BF16": "<u2"}
MAX_HEADER_BYTES = 100_000_000  # The format's own limit.


def transformer_rows(weights: Path, vocabulary_file: Path, raw: bool = False) -> Rows:
    """Give the tokens as words, whole words first; or with `raw`, every row as the tokenizer spells it."""
    table = _map_table(weights)
    vocabulary = read_vocabulary(vocabulary_file)
    _check_in_step(vocabulary, len(table), weights, vocabulary_file)
    tokens = [vocabulary.tokens.get(row, f"[row {row}]") for row in range(len(table))] if raw else []
    rows = array_rows(weights, "Hugging Face input table", table, tokens)

    def parse(chosen: list[Record]) -> np.ndarray:
        block = rows.parse(chosen)
        # BF16 is the upper half of a float32.
        return (block.astype(np.uint32) << 16).view(np.float32) if block.dtype.kind == "u" else block

    records = rows.records if raw else _word_records(vocabulary, len(table), rows.withheld)
    return replace(rows, records=records, parse=parse)


def _word_records(vocabulary: Vocabulary, rows: int, withheld: Counter[str]) -> list[Record]:
    words = as_words(vocabulary)
    records: list[Record] = []
    for row in range(rows):
        if words.get(row):
            records.append((words[row], row + 1, row))
        elif row in words:
            withheld["space or part of a character"] += 1
        else:
            withheld["special or unused token" if row in vocabulary.special else "padding row"] += 1
    # A vocabulary opens with hundreds of lone characters, and nobody means those by "the first 300 words".
    return sorted(records, key=lambda record: not (len(record[0]) > 1 and record[0][0].isalpha()))


def _check_in_step(vocabulary: Vocabulary, rows: int, weights: Path, vocabulary_file: Path) -> None:
    needed = max(vocabulary.tokens.keys() - vocabulary.added, default=-1) + 1
    # Tables are padded to a round size, but never by much.
    if needed > rows or len(vocabulary.tokens) < min(rows * 0.9, rows - 128):
        raise FlatwordsError(
            f"{vocabulary_file} has {len(vocabulary.tokens):,} tokens, out of step with the {rows:,} "
            f"rows in {weights.name}. Take both from the same model."
        )


def _map_table(path: Path) -> np.ndarray:
    start = first_bytes(path)
    length = int.from_bytes(start[:8], "little")
    damaged = f"{path} is cut off, or is not a safetensors file. Download it again."
    if not 0 < length <= MAX_HEADER_BYTES:
        refuse_by_signature(path, start)
        raise FlatwordsError(damaged)
    with refusing(damaged, ValueError, LookupError, TypeError, OverflowError):
        tensors = json.loads(first_bytes(path, 8 + length)[8:])
        table = tensors[table_name(tensors, path)]
        if table["dtype"] not in NUMBER_TYPES:
            raise FlatwordsError(f"{path} is quantised ({table['dtype']}). Use the full-precision model.")
        rows, dims = table["shape"]
        offset = 8 + length + table["data_offsets"][0]
        return np.memmap(path, NUMBER_TYPES[table["dtype"]], "r", offset, (rows, dims))
