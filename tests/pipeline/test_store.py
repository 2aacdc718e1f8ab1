"""Large results, which are saved in compressed parts."""

import shutil

import pytest

from flatwords.pipeline import store
from support.reports import computed, edit, raise_version, renames_failing, snapshot, write_report


@pytest.fixture
def in_parts(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "PLAIN_BYTES", 1000)
    monkeypatch.setattr(store, "PART_BYTES", 900)
    folder = write_report(tmp_path / "report")
    computed(folder)
    return folder


def parts(folder):
    return sorted(path.name for path in folder.rglob("*.gz.*"))


def test_no_file_passes_the_limit_and_the_site_is_the_same(in_parts, built):
    files = [path for path in (in_parts / "content/results").rglob("*") if path.is_file()]
    assert len(parts(in_parts)) > 20 and max(path.stat().st_size for path in files) < 1000
    assert snapshot(in_parts / "output/data") == snapshot(built / "output/data")
    assert computed(in_parts) == set()


@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_bytes(b"cut")])
def test_a_result_with_a_damaged_part_is_computed_again(in_parts, damage):
    (result,) = (in_parts / "content/results/maps").glob("other.*")
    damage(store.parts_of(result)[0])
    assert computed(in_parts) == {"maps/other.one.pca.2d.seed-0"}


def test_parts_follow_their_result_out_of_use_and_back(in_parts):
    before, settings = parts(in_parts / "content"), in_parts / "content/report.toml"
    edit(settings, "top = 20", "top = 25")
    computed(in_parts)
    assert set(parts(in_parts / ".flatwords")) == set(before) - set(parts(in_parts / "content")) != set()
    edit(settings, "top = 25", "top = 20")
    assert computed(in_parts, prune=True) == set()
    assert parts(in_parts) == before


def test_a_recomputed_result_leaves_no_earlier_parts(in_parts, monkeypatch):
    before = parts(in_parts)
    (result,) = (in_parts / "content/results/maps").glob("other.*")
    stale = store.parts_of(result)[0]
    stale.with_name(f"{stale.name[:16]}.00000000.gz.001").write_bytes(b"of an earlier version")
    raise_version(monkeypatch, "reducer.pca")
    computed(in_parts)
    assert parts(in_parts) == before


def test_a_result_stays_whole_wherever_its_move_is_cut_short(in_parts, tmp_path):
    ((key, path),) = [
        one for one in store.saved_files(in_parts / "content/results") if "maps/other" in one[1].as_posix()
    ]
    saved, target = store.load(path, key), tmp_path / "elsewhere" / path.name
    assert len(store.parts_of(path)) > 1
    for after in range(len(store.parts_of(path)) + 1):
        shutil.rmtree(target.parent, ignore_errors=True)
        with renames_failing(after), pytest.raises(OSError):
            store.move(path, target)
        assert store.load(path, key) == saved


def test_what_a_killed_build_wrote_of_a_withdrawn_result_is_deleted(in_parts):
    before = snapshot(in_parts)
    for name in ("0123456789abcdef.01234567.gz.001", ".flatwords-77-0123456789abcdef.01234567.gz.002"):
        (in_parts / "content/results/points" / name).write_bytes(b"withdrawn texts")
    assert computed(in_parts) == set()
    assert snapshot(in_parts) == before
