"""Each figure links to what it rests on, which is derived from its expressions and its drawing."""

import re

import pytest
from jinja2 import Environment

from flatwords.building import build
from flatwords.site.reads import reads_by_line
from support.reports import edit, request
from support.starter import page_text

ROWS = "{% set t = namespace(rows=[]) %}{% for r in experiments.a.rows %}{% set t.rows = t.rows + [r] %}{% endfor %}"


@pytest.mark.parametrize(
    ("source", "reads"),
    [
        ("{{ 1 + other.x }}", set()),
        ("{% set m = maps.a %}{% set w = m['one'] %}{{ w.pca }}", {"maps.a.one.pca"}),
        ("{% set m = maps.a %}{% set m = experiments.b %}{{ m }}", {"experiments.b"}),
        ("{% set a, b = maps.a, spaces.s %}{{ b.title }}", {"maps.a.*", "spaces.s.*"}),
        (ROWS + "{{ t.rows }}", {"experiments.a.rows.*"}),
        ("{{ maps[name].one }}", {"maps.*"}),
        (
            "{% if x %}{% set m = maps.a %}{% else %}{% set m = maps.b %}{% endif %}{{ m }}",
            {"maps.a", "maps.b"},
        ),
    ],
)
def test_an_expression_is_traced_through_variables(source, reads):
    assert {".".join(read) for read in reads_by_line(Environment().parse(source))[1]} == reads


CHAPTER = """# Home

{% set second = maps.main.two %}
```figure
kind = "map"
id = "drawn"
maps = "main"
only = { space = "one", reducer = "kernel-pca" }
alt = "A map of {{ maps.main.one.count }} words."
```

```figure
kind = "table"
id = "computed"
data = "{{ second.rows() }}"
columns = ["reducer", "kept"]
alt = "Scores."
```

```figure
kind = "context-window"
sentence = "we sip hot tea"
word = "tea"
id = "toy"
alt = "A window."
```
"""


def test_each_figure_leads_to_its_own_models_words_settings_and_files(built):
    (built / "content/chapters/index.md").write_text(CHAPTER, encoding="utf-8")
    credit = 'title = "First"\ncredit = "<Ann>"\nlicence = "CC BY-SA 4.0"\n'
    listed = '[files."words.csv"]\ntitle = "Our list"\nurl = "https://example.org/list"\n'
    edit(built / "content/report.toml", "[spaces.two]", f"{credit}{listed}[spaces.two]")
    files = build(request(built)).files
    page = files["figure-sources.html"].decode()
    sections = dict(re.findall(r'(?s)<section class="figure-sources" id="(.*?)">(.*?)</section>', page))
    assert re.findall(r'href="figure-sources.html#(.*?)"', files["index.html"].decode()) == list(sections)
    drawn, computed, toy = sections.values()

    assert all(part in drawn for part in ("First", "&lt;Ann&gt;", "one.txt", "gamma", "The 30 plotted"))
    assert '<a href="https://creativecommons.org/licenses/by-sa/4.0/">CC BY-SA 4.0</a>' in drawn
    assert '<a href="https://example.org/list">Our list</a>' in drawn
    assert "two.txt" not in drawn and "Random projection" not in drawn
    assert "two.txt" in computed and "Licence: not stated" in computed and "one.txt" not in computed
    assert "no model" in toy

    downloads = re.findall(r'href="(data/.*?)"', page)
    assert "data/maps/main.two.random.2d.seed-1.json" in downloads and set(downloads) <= files.keys()
    assert str(built) not in page_text(built / "output/figure-sources.html")
