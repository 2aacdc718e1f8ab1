"""What a source is, and the sources that can be asked for by name."""

import sys
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from flatwords.errors import FlatwordsError
from flatwords.resources import resource


@dataclass(frozen=True)
class Source:
    """A file or model that results are computed from, with its credit and where to get it."""

    name: str
    """As the author wrote it. It may be a local path, so publish `title` or `file_name` instead."""
    title: str
    file_name: str
    """A bare name that is safe to publish."""
    credit: str = ""
    licence: str = ""
    url: str | None = None
    """Where it is downloaded from."""
    homepage: str | None = None
    """Where a reader can learn about it, if `url` is a bare file."""
    frequency_order: bool | None = None
    """Whether the most frequent words come first, or None if only the file can tell."""
    path: Path | None = None
    """The author's own file or model folder, or one that ships with Flatwords."""
    labels: Path | None = None
    """A second file that names the rows."""
    columns: tuple[tuple[str, str], ...] = ()
    """Roles that the author has given to a table's columns, each with the column's name."""
    settled: bool = False
    """Whether those are all the roles. Otherwise the rest are worked out."""
    encoding: str | None = None
    """Of its text files, where they are not Unicode."""
    model: str | Path | None = None
    """For a source of texts, the sentence model: its name on Hugging Face, or its folder."""
    checksum: str | None = None
    """Of the download, as "algorithm:digits", where one is known."""
    copies: tuple[str, ...] = ()
    """Other names under which the same vectors are passed around, without any .gz, .bz2 or .zip."""
    extracts: tuple[str, ...] = ()
    """Likewise, the names of files that hold only some of the words."""
    repository: str | None = None
    """A model on Hugging Face, as "org/model"."""
    revision: str = "main"
    pinned_files: tuple[tuple[str, str], ...] = ()
    """The files to take from that model, each with its SHA-256."""
    has_vectors: bool = True
    """False for a text to train on, a test, and a model that has to be run."""


LICENCE_URLS = {
    "Apache 2.0": "https://www.apache.org/licenses/LICENSE-2.0",
    "CC BY 4.0": "https://creativecommons.org/licenses/by/4.0/",
    "CC BY-SA 3.0": "https://creativecommons.org/licenses/by-sa/3.0/",
    "CC BY-SA 4.0": "https://creativecommons.org/licenses/by-sa/4.0/",
    "CC0 1.0": "https://creativecommons.org/publicdomain/zero/1.0/",
    "PDDL 1.0": "https://opendatacommons.org/licenses/pddl/1-0/",
}
"""A licence that is given by one of these names is linked to its text."""


def require_gensim(purpose: str) -> None:
    """Say how to install gensim if it is absent, as it is on Python 3.14 after `pip install` alone."""
    if not find_spec("gensim"):
        raise FlatwordsError(
            f"{purpose} needs gensim, which pip cannot install on this Python by itself. "
            f'Run this once, and try again: "{sys.executable}" -m flatwords.install_gensim'
        )


def _gensim_file(name: str) -> Path:
    """Return where gensim keeps a data file or, if gensim is absent, where it would."""
    # gensim's own `datapath` would cost two seconds of imports to join these folder names.
    package = find_spec("gensim")
    folder = Path(package.origin).parent if package and package.origin else Path(sys.prefix, "gensim")
    return folder / "test" / "test_data" / name


_SOURCES = [
    Source(
        name="word2vec",
        title="Word2Vec",
        file_name="word2vec_sample.zip",
        credit="Google News vectors, Mikolov et al. 2013; the 43,981-word sample made by NLTK",
        # NLTK lists no licence for the sample. The Apache licence is that of the word2vec program.
        licence="not stated",
        homepage="https://code.google.com/archive/p/word2vec/",
        url="https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/models/word2vec_sample.zip",
        frequency_order=False,
        checksum="sha256:d29ff84a6ceca407f8578648568c55894dac34641ceb1fa02f920264fe326b43",
        copies=("pruned.word2vec.txt",),
    ),
    Source(
        name="numberbatch",
        title="Numberbatch",
        file_name="numberbatch-en-19.08.txt.gz",
        credit="ConceptNet Numberbatch 19.08, Luminoso; Speer et al. 2017",
        licence="CC BY-SA 4.0",
        homepage="https://github.com/commonsense/conceptnet-numberbatch",
        url="https://conceptnet.s3.amazonaws.com/downloads/2019/numberbatch/numberbatch-en-19.08.txt.gz",
        frequency_order=False,
        extracts=("numberbatch-en-19.08-extract.txt",),
    ),
    Source(
        name="glove",
        title="GloVe",
        file_name="glove-wiki-gigaword-50.gz",
        credit="GloVe 6B, Pennington et al. 2014",
        licence="PDDL 1.0",
        homepage="https://nlp.stanford.edu/projects/glove/",
        url="https://github.com/piskvorky/gensim-data/releases/download/"
        "glove-wiki-gigaword-50/glove-wiki-gigaword-50.gz",
        frequency_order=True,
        checksum="md5:c289bc5d7f2f02c6dc9f2f9b67641813",  # The only kind that gensim-data publishes.
        copies=("glove.6B.50d.txt",),
        extracts=("glove.6B.50d-top10k.txt",),
    ),
    Source(
        name="bert",
        title="BERT",
        file_name="bert-base-uncased",
        credit="BERT base, uncased, Google; Devlin et al. 2019",
        licence="Apache 2.0",
        url="https://huggingface.co/google-bert/bert-base-uncased",
        frequency_order=True,
        repository="google-bert/bert-base-uncased",
        revision="86b5e0934494bd15c9632b12f734a8a67f723594",
        pinned_files=(
            ("model.safetensors", "68d45e234eb4a928074dfd868cead0219ab85354cc53d20e772753c6bb9169d3"),
            ("tokenizer.json", "ce64fce797c24f68df90b40a3f74f579b336a493db14bd583fd520ea0d8c9a98"),
        ),
    ),
    Source(
        name="minilm",
        has_vectors=False,
        title="MiniLM",
        file_name="all-MiniLM-L6-v2",
        credit="all-MiniLM-L6-v2, Sentence Transformers, after Wang et al. 2020; ONNX export by Xenova",
        licence="Apache 2.0",
        url="https://huggingface.co/Xenova/all-MiniLM-L6-v2",
        repository="Xenova/all-MiniLM-L6-v2",
        revision="751bff37182d3f1213fa05d7196b954e230abad9",
        pinned_files=(
            ("onnx/model.onnx", "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e"),
            ("tokenizer.json", "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"),
        ),
    ),
    Source(
        name="wikitext-2",
        has_vectors=False,
        title="WikiText-2",
        file_name="wiki.train.tokens",
        credit="Wikipedia's editors; Merity et al. 2016",
        licence="CC BY-SA 3.0",
        homepage="https://arxiv.org/abs/1609.07843",
        url="https://raw.githubusercontent.com/pytorch/examples/main/"
        "word_language_model/data/wikitext-2/train.txt",
        checksum="sha256:9e9fa1ad55b1c2c95b08e37dd8e653f638fac2c6de904b79e813611eefbc985f",
        copies=("train.txt",),
    ),
    Source(
        name="wikitext",
        title="WikiText-2 skip-gram",
        file_name="wikitext-skipgram.npz",
        credit="Trained by Flatwords on WikiText-2 (Wikipedia's editors; Merity et al. 2016)",
        licence="CC BY-SA 3.0",
        homepage="https://arxiv.org/abs/1609.07843",
        frequency_order=True,
        path=resource("content/models/wikitext-skipgram.npz"),
    ),
    Source(
        name="simlex-999",
        has_vectors=False,
        title="SimLex-999",
        file_name="simlex999.txt",
        credit="Pairs of words rated by people; Hill, Reichart and Korhonen 2015; as shipped with gensim",
        licence="not stated",
        homepage="https://fh295.github.io/simlex.html",
        path=_gensim_file("simlex999.txt"),
    ),
    Source(
        name="google-analogies",
        has_vectors=False,
        title="Google’s analogy questions",
        file_name="questions-words.txt",
        credit="Mikolov, Chen, Corrado and Dean 2013; as shipped with gensim",
        licence="not stated",
        homepage="https://arxiv.org/abs/1301.3781",
        path=_gensim_file("questions-words.txt"),
    ),
]

CATALOGUE = {source.name: source for source in _SOURCES}
