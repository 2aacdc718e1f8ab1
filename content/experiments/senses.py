"""A contextual model's vectors for words with two senses, in sentences and alone."""

import csv
from dataclasses import dataclass
from io import StringIO
from itertools import product
from typing import Any

import numpy as np

from flatwords.experiments import (
    ExperimentContext,
    FlatwordsError,
    describe_points,
    faceted,
    make_index,
    make_layout,
    map_set,
    rounded,
    unit_rows,
)

from .helpers.contextual import ContextualModel
from .maths.senses import best_blend, nearest_senses, sense_centres, share_placed, share_placed_shuffled

COLUMNS = ["word", "sense", "kind", "sentence"]
KINDS = ("plain", "tricky")
ECHOES = 3


@dataclass(frozen=True)
class Uses:
    """Sentences that use one word. Plain ones define its senses; tricky ones borrow the other sense's topic."""

    word: str
    names: list[str]
    sentences: list[str]
    senses: np.ndarray
    plain: np.ndarray

    def vectors(self, model: ContextualModel, word: str) -> np.ndarray:
        """A word's unit vector in each of the sentences."""
        return unit_rows(np.array([model.vector(word, sentence) for sentence in self.sentences]))


def run(context: ExperimentContext, *, bystander: str = "the") -> dict[str, Any]:
    """`bystander` is a word in every sentence that has no such senses, to show what the topic alone does."""
    model = ContextualModel(*context.source_files(context.declared.sources[0]))
    name = context.declared.files[0]
    result: dict[str, Any] = {"words": {}, "verdicts": [], "echoes": [], "shares": [], "maps": []}
    for uses in read_uses(context.file(name).read_text("utf-8-sig"), name):
        vectors, bystanders = uses.vectors(model, uses.word), uses.vectors(model, bystander)
        alone = unit_rows(model.vector(uses.word, uses.word)[None])[0]
        blend = _blend(uses, vectors, alone)
        result["words"][uses.word] = {
            "senses": uses.names,
            **_separation(uses, vectors),
            "to_bystander": rounded((vectors * bystanders).sum(axis=1)[uses.plain].mean()),
            "alone": blend,
        }
        result["verdicts"] += _verdicts(uses, vectors, bystanders)
        result["echoes"] += _echoes(uses, vectors)
        result["shares"] += [
            {"word": uses.word, "sense": sense, "share": share, "blend": blend["blend"]}
            for sense, share in zip(uses.names, blend["shares"], strict=True)
        ]
        result["maps"].append(_map(uses, vectors, alone))
    return result | {"tally": _tally(result["verdicts"])}


def read_uses(text: str, name: str) -> list[Uses]:
    """Parse the CSV file of sentences. `name` is the file's, for messages."""
    reader = csv.reader(StringIO(text, newline=""))
    if next(reader, None) != COLUMNS:
        raise FlatwordsError(f"{name}:1: the first line must be {','.join(COLUMNS)}.")
    by_word: dict[str, list[list[str]]] = {}
    for row in filter(None, reader):
        if len(row) != len(COLUMNS) or row[2] not in KINDS:
            raise FlatwordsError(
                f"{name}:{reader.line_num}: give a word, a sense, plain or tricky, and a sentence. "
                "Put a sentence that has commas in double quotes."
            )
        by_word.setdefault(row[0], []).append(row[1:])
    found = []
    for word, rows in by_word.items():
        senses, kinds, sentences = map(list, zip(*rows, strict=True))
        names = list(dict.fromkeys(senses))
        numbers, plain = np.array([names.index(sense) for sense in senses]), np.array(kinds) == "plain"
        if len(names) != 2 or np.bincount(numbers[plain], minlength=2).min() < 2:
            raise FlatwordsError(
                f'{name}: "{word}" needs exactly two senses, each with two plain sentences or more.'
            )
        found.append(Uses(word, names, sentences, numbers, plain))
    return found


def _separation(uses: Uses, vectors: np.ndarray) -> dict[str, float]:
    known, senses = vectors[uses.plain], uses.senses[uses.plain]
    first, second = np.triu_indices(len(known), 1)
    cosines, same = (known @ known.T)[first, second], senses[first] == senses[second]
    return {
        "same_sense": rounded(cosines[same].mean()),
        "other_sense": rounded(cosines[~same].mean()),
        "placed": rounded(share_placed(known, senses)),
        "shuffled": rounded(share_placed_shuffled(known, senses)),
    }


def _verdicts(uses: Uses, own: np.ndarray, bystanders: np.ndarray) -> list[dict[str, Any]]:
    """The sense that each sentence is given, going by its own word's vector and by the bystander's."""
    by_word, by_bystander = (
        nearest_senses(vectors, uses.senses, uses.plain) for vectors in (own, bystanders)
    )
    return [
        {
            "word": uses.word,
            "sentence": sentence,
            "kind": "plain" if uses.plain[row] else "tricky",
            "sense": uses.names[uses.senses[row]],
            "own": uses.names[by_word[row]],
            "bystander": uses.names[by_bystander[row]],
            "fooled": bool(by_word[row] != uses.senses[row]),
        }
        for row, sentence in enumerate(uses.sentences)
    ]


def _tally(verdicts: list[dict[str, Any]]) -> list[dict[str, Any]]:
    rows = []
    for kind, vector in product(KINDS, ("own", "bystander")):
        if right := [one[vector] == one["sense"] for one in verdicts if one["kind"] == kind]:
            counts = {"right": sum(right), "count": len(right), "share": rounded(np.mean(right))}
            rows.append({"kind": kind, "vector": vector, **counts})
    return rows


def _echoes(uses: Uses, vectors: np.ndarray) -> list[dict[str, Any]]:
    """The cosine from the word in its first sentence to the same word in the first few of each sense."""
    rows = [row for sense in (0, 1) for row in np.flatnonzero(uses.plain & (uses.senses == sense))[:ECHOES]]
    return [
        {
            "word": uses.word,
            "sentence": uses.sentences[row],
            "sense": uses.names[uses.senses[row]],
            "cosine": rounded(vectors[rows[0]] @ vectors[row], 2),
            "first": bool(row == rows[0]),
        }
        for row in rows
    ]


def _blend(uses: Uses, vectors: np.ndarray, alone: np.ndarray) -> dict[str, Any]:
    known, senses = vectors[uses.plain], uses.senses[uses.plain]
    centres = sense_centres(known, senses)
    shares, cosine = best_blend(alone, centres)
    # A use in a sentence, fitted the same way, shows how close a mixture can be expected to come.
    in_sentences = [
        best_blend(use, sense_centres(np.delete(known, row, axis=0), np.delete(senses, row)))
        for row, use in enumerate(known)
    ]
    return {
        "cosines": rounded(centres @ alone, 3),
        "between_centres": rounded(centres[0] @ centres[1], 3),
        "shares": rounded(shares, 3),
        "blend": rounded(cosine, 3),
        "sentence_blend": rounded(np.mean([cosine for _, cosine in in_sentences]), 3),
        "sentence_share": rounded(np.mean([shares.max() for shares, _ in in_sentences]), 3),
    }


def _map(uses: Uses, vectors: np.ndarray, alone: np.ndarray) -> dict[str, Any]:
    rows = np.flatnonzero(uses.plain)
    index = make_index(np.vstack([alone, vectors[rows]]))
    points = describe_points(
        index,
        [uses.word, *(uses.sentences[row] for row in rows)],
        ["the word alone", *(uses.names[sense] for sense in uses.senses[rows])],
    )
    layout = make_layout(index, points, "pca", positive=[len(rows), 0])
    return map_set("MiniLM", points, [faceted(layout, term=uses.word)])
