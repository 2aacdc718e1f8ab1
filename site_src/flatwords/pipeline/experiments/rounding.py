"""What rounding the explorer's vectors costs on Google's analogy test, at several numbers of bits."""

from typing import Any

import numpy as np

from flatwords.experiments import ExperimentContext, FlatwordsError
from flatwords.io.simlex import analogy_questions
from flatwords.metrics.analogies import find_questions
from flatwords.metrics.describe import rounded
from flatwords.neighbours import unit_rows
from flatwords.pipeline.quantise import agreement, best_answers, bits_for, quantise


def run(context: ExperimentContext, *, bits: list[int], centre: list[str] | None = None) -> dict[str, Any]:
    """Each space is paired with the word set in the same place. Those in `centre` are centred, as a study can be."""
    if len(context.declared.spaces) != len(context.declared.words):
        raise FlatwordsError('Give as many names in "words" as in "spaces".')
    kinds = analogy_questions().values()
    published, rows = {}, []
    for space, words in zip(context.declared.spaces, context.declared.words, strict=True):
        selection = context.select(space, words)
        exact = unit_rows(
            selection.matrix - (selection.matrix.mean(axis=0) if space in (centre or []) else 0)
        )
        questions = np.concatenate([find_questions(selection.words, kind) for kind in kinds])
        if not len(questions):
            raise FlatwordsError(
                f"[words.{words}] lacks a word of every analogy question. Name a larger set."
            )
        answers = best_answers(exact, questions)
        used = bits_for(*exact.shape)
        for count in sorted({*bits, used}):
            rough = quantise(exact, count).restored()
            row = {
                "space": context.title(space),
                "bits": count,
                "megabytes": rounded(exact.size * count / 8e6, 2),
                "questions": len(questions),
                "analogies": rounded(np.mean(best_answers(rough, questions) == answers)),
                **agreement(exact, rough),
            }
            rows.append(row)
            if count == used:
                published[space] = row | {"full_megabytes": rounded(exact.nbytes / 1e6, 2)}
    return {"published": published, "rows": rows}
