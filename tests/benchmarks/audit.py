"""Time `flatwords.audit` beside ZADU, on the same scores of the same layout.

python tests/benchmarks/audit.py --data DIR --peers PYTHON [--rows 5000] [--runs 2]

DIR holds banking77.csv.gz. PYTHON is the interpreter of another environment, which has zadu.
Each run is a new process. The clock starts after the imports, and the best run counts.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2] / "site_src"
sys.path[:1] = [str(SOURCE)]

import numpy as np  # noqa: E402
import pandas as pd  # noqa: E402

import flatwords  # noqa: E402
from flatwords.embed.models import default_model  # noqa: E402
from flatwords.embed.sentences import embed_texts  # noqa: E402
from flatwords.metrics.describe import find_clusters  # noqa: E402
from flatwords.neighbours import make_index  # noqa: E402

START = """
import json, sys, time, numpy as np
given = dict(np.load(sys.argv[1]))
vectors, coords, groups = given["vectors"], given["coords"], given["groups"]
times = {}
def start():
    global started
    started = time.process_time(), time.perf_counter()
def lap(name):
    times[name] = time.process_time() - started[0], time.perf_counter() - started[1]
"""

OURS = """
from flatwords import audit
start()
result = audit(vectors, coords, labels=given["texts"], groups=groups)
scores = result.scores
lap("scores")
repr(result), result.points, result.topics
lap("with verdict, points and topics")
result._repr_html_()
lap("with the live map")
print(json.dumps([times, scores]))
"""

# ZADU is given the k-means clusters and the metric, which Flatwords has to find.
PEER = """
from zadu.zadu import ZADU
sizes, count = (1, 5, 10, 20, 30), len(vectors)
fidelity = [{"id": "tnc", "params": {"k": 10}}, {"id": "srho"}, *({"id": "lcmc", "params": {"k": k}} for k in sizes)]
separation = [
    {"id": "nh", "params": {"k": 10}},
    *({"id": "ivm", "params": {"measure": name}} for name in ("silhouette", "davies_bouldin")),
]
ZADU(fidelity + separation, vectors[:500]).measure(coords[:500], groups[:500])  # Anything compiled is not timed.
start()
ranks, pairs, *rest = ZADU(fidelity + separation, vectors).measure(coords, groups)
by_cluster = ZADU(separation, vectors).measure(coords, given["clusters"])
lap("scores")
scores = ranks | {"distance_correlation": pairs["spearman_rho"]}
scores |= {f"kept_{k}": found["lcmc"] + k / (count - 1) for k, found in zip(sizes, rest)}
for ending, found in (("groups", rest[len(sizes):]), ("kmeans", by_cluster)):
    for name, one in zip(("consistency", "silhouette", "davies_bouldin"), found):
        (scores[f"{name}_{ending}"],) = one.values()
print(json.dumps([times, {name: float(value) for name, value in scores.items()}]))
"""


def best(executable, program, inputs, runs):
    """Return the least (CPU, wall) seconds up to each step, and the scores."""
    command, variables = [executable, "-c", START + program, inputs], os.environ | {"PYTHONPATH": str(SOURCE)}
    done = [json.loads(subprocess.check_output(command, env=variables)) for _ in range(runs)]
    return {step: np.min([times[step] for times, _ in done], axis=0) for step in done[0][0]}, done[0][1]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--peers", required=True)
    parser.add_argument("--rows", type=int, default=5000)
    parser.add_argument("--runs", type=int, default=2)
    options = parser.parse_args()
    table = pd.read_csv(options.data / "banking77.csv.gz").sample(options.rows, random_state=0)
    # These have unit length, so ZADU's Euclidean distance ranks them as the cosine does.
    vectors = embed_texts(table.text.tolist(), default_model("en"))
    with tempfile.TemporaryDirectory() as folder:
        inputs = Path(folder) / "inputs.npz"
        np.savez(
            inputs,
            vectors=vectors,
            coords=flatwords.project(vectors, "tsne"),
            groups=pd.factorize(table.category)[0],
            clusters=find_clusters(make_index(vectors), table.category.tolist()),
            texts=np.array(table.text, dtype=str),
        )
        ours, scores = best(sys.executable, OURS, inputs, options.runs)
        peer, peer_scores = best(options.peers, PEER, inputs, options.runs)
    print(
        "| Work | CPU s | Wall s | Share of ZADU's CPU | Share of its wall time |\n| --- | --- | --- | --- | --- |"
    )
    for work, seconds in {
        "ZADU: scores": peer["scores"],
        **{f"audit: {step}": ours[step] for step in ours},
    }.items():
        cells = [f"{value:.2f}" for value in (*seconds, *(seconds / peer["scores"]))]
        print("|", " | ".join([work, *cells]), "|")
    gaps = {name: abs(scores[name] - value) for name, value in peer_scores.items()}
    widest = max(gaps, key=gaps.get)
    print(f"\nThe {len(gaps)} scores differ by at most {gaps[widest]:.1e} ({widest}).")


if __name__ == "__main__":
    main()
