"""The rows that several spaces share, ranked by how much their neighbours differ."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from flatwords.experiments import (
    FEWEST_WORDS,
    ExperimentContext,
    FlatwordsError,
    NeighbourIndex,
    Selection,
    Title,
    headline_count,
    make_index,
    rounded,
    shared_counts,
)
from flatwords.io.columns import with_role
from flatwords.pipeline.experiments._inputs import only_one
from flatwords.pipeline.experiments._labels import distinct_labels


@dataclass(frozen=True)
class Differences:
    """How the neighbours of the same rows differ between two spaces."""

    first: np.ndarray
    """(n, k) each row's nearest rows in the first space, nearest first."""
    second: np.ndarray
    shared: np.ndarray
    """(n,) how many of the k are in both lists."""
    ranking: np.ndarray
    """The rows, from the one that differs most to the one that differs least."""


def run(
    context: ExperimentContext,
    *,
    listed: Annotated[int, Field(ge=1)] = 500,
    metric: Literal["cosine", "euclidean"] = "cosine",
) -> dict[str, Any]:
    """Compare the first space with the second, and under "others" with each further one.

    Only rows that every space has are used. The `listed` that differ most come with both lists of neighbours.
    "pairs" gives the agreement of every two spaces.
    """
    spaces = context.declared.spaces
    if len(spaces) < 2:
        raise FlatwordsError('Name two or more "spaces" to compare.')
    selections = [context.select(space, only_one(context, "words")) for space in spaces]
    rows = shared_rows(selections)
    titles, count = [context.title(space) for space in spaces], len(rows[0])
    result: dict[str, Any] = {"spaces": titles, "titles": titles[:2], "count": count}
    if count < FEWEST_WORDS:
        return result | {"rows": [], "others": [], "pairs": []}

    first, k = selections[0], headline_count(count)
    words = [first.words[row] for row in rows[0]]
    names = distinct_labels(words, first.labels and [first.labels[row] for row in rows[0]])
    indexes = [make_index(one.matrix[its], metric) for one, its in zip(selections, rows, strict=True)]
    found = {(a, b): differences(indexes[a], indexes[b]) for a, b in combinations(range(len(spaces)), 2)}
    pairs = {
        (a, b): {"titles": [titles[a], titles[b]], "agreement": rounded(one.shared.mean() / k)}
        for (a, b), one in found.items()
    }
    second, *others = (
        pairs[0, other] | _lists(found[0, other], titles[other], words, names, listed)
        for other in range(1, len(spaces))
    )
    chance = rounded(k / (count - 1), 6)
    return result | {"k": k, "chance": chance, **second, "others": others, "pairs": list(pairs.values())}


def shared_rows(selections: Sequence[Selection]) -> list[list[int]]:
    """For each selection, its rows for the things that all of them have, in one order.

    A collection's rows are named only by their position, so shared ids pair them, or else their labels must agree
    too. If the files are in different orders, the labels alone pair the rows, and a label that repeats is paired in
    the order of its uses.
    """
    ids = [column.values for one in selections if one.collection and (column := with_role(one.columns, "id"))]
    if len(ids) == len(selections) and (by_id := _paired(ids))[0]:
        return by_id
    if not all(one.labels for one in selections):
        return _paired([one.words for one in selections])
    by_name = _paired([list(zip(one.words, one.labels or (), strict=True)) for one in selections])
    by_label = _paired([one.labels or () for one in selections])
    return by_label if len(by_label[0]) > len(by_name[0]) else by_name


def _paired(keys: Sequence[Sequence[Hashable]]) -> list[list[int]]:
    tables = []
    for its_keys in keys:
        uses: Counter[Hashable] = Counter()
        table = {}
        for row, key in enumerate(its_keys):
            uses[key] += 1
            table[key, uses[key]] = row
        tables.append(table)
    shared = [key for key in tables[0] if all(key in table for table in tables)]
    return [[table[key] for key in shared] for table in tables]


def differences(first: NeighbourIndex, second: NeighbourIndex) -> Differences:
    """Compare two spaces that have the same rows in the same order. Their dimensions need not agree.

    Among rows that share equally many neighbours, those come first whose neighbours in each space lie
    farthest off in the other.
    """
    k = headline_count(len(first))
    in_first, in_second = first.nearest(k)[0], second.nearest(k)[0]
    shared = shared_counts(in_first, in_second)
    detour = _detour(first, in_first, in_second) + _detour(second, in_second, in_first)
    return Differences(in_first, in_second, shared, np.lexsort((-detour, shared)))


def _detour(index: NeighbourIndex, own: np.ndarray, foreign: np.ndarray) -> np.ndarray:
    """How much farther each row is from its foreign neighbours than from its own, in units of the space's spread."""
    vectors = index.vectors
    to_own, to_foreign = (
        np.mean([np.linalg.norm(vectors - vectors[column], axis=1) for column in rows.T], axis=0)
        for rows in (own, foreign)
    )
    return (to_foreign - to_own) / (np.sqrt(vectors.var(axis=0).sum()) or 1)


def _lists(
    found: Differences, model: Title, words: list[str], names: list[str], listed: int
) -> dict[str, Any]:
    return {
        "ranking": [[words[row], int(found.shared[row])] for row in found.ranking],
        "rows": [
            {
                "model": model,
                "place": place,
                "label": names[row],
                "shared": int(found.shared[row]),
                "first": [names[other] for other in found.first[row]],
                "second": [names[other] for other in found.second[row]],
                "both": [names[other] for other in found.first[row] if other in found.second[row]],
            }
            for place, row in enumerate(found.ranking[:listed], 1)
        ],
    }
