import pytest

from flatwords import FlatwordsError
from support.reports import computed, edit


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("title =", "titel =", 'unknown key "titel". Did you mean "title"'),
        ("seeds =", "seed =", 'unknown key "maps.main.seed". Did you mean "seeds"'),
        ("[maps.other]", "[map.other]", 'Did you mean "maps"'),
        ('"kernel-pca"', '"kernelpca"', r'\[maps.main\].*Did you mean "kernel-pca"'),
        ('words = "listed"', 'words = "list"', 'maps.main.words.*Did you mean "listed"'),
        ('words = "listed"', "", 'the key "maps.main.words" is missing'),
        ("seeds = [0, 1]", "dims = 4", "maps.main.dims.*2 or 3"),
        ("seeds = [0, 1]", "settings.tsne.perplexty = 4", 'Did you mean "perplexity"'),
        ("seeds = [0, 1]", 'settings.kernel-pca.gamma = "big"', "gamma must be a number"),
        ("seeds = [0, 1]", "settings.kernel-pca.gamma = [1, 2, 3, 4, 5]", "more than 4 combinations"),
        ("seeds = [0, 1]", "sweep.gama = [1, 2]", 'Did you mean "gamma"'),
        ("top = 20", "top = 2000000", "words.first.top.*20000"),
        ("top = 20", 'top = 20\nfile = "words.csv"', 'either "file" or "top"'),
        ("words.csv", "word.csv", "there is no file .*word.csv"),
        ("[maps.other]", '[maps."../up"]', '"maps" has an entry called "../up".*lower-case letters'),
        ('title = "Tiny"', 'url = "me.github.io"', "starts with https://"),
        ('title = "Tiny"', 'language = "English"', "a language tag"),
        ('title = "Tiny"', "title = 2024", '"title" is 2024. It should be text, in quotes'),
        ("seeds = [0, 1]", 'dims = ["2"]', '"maps.main.dims" holds "2"'),
        ("seeds = [0, 1]", 'author = "Me"', "move its line above the first"),
        ("top = 20", "top = 20\nseeds = 1", 'move its line to "maps"'),
        ("top = 20", "top = 20\ntop = 30", "line 14.*only once"),
        ("top = 20", "top =\u00a020", "no-break spaces"),
        ('"Tiny"', '""', '"title".*not blank'),
        ("top = 20", "top = 1,000", "numbers without commas"),
        ("../one.txt", r"C:\Users\one.txt", "'single' quotes"),
        ("../one.txt", r"C:\temp\new.txt", "spaces.one.source.*'single' quotes"),
        ("[maps.other]", "[experiments.replicaton]\n[maps.other]", 'Did you mean "replication"'),
        ('"Tiny"', "“Tiny”", "line 1.*straight quotes"),
        ('title = "Tiny"', "format = 3", "Upgrade Flatwords"),
        ('title = "Tiny"', 'repository = "javascript:alert(1)"', "repository"),
    ],
)
def test_a_mistake_names_the_file_the_key_and_the_way_out(built, old, new, message):
    edit(built / "content/report.toml", old, new)
    with pytest.raises(FlatwordsError, match=rf"report\.toml: .*{message}"):
        computed(built)


def test_a_byte_order_mark_is_no_mistake_but_another_encoding_is_named(built):
    path = built / "content/report.toml"
    text = path.read_text(encoding="utf-8").replace("Tiny", "Été")
    path.write_text(text, encoding="utf-8-sig")
    assert computed(built) == set()
    path.write_text(text, encoding="cp1252")
    with pytest.raises(FlatwordsError, match=r"report\.toml:1: .*UTF-8"):
        computed(built)


def test_a_sweep_makes_a_map_for_each_value(built):
    edit(built / "content/report.toml", 'reducers = "pca"', 'reducers = "kernel-pca"\nsweep.gamma = [1, 2.5]')
    assert computed(built) == {f"maps/other.one.kernel-pca.2d.gamma-{gamma}.seed-0" for gamma in (1.0, 2.5)}
