"""Word arithmetic in several spaces: a few worked sums, and the whole of Google's analogy test."""

from typing import Any

import numpy as np

from flatwords.experiments import ExperimentContext, FlatwordsError, rounded, unit_rows
from flatwords.experiments.language import analogy_questions, answer_questions, find_questions, is_whole_word

from .helpers.named_rows import named_rows
from .maths.analogies import nearest_to_sum
from .maths.isotropy import centred_units

ANSWERS_SHOWN = 6
RULES = ("allowed", "barred", "no_sum")


def run(context: ExperimentContext, *, sums: list[list[str]], trimmed: dict[str, int]) -> dict[str, Any]:
    """Each of `sums` is four words, as in a question, and is worked in the first space.

    A space named in `trimmed` is cut to its first so many whole words and centred, as a table of tokens needs.
    """
    kinds = analogy_questions()
    spaces, worked = {}, []
    for space in context.declared.spaces:
        words, units = _prepare(context, space, trimmed.get(space))
        marks = {kind: _mark(units, find_questions(words, questions)) for kind, questions in kinds.items()}
        asked = {kind: len(questions) for kind, questions in kinds.items()}
        spaces[space] = {
            "title": context.title(space),
            "words": len(words),
            "kinds": [{"kind": kind, **_shares(marks[kind], asked[kind])} for kind in kinds],
            **_shares(
                {
                    name: np.concatenate([one[name] for one in marks.values()])
                    for name in next(iter(marks.values()))
                },
                sum(asked.values()),
            ),
        }
        if space == context.declared.spaces[0]:
            worked = [_work(words, units, question, context.blocked) for question in sums]
    return {
        "spaces": spaces,
        "sums": worked,
        "space_rows": [
            {"space": one["title"], "rule": rule, "right": one[rule], "covered": one["covered"]}
            for one in spaces.values()
            for rule in RULES
        ],
        "kind_rows": [
            {"space": one["title"], **kind} for one in spaces.values() for kind in one.pop("kinds")
        ],
        "sum_rows": [
            {"sum": one["sum"], "rule": rule, "hoped_for": answer["word"] == one["question"][3], **answer}
            for one in worked
            for rule in RULES
            for answer in one[rule]
        ],
    }


def _prepare(context: ExperimentContext, space: str, first: int | None) -> tuple[list[str], np.ndarray]:
    vectors = context.vectors(space)
    if first is None:
        return vectors.words, unit_rows(vectors.matrix)
    rows = [row for row, word in enumerate(vectors.words) if is_whole_word(word)][:first]
    return [vectors.words[row] for row in rows], centred_units(vectors.matrix[rows])


def _mark(units: np.ndarray, questions: np.ndarray) -> dict[str, np.ndarray]:
    answers = answer_questions(units, questions)
    return {
        "barred": answers.barred == questions[:, 3],
        "allowed": answers.allowed == questions[:, 3],
        "no_sum": answers.no_sum == questions[:, 3],
        "echoed": (answers.allowed[:, None] == questions[:, :3]).any(axis=1),
    }


def _shares(marks: dict[str, np.ndarray], asked: int) -> dict[str, Any]:
    covered = len(marks["barred"])
    shares = {name: rounded(right.mean()) if covered else None for name, right in marks.items()}
    return {"questions": asked, "covered": covered, "coverage": rounded(covered / asked), **shares}


def _work(
    words: list[str], units: np.ndarray, question: list[str], blocked: frozenset[str]
) -> dict[str, Any]:
    if len(question) != 4:
        raise FlatwordsError(f'Each of its "sums" must be four words, but {question} is not.')
    a, b, c, _ = named_rows(words, question, "the words of its first space")

    def answers(plus: list[int], minus: list[int], barred: bool) -> list[dict[str, Any]]:
        rows, cosines = nearest_to_sum(units, plus, minus, barred=barred, count=len(words))
        shown = [place for place, row in enumerate(rows) if words[row].casefold() not in blocked][
            :ANSWERS_SHOWN
        ]
        return [{"word": words[rows[place]], "cosine": rounded(cosines[place])} for place in shown]

    return {
        "sum": f"{words[c]} − {words[a]} + {words[b]}",
        "question": question,
        "allowed": answers([b, c], [a], barred=False),
        "barred": answers([b, c], [a], barred=True),
        "no_sum": answers([c], [], barred=True),
    }
