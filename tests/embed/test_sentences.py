import json
import shutil

import numpy as np
import onnxruntime
import pytest

from flatwords.cache import cache_folder
from flatwords.embed import models, sentences
from flatwords.embed.encoder import POOLERS, SentenceEncoder, load_tokenizer
from flatwords.embed.models import ENGLISH, MULTILINGUAL, ModelSettings, model_files, model_identity
from flatwords.embed.readability import find_unreadable
from flatwords.embed.sentences import embed_texts
from flatwords.errors import FlatwordsError

TEXTS = ["My card has not arrived.", "The soup was far too cold.", "Where is my new card?", "Yes"]


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("FLATWORDS_CACHE", str(tmp_path / "cache"))


@pytest.fixture(scope="module")
def minilm(unavailable):
    try:
        return model_files(ENGLISH)
    except FlatwordsError:
        return unavailable("MiniLM is not in the cache")


def write_model(folder, files=None, modules=("Pooling",), pooling=None, **others):
    (folder / "1_Pooling").mkdir(parents=True)
    listed = [{"type": f"sentence_transformers.models.{name}", "path": f"1_{name}"} for name in modules]
    contents = {"1_Pooling/config": pooling or {"pooling_mode_mean_tokens": True}, **others}
    for name, content in (contents | ({"modules": listed} if modules else {})).items():
        (folder / f"{name}.json").write_text(json.dumps(content))
    for name, source in (
        ("model.onnx", files and files.weights),
        ("tokenizer.json", files and files.tokenizer),
    ):
        shutil.copy(source, folder / name) if source else (folder / name).write_text("junk")
    return folder


def token_vectors(files, text):
    ids = np.array([load_tokenizer(files.tokenizer).encode(text).ids])
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    return onnxruntime.InferenceSession(files.weights).run(None, inputs)[0][0]


def test_the_default_follows_the_language_and_is_pinned_without_the_network():
    assert [models.default_model(tag) for tag in ("en", "EN-gb", "de", "enm")] == [ENGLISH] * 2 + [
        MULTILINGUAL
    ] * 2
    assert models.pin_model("Xenova/all-MiniLM-L6-v2") == ENGLISH
    assert (
        model_identity("Xenova/all-MiniLM-L6-v2") == model_identity(ENGLISH) != model_identity(MULTILINGUAL)
    )


def test_a_folders_identity_follows_its_settings_and_not_its_path(tmp_path):
    one, same = write_model(tmp_path / "one"), write_model(tmp_path / "same")
    other = write_model(tmp_path / "other", pooling={"pooling_mode_cls_token": True})
    assert model_identity(one) == model_identity(same) != model_identity(other)


def test_settings_come_from_the_sentence_transformers_files(tmp_path):
    folder = write_model(
        tmp_path,
        modules=("Transformer", "Pooling", "Dense", "Normalize"),
        pooling={"pooling_mode": "lasttoken", "include_prompt": False},
        sentence_bert_config={"max_seq_length": 77, "do_lower_case": True},
        config_sentence_transformers={"prompts": {"query": "q: ", "document": "d: "}},
    )
    assert model_files(folder).settings == ModelSettings(
        77, ("lasttoken",), True, "d: ", False, True, ("Dense",)
    )


def test_a_bare_export_is_pooled_as_its_original_or_refused(tmp_path, monkeypatch):
    export = write_model(tmp_path / "export", modules=(), config={"_name_or_path": "made-up/original"})
    with pytest.raises(FlatwordsError, match=r"no modules\.json.*made-up/original"):
        model_files(export)
    original = write_model(tmp_path / "original", pooling={"pooling_mode_cls_token": True})
    monkeypatch.setattr(models, "_download", lambda name, *patterns: {"made-up/original": original}[name])
    assert model_files(export).settings.pooling == ("cls",)


def test_bad_models_get_clear_errors(tmp_path):
    for model, words in [
        ("no such thing", "neither a folder nor"),
        (tmp_path, "has no onnx/model.onnx"),
        (write_model(tmp_path / "junk"), "tokenizer.json cannot be read"),
        (write_model(tmp_path / "odd", pooling={"pooling_mode": "odd"}), "no known pooling"),
    ]:
        with pytest.raises(FlatwordsError, match=words):
            embed_texts(TEXTS, model)


def test_pooling_by_hand():
    tokens = np.array([[[3.0], [9.0], [0.0], [4.0]]])
    found = {mode: pool(tokens).item() for mode, pool in POOLERS.items()}
    expected = {"cls": 3, "max": 9, "mean": 4, "mean_sqrt_len_tokens": 8, "weightedmean": 3.7, "lasttoken": 4}
    assert found == pytest.approx(expected)


@pytest.mark.hub
def test_a_vector_is_the_normalised_mean_and_does_not_depend_on_its_batch(minilm):
    together = embed_texts(TEXTS, ENGLISH, threads=2)
    mean = token_vectors(minilm, TEXTS[0]).mean(axis=0)
    assert together[0] == pytest.approx(mean / np.linalg.norm(mean), abs=1e-5)
    assert (together @ together[0]).argsort()[-2] == 2
    shutil.rmtree(cache_folder())
    assert np.array_equal(embed_texts(TEXTS[:1], ENGLISH, threads=1), together[:1])


@pytest.mark.hub
def test_a_long_text_is_the_mean_of_its_pieces_each_with_the_prompt(minilm, tmp_path):
    folder = write_model(
        tmp_path / "model",
        minilm,
        pooling={"pooling_mode_mean_tokens": True, "include_prompt": False},
        sentence_bert_config={"max_seq_length": 8},
        config_sentence_transformers={"prompts": {"own": "topic: "}, "default_prompt_name": "own"},
    )
    halves = ["red green blue", "cat dog horse"]
    expected = np.mean([token_vectors(minilm, f"topic: {half}")[3:].mean(axis=0) for half in halves], axis=0)
    assert embed_texts([" ".join(halves)], folder)[0] == pytest.approx(expected, abs=1e-5)


@pytest.mark.hub
def test_weights_that_lack_a_layer_of_the_model_are_refused(minilm, tmp_path):
    with pytest.raises(FlatwordsError, match="lacks the model's Dense layer"):
        SentenceEncoder(model_files(write_model(tmp_path / "model", minilm, ("Pooling", "Dense"))))


@pytest.mark.hub
def test_an_interrupted_run_resumes_and_only_new_texts_are_embedded(minilm, monkeypatch):
    monkeypatch.setattr(sentences, "CHUNK_CHARACTERS", 30)

    def interrupt(done, total):
        if done:
            raise KeyboardInterrupt

    def progress_of(texts):
        heard = []
        return embed_texts(texts, ENGLISH, lambda *step: heard.append(step)), heard

    with pytest.raises(KeyboardInterrupt):
        embed_texts(TEXTS, ENGLISH, interrupt)
    vectors, heard = progress_of(TEXTS * 2)
    assert heard == [(0, 2), (2, 2)]
    assert progress_of(TEXTS)[1] == []
    (file,) = (cache_folder() / "embeddings").iterdir()
    assert b"card" not in file.read_bytes()
    file.write_bytes(b"damaged" * 100)
    again, heard = progress_of(TEXTS)
    assert heard[-1] == (4, 4)
    assert np.array_equal(again, vectors[:4])
    assert progress_of(TEXTS)[1] == []


@pytest.mark.hub
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("The nurse was kind, but we had to wait for hours 👍", None),
        ("Isosurface extraction is one of the main tasks in tomographic volumetrics.", None),
        ("Ich habe meine Karte immer noch nicht bekommen und weiß nicht warum.", "language"),
        ("Я до сих пор не получил свою карту", "script"),
        ("カードがまだ届いていません", "script"),
        ("ฉันยังไม่ได้รับบัตร", "script"),
    ],
)
def test_the_english_model_is_seen_not_to_read_other_languages(minilm, text, cause):
    found = find_unreadable(["We would like to know when the shop opens.", text], ENGLISH)
    assert (found.cause, found.rows, found.share) == ((cause, [1], 0.5) if cause else (None, [], 0))
