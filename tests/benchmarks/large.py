"""Time and score `faithful` beside UMAP and openTSNE on large sets of rows that it was not tuned on.

python tests/benchmarks/large.py --data DIR [--sets words texts] [--peers umap opentsne] [--growth 10000 ...]

Every method starts from the vectors, is compiled already, and may use all cores. The first run embeds the texts.
"""

import argparse
import time
import tracemalloc
import warnings
from pathlib import Path

import numpy as np
from large_rows import texts, windows

import flatwords
from flatwords.io.read import read_source
from flatwords.io.sources import fetch_files, find_files, resolve_source
from flatwords.metrics import scores
from flatwords.metrics.describe import find_clusters, score_coords
from flatwords.neighbours import make_index, unit_rows
from flatwords.records import EXACT_ROWS
from flatwords.topics.find import find_topics

COLUMNS = ("kept_1", "kept_5", "kept_30", "trustworthiness", "distance_correlation")


def words(data, space, count):
    source = resolve_source(space, Path())
    matrix = read_source(source, find_files(source, data) or fetch_files(source)).matrix
    return unit_rows(np.random.default_rng(0).permutation(matrix)[:count])


SETS = {
    "words": lambda data: words(data, "numberbatch", 40_000),
    "texts": lambda data: texts(data, 100_000)[1],
    "tuning-words": lambda data: words(data, "word2vec", 40_000),
    "windows": lambda data: windows(data, 250_000)[1],
}


def run_faithful(vectors, effort=1):
    return flatwords.project(vectors, "faithful", effort=effort)


def run_umap(vectors, **settings):
    from umap import UMAP

    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        return UMAP(metric="cosine", **settings).fit_transform(vectors)


def run_opentsne(vectors):
    from openTSNE import TSNE

    return TSNE(metric="cosine", n_jobs=-1).fit(vectors)


PEERS = {
    "umap": run_umap,
    # The optimiser that is due to become umap-learn's default.
    "umap-adam": lambda vectors: run_umap(vectors, compatibility_layout=False),
    "opentsne": run_opentsne,
}


def timed(run, *arguments):
    """Return the result, and its seconds on the clock and on all processors."""
    wall, cpu = time.perf_counter(), time.process_time()
    return run(*arguments), time.perf_counter() - wall, time.process_time() - cpu


def show(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def show_head(title, *cells):
    print(f"\n{title}\n")
    show(*cells)
    show(*["---"] * len(cells))


def compare(name, vectors, methods):
    index = make_index(vectors)
    clusters, first = find_clusters(index, None), None
    title = f"{len(vectors):,} {name}. The search's recall is {scores.search_recall(index):.1%}."
    show_head(title, "Method", "Time", "CPU time", "Kept of 10", *COLUMNS, "Kept, time against the first")
    for method, run in methods.items():
        coords, wall, cpu = timed(run, vectors)
        scored = score_coords(index, np.array(coords, np.float64), None, clusters)
        kept = scored.scores["kept"]
        first = first or (kept, wall)
        show(
            method,
            f"{wall:.1f} s",
            f"{cpu:.1f} s",
            f"{kept:.1%} ± {100 * scored.margin:.1f}",
            *(f"{scored.scores[column]:.3f}" for column in COLUMNS),
            f"{kept / first[0]:.2f}x, {wall / first[1]:.2f}x",
        )


def show_growth(vectors, sizes):
    """Each step's time, and the most memory that NumPy and Python held besides the vectors."""
    show_head("Growth", "Rows", "Map", "Scores", "Topics", "CPU time", "Peak memory", "Kept of 10")
    for size in sizes:
        rows = vectors[:size]
        tracemalloc.start()
        coords, *of_map = timed(run_faithful, rows)
        measured, *of_scores = timed(flatwords.score, rows, coords)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        _, *of_topics = timed(find_topics, make_index(rows))
        walls, cpus = zip(of_map, of_scores, of_topics, strict=True)
        times = (f"{seconds:.1f} s" for seconds in (*walls, sum(cpus)))
        show(f"{len(rows):,}", *times, f"{peak / 1e6:.0f} MB", f"{measured['kept']:.1%}")


def compile_all(vectors, peers):
    """Run each method on just enough rows that it takes its approximate search."""
    run_faithful(vectors[: EXACT_ROWS + 1], 0.25)
    for name in peers:
        if name.startswith("umap"):
            PEERS[name](vectors[:4200])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "--data", type=Path, required=True, help="the folder that holds the vectors and texts"
    )
    parser.add_argument("--sets", nargs="*", default=["words", "texts"], choices=SETS)
    parser.add_argument("--peers", nargs="*", default=list(PEERS), choices=PEERS)
    parser.add_argument("--efforts", nargs="*", default=[1], type=float)
    parser.add_argument(
        "--growth", nargs="*", default=[10_000, 25_000, 50_000, 100_000], type=int, metavar="ROWS"
    )
    parser.add_argument("--growth-set", default="texts", choices=SETS)
    arguments = parser.parse_args()
    methods = {name: PEERS[name] for name in arguments.peers}
    for effort in arguments.efforts:
        methods[f"faithful, effort {effort:g}"] = lambda vectors, effort=effort: run_faithful(vectors, effort)

    for name in arguments.sets:
        vectors = SETS[name](arguments.data)
        compile_all(vectors, arguments.peers)
        compare(name, vectors, methods)
    if arguments.growth:
        vectors = SETS[arguments.growth_set](arguments.data)
        compile_all(vectors, [])
        show_growth(vectors, arguments.growth)


if __name__ == "__main__":
    main()
