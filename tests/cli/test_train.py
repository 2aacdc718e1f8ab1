import argparse
import random

import numpy as np
import pytest

from flatwords.cli import train
from flatwords.errors import FlatwordsError
from flatwords.io.pinned import pin_record, read_pinned
from flatwords.neighbours import make_index

LETTERS = "abcdefghijklmnopqrstuvwxyz"
WORDS = [first + second for first in LETTERS[:10] for second in LETTERS[:20]]
TOPIC = {word: number % 4 for number, word in enumerate(random.Random(0).sample(WORDS, len(WORDS)))}


def write_text(path, topical=True):
    """Write lines that each keep to one of four topics or, as a control, to none."""
    chance = random.Random(1)
    pools = [[word for word in WORDS if not topical or TOPIC[word] == topic] for topic in range(4)]
    path.write_text("\n".join(" ".join(chance.choices(pools[line % 4], k=12)) for line in range(1200)))
    return path


def run(text, output, *options):
    parser = argparse.ArgumentParser()
    train.add_arguments(parser)
    given = [str(text), "--output", str(output), "--dims", "10", "--epochs", "5", *options]
    assert train.run(parser.parse_args(given)) == 0
    return output


def share_of_neighbours_on_topic(path):
    model = read_pinned(path)
    topics = np.array([TOPIC[word] for word in model.words])
    return (topics[make_index(model.matrix).nearest(5)[0]] == topics[:, None]).mean()


@pytest.fixture
def text(tmp_path):
    return write_text(tmp_path / "topics.txt")


@pytest.mark.parametrize("method", ["cbow", "skipgram", "fasttext"])
def test_each_method_learns_topics_and_repeats_byte_for_byte(text, tmp_path, method):
    first, again = (run(text, tmp_path / name, "--method", method) for name in ("a.npz", "b.npz"))
    assert share_of_neighbours_on_topic(first) > 0.9
    assert first.read_bytes() == again.read_bytes()
    assert pin_record(first) == pin_record(again)


def test_a_text_without_topics_teaches_none(tmp_path):
    model = run(write_text(tmp_path / "noise.txt", topical=False), tmp_path / "a.npz")
    assert share_of_neighbours_on_topic(model) < 0.35


def test_keep_trims_what_is_saved_and_the_seed_changes_it(text, tmp_path):
    whole = read_pinned(run(text, tmp_path / "whole.npz"))
    kept = read_pinned(run(text, tmp_path / "kept.npz", "--keep", "7"))
    other = read_pinned(run(text, tmp_path / "other.npz", "--seed", "1"))
    assert (kept.words, kept.matrix.tolist()) == (whole.words[:7], whole.matrix[:7].tolist())
    assert other.words == whole.words
    assert not np.allclose(other.matrix, whole.matrix, atol=0.01)
    record = pin_record(tmp_path / "kept.npz")
    assert (record["rows"], record["vocabulary"], record["corpus"]["tokens"]) == (7, 200, 14_400)
    assert tmp_path.name not in str(record)


@pytest.mark.parametrize("name", ["a.npz", "a.json"])
def test_nothing_is_overwritten_unasked(text, tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(FlatwordsError, match=f"{name} exists.*--overwrite"):
        run(text, tmp_path / "a.npz")
    assert (tmp_path / name).read_text() == "mine"
    assert read_pinned(run(text, tmp_path / "a.npz", "--overwrite")).rows == 200


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("a.txt", [], "ends in .npz"),
        ("a.npz", ["--dims", "0"], "--dims is 0, and must be from 2 to 1,000"),
        ("a.npz", ["--alpha", "nan"], "--alpha is nan"),
        ("a.npz", ["--min-count", "999"], "lower --min-count"),
    ],
)
def test_mistakes_are_named_and_nothing_is_written(text, tmp_path, name, options, cause):
    with pytest.raises(FlatwordsError, match=cause):
        run(text, tmp_path / name, *options)
    assert list(tmp_path.iterdir()) == [text]


def test_wikitext_comes_from_the_data_folder_or_says_how_to_supply_it(tmp_path):
    with pytest.raises(FlatwordsError, match="--data"):
        run("wikitext-2", tmp_path / "a.npz")
    write_text(tmp_path / "wiki.train.tokens")
    model = run("wikitext-2", tmp_path / "a.npz", "--data", str(tmp_path))
    assert pin_record(model)["corpus"]["name"] == "wikitext-2"
