import csv
import gzip
import tarfile
from types import SimpleNamespace

import numpy as np

from content.experiments import map_topics, noise_topics
from flatwords.experiments import Map, describe_points, make_index, make_layout, score_layout
from support.contexts import made_up_context
from support.reports import ROOT, clustered

SUBJECTS = ("tariff revenue", "peace treaty", "solemn oath")


def context_of(matrix, texts=None, maps=()):
    rows = SimpleNamespace(words=[f"row {row}" for row in range(len(matrix))], matrix=matrix, texts=texts)
    return made_up_context(
        {"space": None},
        declared={"words": ["all"], "maps": ["maps"]},
        select=lambda space, words: rows,
        maps=lambda name: list(maps),
    )


def test_the_table_of_paragraphs_is_the_corpus():
    with tarfile.open(ROOT / "content/texts/inaugural.tar.gz") as corpus:
        files = sorted(
            (one.name, corpus.extractfile(one).read()) for one in corpus if one.name.endswith(".txt")
        )
    paragraphs = [
        (" ".join(line.split()), name.split("/")[1][:4])
        for name, content in files
        for line in content.decode().split("\n")
        if any(map(str.isalpha, line))
    ]
    with gzip.open(ROOT / "content/texts/inaugural-paragraphs.csv.gz", "rt", encoding="utf-8") as table:
        rows = list(csv.DictReader(table))
    assert [(row["text"], row["Year"]) for row in rows] == paragraphs
    assert len({row["Address"] for row in rows}) == len(files) == 59


def test_real_vectors_give_the_planted_names_and_noise_gives_chance(monkeypatch):
    monkeypatch.setattr(
        noise_topics, "make_layout", lambda index, points, *_, **__: make_layout(index, points, "pca")
    )
    vectors, numbers = clustered(90, clusters=3, noise=0.05)
    context = context_of(vectors, [f"The nation and its {SUBJECTS[number]}" for number in numbers])
    found = noise_topics.run(context, plotted=90, groups=3, draws=0)
    noise, real = found["recipes"]["A"], found["recipes"]["B"]
    assert sorted(real["names"]) == ["oath, solemn", "peace, treaty", "revenue, tariff"]
    assert real["together"] == 1 and abs(noise["together"] - noise["chance"]) < 0.08


def test_regions_of_a_meaningless_map_look_clean_on_it_and_are_not():
    vectors, numbers = clustered(150, clusters=3, noise=0.05)
    index = make_index(vectors)
    points, topics = describe_points(index), {"levels": [[{}] * 3], "finest": list(numbers)}
    scatter = score_layout(index, points, np.random.default_rng(0).uniform(size=(150, 2)), "random")
    maps = [Map({}, layout, points, "", topics) for layout in (make_layout(index, points, "pca"), scatter)]
    found = map_topics.run(context_of(vectors, maps=maps), seeds=2)
    shares = {(row["reducer"], row["found"], row["where"]): row["share"] for row in found["rows"]}
    assert shares["pca", "map", "true"] == shares["random", "topics", "true"] == 1
    assert shares["random", "map", "shown"] > 0.8 and shares["random", "map", "true"] < 0.45
    assert found["moved"]["pca-random"] > 0.5 and found["moved_in_full"] == 0
