"""Whatever goes wrong, nothing is lost, nothing stale is published, and the next build carries on."""

import errno
import os
import shutil
import signal
from functools import partial
from pathlib import Path

import pytest

from flatwords import FlatwordsError
from flatwords.building import check
from flatwords.cli.main import main
from flatwords.pipeline.workers import run_parallel
from support.reports import ROOT, computed, edit, request, run_python, snapshot, start_python

# Runs a build that dies, with no chance to clean up, just before its nth call of one of Path's methods.
KILLER = """
import os, pathlib, sys
from flatwords.cli.main import main
folder, method, place, lives = *sys.argv[1:4], [int(sys.argv[4])]
real = getattr(pathlib.Path, method)
def deadly(path, *arguments):
    lives[0] -= place in path.as_posix()
    return real(path, *arguments) if lives[0] else os._exit(9)
setattr(pathlib.Path, method, deadly)
main(["build", folder])
"""
BUSY_WORKERS = """
import signal, sys, time
from functools import partial
from flatwords.pipeline.workers import run_parallel
signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell starts its background jobs with it ignored.
calls = [partial(signal.raise_signal, signal.SIGINT), *[partial(time.sleep, 55)] * int(sys.argv[1])]
try:
    for _ in run_parallel(calls, 2):
        print("survived", flush=True)
except KeyboardInterrupt:
    pass
"""


def test_a_build_killed_while_computing_leaves_the_site_whole_and_resumes(built):
    site = snapshot(built / "output")
    edit(built / "content/words.csv", "w29,", "w35,")
    assert run_python("-c", KILLER, built, "replace", "content/results", 5)[0] == 9
    assert snapshot(built / "output") == site
    assert len(computed(built)) == 10 - 4
    assert not list(built.rglob(".flatwords-*"))
    assert check(request(built)) == []


@pytest.mark.parametrize(
    ("method", "place", "call"), [("write_bytes", "-new-output", 2), ("replace", "output", 1)]
)
def test_a_build_killed_while_writing_the_site_leaves_the_last_one_whole(built, method, place, call):
    site = snapshot(built / "output")
    edit(built / "content/chapters/index.md", "PCA keeps", "It keeps")
    assert run_python("-c", KILLER, built, method, place, call)[0] == 9
    assert snapshot(built / "output") == site
    assert computed(built) == set()
    assert check(request(built)) == []
    assert not list(built.glob(".flatwords-*"))


def test_a_build_killed_between_the_two_renames_gets_the_last_site_back(built):
    (built / "output/CNAME").write_text("words.example")
    site = snapshot(built / "output")
    edit(built / "content/chapters/index.md", "PCA keeps", "It keeps")
    assert run_python("-c", KILLER, built, "replace", "output", 2)[0] == 9
    edit(built / "content/chapters/index.md", "It keeps", "{{ nonsense }}")
    with pytest.raises(FlatwordsError, match="nonsense"):
        computed(built)
    assert snapshot(built / "output") == site


@pytest.mark.parametrize(
    ("place", "named"), [("content/results", "content/results"), ("-new-output", "output")]
)
def test_a_full_disk_is_named_and_costs_nothing(built, place, named, monkeypatch, capsys):
    site, write = snapshot(built / "output"), Path.write_bytes

    def fill_up(path, content):
        if place not in path.as_posix():
            return write(path, content)
        write(path, content[:10])
        raise OSError(errno.ENOSPC, "No space left on device")

    edit(built / "content/words.csv", "w29,", "w35,")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", fill_up)
        assert main(["build", str(built)]) == 1
    said = capsys.readouterr().err
    assert said.startswith(f"Error: {built / named}") and "No space left on device" in said
    assert snapshot(built / "output") == site
    assert not list(built.rglob(".flatwords-*"))
    assert main(["build", str(built)]) == main(["build", str(built), "--check"]) == 0


def test_two_builds_at_once_do_the_work_once(built):
    edit(built / "content/words.csv", "w29,", "w35,")
    builds = [start_python("-m", "flatwords", "build", built) for _ in range(2)]
    outputs = [process.communicate(timeout=300)[0] for process in builds]
    assert [process.returncode for process in builds] == [0, 0], outputs
    assert sorted("Results: 10 computed" in output for output in outputs) == [False, True]
    assert check(request(built)) == []


@pytest.mark.parametrize("name", ["notes", ".", "content", "content/chapters/site", "one.txt"])
def test_a_folder_that_flatwords_did_not_make_is_left_alone(built, name):
    (built / "notes").mkdir()
    (built / "notes/index.html").write_text("mine")
    before = snapshot(built)
    with pytest.raises(FlatwordsError, match="--output"):
        computed(built, output=built / name)
    assert snapshot(built) == before


def test_files_that_the_author_added_to_the_site_survive(built):
    (built / "output/extra/empty").mkdir(parents=True)
    (built / "output/extra/.notes").write_text("mine")
    edit(built / "content/chapters/index.md", "PCA keeps", "It keeps")
    computed(built)
    assert (built / "output/extra/.notes").read_text() == "mine"
    assert (built / "output/extra/empty").is_dir()


def test_a_checkout_with_windows_line_ends_is_up_to_date(built):
    for folder in ("content", "output"):
        for name, content in snapshot(built / folder).items():
            if b"\0" not in content:
                (built / folder / name).write_bytes(content.replace(b"\n", b"\r\n"))
    assert check(request(built)) == []
    shutil.rmtree(built / "output")
    assert computed(built) == set()
    assert b"\r" not in (built / "output/index.html").read_bytes()


def test_a_pinned_model_that_was_altered_is_refused(built):
    for ending in ("npz", "json"):
        shutil.copy(ROOT / f"content/models/inaugural.{ending}", built / "content")
    edit(built / "content/report.toml", "../one.txt", "inaugural.npz")
    with (built / "content/inaugural.npz").open("ab") as model:
        model.write(b"!")
    with pytest.raises(FlatwordsError, match=r"inaugural\.npz.*SHA-256"):
        computed(built)


def test_a_cache_that_cannot_be_written_is_named_and_done_without(built, monkeypatch, capsys):
    monkeypatch.setenv("FLATWORDS_CACHE", str(built / "one.txt" / "cache"))
    site = snapshot(built / "output")
    shutil.rmtree(built / "output")
    assert main(["build", str(built)]) == 0
    assert "Set FLATWORDS_CACHE" in capsys.readouterr().out
    assert snapshot(built / "output") == site


def test_a_vector_file_that_has_gone_is_named(built, capsys):
    (built / "one.txt").unlink()
    assert main(["build", str(built)]) == 0
    said = capsys.readouterr().out
    assert "one.txt was not found" in said
    assert "two.txt" not in said


def test_a_chapter_that_an_editor_renamed_is_not_passed_over(built):
    (built / "content/chapters/10-more.md.txt").write_text("# More")
    with pytest.raises(FlatwordsError, match=r"named 10-more\.md\."):
        computed(built)


@pytest.mark.skipif(os.name != "posix", reason="signals differ on Windows")
@pytest.mark.parametrize("ending", ["SIGKILL", "SIGINT", None])
def test_workers_ignore_ctrl_c_and_end_with_the_build(ending):
    build = start_python("-c", BUSY_WORKERS, 2 if ending else 0)
    assert build.stdout.readline() == "survived\n"
    if ending:
        build.send_signal(getattr(signal, ending))
    # The workers share this pipe, so it closes only when they have ended.
    said = build.communicate(timeout=50)[0]
    assert "Traceback" not in said if ending == "SIGKILL" else said == ""


def test_a_damaged_cache_is_only_slower(built, monkeypatch, tmp_path):
    monkeypatch.setenv("FLATWORDS_CACHE", str(tmp_path / "cache"))
    site = snapshot(built / "output")
    for _ in range(2):
        shutil.rmtree(built / "output")
        assert computed(built) == set()
        assert snapshot(built / "output") == site
        for name, content in snapshot(tmp_path / "cache").items():
            (tmp_path / "cache" / name).write_bytes(content[:-5])


def test_a_worker_that_dies_is_explained():
    with pytest.raises(FlatwordsError, match="FLATWORDS_WORKERS=1"):
        list(run_parallel([partial(os._exit, 9)], 2))
