import json
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from flatwords.config.report import load_report
from flatwords.files import toml_text
from flatwords.io.layouts import read_layout
from flatwords.io.wordlist import read_word_list
from support.reports import renames_failing, run_python, snapshot, write_vectors
from support.starter import HOSTILE, flatwords, write_csv, write_table

WORDS = ["apple", "banana", "cherry", "damson", "elder", "fig", "grape", "hazel", "juniper", "kiwi"]


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_vectors(tmp_path / "fruit.txt", words=WORDS)
    (tmp_path / "list.txt").write_text("\n".join(WORDS[:7]))


def settings(folder="report"):
    return load_report(Path(folder)).settings


def plotted(folder="report"):
    return read_word_list(Path(folder, "content", settings(folder).words["plotted"].file))


def test_with_no_options_it_plots_the_shipped_model(capsys):
    assert flatwords("new", "report") == 0
    study = settings().maps["main"]
    assert settings().spaces["model-1"].source == "wikitext"
    assert settings().words["plotted"].top == 300
    assert study.reducers == ["faithful", "pca", "kernel-pca", "tsne", "umap", "lle", "laplacian"]
    assert (study.dims, study.seeds, study.tune, study.publish_vectors) == ([2], [0], False, False)
    said = capsys.readouterr().out
    assert "Next: flatwords build report" in said
    assert "frequency order" not in said


def test_the_list_is_copied_and_the_vectors_are_referred_to():
    assert flatwords("new", "report", "--vectors", "fruit.txt", "--words", "list.txt") == 0
    files = snapshot(Path("report"))
    assert plotted().words == tuple(WORDS[:7])
    assert settings().spaces["model-1"].source == "../../fruit.txt"
    assert not any(Path("fruit.txt").read_bytes() in content for content in files.values())
    assert {".gitignore", ".gitattributes"} < files.keys()
    workflow = files[".github/workflows/pages.yml"].decode()
    assert "path: output" in workflow and "deploy-pages" in workflow and "python" not in workflow.lower()


def test_it_loads_no_heavy_library_and_reads_only_the_top_of_a_file():
    with Path("fruit.txt").open("a") as file:
        file.write("filler 1 1 1 1 1 1 1 1 1 1 1 1\n" * 5000 + "broken 1 2\n")
    script = (
        "import sys; from flatwords.cli.main import main; "
        "assert main(['new', 'report', '--vectors', 'fruit.txt', '--top', '6']) == 0; "
        "assert not {'sklearn', 'scipy', 'altair', 'pandas', 'gensim', 'pydantic'} & set(sys.modules)"
    )
    status, said = run_python("-c", script)
    assert status == 0, said
    assert "in frequency order, so its first 6 rows need not be its commonest" in said


def test_missing_words_come_with_near_spellings_and_many_with_a_download(capsys):
    Path("list.txt").write_text("\n".join([*WORDS, "bananna"]))
    flatwords("new", "one", "--vectors", "fruit.txt", "--words", "list.txt")
    said = capsys.readouterr().out
    assert "lacks 1 of the 11 words" in said and "bananna (it has banana)" in said
    assert "numberbatch" not in said
    Path("list.txt").write_text("\n".join([*WORDS, "quince", "medlar", "sloe"]))
    flatwords("new", "two", "--vectors", "fruit.txt", "--words", "list.txt")
    assert "--vectors numberbatch" in capsys.readouterr().out


def test_a_files_words_cannot_send_commands_to_the_terminal(capsys):
    write_vectors(Path("fruit.txt"), words=[*WORDS, "lemon\x1bc"])
    Path("list.txt").write_text("\n".join([*WORDS, "lemonc"]))
    flatwords("new", "report", "--vectors", "fruit.txt", "--words", "list.txt")
    assert "lemonc (it has lemon\\x1bc)" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--vectors absent.txt", "no such file"),
        ("--vectors glov", 'Did you mean "glove"'),
        ("--vectors glove", "To supply it yourself"),
        ("--vectors page.txt", "page.txt"),
        ("--words absent.txt", "absent.txt"),
        ("--vectors fruit.txt --words few.txt", "gives only 2"),
        ("--vectors fruit.txt --vectors other.txt", "gives only 0. The others are not in every model"),
        ("--vectors bare.npy --words list.txt", "Give --labels"),
        ("--words list.txt --top 9", "Leave one out"),
        ("--top 0", "at least 5"),
        ("--vectors glove --top 1000001", "1,000,000"),
        ("--coords short.csv", "--vectors"),
        ("--vectors fruit.txt --coords short.csv", "does not name them"),
        ("--vectors fruit.txt --words list.txt --coords short.csv", "out of step"),
        ("--vectors fruit.txt --labels a --labels b", "once for each"),
        ("--vectors fruit.txt --column colour=1", "Choose from"),
        ("--vectors fruit.txt --column group=Kind", 'none of the files has a column "Kind"'),
        ("--language French!", "--language"),
    ],
)
def test_bad_input_is_explained_and_leaves_nothing(options, cause, capsys, tmp_path):
    Path("page.txt").write_text("<!DOCTYPE html><html></html>")
    np.save("bare.npy", np.eye(7))
    Path("few.txt").write_text("apple\nfig\nzebra\n")
    write_vectors(Path("other.txt"))
    write_csv(Path("short.csv"), [("x", "y"), *((row / 3, row**2 / 7) for row in range(6))])
    before = set(tmp_path.rglob("*"))
    assert flatwords("new", "deep/report", *options.split()) == 1
    assert cause in capsys.readouterr().err
    assert set(tmp_path.rglob("*")) == before


@pytest.mark.parametrize(
    "name", ["content/report.toml", "content/chapters/70-methods.md", "content/words.csv"]
)
def test_it_overwrites_nothing(name, capsys):
    Path("report", name).parent.mkdir(parents=True)
    Path("report", name).write_text("mine")
    assert flatwords("new", "report", "--vectors", "fruit.txt", "--words", "list.txt") == 1
    assert "Choose another folder" in capsys.readouterr().err
    assert snapshot(Path("report")) == {name: b"mine"}


def test_a_failure_while_writing_takes_back_what_was_written():
    Path("report").mkdir()
    Path("report/.github").write_text("a file where a folder must go")
    assert flatwords("new", "report", "--vectors", "fruit.txt") == 1
    assert [path.name for path in Path("report").iterdir()] == [".github"]


def test_it_can_be_run_again_wherever_the_disk_fills():
    command = ["new", "report", "--vectors", "fruit.txt", "--words", "list.txt"]
    assert flatwords(*command) == 0
    whole = snapshot(Path("report"))
    for after in range(len(whole)):
        shutil.rmtree("report")
        with renames_failing(after):
            assert flatwords(*command) == 1
        assert not Path("report").exists()
        assert flatwords(*command) == 0
        assert snapshot(Path("report")) == whole


@given(st.text([*map(chr, range(256)), "\u2028", "\ufeff", "🙂"], min_size=20))
def test_any_text_survives_quoting(text):
    assert tomllib.loads(f"key = {toml_text(text)}") == {"key": text}


def test_the_authors_text_cannot_add_settings():
    title = 'A "b" \\n\n[maps.x] << title >> {{ 7*7 }} \x7f 🙂'
    assert flatwords("new", "report", "--title", title, "--author", "O'Néill", "--language", "ga-IE") == 0
    assert (settings().title, settings().author, settings().language) == (title, "O'Néill", "ga-IE")
    assert list(settings().maps) == ["main"]


def test_two_files_of_one_name_get_two_titles_and_no_folder_in_them():
    for year in ("2019", "2024"):
        Path(year).mkdir()
        shutil.copy("fruit.txt", year)
    assert flatwords("new", "report", "--vectors", "2019/fruit.txt", "--vectors", "2024/fruit.txt") == 0
    assert [space.title for space in settings().spaces.values()] == ["Model 1", "Model 2"]
    assert settings().words["plotted"].top_of == ["model-1", "model-2"]


def test_a_label_file_names_the_rows():
    np.save("rows.npy", np.random.default_rng(0).normal(size=(7, 4)))
    assert flatwords("new", "report", "--vectors", "rows.npy", "--labels", "list.txt") == 0
    assert settings().spaces["model-1"].labels == "../../list.txt"


def test_a_layout_brings_its_own_words_and_groups():
    names = [*HOSTILE, "# sharp", "word", "007", "a, b"]
    write_table(Path("all.csv"), ["word"], [[name] for name in [*WORDS, *names]])
    rows = [(name, f"g{row % 2}", row / 3, row**2 / 7) for row, name in enumerate(names)]
    write_csv(Path("plot.csv"), [("word", "group", "x", "y"), *rows])
    assert flatwords("new", "report", "--vectors", "all.csv", "--coords", "plot.csv") == 0
    assert (list(plotted().words), plotted().groups) == (names, ("g0", "g1") * 5)
    assert read_layout(Path("report/content/layout.csv")).coords.tolist() == [list(row[2:]) for row in rows]


def test_a_layout_may_name_its_rows_by_labels_that_repeat():
    leading = [(f"id{row}", f"the same old sentence {row % 3}") for row in range(9)]
    write_table(Path("all.csv"), ["id", "text"], leading)
    rows = [(text, row / 3, row**2 / 7) for row, (_, text) in enumerate(leading)]
    write_csv(Path("plot.csv"), [("text", "x", "y"), *rows])
    assert flatwords("new", "report", "--vectors", "all.csv", "--coords", "plot.csv") == 0
    assert settings().words["plotted"].all
    assert settings().title == "A map of texts"


def test_a_classroom_list_is_told_of_a_larger_source(capsys):
    science = "mammal amphibian stamen pollination habitat dissolve sieve orbit planet gravity pulley lever"
    Path("list.txt").write_text(json.dumps(science.split()))
    assert flatwords("new", "report", "--words", "list.txt") == 0
    said = capsys.readouterr().out
    assert "  pollination\n" in said and "--vectors numberbatch" in said
