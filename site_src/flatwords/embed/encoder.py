"""Running a sentence model from its ONNX file."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from pathlib import Path

import numpy as np
from tokenizers import CompiledTokenizer, Tokenizer

from flatwords.embed.models import ModelFiles
from flatwords.errors import FlatwordsError

BATCH_TOKENS = 768
"""Larger batches are no faster on a processor, and need more memory."""

POOLERS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "cls": lambda tokens: tokens[:, 0],
    "max": lambda tokens: tokens.max(axis=1),
    "mean": lambda tokens: tokens.mean(axis=1),
    "mean_sqrt_len_tokens": lambda tokens: tokens.sum(axis=1) / tokens.shape[1] ** 0.5,
    "weightedmean": lambda tokens: np.average(tokens, axis=1, weights=np.arange(tokens.shape[1]) + 1),
    "lasttoken": lambda tokens: tokens[:, -1],
}
"""Each takes (pieces, tokens, d) without padding to (pieces, d)."""

POOLED_OUTPUT = "sentence_embedding"


def load_tokenizer(path: Path) -> CompiledTokenizer:
    """Read a tokenizer.json, without the padding and truncation that it may ask for."""
    try:
        tokenizer = Tokenizer.from_file(path)
        tokenizer.padding = tokenizer.truncation = None
        return tokenizer.compile()
    except (OSError, ValueError) as error:
        raise FlatwordsError(f"{path} cannot be read ({error}). Get a new copy of the model.") from error


class SentenceEncoder:
    """A loaded model. A text's vector depends neither on the texts beside it nor on the number of cores."""

    def __init__(self, files: ModelFiles) -> None:
        try:
            import onnxruntime
        except ImportError as error:
            raise FlatwordsError(
                "Sentence models need onnxruntime, which is not installed. On a Mac it needs macOS 13."
            ) from error
        self._weights, self._settings = files.weights, files.settings
        self._tokenizer = load_tokenizer(files.tokenizer)
        options = onnxruntime.SessionOptions()
        # Each batch runs on one thread, since sums that are split over threads round differently.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        try:
            self._session = onnxruntime.InferenceSession(files.weights, options, ["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors share no narrower base class.
            raise FlatwordsError(f"{files.weights} cannot be loaded ({error}). Get a new copy.") from error
        outputs = [output.name for output in self._session.get_outputs()]
        if self._settings.other_modules and POOLED_OUTPUT not in outputs:
            raise FlatwordsError(
                f"{files.weights} lacks the model's {' and '.join(self._settings.other_modules)} layer, "
                "so its vectors would be wrong. Choose another model, or an export with a "
                f"{POOLED_OUTPUT} output."
            )
        self._output = POOLED_OUTPUT if self._settings.other_modules else outputs[0]
        # Dynamic quantisation scales a batch as a whole, which would let its texts affect each other.
        quantised = "quant" in files.weights.name + self._session.get_modelmeta().producer_name
        self._batch_tokens = 1 if quantised else BATCH_TOKENS

        bare, wrapped = self._ids("a"), self._tokenizer.encode("a").ids
        start = wrapped.index(bare[0])
        self._opening, self._closing = wrapped[:start], wrapped[start + len(bare) :]
        self._prompt_tokens = len(self._ids(self._settings.prompt.rstrip()))

    def pieces(self, text: str) -> list[list[int]]:
        """Return a text's token ids as the fewest inputs of equal length that the model can take."""
        ids = self._ids(self._settings.prompt + text.strip())
        opening, body = self._opening + ids[: self._prompt_tokens], ids[self._prompt_tokens :]
        room = self._settings.max_tokens - len(opening) - len(self._closing)
        count = max(1, -(-len(body) // room))
        return [
            opening + body[len(body) * piece // count : len(body) * (piece + 1) // count] + self._closing
            for piece in range(count)
        ]

    def encode(self, texts: Sequence[str], threads: Executor) -> np.ndarray:
        """Return (n, d) float32 vectors. A long text gets the mean of its pieces' vectors."""
        by_text = [self.pieces(text) for text in texts]
        pieces = [piece for own in by_text for piece in own]
        batches = self._batches(pieces)
        found = threads.map(
            lambda batch: self._run(np.array([pieces[at] for at in batch], np.int64)), batches
        )
        vectors = np.concatenate(list(found))[np.argsort(np.concatenate(batches))]
        ends = np.cumsum([len(own) for own in by_text])
        return self._normalised(np.array([own.mean(axis=0) for own in np.split(vectors, ends[:-1])]))

    def _ids(self, text: str) -> list[int]:
        text = text.lower() if self._settings.lower_case else text
        return self._tokenizer.encode(text, add_special_tokens=False).ids

    def _batches(self, pieces: list[list[int]]) -> list[list[int]]:
        # Only pieces of one length share a batch, so no time goes on padding and none affects the sums.
        by_length = defaultdict(list)
        for place, piece in enumerate(pieces):
            by_length[len(piece)].append(place)
        batches = []
        for length, places in sorted(by_length.items(), reverse=True):
            step = max(1, self._batch_tokens // max(length, 1))
            batches += [places[start : start + step] for start in range(0, len(places), step)]
        return batches

    def _run(self, ids: np.ndarray) -> np.ndarray:
        known = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.indices(ids.shape, np.int64)[1],
        }
        try:
            inputs = {one.name: known[one.name] for one in self._session.get_inputs()}
            (output,) = self._session.run([self._output], inputs)
        except Exception as error:  # As above.
            raise FlatwordsError(
                f"{self._weights} does not run as a sentence model ({error}). Choose another model."
            ) from error
        if output.ndim == 3:
            skips = self._prompt_tokens and not self._settings.pool_prompt
            first = min(len(self._opening) + self._prompt_tokens, ids.shape[1] - 1) if skips else 0
            output = np.hstack([POOLERS[mode](output[:, first:]) for mode in self._settings.pooling])
        return self._normalised(output.astype(np.float32))

    def _normalised(self, vectors: np.ndarray) -> np.ndarray:
        if not self._settings.normalise:
            return vectors
        return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
