"""DrLIM: a Siamese network that learns a map from pairs (Hadsell, Chopra and LeCun 2006).

Both words of a pair go through one network. The contrastive loss pulls a pair that is alike together,
and pushes any other apart until it is a margin away.
"""

from dataclasses import dataclass

import numpy as np

from flatwords.metrics.pairs import random_partners
from flatwords.neighbours import NeighbourIndex
from flatwords.records import NEIGHBOURS

MARGIN = 1.0
Network = list[np.ndarray]
"""The hidden layer's weights, its biases, and the output's weights. An output bias would move no distance."""


@dataclass(frozen=True)
class Pairs:
    """Training pairs, each marked as alike or not."""

    vectors: np.ndarray
    """(n, d) the words that the pairs are made of."""
    rows: np.ndarray
    """(pairs, 2) rows of `vectors`."""
    alike: np.ndarray
    """(pairs,) booleans."""


def fit(
    index: NeighbourIndex, dims: int, seed: int, *, steps: int, hidden: int, pairs: Pairs | None = None
) -> np.ndarray:
    """Without `pairs`, the network learns from the points' own neighbours, as in the paper."""
    network = train(pairs or neighbour_pairs(index, seed), dims, seed, steps=steps, hidden=hidden)
    return place(network, index.vectors)


def neighbour_pairs(index: NeighbourIndex, seed: int) -> Pairs:
    """Pair each point with its neighbours, and with as many others at random."""
    count = len(index)
    neighbours, _ = index.nearest(min(NEIGHBOURS, (count - 1) // 2))
    firsts = np.repeat(np.arange(count), neighbours.shape[1])
    others = random_partners(firsts, count, np.random.default_rng(seed))
    rows = np.column_stack([np.tile(firsts, 2), np.concatenate([neighbours.ravel(), others])])
    return Pairs(index.vectors, rows, (neighbours[rows[:, 0]] == rows[:, 1:]).any(axis=1))


def place(network: Network, vectors: np.ndarray) -> np.ndarray:
    """Return the network's coordinates for any (n, d) vectors."""
    return _hidden_layer(network, vectors) @ network[2]


def _hidden_layer(network: Network, vectors: np.ndarray) -> np.ndarray:
    return np.tanh(vectors @ network[0] + network[1])


def loss_and_gradient(
    network: Network, left: np.ndarray, right: np.ndarray, alike: np.ndarray
) -> tuple[float, Network]:
    """Return the mean contrastive loss of a batch of pairs, and its gradient for each layer."""
    inputs = np.vstack([left, right])
    hidden = _hidden_layer(network, inputs)
    first, second = np.split(hidden @ network[2], 2)
    gap = first - second
    distance = np.sqrt(np.square(gap).sum(axis=1) + 1e-12)
    # How far each pair is from where it should be: positive if too far apart, negative if too close.
    excess = np.where(alike, distance, np.minimum(distance - MARGIN, 0))
    by_gap = (excess / distance / len(alike))[:, None] * gap
    by_output = np.vstack([by_gap, -by_gap])
    by_hidden = by_output @ network[2].T * (1 - hidden**2)
    return float(np.square(excess).mean() / 2), [
        inputs.T @ by_hidden,
        by_hidden.sum(axis=0),
        hidden.T @ by_output,
    ]


def train(
    pairs: Pairs, dims: int, seed: int, *, steps: int, hidden: int, batch: int = 128, rate: float = 0.005
) -> Network:
    """Minimise the contrastive loss with Adam (Kingma and Ba 2015), on random batches of pairs."""
    random = np.random.default_rng(seed)
    width = pairs.vectors.shape[1]
    start = [
        random.normal(0, 0.3, (width, hidden)),
        np.zeros(hidden),
        random.normal(0, hidden**-0.5, (hidden, dims)),
    ]
    network = [layer.astype(np.float32) for layer in start]
    means = [np.zeros_like(layer) for layer in network]
    squares = [np.zeros_like(layer) for layer in network]
    for step in range(1, steps + 1):
        chosen = random.integers(len(pairs.rows), size=batch)
        left, right = pairs.vectors[pairs.rows[chosen].T]
        _, gradients = loss_and_gradient(network, left, right, pairs.alike[chosen])
        for layer, gradient, mean, square in zip(network, gradients, means, squares, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.001 * (gradient**2 - square)
            layer -= rate / (1 - 0.9**step) * mean / (np.sqrt(square / (1 - 0.999**step)) + 1e-8)
    return network
