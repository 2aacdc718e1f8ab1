import time

from flatwords import progress as steps
from flatwords.pipeline import progress


def test_a_wait_is_explained_once_and_long_steps_are_named(monkeypatch, capsys):
    monkeypatch.setattr(progress, "LOG_SECONDS", 0.02)
    said = ""
    with progress.progress(1) as tell:
        while said.count("Still computing") < 2:
            time.sleep(0.01)
            said += capsys.readouterr().out
        steps.announce("Finding neighbours")
        tell("maps/first", 1.5)
    said += capsys.readouterr().out
    assert said.count(progress.COMPILING) == 1
    assert said.index("Finding neighbours") < said.index("1.5 s  maps/first")


def test_a_step_is_named_only_if_it_is_slow(monkeypatch, capsys):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 60)
    with progress.shown_if_slow("Quick"):
        pass
    assert not capsys.readouterr().out
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    with progress.shown_if_slow("Slow"):
        time.sleep(0.05)
    assert capsys.readouterr().out.split() == ["Slow"]
