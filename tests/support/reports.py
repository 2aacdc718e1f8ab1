"""Tiny reports on made-up vectors, for tests that run whole builds."""

import errno
import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import numpy as np

from flatwords.building import Request, build
from flatwords.pipeline import methods

ROOT = Path(__file__).resolve().parents[2]

SETTINGS = """\
title = "Tiny"

[spaces.one]
source = "../one.txt"

[spaces.two]
source = "../two.txt"

[words.listed]
file = "words.csv"

[words.first]
top = 20

[maps.main]
spaces = ["one", "two"]
words = "listed"
reducers = ["pca", "kernel-pca", "random"]
seeds = [0, 1]

[maps.other]
spaces = "one"
words = "first"
reducers = "pca"
"""
HOME = "# Home\n\nPCA keeps {{ maps.main.one.pca.kept_10 | percent }}.\n"


def clustered(count=40, dims=12, clusters=4, seed=0, noise=0.6):
    random = np.random.default_rng(seed)
    groups = np.arange(count) % clusters
    return random.normal(size=(clusters, dims))[groups] + noise * random.normal(size=(count, dims)), groups


def write_vectors(path, seed=0, words=None):
    words = words or [f"w{row}" for row in range(40)]
    vectors, _ = clustered(len(words), seed=seed)
    lines = [
        f"{word} {' '.join(f'{x:.4f}' for x in row)}\n" for word, row in zip(words, vectors, strict=True)
    ]
    path.write_text("".join(lines), encoding="utf-8")


def write_report(folder, settings=SETTINGS, **chapters):
    (folder / "content" / "chapters").mkdir(parents=True)
    write_vectors(folder / "one.txt", 1)
    write_vectors(folder / "two.txt", 2)
    files = {
        "report.toml": settings,
        "words.csv": "word,group\n" + "".join(f"w{row},g{row % 4}\n" for row in range(30)),
        **{f"chapters/{name}.md": text for name, text in ({"index": HOME} | chapters).items()},
    }
    for name, text in files.items():
        (folder / "content" / name).write_text(text, encoding="utf-8")
    return folder


def request(folder, **options):
    return Request(folder, options.pop("output", folder / "output"), **options)


def computed(folder, **options):
    """Build, and return the names of the results that had to be computed."""
    return {job.name for job in build(request(folder, **options)).computed}


def raise_version(monkeypatch, method):
    monkeypatch.setitem(methods.recorded_versions(), method, methods.recorded_versions()[method] + 1)


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def snapshot(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def start_python(*arguments, **environment):
    variables = os.environ | {"PYTHONPATH": str(ROOT / "site_src"), "PYTHONUTF8": "1"} | environment
    command = [sys.executable, *map(str, arguments)]
    return subprocess.Popen(
        command, env=variables, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
    )


def run_python(*arguments, **environment):
    process = start_python(*arguments, **environment)
    output, _ = process.communicate(timeout=600)
    return process.returncode, output


def saved_maps(folder):
    """Return the value of each map in a report's content/results, by its name."""
    paths = (folder / "content/results/maps").iterdir()
    return {path.name.rsplit(".", 2)[0]: json.loads(path.read_bytes())["value"] for path in paths}


def coordinates(folder):
    return {name: layout["coords"] for name, layout in saved_maps(folder).items()}


@contextmanager
def renames_failing(after):
    """Let so many renames through and fail the rest, since each of Flatwords' writes takes effect by one."""
    lives, real = iter(range(after)), Path.replace

    def replace(source, target):
        if next(lives, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(source, target)

    with mock.patch.object(Path, "replace", replace):
        yield
