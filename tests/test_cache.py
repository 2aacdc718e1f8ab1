import os

from flatwords.cache import cached, cached_files, forget_old


def test_what_was_made_is_kept_until_it_is_old(tmp_path, monkeypatch):
    monkeypatch.setenv("FLATWORDS_CACHE", str(tmp_path))
    cached("old", lambda: b"first")
    os.utime(next(tmp_path.glob("made/*")), (0, 0))
    cached("new", lambda: b"first")
    forget_old()
    assert [cached(key, lambda: b"second") for key in ("old", "new")] == [b"second", b"first"]


def test_files_are_stored_once_and_made_again_if_any_is_lost_or_damaged(tmp_path, monkeypatch):
    monkeypatch.setenv("FLATWORDS_CACHE", str(tmp_path))
    files = {"a.js": b"shared", "empty": b""}
    cached_files("one", lambda: files)
    cached_files("other", lambda: {"b.js": b"shared"})
    assert cached_files("one", dict) == files
    (stored,) = [path for path in tmp_path.glob("made/*") if path.read_bytes().endswith(b"shared")]
    for spoil in (stored.unlink, lambda: stored.write_bytes(stored.read_bytes()[:-1])):
        spoil()
        assert cached_files("one", lambda: files | {"new": b""}) == files | {"new": b""}
        assert cached_files("other", dict) == {"b.js": b"shared"}
