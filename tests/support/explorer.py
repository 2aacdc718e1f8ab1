"""A made-up report for the explorer, and working it as a reader would."""

import csv
import io

import numpy as np

from flatwords.building import build
from flatwords.neighbours import unit_rows
from flatwords.pipeline.quantise import bits_for, quantise
from support.browser import download
from support.maps import made_up_words
from support.pages import AWKWARD_WORDS
from support.reports import request

KNOWN = ["king", "man", "woman", "queen", "he", "she", "small", "large", "ice cream", "Paris", "well-known"]
LOOKALIKES = ["anti", "pearl", "rape", "ripe", "ropes", "darn", "dare"]
SENTENCES = [
    f"Sentence {n}, which is long: it goes on, and on and on past a phone's edge." for n in range(12)
]

# Space, then its words and dimensions. The first is large enough to be rounded to four bits, in many parts.
SPACES = {
    "wide": ([*AWKWARD_WORDS, *KNOWN, *made_up_words(700)], 2800),
    "narrow": ([*AWKWARD_WORDS[1:], *KNOWN[4:], *LOOKALIKES, *made_up_words(60)], 15),
    "tiny": (list("abcde"), 3),
    "copies": (made_up_words(36), 8),
}

SETTINGS = """\
title = "Explore"
blocked_words = "blocked.txt"
words.all.top = 1000
words.wide.file = "wide.labels.txt"
words.narrow.file = "narrow.labels.txt"
spaces.wide.source = "wide.npy"
spaces.narrow = { source = "narrow.npy", title = "narrow" }
spaces.copies.source = "copies.npy"
spaces.tiny.source = "tiny.npy"
spaces.sentences.source = "sentences.csv"
maps.wide = { spaces = "wide", words = "wide", reducers = ["pca", "random"], publish_vectors = true }
maps.narrow = { spaces = "narrow", words = "narrow", reducers = ["pca", "random"], publish_vectors = true }
maps.tiny = { spaces = "tiny", words = "all", reducers = "pca", publish_vectors = true }
maps.copies = { spaces = "copies", words = "all", reducers = "pca", publish_vectors = true }
maps.sentences = { spaces = "sentences", words = "all", reducers = "pca", publish_vectors = true }
maps.private = { spaces = "narrow", words = "narrow", reducers = "pca", centre = true }
"""
PAGES = {
    "index": 'maps = "wide"\nalso = ["narrow"]',
    "redrawn": 'maps = "narrow"\nalso = ["copies"]\neditions = { narrow = 2 }',
    "narrow": 'maps = "narrow"',
    "tiny": 'maps = "tiny"',
    "copies": 'maps = "copies"',
    "sentences": 'maps = "sentences"\nnoun = "sentence"',
    "private": 'maps = "private"',
}


def vectors_of(space):
    words, dims = SPACES[space]
    random = np.random.default_rng(len(words))
    matrix = random.normal(size=(len(words), 10)) @ random.normal(size=(10, dims))
    matrix += random.normal(0.5, 1, size=matrix.shape)
    if "queen" in words:
        king, man, woman, queen = map(words.index, KNOWN[:4])
        matrix[queen] = unit_rows(matrix[[king, woman]]).sum(axis=0) - unit_rows(matrix[[man]])[0]
    if space == "copies":
        matrix[1:14], matrix[15:20] = matrix[0], matrix[14]
    return matrix.astype(np.float32)


def as_published(space):
    """The unit vectors that the browser should arrive at."""
    units = unit_rows(vectors_of(space))
    return quantise(units, bits_for(*units.shape)).restored()


def build_report(folder):
    """Build the report, and return its site's folder."""
    content = folder / "content"
    (content / "chapters").mkdir(parents=True)
    (content / "report.toml").write_text(SETTINGS, encoding="utf-8")
    (content / "blocked.txt").write_text("darn", encoding="utf-8")
    for space, (words, _) in SPACES.items():
        np.save(content / f"{space}.npy", vectors_of(space))
        (content / f"{space}.labels.txt").write_text("\n".join(words), encoding="utf-8")
    with (content / "sentences.csv").open("w", encoding="utf-8", newline="") as file:
        numbers = np.random.default_rng(0).normal(size=(13, 6)).round(3).tolist()
        rows = [[f"s{n}", text, *numbers[n]] for n, text in enumerate([*SENTENCES, SENTENCES[0]])]
        csv.writer(file).writerows([["id", "text", *(f"d{n}" for n in range(6))], *rows])
    for name, options in PAGES.items():
        fence = f'kind = "explorer"\nid = "it"\n{options}\nalt = "A map."\ncaption = "Try it."'
        text = f"# Explore {name}\n\nHere.\n\n```figure\n{fence}\n```\n"
        (content / "chapters" / f"{name}.md").write_text(text, encoding="utf-8")
    build(request(folder))
    return folder / "output"


def answered(figure):
    figure.locator("[data-answered]").wait_for(state="attached")
    return figure


def press(figure, name):
    figure.get_by_role("button", name=name, exact=True).click()
    return answered(figure)


def enter(figure, box, typed):
    """Type in the search box whose name begins so, and press Enter."""
    field = figure.locator(f'input[aria-label^="{box}"]')
    field.fill(typed)
    field.press("Enter")
    return answered(figure)


def paste(figure, text):
    """Paste through the clipboard. Playwright's `fill` takes seconds over hundreds of lines."""
    figure.page.evaluate("text => navigator.clipboard.writeText(text)", text)
    figure.locator("textarea").clear()
    figure.locator("textarea").press("ControlOrMeta+V")
    figure.locator("[type=submit]").click()
    return answered(figure)


def table_of(figure):
    """The CSV download, less the apostrophe that keeps a word from running as a formula."""
    rows = list(csv.DictReader(io.StringIO(download(figure, "csv").decode("utf-8-sig"))))
    return [row | {"word": row["word"].removeprefix("'")} for row in rows]


def numbers_of(rows, columns):
    return np.array([[float(row[column]) for column in columns] for row in rows])
