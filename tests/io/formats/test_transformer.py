import json

import numpy as np
import pytest
from safetensors import safe_open

from flatwords.errors import FlatwordsError
from flatwords.io.read import open_rows, read_token_table
from flatwords.io.rows import RowFilter
from flatwords.io.sources import find_files, resolve_source
from support.vector_files import MATRIX, WORDS, assert_holds, read_vectors, safetensors, save, tokenizer

TABLE = np.arange(1, 17, dtype=np.float32).reshape(8, 2)


def model(folder, weights, vocabulary, vocabulary_name="tokenizer.json"):
    return save(folder, "model.safetensors", weights), save(folder, vocabulary_name, vocabulary)


@pytest.mark.parametrize(
    "tokens",
    [
        ["<start>", "a", "##ing", "ing", "café", "[unused0]", " "],
        ["<start>", "Ġa", "ing", "Ġing", "ĠcafÃ©", "<|endoftext|>", "Ã"],
        ["<start>", "▁a", "ing", "▁ing", "▁café", "</s>", "<0xC3>"],
        ["<start>", "a</w>", "ing", "ing</w>", "cafÃ©</w>", "<pad>", "Ã</w>"],
    ],
    ids=["WordPiece", "byte-level BPE", "SentencePiece", "CLIP"],
)
def test_tokens_are_shown_as_words_with_whole_words_first(tmp_path, tokens):
    paths = model(tmp_path, safetensors(TABLE), tokenizer(tokens, special=["<start>"]))
    vectors = read_vectors(tmp_path)
    assert_holds(vectors, ["ing", "café", "a", "##ing"], TABLE[[3, 4, 1, 2]])
    assert vectors.skipped == {
        "special or unused token": 2,
        "space or part of a character": 1,
        "padding row": 1,
    }
    assert vectors.rows == 8
    assert_holds(read_token_table(paths), [*tokens, "[row 7]"], TABLE)


def test_bf16_is_widened_and_not_taken_for_float16(tmp_path):
    model(tmp_path, safetensors(np.array([[0x3F80, 0xC020]], "<u2"), "BF16"), tokenizer(["cat"]))
    assert_holds(read_vectors(tmp_path), ["cat"], [[1, -2.5]])


@pytest.mark.parametrize(
    ("name", "vocabulary"),
    [
        ("vocab.txt", "\r\n".join(WORDS) + "\r\n"),
        ("vocab.json", json.dumps({word: row for row, word in enumerate(WORDS)})),
        ("tokenizer.json", json.dumps({"model": {"vocab": [["▁" + word, -1.0] for word in WORDS]}})),
    ],
)
def test_each_form_of_vocabulary(tmp_path, name, vocabulary):
    weights, _ = model(tmp_path, safetensors(MATRIX.astype("<f2"), "F16", "wte.weight"), vocabulary, name)
    order = [0, 1, 2, 4, 3]
    assert_holds(read_vectors(weights), [WORDS[row] for row in order], MATRIX[order].astype("<f2"))


def test_only_the_shard_with_the_table_is_needed(tmp_path):
    shards = {"model.embed_tokens.weight": "two.safetensors", "lm_head.weight": "absent.safetensors"}
    save(tmp_path, "model.safetensors.index.json", json.dumps({"weight_map": shards}))
    save(tmp_path, "two.safetensors", safetensors(MATRIX[:2], name="model.embed_tokens.weight"))
    save(tmp_path, "tokenizer.json", tokenizer(WORDS[:2]))
    assert_holds(read_vectors(tmp_path), WORDS[:2], MATRIX[:2])


@pytest.mark.parametrize(
    ("weights", "vocabulary", "cause"),
    [
        (safetensors(MATRIX)[:-1], tokenizer(WORDS), "cut off"),
        (safetensors(MATRIX), tokenizer(WORDS)[:-9], "cut off"),
        (safetensors(MATRIX[:3]), tokenizer(WORDS), "out of step"),
        (safetensors(np.ones((500, 2), "<f4")), tokenizer(WORDS), "out of step"),
        (safetensors(MATRIX, name="conv.weight"), tokenizer(WORDS), "none of its 2 tensors"),
        (safetensors(MATRIX.astype("i1"), "I8"), tokenizer(WORDS), "quantised"),
        ("version https://git-lfs.github.com/spec/v1\n", tokenizer(WORDS), "Git LFS"),
    ],
    ids=range(7),
)
def test_a_faulty_model_gets_its_cause_named(tmp_path, weights, vocabulary, cause):
    model(tmp_path, weights, vocabulary)
    with pytest.raises(FlatwordsError, match=cause):
        read_vectors(tmp_path)


def test_a_folder_with_only_pickled_weights_is_refused(tmp_path):
    save(tmp_path, "pytorch_model.bin", b"\x80\x02")
    with pytest.raises(FlatwordsError, match="save_pretrained"):
        read_vectors(tmp_path)


@pytest.mark.hub
def test_bert_agrees_with_the_safetensors_library(tmp_path, unavailable):
    source = resolve_source("bert", tmp_path)
    weights, vocabulary = paths = find_files(source, None) or unavailable("BERT is not in the cache")
    with safe_open(weights, "numpy") as tensors:
        expected = tensors.get_tensor("bert.embeddings.word_embeddings.weight")
    assert np.array_equal(read_token_table(paths).matrix, expected)
    with open_rows(source, paths) as rows:
        vectors = RowFilter(rows, first=300).vectors()
    ids = list(map(json.loads(vocabulary.read_bytes())["model"]["vocab"].get, vectors.words))
    assert np.array_equal(vectors.matrix, expected[ids])
    assert (vectors.words[:3], vectors.rows) == (["the", "of", "and"], 30_522)
