"""What `git add .` stages, asked of git itself. Every private file holds MARKER."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from flatwords.privacy import gitignore
from support.reports import ROOT, edit, snapshot, write_vectors
from support.starter import flatwords, start

MARKER = b"private-4f9c"
STRAYS = [
    "export.csv",
    "README-export.csv",
    "LICENCE/export.csv",
    "notes/plan.md",
    ".env",
    ".github/workflows/other.yml",
    ".flatwords/originals/words.csv",
    "content/export.csv",
    "content/words.csv.bak",
    "content/chapters/drafts/80-next.md",
    "content/chapters/.hidden.md",
    "content/chapters/notes.txt",
    "content/experiments/unused.py",
    "content/images/unused.png",
    "content/images/a b.png",
    "content/results/export.json",
    "content/results/maps/export.json",
    "output/export.csv",
    "output/data/maps/export.json",
]
GITIGNORE_0_1 = """\
# Commit content/results/ and output/: the first saves recomputing, and the second is the site.
.flatwords-*
.venv/
.DS_Store
"""


@pytest.fixture(autouse=True)
def plain_git(unavailable, monkeypatch):
    if not shutil.which("git"):
        unavailable("install git")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")


def git(folder, *arguments):
    identity = ["-c", "user.name=Author", "-c", "user.email=author@example.com"]
    return subprocess.check_output(["git", *identity, *arguments], cwd=folder, encoding="utf-8")


def staged(folder):
    """Return what a first `git add .` stages, and check that none of it is private."""
    git(folder, "init", "-q")
    names = set(git(folder, "ls-files", "-z", "--others", "--exclude-standard").split("\0")[:-1])
    assert [name for name in names if MARKER in (folder / name).read_bytes()] == []
    return names


def commit(folder):
    git(folder, "init", "-q")
    git(folder, "add", ".")
    git(folder, "commit", "-qm", "Publish")


def plant(folder, *names, content=MARKER):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def append(path, text):
    path.write_bytes(path.read_bytes() + text.encode())


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    """A built report, made by `new` from vectors that lie inside its content/."""
    folder = tmp_path_factory.mktemp("started") / "report"
    (folder / "content").mkdir(parents=True)
    vectors, words = folder / "content/my [best] model.txt", folder / "list.csv"
    write_vectors(vectors, words=[*(f"w{row}" for row in range(39)), MARKER.decode()])
    words.write_text("word\n" + "".join(f"w{row}\n" for row in range(20)))
    start(folder, "--vectors", vectors, "--words", words)
    for chapter in (folder / "content/chapters").iterdir():
        chapter.unlink()
    (folder / "content/chapters/00-index.md").write_text("# Home\n\n![A dot](images/a%2A%20b.png)\n")
    plant(folder, "content/images/a* b.png", content=b"\0dot")
    assert flatwords("build", folder) == 0
    return folder


@pytest.fixture
def report(started, tmp_path):
    return Path(shutil.copytree(started, tmp_path / "mon rapport [1]"))


@pytest.fixture
def report_0_1(tmp_path):
    folder = Path(shutil.copytree(ROOT / "tests/fixtures/report-0.1", tmp_path / "old report"))
    (folder / ".gitignore").write_text(GITIGNORE_0_1)
    return folder


def test_exactly_the_site_and_what_builds_it_are_staged(report):
    plant(report, "README.md", "Licence.txt", "output/CNAME", content=b"public")
    expected = set(snapshot(report)) - {"list.csv", "content/my [best] model.txt"}
    plant(report, *STRAYS)
    append(report / "content/chapters/00-index.md", "\nMore.\n")
    assert flatwords("build", report) == 0
    assert staged(report) == {name for name in expected if not name.startswith(".flatwords/")}
    assert {"output/images/a* b.png", "content/images/a* b.png", "content/results/sources.json"} < expected


def test_a_clone_is_up_to_date_and_builds_the_same_site(report, tmp_path):
    plant(report, "content/images/unused.png", "content/chapters/drafts/80-next.md")
    append(report / "content/chapters/00-index.md", "\nMore.\n")
    assert flatwords("build", report) == 0
    commit(report)
    git(tmp_path, "clone", "-q", str(report), "clone")
    clone = tmp_path / "clone"
    assert flatwords("build", clone, "--check") == 0
    shutil.rmtree(clone / "output")
    assert flatwords("build", clone, "--saved-only") == 0
    assert git(clone, "status", "--porcelain") == ""


def test_a_changed_picture_is_published_and_a_withdrawn_one_is_not(report):
    plant(report, "content/images/a* b.png", content=b"\0other")
    assert flatwords("build", report) == 0
    assert (report / "output/images/a* b.png").read_bytes() == b"\0other"
    (report / "content/chapters/00-index.md").write_text("# Home\n\nNo picture.\n")
    assert flatwords("build", report) == 0
    assert not (report / "output/images").exists()
    assert not [name for name in staged(report) if "images" in name]


def test_a_source_stays_private_even_if_it_is_also_named_as_a_list(report):
    edit(report / "content/report.toml", "format = 2", 'format = 2\nblocked_words = "my [best] model.txt"')
    flatwords("build", report)
    append(report / ".gitignore", "!/content/\n")
    assert "content/my [best] model.txt" not in staged(report)


def test_a_pinned_model_is_staged_with_its_record(report):
    pinned = {"content/one-paragraph.npz", "content/one-paragraph.json"}
    for name in pinned:
        shutil.copy(ROOT / "content/models" / Path(name).name, report / name)
    append(report / "content/report.toml", '\n[spaces.own]\nsource = "one-paragraph.npz"\n')
    assert flatwords("build", report) == 0
    assert pinned < staged(report)


def test_an_experiment_in_use_is_staged_with_the_modules_that_it_imports(report):
    code = {
        "probe.py": b"from .maths import double\n\ndef run(context):\n    return {'two': double(1)}\n",
        "maths.py": b"def double(x):\n    return 2 * x\n",
    }
    for name, content in code.items():
        plant(report, f"content/experiments/{name}", content=content)
    plant(report, "content/experiments/unused.py", "content/experiments/export.csv")
    plant(report, "content/inputs/pairs.csv", content=b"public")
    append(report / "content/report.toml", '\n[experiments.probe]\nfiles = "inputs/pairs.csv"\n')
    assert flatwords("build", report) == 0
    needed = ["experiments/probe.py", "experiments/maths.py", "inputs/pairs.csv", "results/code.json"]
    assert {f"content/{name}" for name in needed} < staged(report)


def test_a_site_elsewhere_in_the_report_is_staged(report):
    assert flatwords("build", report, "--output", report / "docs") == 0
    assert {"docs/index.html", "output/index.html"} < staged(report)


@pytest.mark.parametrize("fault", ["chapters/10-new.md", "chapters/10-new.md.txt", "report.toml"])
def test_a_failed_build_loses_nothing_that_was_allowed_and_allows_no_new_result(report, fault):
    before = staged(report)
    plant(report, "content/results/maps/withdrawn.0123456789abcdef.json")
    plant(report, f"content/{fault}", content=b"# New\n\n{{ nonsense }}\n")
    assert flatwords("build", report) == 1
    assert staged(report) == before | ({f"content/{fault}"} if fault.endswith(".md") else set())


def test_the_authors_lines_are_kept_byte_for_byte_and_win(report):
    own = b"# caf\xe9\r\n/content/\r\n!/notes/\r\n"
    (report / ".gitignore").write_bytes(b"# First\n" + (report / ".gitignore").read_bytes() + own)
    plant(report, "notes/plan.md", "content/chapters/10-new.md", content=b"# New\n\nText.\n")
    assert flatwords("build", report) == 0
    written = (report / ".gitignore").read_bytes()
    assert written.startswith(b"# First\n") and written.endswith(own)
    assert {name.partition("/")[0] for name in staged(report)} & {"content", "notes"} == {"notes"}
    assert "output/new.html" in staged(report)


def test_a_block_without_its_end_is_reported_and_left(report, capsys):
    edit(report / ".gitignore", gitignore.END, "")
    before = (report / ".gitignore").read_bytes()
    assert flatwords("build", report) == 0
    assert gitignore.END in capsys.readouterr().out
    assert (report / ".gitignore").read_bytes() == before


@given(st.lists(st.text("ab !#*?[]\\-é", min_size=1, max_size=3), min_size=2, max_size=12, unique=True))
@pytest.mark.skipif(os.name == "nt", reason="Windows forbids these names")
def test_a_line_allows_one_file_whatever_its_name(tmp_path_factory, names):
    root = tmp_path_factory.mktemp("names")
    paths = [f"{name}/{name}" for name in names]
    plant(root, *paths[1::2])
    plant(root, *paths[::2], content=b"public")
    (root / ".gitignore").write_text(
        gitignore.render_block(root, [root / path for path in paths[::2]]), "utf-8"
    )
    assert staged(root) == {".gitignore", *paths[::2]}


def test_a_report_that_new_did_not_make_is_left_alone(built):
    assert not (built / ".gitignore").exists()
    (built / ".gitignore").write_text("*.pyc\n")
    assert flatwords("build", built) == 0
    assert (built / ".gitignore").read_text() == "*.pyc\n"


def test_a_report_inside_a_larger_project_governs_only_its_own_folder(tmp_path):
    plant(tmp_path, ".gitignore", "src/old.py", content=b"*.pyc\n")
    commit(tmp_path)
    assert flatwords("new", tmp_path / "docs/report", "--top", "20") == 0
    plant(tmp_path, "docs/report/export.csv")
    plant(tmp_path, "new.py", content=b"public")
    assert {"new.py", "docs/report/content/report.toml"} < staged(tmp_path)
    assert (tmp_path / ".gitignore").read_bytes() == b"*.pyc\n"


def test_new_in_a_project_leaves_its_folders_open_but_not_the_inputs_there(tmp_path, monkeypatch, capsys):
    plant(tmp_path, ".gitignore", "src/old.py", "data/README", content=b"*.pyc")
    commit(tmp_path)
    monkeypatch.chdir(tmp_path)
    write_vectors(tmp_path / "data/model.txt")
    Path("data/list.txt").write_text("".join(f"w{row}\n" for row in range(20)))
    assert flatwords("new", ".", "--vectors", "data/model.txt", "--words", "data/list.txt") == 0
    assert "tracks files in data, src" in capsys.readouterr().out
    plant(tmp_path, "export.csv", "src/new.pyc")
    plant(tmp_path, "src/new.py", content=b"public")
    outside = {name for name in staged(tmp_path) if not name.startswith(("content/", ".git"))}
    assert outside == {"src/new.py"}
    assert Path(".flatwords/originals/.gitignore").read_text() == "*.pyc"


def test_a_0_1_report_gets_the_block_once_and_a_command_that_untracks_the_rest(report_0_1, capsys):
    plant(report_0_1, "exports/my export.csv", "content/chapters/drafts/80-next.md")
    commit(report_0_1)
    assert flatwords("build", report_0_1) == 0
    said = capsys.readouterr().out
    assert "history may hold" in said and "count as drafts" in said
    assert (report_0_1 / ".gitignore").read_text().endswith(GITIGNORE_0_1)
    assert (report_0_1 / ".flatwords/originals/.gitignore").read_text() == GITIGNORE_0_1
    command = next(line for line in said.splitlines() if " rm --cached " in line)
    subprocess.run(shlex.split(command) if os.name == "posix" else command.strip(), check=True)
    commit(report_0_1)
    tracked = git(report_0_1, "ls-files", "-z").split("\0")[:-1]
    assert {"content/words.csv", "output/index.html"} < set(tracked) and "vectors.txt" not in tracked
    assert not any(MARKER in (report_0_1 / name).read_bytes() for name in tracked)
    assert (report_0_1 / "exports/my export.csv").exists()
    assert flatwords("build", report_0_1) == 0
    assert "history" not in capsys.readouterr().out


def test_a_0_1_report_is_known_without_its_gitignore_and_protected_though_the_build_fails(report_0_1):
    (report_0_1 / ".gitignore").write_text("*.pyc\n")
    plant(
        report_0_1, ".github/workflows/pages.yml", content=(ROOT / "templates/starter/pages.yml").read_bytes()
    )
    plant(report_0_1, "export.csv", "content/results/maps/withdrawn.0123456789abcdef.json")
    append(report_0_1 / "content/chapters/00-index.md", "{{ nonsense }}")
    assert flatwords("build", report_0_1) == 1
    assert "content/chapters/00-index.md" in staged(report_0_1)


def test_content_that_a_0_1_author_hid_from_git_stays_hidden(report_0_1):
    git(report_0_1, "init", "-q")
    plant(report_0_1, ".git/info/exclude", content=b"content/\n")
    assert flatwords("build", report_0_1) == 0
    assert {name.partition("/")[0] for name in staged(report_0_1)} == {".gitignore", "output"}
