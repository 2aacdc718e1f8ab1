"""The usual way to name groups of texts, and how many rows two groupings put differently."""

from collections.abc import Collection, Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer
from sklearn.metrics.cluster import contingency_matrix

FEWEST_TEXTS = 4


def telling_words(
    texts: Sequence[str], groups: np.ndarray, count: int, barred: Collection[str] = ()
) -> list[list[str]]:
    """Return for each group the words that most exceed, in its texts, the count that chance would give them."""
    counter = CountVectorizer(
        binary=True,
        min_df=FEWEST_TEXTS,
        token_pattern="[a-z]{4,}",
        stop_words=[*ENGLISH_STOP_WORDS, *barred],
    )
    holds = counter.fit_transform(texts).toarray()
    found = np.array([holds[groups == group].sum(axis=0) for group in range(groups.max() + 1)])
    expected = np.outer(found.sum(axis=1), found.sum(axis=0)) / found.sum()
    best = np.argsort((expected - found) / np.sqrt(expected + 1), axis=1, kind="stable")[:, :count]
    return counter.get_feature_names_out()[best].tolist()


def share_moved(one: np.ndarray, other: np.ndarray) -> float:
    """The share of rows that change group, once the groups are paired so that it is least. 0 is the same grouping."""
    table = contingency_matrix(one, other)
    return float(1 - table[linear_sum_assignment(table, maximize=True)].sum() / len(one))
