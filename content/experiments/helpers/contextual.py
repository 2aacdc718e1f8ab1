"""A model that gives a word a new vector in every sentence, run from its ONNX file."""

from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import CompiledTokenizer, Tokenizer

from flatwords.experiments import FlatwordsError

CONTINUES = "##"
"""How a WordPiece tokenizer marks a token that continues a word."""


def read_tokenizer(path: Path) -> CompiledTokenizer:
    """Load a tokenizer.json."""
    return Tokenizer.from_file(path).compile()


class ContextualModel:
    """A transformer in an ONNX file, with its tokenizer."""

    def __init__(self, model: Path, tokenizer: Path) -> None:
        options = onnxruntime.SessionOptions()
        # Sums split over threads round differently from run to run.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])
        self._tokenizer = read_tokenizer(tokenizer)

    def vector(self, word: str, sentence: str) -> np.ndarray:
        """The last layer's vector for a word's first use in a sentence. A word in pieces gets their mean."""
        encoded = self._tokenizer.encode(sentence, padding=None)
        pieces = self._tokenizer.tokenize(word, add_special_tokens=False, padding=None)
        places = find_word(pieces, self._tokenizer.decode_tokens(encoded))
        if not places:
            raise FlatwordsError(
                f'The model finds no "{word}" in "{sentence}". Reword or shorten the sentence.'
            )
        inputs = {
            "input_ids": encoded.ids,
            "attention_mask": encoded.attention_mask,
            "token_type_ids": encoded.type_ids,
        }
        (layer,) = self._session.run(
            ["last_hidden_state"], {name: np.array([values], np.int64) for name, values in inputs.items()}
        )
        return layer[0, places].mean(axis=0)


def find_word(pieces: list[str], tokens: list[str]) -> list[int]:
    """The places where a word's pieces first stand as a whole word, and not as the start of a longer one."""
    for start in range(len(tokens)):
        end = start + len(pieces)
        if tokens[start:end] == pieces and not "".join(tokens[end : end + 1]).startswith(CONTINUES):
            return list(range(start, end))
    return []
