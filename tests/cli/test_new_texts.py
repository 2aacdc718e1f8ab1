"""`new --texts` and the builds that follow. Most use a model that counts words, so that they need no download."""

import csv
import json
import re
import shlex
import subprocess
import tomllib
import zlib
from pathlib import Path

import numpy as np
import pytest

from flatwords.embed import encoder, readability, sentences
from flatwords.embed.models import ENGLISH, MULTILINGUAL, model_files
from flatwords.errors import FlatwordsError
from support.reports import ROOT, computed, edit, snapshot
from support.starter import built_pages, flatwords, start, write_csv

SUBJECTS = ("late card delivery", "cold tomato soup", "rude taxi driver")
FILLERS = ("alpha", "bravo", "delta", "echo", "golf", "hotel", "india", "kilo", "lima", "mike", "oscar")
TEXTS = [f"The {SUBJECTS[row % 3]} was {FILLERS[row % 11]} and {FILLERS[row % 7]}" for row in range(60)]


@pytest.fixture
def embedded(monkeypatch, tmp_path):
    """Put a bag of words in the model's place, and return the list of the texts that it is given."""
    seen = []

    class BagOfWords:
        def __init__(self, files):
            pass

        def encode(self, texts, pool):
            seen.extend(texts)
            return np.array([sum(map(word_vector, text.split())) for text in texts], np.float32)

    def word_vector(word):
        weight = 3 if word in " ".join(SUBJECTS).split() else 1
        return weight * np.random.default_rng(zlib.crc32(word.encode())).normal(size=32)

    monkeypatch.setenv("FLATWORDS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(encoder, "SentenceEncoder", BagOfWords)
    monkeypatch.setattr(sentences, "model_files", lambda model: None)
    monkeypatch.setattr(readability, "find_unreadable", lambda *_: readability.Unreadable(0, None, []))
    monkeypatch.chdir(tmp_path)
    return seen


@pytest.fixture
def survey(tmp_path, embedded):
    rows = [[f"ID-{row}", f"p{row}@example.org", 2020 + row % 4, text] for row, text in enumerate(TEXTS)]
    rows.insert(2, ["ID-x", "x@example.org", 2020, " "])
    return write_csv(tmp_path / "answers.csv", [["id", "email", "Year", "What went wrong?"], *rows])


def space(folder):
    return tomllib.loads((folder / "content/report.toml").read_text(encoding="utf-8"))["spaces"]["model-1"]


def published(folder, kind):
    return json.loads((folder / f"output/data/{kind}/main.model-1.json").read_bytes())


def row_file(folder):
    with (folder / "output/data/rows/main.model-1.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_survey_becomes_a_site_with_topics(survey, embedded, tmp_path, capsys):
    folder = start(tmp_path / "report", "--texts", survey, "--column", "show=Year")
    said = capsys.readouterr().out
    assert "60 of its 61 rows are plotted. Rows skipped: no text (1)." in said
    assert "publishing it publishes them" in said and not embedded
    assert space(folder)["model"] == ENGLISH
    assert space(folder)["columns"] == {"text": "What went wrong?", "show": ["Year"], "id": "id"}

    built_pages(folder)
    rows = row_file(folder)
    assert list(rows[0])[:6] == ["row", "label", "x", "y", "kept", "topic_1"]
    assert [(int(row["row"]), row["label"]) for row in rows[1:3]] == [(2, TEXTS[1]), (4, TEXTS[2])]
    assert all(row["topic_1"].split(", ")[0] in SUBJECTS[at % 3] for at, row in enumerate(rows))
    assert [topic["verdict"] for topic in published(folder, "topics")["levels"][0]] == ["stable"] * 3
    assert published(folder, "points")["details"]["columns"]["Year"][:3] == ["2020", "2021", "2022"]
    sources = (folder / "output/figure-sources.html").read_text(encoding="utf-8")
    assert f'sentence model <a href="https://huggingface.co/{ENGLISH.partition("@")[0]}">' in sources

    subprocess.run("git init -q . && git add .", shell=True, cwd=folder, check=True)
    found = subprocess.run(["git", "grep", "--cached", "-l", "-e", "ID-1", "-e", "@example"], cwd=folder)
    assert found.returncode == 1
    survey.unlink()
    assert computed(folder, saved_only=True) == set()


def test_added_rows_alone_are_embedded_and_keep_the_authors_names(survey, embedded, tmp_path, capsys):
    folder = start(tmp_path / "report", "--texts", survey)
    computed(folder)
    name = row_file(folder)[0]["topic_1"]
    renames = f'topics = true\ntopic_names."{name}" = "=Cards"\ntopic_names."moon rocks" = "Space"'
    edit(folder / "content/report.toml", "topics = true", renames)
    assert computed(folder) == set() and row_file(folder)[0]["topic_1"] == "'=Cards"

    embedded.clear()
    added = [f"My {SUBJECTS[0]} again, number {number}" for number in range(5)]
    with survey.open("a", newline="") as file:
        csv.writer(file).writerows([f"ID-n{at}", "", 2024, text] for at, text in enumerate(added))
    built_pages(folder)
    assert embedded == added and row_file(folder)[-1]["topic_1"] == "'=Cards"
    assert 'no topic fits "moon rocks", so the name "Space" is not used' in capsys.readouterr().out


def test_another_model_outdates_the_results(survey, embedded, tmp_path):
    folder = start(tmp_path / "report", "--texts", survey)
    first = computed(folder)
    edit(folder / "content/report.toml", ENGLISH, MULTILINGUAL)
    assert computed(folder) == first and len(embedded) == 2 * len(TEXTS)


def test_lines_folders_and_tables_give_the_same_texts(embedded, tmp_path):
    texts = [*(f"Well, {text}; really" for text in TEXTS[:9]), "A long one " * 40 + "ends here"]
    (tmp_path / "lines.txt").write_text("\n".join(texts))
    write_csv(tmp_path / "asked.csv", [["Why did you leave?"], *([text] for text in texts)])
    (tmp_path / "folder").mkdir()
    for at, text in enumerate(texts):
        (tmp_path / f"folder/private-name-{at}.txt").write_text(text)
    for name in ("lines.txt", "asked.csv", "folder"):
        folder = start(tmp_path / f"on-{name}", "--texts", name)
        computed(folder)
        points = published(folder, "points")
        assert points["details"] == {"texts": texts} and points["labels"] == [
            *texts[:9],
            texts[9][:300] + "…",
        ]
        assert published(folder, "topics") == {"levels": [], "finest": [], "why_none": "too_few"}
    (tmp_path / "folder/private-name-3.txt").write_text("Changed since")
    assert "points/main.model-1" in computed(folder)


@pytest.mark.parametrize(
    ("headings", "cells", "roles"),
    [
        (["Nr", "Datum", "Artikel"], lambda at: [at, f"2020-01-{at + 1:02}", TEXTS[at]], {"text": "Artikel"}),
        (["Name", "Feedback"], lambda at: [f"Ann Lee{'e' * at}", TEXTS[at]], {"text": "Feedback"}),
        (
            ["section", "title", "description"],
            lambda at: [f"s{at % 2}", f"Title {at}", TEXTS[at]],
            {"text": "description", "label": "title", "group": "section"},
        ),
    ],
)
def test_a_table_with_one_sensible_reading_gets_no_question(embedded, tmp_path, headings, cells, roles):
    write_csv(tmp_path / "t.csv", [headings, *map(cells, range(20))])
    assert space(start(tmp_path / "report", "--texts", "t.csv"))["columns"] == roles


def test_two_columns_of_prose_get_a_question(embedded, tmp_path, capsys):
    write_csv(tmp_path / "t.csv", [["Liked", "Disliked"], *zip(TEXTS[:20], TEXTS[20:], strict=False)])
    assert flatwords("new", "report", "--texts", "t.csv") == 1
    said = capsys.readouterr().err
    assert "--column text=Liked" in said and "--column text=Disliked" in said


def test_vectors_beside_texts_get_topics_too(embedded, tmp_path):
    vectors = sentences.embed_texts(TEXTS, ENGLISH).round(3).tolist()
    write_csv(tmp_path / "t.csv", [["text", "embedding"], *zip(TEXTS, vectors, strict=True)])
    folder = start(tmp_path / "report", "--vectors", "t.csv")
    computed(folder)
    assert len({row["topic_1"] for row in row_file(folder)}) == 3


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--texts", "nowhere.csv"], "no such file"),
        (["--texts", "answers.csv", "--model", "./nowhere"], "no such folder"),
        (["--texts", "answers.csv", "--vectors", "glove"], "makes its own vectors"),
        (["--model", "a/b"], "--model embeds texts"),
        (["--texts", "https://example.org/a.csv"], "web address"),
    ],
)
def test_mistakes_are_named_and_nothing_is_written(survey, tmp_path, capsys, options, cause):
    assert flatwords("new", "report", *options) == 1
    assert cause in capsys.readouterr().err and not (tmp_path / "report").exists()


@pytest.mark.hub
def test_texts_that_the_default_model_cannot_read_are_refused_unless_it_is_chosen(
    tmp_path, capsys, unavailable
):
    try:
        model_files(ENGLISH)
    except FlatwordsError:
        unavailable("MiniLM is not in the cache")
    path = tmp_path / "russian.txt"
    path.write_text("\n".join(f"Моя карта до сих пор не пришла {at}" for at in range(9)), encoding="utf-8")
    assert flatwords("new", tmp_path / "report", "--texts", path) == 1
    assert "--language" in capsys.readouterr().err
    built_pages(start(tmp_path / "report", "--texts", path, "--model", ENGLISH.partition("@")[0]))
    assert capsys.readouterr().out.count("100% of the texts are in a script") == 2


def test_the_manuals_spreadsheet_and_commands_give_a_site_without_its_private_column(embedded):
    manual = (ROOT / "docs/texts.md").read_text(encoding="utf-8")
    heading, *rows = re.search(r"(?s)```csv\n(.*?)```", manual)[1].splitlines()
    Path("answers.csv").write_text("\n".join([heading, *rows * 3]), encoding="utf-8")
    new = shlex.split(re.search("(?m)^flatwords new (.*)", manual)[1])
    pages = built_pages(start(Path(new[0]), *new[1:]))
    assert "6 answers" in pages["index"]
    files = snapshot(Path("survey/output"))
    assert {"topics.html", "data/rows/main.model-1.csv"} <= set(files)
    assert b"example.org" not in b"".join(files.values())


def test_a_site_too_large_for_github_pages_is_told_so_before_embedding(survey, tmp_path, monkeypatch, capsys):
    folder = start(tmp_path / "report", "--texts", survey)
    monkeypatch.setattr("flatwords.pipeline.site_size.PAGES_LIMIT_BYTES", 2_020_000)
    computed(folder)
    said = capsys.readouterr().out
    assert said.index("GitHub Pages publishes at most") < said.index("Embedding")
