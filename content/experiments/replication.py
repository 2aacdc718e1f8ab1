"""The facts that a replication of the inaugural lesson needs beside its maps."""

from typing import Any

import numpy as np

from flatwords.experiments import (
    NEIGHBOURS,
    ExperimentContext,
    make_index,
    rounded,
    share_kept,
    shared_counts,
    unit_rows,
)

from .helpers.named_rows import named_rows
from .maths.variance import variance_shares

SHOWN = 5


def run(context: ExperimentContext, *, anchors: list[str], pairs: list[tuple[str, str]]) -> dict[str, Any]:
    """Reads a model and its retraining, one word set, and maps of it with t-SNE under two seeds."""
    space, retrained = context.declared.spaces
    plotted = context.select(space, context.declared.words[0])
    first, second = (
        one.layout for one in context.maps(context.declared.maps[0]) if one.layout["reducer"] == "tsne"
    )
    again = context.vectors(retrained)
    rows = named_rows(again.words, plotted.words, f"the words of [spaces.{retrained}]")
    before, after = (make_index(matrix).neighbours for matrix in (plotted.matrix, again.matrix[rows]))
    return {
        "frequent": [
            {"word": word, "count": count}
            for word, count in zip(plotted.words, plotted.counts or [], strict=True)
        ],
        "variance": rounded(variance_shares(unit_rows(plotted.matrix))),
        "seed_with_seed": rounded(
            share_kept(np.array(first["nearest"]), np.array(second["nearest"]), NEIGHBOURS)
        ),
        "model_with_model": rounded(share_kept(before, after, NEIGHBOURS)),
        "retrained": [
            {
                "word": plotted.words[row],
                "before": [plotted.words[other] for other in before[row, :SHOWN]],
                "after": [plotted.words[other] for other in after[row, :SHOWN]],
                "shared": int(shared_counts(before[[row], :NEIGHBOURS], after[[row], :NEIGHBOURS])[0]),
            }
            for row in named_rows(plotted.words, anchors, "its words")
        ],
        "pairs": [_rate(context, space, plotted.words, *pair) for pair in pairs],
    }


def _rate(
    context: ExperimentContext, space: str, plotted: list[str], word: str, other: str
) -> dict[str, Any]:
    """How near one word is to another, and its place among that word's neighbours on the map's word list."""
    vectors = context.vectors(space)
    rivals = [name for name in plotted if name not in (word, other)]
    rows = named_rows(vectors.words, [word, other, *rivals], f"the words of [spaces.{space}]")
    unit = unit_rows(vectors.matrix[rows])
    cosines = unit[1:] @ unit[0]
    return {
        "word": word,
        "other": other,
        "cosine": rounded(cosines[0]),
        "rank": int((cosines >= cosines[0]).sum()),
    }
