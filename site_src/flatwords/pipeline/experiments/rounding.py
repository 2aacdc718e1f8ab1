"""What rounding the explorer's vectors costs on Google's analogy test, at several numbers of bits."""

from typing import Any

import numpy as np

from flatwords.analysis.analogies import find_questions
from flatwords.analysis.quantise import agreement, best_answers, bits_for, quantise
from flatwords.io.simlex import analogy_questions
from flatwords.metrics.describe import rounded
from flatwords.neighbours import unit_rows
from flatwords.pipeline.context import ExperimentContext


def run(lab: ExperimentContext, *, bits: list[int]) -> dict[str, Any]:
    """Each space is paired with the word set in the same place."""
    kinds = analogy_questions().values()
    published, rows = {}, []
    for space, words in zip(lab.declared.spaces, lab.declared.words, strict=True):
        selection = lab.select(space, words)
        exact = unit_rows(selection.matrix)
        questions = np.concatenate([find_questions(selection.words, kind) for kind in kinds])
        answers = best_answers(exact, questions)
        used = bits_for(*exact.shape)
        for count in sorted({*bits, used}):
            rough = quantise(exact, count).restored()
            row = {
                "space": lab.title(space),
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
