"""A word that leaves its list while the report still names it is reported before any map is made."""

import pytest

from flatwords import FlatwordsError
from support.reports import computed, edit, snapshot

NAMING = """\
# Naming

It keeps {{ maps.main.one.pca.word("w3").score }}.

```figure
kind = "map"
maps = "main"
alt = "A map."

word = "w4"
```

We wrote "w5", and another study has it: {{ maps.other.word("w5").score }}.
"""


def withdraw(report, *rows):
    for row in rows:
        edit(report / "content/words.csv", f"w{row},g{row % 4}\n", "")


def test_each_line_that_names_one_is_listed_and_nothing_is_computed(built):
    chapter = built / "content/chapters/naming.md"
    chapter.write_text(NAMING)
    withdraw(built, 3, 4, 5, 6)
    before = snapshot(built)
    with pytest.raises(FlatwordsError) as error:
        computed(built)
    assert [line.strip() for line in str(error.value).splitlines()[1:]] == [
        f'{chapter}:{line}: this names "{word}", which is no longer in {built / "content/words.csv"}. '
        "Put it back, or name another word here."
        for line, word in ((3, "w3"), (5, "w4"))
    ]
    assert snapshot(built) == before


def test_a_word_that_is_only_quoted_or_named_on_another_map_may_leave(built):
    (built / "content/chapters/naming.md").write_text("# Naming\n\n" + NAMING.splitlines()[-1])
    withdraw(built, 5)
    assert "points/main.one" in computed(built)


def test_a_word_that_orients_the_maps_is_missed_before_any_is_made(built):
    edit(built / "content/report.toml", "seeds = [0, 1]", 'seeds = [0, 1]\npositive = ["w3"]')
    withdraw(built, 3)
    before = snapshot(built / "content/results/maps")
    with pytest.raises(FlatwordsError, match='"positive" names "w3", which is not plotted'):
        computed(built)
    assert snapshot(built / "content/results/maps") == before
