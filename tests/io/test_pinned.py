import json
from collections import Counter
from itertools import chain

import numpy as np
import pytest

from flatwords.embed.corpus import read_corpus
from flatwords.errors import FlatwordsError
from flatwords.files import digest
from flatwords.io.pinned import pin_record, read_pinned, verify_pin, write_pin
from flatwords.resources import resource

MODELS = resource("content/models")


@pytest.fixture
def pin(tmp_path):
    path = tmp_path / "model.v2.npz"
    write_pin(path, ["the", "猫"], np.array([[0.1, 2], [3, -4]]), [9, 2], {"vocabulary": 5})
    return path


def test_rows_come_back_at_half_precision(pin):
    model = read_pinned(pin)
    assert (model.words, model.counts, model.rows, model.frequency_order) == (["the", "猫"], [9, 2], 2, True)
    assert model.matrix.dtype == np.float32
    assert model.matrix.tolist() == [[0.0999755859375, 2], [3, -4]]
    assert pin_record(pin)["vocabulary"] == 5


@pytest.mark.parametrize("check", [read_pinned, verify_pin])
def test_a_changed_model_is_refused(pin, check):
    pin.write_bytes(pin.read_bytes() + b" ")
    with pytest.raises(FlatwordsError, match=r"model\.v2\.npz is not the model that was pinned.*SHA-256"):
        check(pin)


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (None, "needs its record"),
        ("{", "damaged"),
        ("[]", "damaged"),
        ('{"format":2,"sha256":""}', "format 2"),
    ],
)
def test_a_bad_record_is_refused(pin, record, cause):
    pin.with_suffix(".json").unlink()
    if record:
        pin.with_suffix(".json").write_text(record)
    with pytest.raises(FlatwordsError, match=cause):
        read_pinned(pin)


def test_a_pickle_is_refused_even_under_a_true_checksum(pin):
    np.savez(pin, words=np.array(["a"], dtype=object), vectors=np.ones((1, 2)), counts=[1])
    pin.with_suffix(".json").write_text(json.dumps({"format": 1, "sha256": digest(pin.read_bytes())}))
    with pytest.raises(FlatwordsError, match="was not made by"):
        read_pinned(pin)


@pytest.mark.parametrize("path", sorted(MODELS.glob("*.npz")), ids=lambda path: path.stem)
def test_each_committed_model_is_whole_and_in_frequency_order(path):
    model = read_pinned(path)
    assert model.counts == sorted(model.counts, reverse=True)
    assert np.isfinite(model.matrix).all()
    assert model.matrix.any(axis=1).all()


@pytest.mark.parametrize("name", ["inaugural", "inaugural-retrained", "one-paragraph"])
def test_the_committed_texts_read_today_as_they_did_in_training(name):
    trained_on = pin_record(MODELS / f"{name}.npz")["corpus"]
    text = read_corpus(resource("content/texts") / trained_on["name"])
    model = read_pinned(MODELS / f"{name}.npz")
    counts = Counter(chain.from_iterable(text.paragraphs))
    assert (text.fingerprint, text.tokens) == (trained_on["fingerprint"], trained_on["tokens"])
    assert [counts[word] for word in model.words] == model.counts


@pytest.mark.real_data
def test_wikitext_reads_today_as_it_did_in_training(real_data):
    text = read_corpus(real_data / "wiki.train.tokens.gz")
    trained_on = pin_record(MODELS / "wikitext-skipgram.npz")["corpus"]
    assert (text.fingerprint, text.tokens) == (trained_on["fingerprint"], trained_on["tokens"])
