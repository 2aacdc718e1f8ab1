"""The guard against stale results. method_outputs.py says what to do when it fails."""

import shutil
from dataclasses import replace

import pytest

import method_outputs
from flatwords.metrics import scores
from flatwords.pipeline.experiment_context import ReportContext
from flatwords.pipeline.methods import recorded_versions
from flatwords.reducers import drlim, tsne
from method_outputs import CASES, compute, read_record, unannounced_changes
from support.reports import ROOT, raise_version, run_python


def changes(*names):
    return unannounced_changes(read_record(), compute(names))


def test_every_method_has_a_case():
    assert CASES.keys() == recorded_versions().keys() == read_record().keys()


def test_each_method_computes_what_is_recorded_for_its_version():
    recorded, present = read_record(), compute(CASES)
    assert unannounced_changes(recorded, present) == []
    unrecorded = [name for name in CASES if recorded[name]["versions"] != present[name]["versions"]]
    assert not unrecorded, "These have new versions. Run: python tests/method_outputs.py"


def reverse_the_rows(monkeypatch, method):
    original = getattr(ReportContext, method)

    def backwards(*arguments):
        rows = original(*arguments)
        return replace(rows, words=rows.words[::-1], matrix=rows.matrix[::-1])

    monkeypatch.setattr(ReportContext, method, backwards)


@pytest.mark.parametrize("method", ["vectors", "select"])
def test_reversing_the_rows_that_an_experiment_is_handed_is_caught(method, monkeypatch):
    reverse_the_rows(monkeypatch, method)
    (change,) = changes("context", "points")
    assert change.startswith(f"output['{method}']") and 'raise "context"' in change


@pytest.mark.parametrize(
    ("module", "constant", "value", "method"),
    [
        (scores, "ALL_PAIRS_LIMIT", 10, "scores"),
        (drlim, "MARGIN", 2.0, "reducer.drlim"),
        (tsne, "EXAGGERATED_STEPS", 740, "reducer.tsne"),
    ],
)
def test_a_changed_constant_is_laid_to_its_own_method_alone(module, constant, value, method, monkeypatch):
    monkeypatch.setattr(module, constant, value)
    monkeypatch.setattr(scores, "SAMPLE_SIZE", 10)
    (change,) = changes(method, "points", "own-map", "reducer.pca")
    assert f'raise "{method}"' in change


def test_a_change_is_recorded_only_once_its_version_is_raised(monkeypatch, tmp_path):
    monkeypatch.setattr(
        method_outputs, "RECORD", shutil.copy(method_outputs.RECORD, tmp_path / "record.json")
    )
    before = read_record()
    reverse_the_rows(monkeypatch, "select")
    with pytest.raises(SystemExit, match='raise "context"'):
        method_outputs.record(["context", "points"])
    assert read_record() == before
    raise_version(monkeypatch, "context")
    method_outputs.record(["context", "points"])
    assert [name for name, entry in read_record().items() if entry != before[name]] == ["context"]
    assert changes("context") == []


def test_renaming_functions_asks_for_nothing(tmp_path):
    for name in ("site_src", "templates"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    renamed = 0
    for path in tmp_path.rglob("*.py"):
        code = path.read_text(encoding="utf-8")
        renamed += "squared_distances" in code
        path.write_text(code.replace("squared_distances", "distance_blocks"), encoding="utf-8")
    script = (
        f"import sys; sys.path.append({str(ROOT / 'tests')!r})\n"
        "from flatwords.neighbours import distance_blocks\n"
        "from method_outputs import compute, read_record, unannounced_changes\n"
        "recorded, present = read_record(), compute(['points', 'scores', 'context', 'reducer.lle'])\n"
        "assert all(recorded[name]['versions'] == now['versions'] for name, now in present.items())\n"
        "assert not unannounced_changes(recorded, present)"
    )
    status, said = run_python("-c", script, PYTHONPATH=str(tmp_path / "site_src"))
    assert renamed > 1 and status == 0, said
