"""A report's own experiment runs from its folder, and again exactly when something that it depends on changes."""

import json
import shutil
import sys
from dataclasses import replace
from textwrap import dedent

import numpy as np
import pytest

from flatwords.cli.main import main
from flatwords.config.report import load_report
from flatwords.errors import FlatwordsError
from flatwords.metrics import scores
from flatwords.pipeline.experiment_code import code_files, find_code
from flatwords.reducers import flatten
from flatwords.reducers.registry import REDUCERS, Setting
from support.reports import computed, edit, raise_version, write_report
from support.starter import page_text

SETTINGS = """\
spaces.one = { source = "../one.txt", title = "First title" }
words.first.top = 20

[experiments.probe]
spaces = "one"
words = "first"
"""
PROBE = """\
from .tools.scale import scaled

def run(context, times: int = 2):
    return {"rows": scaled(len(context.select("one", "first").words), times), "of": context.title("one")}
"""
FILES = {
    "probe": PROBE,
    "tools/scale": "from ..offset import OFFSET\ndef scaled(count, times):\n    return count * times + OFFSET\n",
    "offset": "OFFSET = 0\n",
    "unused": "raise SystemExit\n",
}
MAPPER = """\
from flatwords.experiments import describe_points, faceted, make_index, make_layout, map_set

def run(context):
    index = make_index(context.select("one", "first").matrix)
    points = describe_points(index)
    layout = make_layout(index, points, "kernel-pca")
    return {"maps": [map_set(context.title("one"), points, [faceted(layout)])]}
"""
PROBE_ONLY = {"experiments/probe"}


def report_with(folder, files=FILES, settings="", home="Nothing."):
    write_report(folder, SETTINGS + settings, index=f"# Home\n\n{home}\n")
    for name, text in files.items():
        path = folder / "content/experiments" / f"{name}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    return folder


def download(folder):
    return json.loads((folder / "output/data/experiments/probe.json").read_bytes())


def refusal(folder, **options):
    with pytest.raises(FlatwordsError) as caught:
        computed(folder, **options)
    return str(caught.value).replace("\\", "/")


@pytest.fixture
def report(tmp_path):
    home = "{{ experiments.probe.of }} gives {{ experiments.probe.rows }} at {{ experiment_settings.probe.times }}."
    folder = report_with(tmp_path / "report", home=home)
    assert computed(folder) == PROBE_ONLY
    return folder


@pytest.mark.parametrize(
    ("name", "old", "new", "rows"),
    [("probe", "= 2", "= 3", 60), ("tools/scale", "*", "+", 22), ("offset", "0", "1", 41)],
)
def test_an_edit_to_it_or_to_what_it_imports_recomputes_it(report, name, old, new, rows):
    edit(report / f"content/experiments/{name}.py", old, new)
    assert computed(report) == PROBE_ONLY
    assert download(report)["rows"] == rows


def test_comments_docstrings_line_ends_other_files_and_a_default_spelt_out_recompute_nothing(report):
    reworded = '"""About."""\n' + PROBE.replace("2):\n", '2,):  # Why.\n    """What."""\n').replace(
        '"one"', "'one'"
    )
    (report / "content/experiments/probe.py").write_bytes(reworded.replace("\n", "\r\n").encode())
    (report / "content/experiments/unused.py").write_text("not even Python(")
    edit(report / "content/report.toml", 'words = "first"', 'words = "first"\nsettings.times = 2')
    assert computed(report) == set()
    assert [path.stem for path in code_files(load_report(report))] == ["offset", "probe", "scale"]


def test_every_version_of_python_gives_one_digest(tmp_path):
    source = """\
        import math as m
        class Box(dict, total=False):
            size: int | None = None
        async def run(context, /, a=(1, -2.5), *rest, b: "str" = u"é\\U0001fae8", **more):
            with open(a) as file, context:
                text = f"{a!r:>{b}} and {b=} {m.pi:.2f}" "{}" f"{a:{b}{b}}"
            match [x async for x in file if x]:
                case [1, *others] | {"k": None, **others}:
                    return lambda: b"1", ..., {**more}, text[::2]
    """
    folder = report_with(tmp_path, {"probe": dedent(source)})
    assert find_code(load_report(folder))["probe"].digests == [("probe", "7c1c0a2ba59cfa66")]


def test_a_new_title_shows_without_the_source_and_no_result_holds_one(report):
    assert "First title gives 40 at 2." in page_text(report / "output/index.html")
    assert not any(
        "First title" in path.read_text("utf-8") for path in report.glob("content/results/**/*.json")
    )
    (report / "one.txt").unlink()
    edit(report / "content/report.toml", "First title", "Second title")
    assert computed(report) == set()
    assert "Second title gives 40" in page_text(report / "output/index.html")
    assert download(report) == {"rows": 40, "of": "Second title"}


def test_absent_code_is_taken_as_recorded_until_a_setting_changes(report):
    (report / "content/experiments/offset.py").unlink()
    assert computed(report) == set()
    shutil.rmtree(report / "content/experiments")
    assert computed(report) == computed(report, fresh=True) == set()
    assert "gives 40 at 2." in page_text(report / "output/index.html")
    edit(report / "content/report.toml", 'words = "first"', 'words = "first"\nsettings.times = 5')
    assert "content/experiments/probe.py" in refusal(report)


def test_a_misspelt_name_gets_a_suggestion(tmp_path):
    assert 'Did you mean "probes"?' in refusal(report_with(tmp_path, {"probes": PROBE}))


@pytest.mark.parametrize("option", ["--check", "--saved-only"])
def test_checking_and_building_from_saved_results_run_none_of_it(report, option):
    marker = report / "it ran"
    edit(report / "content/experiments/offset.py", "OFFSET", f"open({str(marker)!r}, 'w').close()\nOFFSET")
    assert main(["build", str(report), option]) != 0
    assert not marker.exists()
    computed(report)
    marker.unlink()
    assert main(["build", str(report), option]) == 0
    assert not marker.exists()


def test_two_reports_modules_of_one_name_do_not_mix_or_linger(report, tmp_path):
    path = list(sys.path)
    other = report_with(tmp_path / "other", FILES | {"offset": "OFFSET = 7\n"})
    computed(other)
    assert (download(report)["rows"], download(other)["rows"]) == (40, 47)
    assert sys.path == path and not any(name.endswith("tools.scale") for name in sys.modules)
    assert not list(other.rglob("__pycache__"))


def test_any_settings_and_numpys_values_are_taken(tmp_path):
    source = "import numpy as np\ndef run(context, copy, **more):\n    return [copy, more, np.arange(2), np.True_]\n"
    computed(report_with(tmp_path, {"probe": source}, 'settings = { copy = 1, "odd-name" = [2] }'))
    assert download(tmp_path) == [1, {"odd-name": [2]}, [0, 1], True]


def returning(value):
    return {"probe": f"def run(context):\n    return {value}\n"}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"probe": "def run(context):\n    return (\n"}, "probe.py:2: this is not valid Python"),
        ({"probe": "x = 1\0"}, "probe.py:1: this is not valid Python"),
        (FILES | {"offset": "\nOFFSET = 1 / 0\n"}, "offset.py:2: in [experiments.probe]: ZeroDivisionError"),
        (FILES | {"offset": "OFFSET = None\n"}, "tools/scale.py:3: in [experiments.probe]: TypeError"),
        (FILES | {"probe": "import offset\n"}, "write: from . import offset"),
        (FILES | {"probe": "from . import unused\n"}, "unused.py:1: in [experiments.probe]: SystemExit"),
        ({"probe": "from .gone import x\n"}, "probe.py:1: in [experiments.probe]: ModuleNotFoundError"),
        ({"probe": "def main(): ...\n"}, "def run(context):"),
        ({"probe": "def run(context, size): ...\n"}, 'the key "size" is missing'),
        (returning("context.vectors('two')"), 'probe.py:2: in [experiments.probe]: It reads "two"'),
        (returning("f'In {context.title(\"one\")}'"), "probe.py:2: in [experiments.probe]: A title is"),
        (returning("{'rows': [0, {1}]}"), "cannot be saved as JSON: result['rows'][1] is of type set"),
        (returning("__import__('pathlib').Path(__file__).write_text('x = 1')"), "edited during the build"),
        (returning("[float('nan')]"), "result[0] is nan"),
        (returning("{(1, 2): 3}"), "result has the key (1, 2)"),
    ],
)
def test_a_fault_is_explained_and_nothing_is_saved(tmp_path, files, message):
    assert message in refusal(report_with(tmp_path, files))
    assert not list(tmp_path.glob("content/results/experiments/*"))


@pytest.mark.parametrize(("setting", "message"), [('times = "a"', "valid integer"), ("time = 1", '"times"?')])
def test_a_wrong_setting_is_named(tmp_path, setting, message):
    said = refusal(report_with(tmp_path, settings=f"settings.{setting}"))
    assert "report.toml: in [experiments.probe]" in said and message in said


def change_reducer(monkeypatch, name, **changes):
    monkeypatch.setitem(REDUCERS, name, replace(REDUCERS[name], **changes))


def test_it_is_stale_when_a_reducer_that_it_used_changes_and_only_then(tmp_path, monkeypatch):
    computed(report_with(tmp_path, {"probe": MAPPER}))
    raise_version(monkeypatch, "reducer.tsne")
    change_reducer(monkeypatch, "isomap", settings={"n_neighbors": Setting(3)})
    change_reducer(monkeypatch, "kernel-pca", title="Renamed")
    assert computed(tmp_path, output=tmp_path / "renamed") == set()
    assert '"title":"Renamed"' in (tmp_path / "renamed/data/experiments/probe.json").read_text("utf-8")

    change_reducer(monkeypatch, "kernel-pca", settings={"gamma": Setting(2.0)})
    assert computed(tmp_path) == PROBE_ONLY
    assert download(tmp_path)["maps"][0]["layouts"][0]["layout"]["params"] == {"gamma": 2}
    raise_version(monkeypatch, "reducer.kernel-pca")
    assert computed(tmp_path) == PROBE_ONLY
    assert computed(tmp_path) == set()


def test_a_new_way_to_score_rescores_its_maps_and_only_a_new_reducer_moves_them(tmp_path, monkeypatch):
    def layout():
        return download(tmp_path)["maps"][0]["layouts"][0]["layout"]

    computed(report_with(tmp_path, {"probe": MAPPER}))
    before, fidelity = layout(), scores.fidelity_scores
    # As on another processor, the reducer would now draw another picture.
    monkeypatch.setattr(flatten, "fit_function", lambda _: lambda index, *_, **__: index.vectors[:, :2])
    monkeypatch.setattr(scores, "fidelity_scores", lambda *given: fidelity(*given) | {"continuity": 0.125})
    raise_version(monkeypatch, "scores")
    assert computed(tmp_path) == PROBE_ONLY
    assert layout()["coords"] == before["coords"]
    assert layout()["scores"] == before["scores"] | {"continuity": 0.125}
    raise_version(monkeypatch, "reducer.kernel-pca")
    assert computed(tmp_path) == PROBE_ONLY
    assert layout()["coords"] != before["coords"]


@pytest.mark.parametrize("absent", ["one.txt", "content/experiments/probe.py"])
def test_a_newer_reducer_leaves_the_result_in_place_if_it_cannot_be_recomputed(tmp_path, monkeypatch, absent):
    computed(report_with(tmp_path, {"probe": MAPPER}))
    (tmp_path / absent).unlink()
    raise_version(monkeypatch, "reducer.kernel-pca")
    assert computed(tmp_path) == set()
    assert download(tmp_path)["maps"][0]["title"] == "First title"


def test_rows_come_in_the_order_of_the_file_each_with_its_own_vector(tmp_path):
    source = """\
        def run(context):
            context.vectors("one").words.reverse()
            tables = context.vectors("one"), context.select("one", "first")
            return [[table.words, table.matrix] for table in tables]
    """
    computed(report_with(tmp_path, {"probe": dedent(source)}))
    lines = [line.split() for line in (tmp_path / "one.txt").read_text().splitlines()]
    for (words, matrix), count in zip(download(tmp_path), (40, 20), strict=True):
        assert words == [line[0] for line in lines[:count]]
        assert np.allclose(matrix, np.array([line[1:] for line in lines[:count]], float))
