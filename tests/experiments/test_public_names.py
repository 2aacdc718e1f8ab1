"""This report's experiments may use only what any author's may."""

import ast
from importlib import import_module

import pytest

from support.reports import ROOT

PUBLIC = (
    "flatwords.experiments",
    "flatwords.experiments.language",
    "flatwords.experiments.reducers",
    "flatwords.experiments.topics",
)


def private_imports(source):
    found = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            found += [alias.name for alias in node.names if alias.name.startswith("flatwords")]
        elif isinstance(node, ast.ImportFrom) and (node.module or "").startswith("flatwords"):
            public = import_module(node.module).__all__ if node.module in PUBLIC else ()
            found += [alias.name for alias in node.names if alias.name not in public]
    return found


def test_the_reports_experiments_import_only_public_names():
    files = sorted((ROOT / "content/experiments").rglob("*.py"))
    assert files
    assert {file: found for file in files if (found := private_imports(file.read_bytes()))} == {}


@pytest.mark.parametrize(
    "line",
    [
        "import flatwords.io",
        "from flatwords.neighbours import unit_rows",
        "from flatwords.experiments import maps",
    ],
)
def test_a_private_import_would_be_noticed(line):
    assert private_imports(line)
