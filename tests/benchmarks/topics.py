"""Compare Flatwords's topics, and its whole job on texts, with BERTopic, EVoC and DataMapPlot.

python tests/benchmarks/topics.py agreement --data DIR [--peers PYTHON]     with people's categories
python tests/benchmarks/topics.py cost --data DIR --peers PYTHON            from a CSV file to a finished page

PYTHON is the interpreter of another environment, which has sentence-transformers, bertopic, evoc and datamapplot.
`--sets` chooses among the text sets, `--rows` takes a sample of each, and `--german-model` names a folder to use
for the German one. The target for `cost` is half the peers' time, in less memory.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_mutual_info_score

HERE = Path(__file__).resolve().parent
SOURCE = HERE.parents[1] / "site_src"
sys.path[:1] = [str(SOURCE), str(HERE.parent)]

from benchmarks.timing import flatwords_command, python, show  # noqa: E402
from flatwords.embed.models import default_model, model_files  # noqa: E402
from flatwords.embed.sentences import embed_texts  # noqa: E402
from flatwords.neighbours import make_index, unit_rows  # noqa: E402
from flatwords.topic_records import row_topics  # noqa: E402
from flatwords.topics.find import find_topics  # noqa: E402
from flatwords.topics.graph import centres  # noqa: E402

SETS = {
    "banking77": ("text", "category", "en"),
    "ag-news-test": ("description", "section", "en"),
    "10kgnad-test": ("Artikel", "Ressort", "de"),
    "eurovis": ("Abstract", None, "en"),
}
"""Each set's column of texts, its column of categories, and its language."""
PEER_MODELS = {"en": "all-MiniLM-L6-v2", "de": "paraphrase-multilingual-MiniLM-L12-v2"}

PEER_TOPICS = """
import sys, evoc, numpy as np, pandas as pd
from bertopic import BERTopic
texts, vectors = pd.read_csv(sys.argv[1]).text.tolist(), np.load(sys.argv[2])
layers = evoc.EVoC(random_state=0).fit(vectors).cluster_layers_
np.save(sys.argv[3], [BERTopic().fit_transform(texts, vectors)[0], *layers])
"""

PEER_PAGE = """
import sys, datamapplot, pandas as pd
from bertopic import BERTopic
from sentence_transformers import SentenceTransformer
from umap import UMAP
texts = pd.read_csv(sys.argv[1]).text.tolist()
vectors = SentenceTransformer("sentence-transformers/" + sys.argv[2]).encode(texts)
model = BERTopic()
topics, _ = model.fit_transform(texts, vectors)
names = [model.topic_labels_[topic] if topic >= 0 else "Unlabelled" for topic in topics]
coords = UMAP(metric="cosine").fit_transform(vectors)
datamapplot.create_interactive_plot(coords, names, hover_text=texts, enable_search=True).save(sys.argv[3])
"""


def best_agreement(categories, vectors, labelings):
    """The best adjusted mutual information. A peer's outliers count as a topic or join the nearest, if better."""
    units, scores = unit_rows(vectors), []
    for labels in map(np.asarray, labelings):
        scores.append(adjusted_mutual_info_score(categories, labels))
        if labels.min() < 0 <= labels.max():
            means = unit_rows(centres(units[labels >= 0], labels[labels >= 0]))
            filled = np.where(labels < 0, (units @ means.T).argmax(axis=1), labels)
            scores.append(adjusted_mutual_info_score(categories, filled))
    return f"{max(scores, default=0):.3f}"


def agreement(name, texts, categories, model, peers, scratch):
    vectors = embed_texts(texts, model)
    topics = find_topics(make_index(vectors), texts)
    cells = [name, ", ".join(str(len(level)) for level in topics["levels"])]
    if categories is not None:
        cells.append(best_agreement(categories, vectors, row_topics(topics)))
        if peers:
            np.save(scratch / "vectors.npy", vectors)
            files = [scratch / file for file in ("texts.csv", "vectors.npy", "labels.npy")]
            python("-c", PEER_TOPICS, *files, executable=peers)
            labels = np.load(files[2])
            cells += [best_agreement(categories, vectors, own) for own in (labels[:1], labels[1:])]
    print("|", " | ".join(cells), "|", flush=True)


def cost(name, language, model, peers, scratch):
    model_files(model)  # Downloads are not timed, and nothing else is cached.
    peer_model = PEER_MODELS[language]
    fetch = f"import sentence_transformers as s; s.SentenceTransformer('sentence-transformers/{peer_model}')"
    python("-c", fetch, executable=peers)
    table, report = scratch / "texts.csv", scratch / "report"
    cold = {"FLATWORDS_CACHE": scratch / "cache", "NUMBA_CACHE_DIR": scratch / "numba", "PYTHONPATH": SOURCE}
    ours = flatwords_command(
        "new", report, "--texts", table, "--language", language, "--model", model, **cold
    )
    ours += flatwords_command("build", report, **cold)
    page = scratch / "page.html"
    peer = python(
        "-c", PEER_PAGE, table, peer_model, page, executable=peers, NUMBA_CACHE_DIR=scratch / "peer"
    )
    met = ours.seconds <= peer.seconds / 2 and ours.megabytes < peer.megabytes
    show(name, ours, peer, "met" if met else "missed")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measure", choices=["agreement", "cost"])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--peers")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    parser.add_argument("--rows", type=int)
    parser.add_argument("--german-model", type=Path)
    options = parser.parse_args()
    if options.measure == "cost" and not options.peers:
        parser.error("cost needs --peers")
    if options.measure == "agreement":
        print("| Texts | Topics | Flatwords | BERTopic | EVoC |")
    else:
        print("| Texts | Flatwords | Peers | Speed | Target |")
    for name in options.sets:
        text, category, language = SETS[name]
        table = pd.read_csv(options.data / f"{name}.csv.gz").dropna(subset=text)
        table = table.sample(min(options.rows, len(table)), random_state=0) if options.rows else table
        model = (language == "de" and options.german_model) or default_model(language)
        with tempfile.TemporaryDirectory() as folder:
            scratch = Path(folder)
            table[text].rename("text").to_csv(scratch / "texts.csv", index=False)
            if options.measure == "cost":
                cost(name, language, model, options.peers, scratch)
            else:
                categories = table[category] if category else None
                agreement(name, table[text].tolist(), categories, model, options.peers, scratch)


if __name__ == "__main__":
    main()
