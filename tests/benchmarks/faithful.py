"""Score and time `faithful` beside the published reducers, on word sets that it was not tuned on.

python tests/benchmarks/faithful.py --data DIR [--sets glove:1000 ...]
"""

import argparse
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import openTSNE
from pacmap import LocalMAP, PaCMAP
from sklearn.manifold import TSNE
from threadpoolctl import threadpool_limits

import flatwords
from flatwords.io.read import read_source
from flatwords.io.sources import fetch_files, find_files, resolve_source
from flatwords.metrics import scores
from flatwords.neighbours import make_index
from flatwords.reducers import faithful, umap

SETS = [
    # The first 1,000 words of each space served to adjust the weights, so the small sets start after them.
    *(f"{space}:{size}" for size in ("300+2000", "1000+1000") for space in ("numberbatch", "glove", "bert")),
    *("bert:2000", "glove:3000", "numberbatch:5000"),
]
PERPLEXITIES = (8, 15, 30)
LARGEST_K = 30


@dataclass(frozen=True)
class Outcome:
    kept: np.ndarray
    trustworthiness: float
    correlation: float
    seconds: float
    closest: float
    """The smallest gap on the map, as a share of the median gap between a word and its nearest."""


def word_set(data, space, size, skip=0):
    """The most frequent plain words of a space, or a seeded sample if it has no frequency order."""
    source = resolve_source(space, Path())
    files = find_files(source, data) or fetch_files(source)
    vectors = read_source(
        source, files, keep=lambda word: len(word) > 1 and word.isascii() and word.isalpha()
    )
    rows = vectors.matrix if vectors.frequency_order else np.random.default_rng(0).permutation(vectors.matrix)
    index = make_index(rows[skip : skip + size])
    index.nearest(1)  # Search now, so that no clock counts it unasked.
    return index


def run_faithful(index):
    # Its neighbour search is timed too, as t-SNE's is.
    return faithful.fit(make_index(index.vectors), 2, 0)


def run_scikit_learn(index, perplexity):
    return TSNE(perplexity=perplexity, random_state=0).fit_transform(index.vectors)


def run_opentsne(index, perplexity):
    return openTSNE.TSNE(perplexity=perplexity, neighbors="exact", random_state=0).fit(index.vectors)


METHODS = {
    "faithful": run_faithful,
    **{f"scikit-learn t-SNE {one}": partial(run_scikit_learn, perplexity=one) for one in PERPLEXITIES},
    **{f"openTSNE t-SNE {one}": partial(run_opentsne, perplexity=one) for one in PERPLEXITIES},
    "UMAP": lambda index: umap.fit(index, 2, 0, n_neighbors=15, min_dist=0.1),
    "PaCMAP": lambda index: PaCMAP(random_state=0).fit_transform(index.vectors.copy()),
    "LocalMAP": lambda index: LocalMAP(random_state=0).fit_transform(index.vectors.copy()),
}


def measure(name, index):
    started = time.process_time()
    coords = np.array(METHODS[name](index), dtype=np.float64)
    seconds = time.process_time() - started
    shown = scores.map_neighbours(coords, LARGEST_K)
    measured = flatwords.score(index.vectors, coords, metric="cosine")
    gaps = np.linalg.norm(coords - coords[shown[:, 0]], axis=1)
    return Outcome(
        np.array([scores.share_kept(index.neighbours, shown, k) for k in range(1, LARGEST_K + 1)]),
        measured["trustworthiness"],
        measured["distance_correlation"],
        seconds,
        gaps.min() / np.median(gaps),
    )


def show(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def show_head(*cells):
    print()
    show(*cells)
    show(*["---"] * len(cells))


def compare(label, outcomes):
    """Every column sets `faithful` against whichever peer does best in that column."""
    ours = outcomes["faithful"]
    peers = {name: one for name, one in outcomes.items() if one is not ours}
    ratios = ours.kept / np.max([one.kept for one in peers.values()], axis=0)
    trust = max(one.trustworthiness for one in peers.values())
    correlation = max(one.correlation for name, one in peers.items() if "t-SNE" in name)
    seconds = min(one.seconds for name, one in peers.items() if "scikit-learn" in name)
    show(
        label,
        f"{ratios[9]:.3f}x",
        f"{ratios[4]:.3f}x",
        f"{ratios.min():.3f}x at {ratios.argmin() + 1}",
        f"{ours.trustworthiness:.3f} / {trust:.3f}",
        f"{ours.correlation:.3f} / {correlation:.3f}",
        f"{ours.seconds:.1f} s, {ours.seconds / seconds:.2f}x",
        f"{ours.closest:.2f}",
    )


def show_kept(results):
    families = ("faithful", "scikit-learn", "openTSNE", "UMAP", "PaCMAP", "LocalMAP")
    show_head("Kept of 10", *families)
    for label, outcomes in results.items():
        best = [
            max(one.kept[9] for name, one in outcomes.items() if name.startswith(kin)) for kin in families
        ]
        show(label, *(f"{share:.1%}" for share in best))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, help="the folder that holds the vector files")
    parser.add_argument("--sets", nargs="*", default=SETS, metavar="SPACE:WORDS[+SKIP]")
    arguments = parser.parse_args()
    run_faithful(make_index(np.eye(40)))  # Compile before the clock starts.

    show_head("Set", "k = 10", "k = 5", "Worst k", "Trustworthiness", "Correlation", "Time", "Closest pair")
    results = {}
    for choice in arguments.sets:
        space, _, size = choice.rpartition(":")
        index = word_set(arguments.data, space, *map(int, size.split("+")))
        label = f"{space}, {len(index):,}"
        results[label] = {name: measure(name, index) for name in METHODS}
        compare(label, results[label])
    show_kept(results)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
