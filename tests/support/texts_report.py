"""A report on a table whose every published cell is hostile, and whose private cells are marked."""

import json

from flatwords.building import build
from support.reports import clustered, edit, request
from support.starter import HOSTILE, write_table

ROWS = 60
PRIVATE = "PRIVATEMARK"
"""In ids, an unused column, rows that are not plotted, another chapter, a comment, another map and the folder."""
ATTACKS = [*HOSTILE, "<!--<script>", "</iframe>", "' onload='alert(1)", "&lt;b&gt;"]
SUBJECTS = ["apple pie", "river boat", "violin bow"]
TEXTS = [f"{ATTACKS[row % len(ATTACKS)]} {SUBJECTS[row % 3]} {row}" for row in range(ROWS)]
VECTORS, CLUSTERS = clustered(ROWS, clusters=3, noise=0.2)
TITLE = "</title><img src=x onerror=alert(1)> {{7*7}}"
TOPIC = "=1+1 </script><img src=x onerror=alert(1)> {{7*7}}"

SETTINGS = f"""\
format = 2
title = "{TITLE}"

[spaces.table]
source = "../table.csv"
columns = {{ vector = "d0:d11", id = "key", text = "text", group = "kind", link = "link", show = ["note"] }}

[spaces.other]
source = "../other.csv"

[words.most]
top = {ROWS}

[words.others]
all = true

[maps.main]
spaces = "table"
words = "most"
reducers = ["pca", "random"]
topics = true

[maps.other]
spaces = "other"
words = "others"
reducers = "pca"
"""


def block(kind, name, **options):
    lines = "".join(f"{key} = {value}\n" for key, value in options.items())
    return f"```figure\nkind = '{kind}'\nid = '{name}'\nalt = 'A \"map\" & <b>.'\n{lines}```\n\n"


CHAPTERS = {
    "index": f"# Home\n\nProse {PRIVATE}. <!-- {PRIVATE} -->\n\n"
    + block("table", "twice", data="[{ a = 1 }]")
    + block(
        "map",
        "first",
        maps="'main'",
        noun="'text'",
        large="true",
        caption="'See [more](more.html#grid), [others](https://example.org/a?b&c) and ![a dot](images/dot.svg).'",
    ),
    "more": "# More\n\n"
    + block("map-grid", "grid", maps="'main'", panels="'reducer'")
    + block("explorer", "explore", maps="'main'")
    + block("topics", "list", maps="'main'", map="'index.html#first'")
    + block("map", "twice", maps="'other'")
    + block("downloads", "files"),
}


def build_texts_report(parent):
    folder = parent / f"{PRIVATE}-report"
    cells = [
        [
            f"{PRIVATE}-id-{row}",
            text,
            HOSTILE[CLUSTERS[row]],
            "javascript:alert(1)",
            HOSTILE[row % 4],
            PRIVATE,
        ]
        for row, text in enumerate(TEXTS)
    ]
    cells.append([PRIVATE] * 6)
    files = {
        "report.toml": SETTINGS,
        "images/dot.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>',
        **{f"chapters/{name}.md": text for name, text in CHAPTERS.items()},
    }
    for name, text in files.items():
        (folder / "content" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "content" / name).write_text(text, encoding="utf-8")
    headings = ["key", "text", "kind", "link", "note", "salary"]
    write_table(folder / "table.csv", headings, cells, VECTORS[[*range(ROWS), 0]])
    write_table(folder / "other.csv", ["word"], [[PRIVATE + letter] for letter in "abcdef"])
    found = build(request(folder)).results.maps("main")[0].topics["levels"][0][0]["name"]
    renamed = f"topics = true\ntopic_names = {{ {json.dumps(found)} = {json.dumps(TOPIC)} }}"
    edit(folder / "content/report.toml", "topics = true", renamed)
    build(request(folder))
    return folder
