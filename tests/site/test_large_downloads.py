import csv
import gzip
import io
import json

import pytest

from flatwords.config.report import load_report
from flatwords.pipeline.status import load_results
from flatwords.records import split_neighbours
from flatwords.site import downloads, parts
from flatwords.site.chapter_cache import compose_chapters
from flatwords.site.inputs import cache_key


def joined(values):
    if isinstance(values[0], dict):
        return {key: joined([value[key] for value in values]) for key in values[0]}
    return [item for value in values for item in value]


def read(files, path):
    head, folder = json.loads(files[path]), path.rpartition("/")[0]
    return head | joined([json.loads(gzip.decompress(files[f"{folder}/{name}"])) for name in head["parts"]])


@pytest.mark.parametrize("size", [1, 7, 20, 1000])
def test_a_spreadsheet_is_cut_between_rows_only(monkeypatch, size):
    monkeypatch.setattr(parts, "PART_BYTES", size)
    rows, text = [["1", 'a\n"b"\nc'], ["2", "d"], ["3", "\n\n"], ["4", "e"]], io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([["row", "label"], *rows])
    files = parts.csv_parts("a.csv", text.getvalue().encode())
    tables = [list(csv.reader(io.StringIO(part.decode()))) for part in files.values()]
    assert [row for table in tables for row in table[1:]] == rows
    assert {tuple(table[0]) for table in tables} == {("row", "label")}
    assert next(iter(files)) == "a.csv" and (len(files) > 1) == (size < 1000)


def test_a_part_that_is_still_too_large_is_halved(monkeypatch):
    monkeypatch.setattr(parts, "PART_BYTES", 150)
    by_row = {"details": {"texts": [str(7**row) for row in range(50)]}}
    files = parts.json_parts("data/a.json", {}, by_row, 50)
    assert read(files, "data/a.json")["details"] == by_row["details"]
    assert max(len(part) for path, part in files.items() if path.endswith(".gz")) <= 150


def test_a_large_reports_parts_hold_what_a_small_ones_files_do(texts_report, monkeypatch):
    monkeypatch.setattr(downloads, "MOST_WHOLE_ROWS", 10)
    monkeypatch.setattr(parts, "PART_ROWS", 25)
    results = load_results(load_report(texts_report), None, remember=False)
    files, planned = downloads.download_files(results), results.plan.studies["main"][0]
    small = {
        path: json.loads((texts_report / "output" / path).read_bytes())
        for path in (planned.download, planned.points_download)
    }
    map_, whole = read(files, planned.download), small[planned.download]
    points = read(files, map_["points"])
    assert len(map_["parts"]) == 3 and set(json.loads(files["data/index.json"])["files"]) == files.keys() - {
        "data/index.json"
    }
    assert {key: points[key] for key in small[planned.points_download]} == small[planned.points_download]
    assert (map_["coords"], map_["scores"]) == (whole["coords"], whole["scores"])
    assert [split_neighbours(points, map_, row) for row in range(map_["rows"])] == whole["neighbours"]


def test_figures_of_the_same_rows_share_their_files_in_memory_when_read_from_the_cache(texts_report):
    results = load_results(load_report(texts_report), None, remember=False)
    for _ in ("drawn or read", "read"):
        pages, _ = compose_chapters(results, cache_key(results))
    files = [
        file for page in pages for figure in page.chapter.figures for file in figure.drawing.files.items()
    ]
    assert len({id(text) for _, text in files}) == len(dict(files)) < len(files)
