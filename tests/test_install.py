"""Flatwords as users get it: installed, with the checkout out of reach."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from support.reports import ROOT
from support.starter import change, flatwords, page_text, start

EXPORT_AND_AUDIT = """
import numpy, flatwords, flatwords.cli.main
assert flatwords.cli.main.main(["export", "my report"]) == 0
vectors = numpy.random.default_rng(0).normal(size=(15, 4))
audit = flatwords.audit(vectors, vectors[:, :2])
assert audit._repr_html_().startswith("<iframe")
audit.save("audit.html")
"""


def python(*arguments, **options):
    done = subprocess.run(
        [sys.executable, *map(str, arguments)], capture_output=True, text=True, errors="replace", **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def wheel(tmp_path):
    python("-m", "pip", "wheel", ROOT, "--no-deps", "--wheel-dir", tmp_path)
    return next(tmp_path.glob("flatwords-*.whl"))


@pytest.fixture
def git_url(unavailable):
    if not shutil.which("git") or not (ROOT / ".git").exists():
        unavailable("run from a git checkout, with git installed")
    return f"git+{ROOT.as_uri()}"


WITHOUT_GENSIM = """
import sys
sys.modules["gensim"] = None  # Python then takes it for absent.
from flatwords.cli.main import main
sys.exit(main(sys.argv[1:]))
"""


def without_gensim(*arguments, cwd):
    command = [sys.executable, "-c", WITHOUT_GENSIM, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, cwd=cwd)


def test_this_report_is_up_to_date_without_gensim():
    done = without_gensim("build", "--check", cwd=ROOT)
    assert (done.returncode, done.stdout, done.stderr) == (
        0,
        "The results and the site are up to date.\n",
        "",
    )


def test_a_build_without_gensim_does_not_report_its_files_as_lost(tmp_path):
    folder = start(tmp_path / "report", "--top", 30)
    with (folder / "content/report.toml").open("a", encoding="utf-8") as settings:
        settings.write('\n[experiments.count]\nsources = "simlex-999"\n')
    (folder / "content/experiments").mkdir()
    (folder / "content/experiments/count.py").write_text("def run(context):\n    return {}\n", "utf-8")
    assert flatwords("build", folder) == 0
    done = without_gensim("build", folder, cwd=tmp_path)
    assert "0 computed" in done.stdout and "not found" not in done.stdout


@pytest.mark.parametrize("need", ["training", "fasttext", "drlim"])
def test_what_needs_gensim_says_how_to_install_it(need, tmp_path):
    from gensim.test.utils import datapath

    if need == "drlim":
        start(tmp_path / "report", "--top", 30, reducers='["drlim"]')
    arguments = {
        "training": ["train", datapath("lee_background.cor"), "--output", "model.npz"],
        "fasttext": ["inspect", datapath("lee_fasttext_new.bin")],
        "drlim": ["build", "report"],
    }
    done = without_gensim(*arguments[need], cwd=tmp_path)
    assert done.returncode == 1 and done.stderr.startswith("Error: ")
    assert done.stderr.endswith("-m flatwords.install_gensim\n")


def test_the_workflow_runs_the_readmes_two_commands():
    readme, workflow = (
        (ROOT / name).read_text("utf-8") for name in ("README.md", ".github/workflows/readme.yml")
    )
    commands = re.findall(r"(?m)^python3\.14 -m venv .*$", readme)
    assert len(commands) == 2
    for command in commands:
        assert command in workflow
        assert command.replace("python3.14", "py -3.14").replace(".venv/bin/", ".venv\\Scripts\\") in workflow


@pytest.mark.parametrize(
    ("origin", "language", "texts"),
    [
        ("wheel", "de", ["Inhalt", "Jedes Wort ist", "Diese Karte bewahrt"]),
        ("git_url", "en", ["Contents", "Each word is", "This map keeps"]),
    ],
)
def test_new_and_build_work_once_installed(origin, language, texts, request, tmp_path):
    target = tmp_path / "installed"
    python(
        "-m",
        "pip",
        "install",
        request.getfixturevalue(origin),
        "--no-deps",
        "--no-compile",
        "--target",
        target,
    )
    elsewhere = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(target)}}
    where = "from flatwords.resources import resource; print(resource(''))"
    assert python("-c", where, **elsewhere).strip() == str(target / "flatwords")
    assert list(target.glob("bin/flatwords*"))

    python("-m", "flatwords", "new", "my report", "--top", "30", "--language", language, **elsewhere)
    report = tmp_path / "my report"
    change(report, reducers='["pca"]')
    python("-m", "flatwords", "build", "my report", **elsewhere)
    page = page_text(report / "output/index.html")
    assert "WikiText-2 skip-gram" in page and all(text in page for text in texts)
    assert (report / ".github/workflows/pages.yml").is_file()
    assert "data-embed" in (report / "output/index.html").read_text("utf-8")
    if origin == "wheel":
        python("-c", EXPORT_AND_AUDIT, **elsewhere)
        assert texts[-1] in page_text(tmp_path / "first-map.html")
        assert "This map keeps" in page_text(tmp_path / "audit.html")
