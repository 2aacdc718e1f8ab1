"""Time the vector readers beside gensim's loader, and measure the memory that a very large file takes.

python tests/benchmarks/readers.py --data DIR [--large]
"""

import argparse
import multiprocessing
import shutil
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from isal import igzip

from flatwords.io.read import read_source
from flatwords.io.selection import select_words
from flatwords.io.sources import find_files, resolve_source
from flatwords.io.survey import survey
from flatwords.io.unpack import open_unpacked
from flatwords.io.wordlist import WordList

PICKED = 140
LARGE_ROWS, LARGE_DIMS = 3_000_000, 300


def read_vectors(path):
    source = resolve_source(str(path), path.parent)
    return read_source(source, find_files(source, None))


def cpu_seconds(work, repeats):
    def once():
        start = time.process_time()
        work()
        return time.process_time() - start

    return min(once() for _ in range(repeats))


def opened(path, labels=None):
    source = resolve_source(str(path), Path(), labels and str(labels))
    return source, find_files(source, None)


def spread_over(words):
    """Pick a list that includes the last word, so that the whole file has to be passed over."""
    return WordList(tuple(words[at] for at in np.linspace(0, len(words) - 1, PICKED, dtype=int)))


def compare_formats(published, folder):
    import pandas as pd
    from gensim.models import KeyedVectors

    with open_unpacked(published) as stream, (folder / "v.txt").open("wb") as plain:
        shutil.copyfileobj(stream, plain)
    with (folder / "v.txt").open("rb") as plain, igzip.open(folder / "v.txt.gz", "wb") as packed:
        shutil.copyfileobj(plain, packed)
    vectors = read_vectors(folder / "v.txt")
    keyed = KeyedVectors(vectors.matrix.shape[1])
    keyed.add_vectors(vectors.words, vectors.matrix)
    keyed.save_word2vec_format(str(folder / "v.bin"), binary=True)
    with (folder / "v.txt").open("rb") as plain, (folder / "v.csv").open("wb") as table:
        table.writelines(line.replace(b",", b"").replace(b" ", b",") for line in list(plain)[1:])
    pd.DataFrame({"word": vectors.words, "vector": list(vectors.matrix)}).to_parquet(folder / "v.parquet")
    lists = pd.DataFrame({"word": vectors.words, "vector": vectors.matrix.astype(float).round(7).tolist()})
    lists.to_csv(folder / "lists.csv", index=False)
    np.save(folder / "v.npy", vectors.matrix)
    (folder / "v.labels.txt").write_text("\n".join(vectors.words), "utf-8")

    word_list = spread_over(vectors.words)
    print(f"{'CPU seconds':12}{'gensim':>8}{'whole':>8}{'':7}{f'pick {PICKED}':>9}")
    for name in ("v.txt", "v.txt.gz", "v.bin", "v.csv", "lists.csv", "v.parquet", "v.npy"):
        path = folder / name
        whole = cpu_seconds(partial(read_vectors, path), 3)
        pick = cpu_seconds(partial(select_words, *opened(path), word_list), 3)
        if name in ("v.txt", "v.txt.gz", "v.bin"):
            peer = cpu_seconds(partial(KeyedVectors.load_word2vec_format, str(path), binary="bin" in name), 1)
            print(f"{name:12}{peer:8.2f}{whole:8.2f}{peer / whole:6.1f}x{pick:9.3f}{peer / pick:6.0f}x")
        else:
            print(f"{name:12}{'':8}{whole:8.2f}{'':7}{pick:9.3f}")


def large_word(row):
    return f"some_word_{row}"


def write_large(path, binary):
    """Every row has the same numbers, so that gigabytes pack into a few megabytes of disk."""
    vector = np.random.default_rng(0).normal(0, 0.1, LARGE_DIMS).astype("<f4")
    numbers = vector.tobytes() if binary else " ".join(f"{number:.4f}" for number in vector).encode()
    with igzip.open(path, "wb", 1) as file:
        file.write(b"%d %d\n" % (LARGE_ROWS, LARGE_DIMS))
        for start in range(0, LARGE_ROWS, 1000):
            rows = range(start, start + 1000)
            file.write(b"".join(b"%s %s\n" % (large_word(row).encode(), numbers) for row in rows))


def measure_large(path, job):
    wanted = map(large_word, np.linspace(0, LARGE_ROWS - 1, PICKED - 1, dtype=int))
    word_list = WordList((*wanted, "absent"))  # A missing word sends the search through every spelling.
    work = (
        partial(select_words, *opened(path), word_list) if job == "pick" else partial(survey, *opened(path))
    )
    seconds = cpu_seconds(work, 1)
    # Linux only. getrusage would report the peak of the parent process too.
    peak_kb = int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])
    return f"{path.name:14}{job:8}{seconds:6.1f} s{peak_kb / 1000:6.0f} MB"


def stream_large(folder):
    for name, jobs in (("large.txt.gz", ["pick"]), ("large.bin.gz", ["pick", "inspect"])):
        write_large(folder / name, binary="bin" in name)
        for job in jobs:
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
                print(fresh.submit(measure_large, folder / name, job).result())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="a folder that holds the Word2Vec sample")
    parser.add_argument("--large", action="store_true", help="stream 3 million rows of 300 numbers instead")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.large:
            stream_large(Path(folder))
        elif files := find_files(resolve_source("word2vec", Path()), arguments.data):
            compare_formats(files[0], Path(folder))
        else:
            parser.error("the Word2Vec sample is neither in --data nor in the cache")


if __name__ == "__main__":
    main()
