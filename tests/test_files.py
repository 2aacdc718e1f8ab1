from pathlib import Path

import pytest

from flatwords import files


@pytest.fixture
def refusals(monkeypatch):
    """A list of errors that the next renames raise, as Windows does while a file is held open."""
    errors, replace = [], Path.replace

    def held_open(source, target):
        if errors:
            raise errors.pop()
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", held_open)
    monkeypatch.setattr(files.time, "sleep", lambda _: None)
    return errors


def test_a_rename_is_retried_while_the_file_is_held_open(tmp_path, refusals):
    refusals += [PermissionError()] * 3
    files.write_whole(tmp_path / "result", "new")
    assert (tmp_path / "result").read_text() == "new"


def test_a_rename_that_is_always_refused_fails_and_leaves_the_old_file(tmp_path, refusals):
    (tmp_path / "result").write_text("old")
    refusals += [PermissionError()] * 100
    with pytest.raises(PermissionError):
        files.write_whole(tmp_path / "result", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_every_original_is_kept_once(tmp_path):
    path, copies = tmp_path / "words.csv", []
    for content in ("first", "second", "first", "third"):
        path.write_text(content)
        copies.append(files.keep_original(tmp_path, path))
    assert [copy.name for copy in copies] == ["words.csv", "words.2.csv", "words.csv", "words.3.csv"]
    assert [copy.read_text() for copy in copies] == ["first", "second", "first", "third"]
    assert copies[0].parent == tmp_path / ".flatwords/originals"
