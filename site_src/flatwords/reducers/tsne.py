"""t-SNE (van der Maaten and Hinton 2008), run by openTSNE on the shared neighbour search."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from openTSNE import TSNEEmbedding, affinity, initialization
from openTSNE.nearest_neighbors import PrecomputedNeighbors

from flatwords.neighbours import NeighbourIndex
from flatwords.reducers import pca

EXAGGERATED_STEPS = 250
EXAGGERATION = 12
EXACT_FROM, GRID_FROM = 500, 10_000


def fit(
    index: NeighbourIndex, dims: int, seed: int, *, perplexity: float, max_iter: int, angle: float, init: str
) -> np.ndarray:
    """Return the map after `max_iter` steps, of which the first 250 are exaggerated."""
    embedding = start(index, dims, seed, perplexity=perplexity, angle=angle, init=init)
    *_, (_, coords) = descend(embedding, [max_iter])
    return coords


def start(
    index: NeighbourIndex, dims: int, seed: int, *, perplexity: float, angle: float, init: str
) -> TSNEEmbedding:
    """Return the embedding before its first step, with its affinities and gradient method set."""
    neighbours, distances = neighbours_in_reach(index, perplexity)
    search = PrecomputedNeighbors(neighbours.astype(np.int64), distances.astype(np.float64))
    affinities = affinity.PerplexityBasedNN(knn_index=search, perplexity=perplexity, n_jobs=1)
    if init == "random":
        coords = initialization.random(len(index), dims, random_state=seed)
    else:
        # The jitter is what lets the seed matter with this start.
        coords = initialization.jitter(initialization.rescale(pca.fit(index, dims, seed)), random_state=seed)
    method = _gradient_method(len(index), dims)
    return TSNEEmbedding(
        coords, affinities, negative_gradient_method=method, theta=angle, n_jobs=1, random_state=seed
    )


def _gradient_method(count: int, dims: int) -> Any:
    """Pick the quickest gradient. For a small map, importing Numba would cost more than the exact one saves."""
    if dims != 2 or count < EXACT_FROM:
        return "bh"
    if count >= GRID_FROM:
        return "fft"
    from flatwords.reducers.tsne_exact import exact_objective

    return exact_objective


def descend(embedding: TSNEEmbedding, stops: list[int]) -> Iterator[tuple[int, np.ndarray]]:
    """Optimise in place, and yield the coordinates after each of the given numbers of steps."""
    done = 0
    for stop in sorted({*stops, min(EXAGGERATED_STEPS, max(stops))}):
        if stop > done:
            early = stop <= EXAGGERATED_STEPS
            embedding.optimize(
                stop - done, exaggeration=EXAGGERATION if early else None, momentum=0.8, inplace=True
            )
            done = stop
        if stop in stops:
            yield stop, np.array(embedding)


def neighbours_in_reach(index: NeighbourIndex, perplexity: float) -> tuple[np.ndarray, np.ndarray]:
    """Beyond three times the perplexity, neighbours weigh next to nothing (van der Maaten 2014)."""
    return index.nearest(min(len(index) - 1, int(3 * perplexity)))
