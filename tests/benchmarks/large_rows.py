"""Real rows for benchmarks of large maps, saved as NAME.npy (vectors) and NAME.csv (a column `text`).

python tests/benchmarks/large_rows.py --data DIR --output texts-100k
python tests/benchmarks/large_rows.py --data DIR --output windows-1m --windows 1000000
"""

import argparse
import gzip
import re
from pathlib import Path

import numpy as np
import pandas as pd

from flatwords.embed.models import default_model, pin_model
from flatwords.embed.sentences import embed_texts
from flatwords.neighbours import unit_rows

WINDOW = 12
"""Words in a window. A million windows start at every other word, so each overlaps ten others."""


def wikitext(data):
    """WikiText-2's paragraphs, without headings and markup."""
    with gzip.open(data / "wiki.train.tokens.gz", "rt", encoding="utf-8") as lines:
        return [re.sub(r" @(.)@ ", r"\1", line.strip()) for line in lines if not line.startswith(" =")]


def texts(data, count, threads=None):
    """Distinct texts and their vectors, shuffled: bank questions, news items, and Wikipedia's sentences."""
    news = pd.read_csv(data / "ag-news-test.csv.gz")
    sentences = (
        one for text in wikitext(data) for one in re.split(r"(?<= [.?!]) ", text.replace("<unk> ", ""))
    )
    found = [
        *(one for one in sentences if len(one.split()) > 3),
        *pd.read_csv(data / "banking77.csv.gz")["text"],
        *news["title"],
        *news["description"],
    ]
    found = list(dict.fromkeys(found))
    chosen = np.sort(np.random.default_rng(0).permutation(len(found))[:count])
    vectors = embed_texts([found[row] for row in chosen], pin_model(default_model()), threads=threads)
    order = np.random.default_rng(0).permutation(len(chosen))
    return [found[row] for row in chosen[order]], vectors[order]


def windows(data, count, threads=None):
    """Overlapping windows of WikiText-2, each the mean of its words' vectors, with frequent words weighed down."""
    words = np.array(re.findall(r"\w+", " ".join(wikitext(data)).replace("<unk>", "")), dtype=object)
    ids, vocabulary = pd.factorize(pd.Series(words).str.lower())
    table = embed_texts(vocabulary.tolist(), pin_model(default_model()), threads=threads)
    table = (table - table.mean(axis=0)) * (1e-3 / (1e-3 + np.bincount(ids) / len(ids)))[:, None].astype("f4")
    starts = np.linspace(0, len(words) - WINDOW, 1_000_000).astype(int)[:count]
    vectors = np.zeros((count, table.shape[1]), np.float32)
    for first in range(0, count, 10_000):
        block = slice(first, first + 10_000)
        vectors[block] = unit_rows(table[ids[starts[block, None] + np.arange(WINDOW)]].mean(axis=1))
    return [" ".join(words[start : start + WINDOW]) for start in starts], vectors


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds the texts")
    parser.add_argument("--output", type=Path, required=True, metavar="NAME")
    parser.add_argument(
        "--windows", type=int, metavar="ROWS", help="up to a million, in place of 100,000 texts"
    )
    parser.add_argument("--threads", type=int)
    arguments = parser.parse_args()
    make = windows if arguments.windows else texts
    labels, matrix = make(arguments.data, arguments.windows or 100_000, arguments.threads)
    np.save(arguments.output.with_suffix(".npy"), matrix)
    pd.DataFrame({"text": labels}).to_csv(arguments.output.with_suffix(".csv"), index=False)
    print(f"{len(matrix):,} rows of {matrix.shape[1]}")
