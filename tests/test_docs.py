"""The manual's examples run as printed, its links resolve, and it names every option.

The examples of figures.md and maps.md are drawn in tests/figures/.
"""

import re
import shlex
import shutil
import subprocess
from importlib import import_module
from inspect import isfunction
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pytest
from markdown_it import MarkdownIt
from scipy.spatial.distance import pdist

from flatwords.cli.main import COMMANDS, main
from flatwords.config import report
from flatwords.experiments import ExperimentContext
from flatwords.io.layouts import read_layout
from flatwords.io.wordlist import read_word_list
from flatwords.reducers.registry import REDUCERS
from support.reports import ROOT, clustered, computed, edit, run_python, snapshot, write_report, write_vectors
from support.starter import built_pages, change, page_text, start, write_csv

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
WORDS = ["king", "river", *(f"w{row}" for row in range(18))]


def text(page):
    return (ROOT / page).read_text(encoding="utf-8")


def tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(text(page))


def examples(page, language):
    found = [token.content for token in tokens(page) if token.type == "fence" and token.info == language]
    assert found, f"{page} has no {language} example"
    return found


def commands(page, program):
    lines = [line for block in examples(page, "sh") for line in block.splitlines()]
    split = [shlex.split(line, comments=True) for line in lines]
    found = [words[1:] for words in split if words and Path(words[0]).name == program]
    assert found, f"{page} has no {program} command"
    return found


def anchors(page):
    """Name each heading as GitHub does."""
    every = tokens(page)
    titles = [every[at + 1].content for at, token in enumerate(every) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    inline = [child for token in tokens(page) for child in token.children or []]
    addresses = [child.attrs.get("href") or child.attrs.get("src") for child in inline]
    return [unquote(address) for address in addresses if address and "://" not in address]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    def resolves(address):
        name, _, anchor = address.partition("#")
        target = page.parent / name if name else page
        return target.exists() and (not anchor or anchor in anchors(target))

    assert [address for address in links(page) if not resolves(address)] == []


def test_the_readme_lists_every_page():
    assert {f"docs/{page.name}" for page in PAGES[1:]} <= set(links("README.md"))


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_is_in_the_manual(command, capsys):
    pages = {"new": "own-report", "build": "building", "inspect": "vector-files", "train": "training"}
    page = (pages | {"export": "audit"})[command]
    with pytest.raises(SystemExit):
        main([command, "--help"])
    options = set(re.findall(r"(?m)^  (--[\w-]+)", capsys.readouterr().out))
    assert options
    assert options <= set(re.findall(r"--[\w-]+", text(f"docs/{page}.md")))


def test_every_key_and_reducer_is_in_the_manual():
    tables = (report.Settings, report.Space, report.WordSet, report.Study, report.Experiment)
    keys = {key for table in tables for key in table.model_fields}
    assert keys <= set(re.findall(r"`\[?(\w+)", text("docs/report-toml.md")))
    for name, reducer in REDUCERS.items():
        (row,) = re.findall(rf"(?m)^\| `{name}` .*", text("docs/reducers.md"))
        assert set(reducer.settings) <= set(re.findall(r"`(\w+)`", row))


def test_the_python_example(capsys):
    exec(examples("docs/metrics.md", "python")[0], {})
    kept, trustworthiness = map(float, capsys.readouterr().out.split())
    assert 10 / 199 < kept < trustworthiness < 1


def test_the_audit_and_export_examples(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(examples("docs/audit.md", "python")[0], {})
    assert re.search(
        r"(?s)This map keeps \d\.\d .*Groups\? Mostly.*Wrote wine\.html", capsys.readouterr().out
    )
    home = "# Home\n\n```figure\nkind = 'map'\nid = 'first-map'\nalt = 'A map.'\nmaps = 'other'\n```\n"
    computed(write_report(tmp_path / "my-report", index=home))
    assert [main(arguments) for arguments in commands("docs/audit.md", "flatwords")] == [0, 0]
    assert Path("first-map.html").read_bytes() == Path("for-ada.html").read_bytes()


def test_the_settings_and_chapter_examples(tmp_path):
    settings = examples("docs/report-toml.md", "toml")[0]
    folder = write_report(tmp_path, settings, index=examples("docs/chapters.md", "markdown")[0])
    # The chapter speaks of this repository's maps, whose vectors are a download.
    for old, new in [("maps.first", "maps.everyday"), ("wiki]", "word2vec]"), ('"wiki"', '"word2vec"')]:
        edit(folder / "content/report.toml", old, new)
    assert len(computed(folder)) == 3
    assert re.search(r"t-SNE keeps \d\d% of each", page_text(folder / "output/index.html"))
    assert "A t-SNE map of 100 words." in text(folder / "output/index.html")


def test_the_table_examples(tmp_path, capsys):
    listed, layout, vectors = (tmp_path / f"{name}.csv" for name in ("words", "layout", "vectors"))
    tables = [*examples("docs/word-lists.md", "csv"), *examples("docs/tables.md", "csv")]
    for path, table in zip((listed, layout, vectors), tables, strict=True):
        path.write_text(table, encoding="utf-8")
    assert read_word_list(listed).groups == ("animals", "foods")
    assert read_layout(layout).coords.tolist() == [[0.52, -1.25], [6.5, 7.5]]
    assert main(["inspect", str(vectors)]) == 0
    assert re.search(r"Rows +2\n +Dimensions +3\n", capsys.readouterr().out)


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """A folder with every file that the manual's commands name."""
    monkeypatch.chdir(tmp_path)
    for seed, name in enumerate(["vectors.txt", "model.txt", "2019/model.txt", "2024/model.txt"]):
        Path(name).parent.mkdir(exist_ok=True)
        write_vectors(Path(name), seed, WORDS)
    matrix, groups = clustered(len(WORDS))
    for name in ("vectors.npy", "embeddings.npy"):
        np.save(name, matrix)
    for name in ("labels.txt", "names.txt"):
        Path(name).write_text("\n".join(WORDS))
    for name in ("words.csv", "my-words.csv"):
        write_csv(Path(name), [("word", "group"), *zip(WORDS, groups, strict=True)])
    write_csv(Path("my-umap.csv"), [("x", "y"), *matrix[:, :2].tolist()])
    write_csv(Path("answers.csv"), [("answer", "Year"), *((f"I like the {word}", 2024) for word in WORDS)])
    # Telling whether the model can read them would need its download.
    monkeypatch.setattr("flatwords.embed.readability.check_readable", lambda *_, **__: [])
    Path("my-texts").mkdir()
    Path("my-texts/one.txt").write_text("the king crossed the river at dawn\n" * 20)
    return tmp_path


@pytest.mark.parametrize(
    "page", ["README.md", "docs/own-report.md", "docs/vector-files.md", "docs/training.md"]
)
def test_the_commands_that_start_a_report_inspect_or_train(page, desk):
    for arguments in commands(page, "flatwords"):
        # Building has a test below and serving one in tests/cli. The report's own models take minutes.
        if arguments[0] != "build" and not any(word.startswith("models/") for word in arguments):
            shutil.rmtree("my-report", ignore_errors=True)
            assert main(arguments) == 0, arguments


def test_from_a_file_to_a_repository_that_builds_without_it(desk, unavailable, monkeypatch):
    if not shutil.which("git"):
        unavailable("install git")
    new, build = commands("docs/own-report.md", "flatwords")[:2]
    assert main(new) == 0
    change(desk / "my-report", reducers='["pca"]')
    assert main(build) == 0

    def git(*arguments):
        author = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
        subprocess.run(["git", *author, *arguments], cwd=desk / "my-report", check=True, capture_output=True)

    for arguments in commands("docs/own-report.md", "git"):
        if arguments[0] != "push":
            git(*arguments)
    clone = desk / "un autre été" / "clone"
    git("clone", "--config", "core.autocrlf=true", ".", clone)
    assert main(["build", str(clone), "--check"]) == 0
    shutil.rmtree(clone / "output")
    assert computed(clone) == set()
    assert snapshot(clone / "output") == snapshot(desk / "my-report/output")


EXTENDED_SETTINGS = """\
spaces.one.source = "../one.txt"
words.first.top = 20
maps.main = { spaces = "one", words = "first", reducers = "stretch" }
"""
EXTENDED_HOME = """\
# Home

{{ maps.main.stretch.title }} maps {{ maps.main.stretch.count }} words.

```figure
kind = "word-length"
alt = "The length of a word."
words = ["horse", "cat"]
```
"""


def test_the_example_reducer_and_kind_of_figure(tmp_path):
    for name in ("site_src", "templates"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    package = tmp_path / "site_src/flatwords"
    reducer, entry = examples("docs/extending.md", "python")
    additions = {
        package / "reducers/stretch.py": reducer,
        package / "figures/kinds/word_length.py": examples("docs/new-figures.md", "python")[0],
        tmp_path / "templates/figures/word-length.html": examples("docs/new-figures.md", "jinja")[0],
        tmp_path / "templates/js/word-length.js": examples("docs/new-figures.md", "js")[0],
    }
    for path, content in additions.items():
        path.write_text(content, encoding="utf-8")
    edit(package / "reducers/registry.py", '    "pca": Reducer(', f'    {entry}    "pca": Reducer(')
    edit(package / "reducers/fitting.py", "pca, random\n", "pca, random, stretch\n")
    edit(
        package / "reducers/fitting.py",
        '    "pca": pca.fit,',
        '    "pca": pca.fit,\n    "stretch": stretch.fit,',
    )
    kinds = package / "figures/kinds/__init__.py"
    edit(kinds, "    turning_line,\n)", "    turning_line,\n    word_length,\n)")
    edit(kinds, '    "table": table,', '    "table": table,\n    "word-length": word_length,')
    folder = write_report(tmp_path / "report", EXTENDED_SETTINGS, index=EXTENDED_HOME)
    status, said = run_python("-m", "flatwords", "build", folder, PYTHONPATH=str(package.parent))
    assert status == 0, said
    page = page_text(folder / "output/index.html")
    assert "Stretch maps 20 words." in page
    assert "5 letters" in page


def test_the_example_of_an_authors_own_experiment(tmp_path):
    page = "docs/experiments.md"
    write_vectors(tmp_path / "vectors.txt")
    content = start(tmp_path / "report", "--vectors", tmp_path / "vectors.txt") / "content"
    (content / "experiments").mkdir()
    for name, source in zip(("lean", "cosines"), examples(page, "python"), strict=True):
        (content / f"experiments/{name}.py").write_text(source, encoding="utf-8")
    (content / "chapters/80-lean.md").write_text(examples(page, "markdown")[0], encoding="utf-8")
    with (content / "report.toml").open("a", encoding="utf-8") as file:
        file.write("\n" + examples(page, "toml")[0])
    lean = built_pages(content.parent)["lean"]
    cosine = 1 - pdist(clustered(40)[0], "cosine").mean()
    assert f"two words have a cosine of {cosine:.2f} on average" in lean
    assert "Figure 1" in lean


@pytest.mark.parametrize("module", ["", ".language", ".reducers", ".topics"])
def test_every_public_name_for_experiments_is_documented(module):
    public = import_module(f"flatwords.experiments{module}")
    members = [name for name in vars(ExperimentContext) if not name.startswith("_")]
    assert [
        name for name in [*public.__all__, *members] if f"`{name}" not in text("docs/experiments.md")
    ] == []
    functions = filter(isfunction, (getattr(public, name) for name in public.__all__))
    assert [function.__name__ for function in functions if not function.__doc__] == []
