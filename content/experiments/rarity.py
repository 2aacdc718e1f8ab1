"""What a space's first principal component has to do with a word's place in its frequency-ordered vocabulary."""

from typing import Any

import numpy as np

from flatwords.experiments import (
    ExperimentContext,
    describe_points,
    faceted,
    make_index,
    make_layout,
    map_set,
    rounded,
)

from .helpers.lexicon import read_lexicon
from .maths import isotropy
from .maths.agreement import rank_correlation
from .maths.variance import principal_directions

BANDS = ("commonest tenth", "in between", "rarer half")


def run(context: ExperimentContext, *, plotted: int = 300, seed: int = 0) -> dict[str, Any]:
    """The maps show a sample of so many `plotted` words, with the component and without it."""
    space = context.declared.spaces[0]
    lexicon, vectors = read_lexicon(context, space), context.vectors(space)
    # The spectrum is that of the rows as they are stored, and their lengths carry some of the frequency.
    stored = vectors.matrix[[word in lexicon.row_of for word in vectors.words]]
    count = len(lexicon.words)
    centred = stored - stored.mean(axis=0)
    along = centred @ principal_directions(centred)[0]
    correlation = float(rank_correlation(along, np.arange(count)))
    tenths = np.array_split(lexicon.units, 10)

    # Equally many from each band, or the commonest words would hardly show.
    bands = np.split(np.arange(count), [count // 10, count // 2])
    random = np.random.default_rng(seed)
    drawn = [np.sort(random.permutation(band)[: plotted // len(bands)]) for band in bands]
    groups = [name for name, rows in zip(BANDS, drawn, strict=True) for _ in rows]
    sample = np.concatenate(drawn)
    maps = []
    for top, units in zip(("Kept", "Removed"), isotropy.all_but_the_top(stored, [0, 1]), strict=True):
        index = make_index(units[sample])
        points = describe_points(index, [lexicon.words[row] for row in sample], groups)
        maps.append(map_set(lexicon.title, points, [faceted(make_layout(index, points, "pca"), top=top)]))
    return {
        "words": count,
        "correlation": rounded(abs(correlation)),
        "common_end": [lexicon.words[row] for row in np.argsort(along * np.sign(correlation))[:3]],
        "commonest_cosine": rounded(isotropy.mean_cosine(tenths[0])),
        "rarest_cosine": rounded(isotropy.mean_cosine(tenths[-1])),
        "maps": maps,
    }
