import os
import shutil
import stat
from pathlib import Path

import pytest

from flatwords.site import publish as publishing
from flatwords.site.publish import MANIFEST, claim, publish, why_behind
from support.reports import snapshot

FIRST = {"index.html": b"first", "data/old.json": b"1", "data/kept.json": b"1"}
SECOND = {"index.html": b"second", "data/kept.json": b"2", "maps/new.json": b"2"}
posix_only = pytest.mark.skipif(os.name != "posix", reason="Windows has no such modes")


@pytest.fixture
def output(tmp_path):
    publish(tmp_path / "site", FIRST, {"text": "1"})
    return tmp_path / "site"


def site(output):
    return {name: content for name, content in snapshot(output).items() if name != MANIFEST}


@pytest.mark.parametrize("inside", [".", "data"])
def test_the_folder_that_the_shell_stands_in_is_updated_and_not_replaced(output, monkeypatch, inside):
    (output / "CNAME").write_bytes(b"mine")
    monkeypatch.chdir(output / inside)
    publish(output, SECOND, {"text": "2"})
    assert Path().samefile(output / inside)
    assert site(output) == SECOND | {"CNAME": b"mine"}
    assert why_behind(output, {"text": "2"}) == []
    assert list(output.parent.iterdir()) == [output]


@pytest.mark.parametrize("moves", range(4))
def test_an_interrupted_update_in_place_is_finished_by_the_next(output, monkeypatch, moves):
    monkeypatch.chdir(output)
    lives = iter(range(moves))
    with monkeypatch.context() as patch, pytest.raises(StopIteration):
        patch.setattr(publishing, "rename", lambda source, target: (next(lives), source.replace(target)))
        publish(output, SECOND, {"text": "2"})
    claim(output, output.parent / "content")
    assert why_behind(output, {"text": "1"}) and why_behind(output, {"text": "2"})
    publish(output, FIRST, {"text": "1"})
    assert site(output) == FIRST


@posix_only
@pytest.mark.parametrize("mode", [0o700, 0o775, 0o555])
def test_a_swap_keeps_the_folders_mode(output, mode):
    output.chmod(mode)
    publish(output, SECOND, {})
    assert stat.S_IMODE(output.stat().st_mode) == mode
    assert site(output) == SECOND


@pytest.mark.parametrize("standing_inside", [False, True])
def test_read_only_files_and_folders_block_nothing(output, monkeypatch, standing_inside):
    (output / "maps").mkdir()
    (output / "maps/new.json").write_bytes(b"2")
    (output / "CNAME").write_bytes(b"mine")
    for name in ("index.html", "CNAME", "maps/new.json", "data"):
        (output / name).chmod(0o555)
    monkeypatch.chdir(output if standing_inside else output.parent)
    for files in (SECOND, FIRST, SECOND):
        publish(output, files, {})
        assert site(output) == files | {"CNAME": b"mine"}
    assert list(output.parent.iterdir()) == [output]


def test_an_old_site_that_cannot_be_deleted_blocks_nothing(output, monkeypatch):
    monkeypatch.setattr(shutil, "rmtree", lambda *_, **__: None)
    for files in (SECOND, FIRST, SECOND):
        publish(output, files, {})
        assert site(output) == files


@posix_only
def test_a_link_in_the_site_is_kept_and_its_target_untouched(output, tmp_path):
    (tmp_path / "papers").mkdir(mode=0o555)
    (output / "papers").symlink_to(tmp_path / "papers")
    publish(output, SECOND, {})
    assert (output / "papers").is_symlink()
    assert stat.S_IMODE((tmp_path / "papers").stat().st_mode) == 0o555


def test_a_file_that_was_altered_is_written_anew_and_an_unchanged_one_is_not(output):
    (output / "data/old.json").write_bytes(b"9")
    kept = (output / "data/kept.json").stat().st_ino
    publish(output, FIRST, {})
    assert site(output) == FIRST
    assert (output / "data/kept.json").stat().st_ino == kept
