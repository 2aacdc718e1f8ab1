"""Time Flatwords beside its peers, and print ratios and peak memory.

python tests/benchmarks/run.py --data DIR [SECTION]...
"""

import argparse
import gzip
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from timing import flatwords_command, python, show

import flatwords
from flatwords.io.pinned import read_pinned
from flatwords.io.read import read_source
from flatwords.io.sources import resolve_source

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
SIX = ["pca", "kernel-pca", "tsne", "umap", "lle", "laplacian"]
SCORING = "import sys, numpy as np; saved = np.load(sys.argv[1]); vectors, coords = saved['vectors'], saved['coords']\n"
PROJECTING = "import sys, numpy as np; vectors = np.load(sys.argv[1])\n"


@dataclass
class Bench:
    data: Path
    scratch: Path

    def place(self, name="item"):
        return Path(tempfile.mkdtemp(dir=self.scratch)) / name

    @cached_property
    def vector_file(self):
        path = self.place("word2vec.txt")
        path.write_bytes(gzip.decompress((self.data / "pruned.word2vec.txt.gz").read_bytes()))
        return path

    @cached_property
    def vectors(self):
        return read_source(resolve_source(str(self.vector_file), ROOT), [self.vector_file])

    @cached_property
    def used_cache(self):
        """Flatwords' cache after one report on other vectors, by which time numba has compiled too."""
        cache, folder = self.place(), self.place()
        flatwords_command("new", folder, "--top", 30, FLATWORDS_CACHE=cache)
        flatwords_command("build", folder, FLATWORDS_CACHE=cache)
        return cache

    def word_list(self, count):
        """The sample's words, those frequent in WikiText-2 first."""
        present = set(self.vectors.words)
        frequent = read_pinned(ROOT / "content/models/wikitext-skipgram.npz").words
        words = [
            word
            for word in dict.fromkeys([*frequent, *self.vectors.words])
            if word in present and word.isalpha()
        ]
        path = self.place("words.txt")
        path.write_text("\n".join(words[:count]), encoding="utf-8")
        return path

    def stock(self, words, **environment):
        folder = self.place()
        return python(HERE / "stock.py", self.vector_file, words, folder, **environment), folder

    def starter(self, words, reducers=None, **environment):
        """`new` and `build`, with no saved results."""
        folder = self.place()
        if "FLATWORDS_CACHE" not in environment:
            environment["FLATWORDS_CACHE"] = shutil.copytree(self.used_cache, self.place())
        cost = flatwords_command(
            "new", folder, "--vectors", self.vector_file, "--words", words, **environment
        )
        if reducers:
            path = folder / "content/report.toml"
            text = re.sub(
                r"(?m)^reducers = .*", f"reducers = {json.dumps(reducers)}", path.read_text("utf-8")
            )
            path.write_text(text, "utf-8")
        return cost + flatwords_command("build", folder, **environment), folder

    def our_report(self, *left_out):
        folder = self.place()
        shutil.copytree(ROOT / "content", folder / "content", ignore=shutil.ignore_patterns(*left_out))
        return folder


def starter(bench):
    for count in (140, 1000, 4500):
        words = bench.word_list(count)
        stock, theirs = bench.stock(words)
        show(f"The starter report, {count:,} words", bench.starter(words)[0], stock)
        cost, ours = bench.starter(words, SIX)
        show(f"The same six reducers, {count:,} words", cost, stock, _points_ahead(ours, theirs))


def _points_ahead(ours, theirs):
    stock = np.load(theirs / "maps.npz")
    remarks = []
    for name in SIX:
        (path,) = ours.glob(f"output/data/maps/*.{name}.2d.*")
        kept = json.loads(path.read_bytes())["scores"].get("kept_10")
        try:
            default = flatwords.score(stock["vectors"], stock[name])["kept_10"]
            remarks.append(f"{name} " + ("failed" if kept is None else f"{100 * (kept - default):+.1f}"))
        except flatwords.FlatwordsError:
            remarks.append(f"{name}: stock collapsed")
    return "Points of neighbours kept over stock: " + ", ".join(remarks)


def first_run(bench):
    words = bench.word_list(140)
    stock, _ = bench.stock(words, NUMBA_CACHE_DIR=bench.place())
    show(
        "The first run, while numba compiles",
        bench.starter(words, NUMBA_CACHE_DIR=bench.place(), FLATWORDS_CACHE=bench.place())[0],
        stock,
    )


def rebuild(bench):
    folder, cache = bench.our_report(), bench.place()
    show("The full report, from saved results", flatwords_command("build", folder, FLATWORDS_CACHE=cache))
    show("Unchanged rebuild", flatwords_command("build", folder, FLATWORDS_CACHE=cache))
    with next(folder.glob("content/chapters/*scoreboard.md")).open("a") as chapter:
        chapter.write("\nOne more sentence.\n")
    show("Rebuild after a prose edit", flatwords_command("build", folder, FLATWORDS_CACHE=cache))
    show("`flatwords --help`", flatwords_command("--help"))
    show("`import flatwords`", python("-c", "import flatwords"))


def score(bench):
    for count in (300, 10_000):
        vectors, saved = bench.vectors.matrix[-count:], bench.place("case.npz")
        np.savez(saved, vectors=vectors, coords=flatwords.project(vectors, "pca"))
        ours = SCORING + "import flatwords; flatwords.score(vectors, coords, np.arange(len(coords)) % 10)"
        peer = (
            SCORING
            + "from sklearn.manifold import trustworthiness; trustworthiness(vectors, coords, n_neighbors=10)"
        )
        show(
            f"`score`, {count:,} words, against trustworthiness alone",
            python("-c", ours, saved),
            python("-c", peer, saved),
        )


def project(bench):
    peers = {
        "pca": "from sklearn.decomposition import PCA; reducer = PCA(2)",
        "tsne": "from sklearn.manifold import TSNE; reducer = TSNE()",
        "umap": "from umap import UMAP; reducer = UMAP()",
    }
    for count in (300, 6000):
        saved = bench.place("vectors.npy")
        np.save(saved, bench.vectors.matrix[-count:])
        for name, peer in peers.items():
            show(
                f"`project`, {name}, {count:,} words",
                python("-c", f"{PROJECTING}import flatwords; flatwords.project(vectors, '{name}')", saved),
                python("-c", f"{PROJECTING}{peer}; reducer.fit_transform(vectors)", saved),
            )


def scale(bench):
    small, large = (bench.starter(bench.word_list(count))[0] for count in (2000, 20_000))
    show("The starter report, 2,000 words", small)
    show(
        "The starter report, 20,000 words", large, remark=f"{large.seconds / small.seconds:.1f} times as long"
    )


def recompute(bench):
    folder = bench.our_report("results")
    show(
        "The full report, recomputed",
        flatwords_command("build", folder, "--data", bench.data, FLATWORDS_CACHE=bench.place()),
    )


def commands(bench):
    for title, source in (
        ("a 2,749-word model", ROOT / "content/models/inaugural.npz"),
        ("the Word2Vec sample", bench.vector_file),
    ):
        show(f"`inspect --near`, {title}", flatwords_command("inspect", source, "--near", "war"))
    for title, text in (
        ("the inaugural addresses", ROOT / "content/texts/inaugural.tar.gz"),
        ("WikiText-2", "wikitext-2"),
    ):
        show(
            f"`train`, {title}",
            flatwords_command("train", text, "--data", bench.data, "--output", bench.place("model.npz")),
        )


SECTIONS = {
    work.__name__.replace("_", "-"): work
    for work in (starter, first_run, rebuild, score, project, scale, recompute, commands)
}
# These print tables of their own, and take options of their own when run directly.
SCRIPTS = {"readers": True, "browser": False, "explorer": False, "serve": False, "faithful": True}


def main():
    every = [*SECTIONS, *SCRIPTS]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="a folder with the published vector files")
    parser.add_argument(
        "sections", nargs="*", metavar="SECTION", help=f"any of: {', '.join(every)} (default: all)"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(every):
        parser.error(f"unknown section: {', '.join(unknown)}")
    print(
        f"{os.cpu_count()} cores\n\n| Work | Flatwords | Peer | Times faster | |\n| --- | --- | --- | --- | --- |"
    )
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments.data.resolve(), Path(scratch))
        for name in arguments.sections or every:
            if name in SECTIONS:
                SECTIONS[name](bench)
            else:
                options = ["--data", bench.data] if SCRIPTS[name] else []
                subprocess.run([sys.executable, HERE / f"{name}.py", *options], check=True)


if __name__ == "__main__":
    main()
