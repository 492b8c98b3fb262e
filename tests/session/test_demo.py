"""The demo has to look like a race."""

import tempfile

from race_tui.cli.sessions import run_demo
from race_tui.session.demo import demo_problem
from race_tui.session.history import history
from race_tui.session.session import Session

STEPS_PER_MINUTE = 3 * 60


def test_the_estimate_backs_the_winner_models_go_out_early_and_the_proof_comes_soon(tmp_path):
    with Session.create(demo_problem(), path=tmp_path / "demo.jsonl") as session:
        leaders = [session.snapshot().leader]
        while session.status.is_asking:
            session.ask_truth()
            leaders.append(session.snapshot().leader)
        snapshot, steps = session.snapshot(), history(session)
    outs = [step.number / snapshot.step for step in steps if step.eliminated]
    assert snapshot.guarantee == 0 and snapshot.step <= STEPS_PER_MINUTE
    assert leaders.count(snapshot.winner) > 0.7 * len(leaders)
    assert outs[0] < 2 / 3 and outs[-1] > 1 / 2
    assert len(snapshot.undominated) <= len(snapshot.pool) / 2 < snapshot.course[0].undominated


def test_it_leaves_a_session_only_if_asked_to(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    (tmp_path / "sessions").mkdir()
    run_demo(None)
    assert "is proven best" in capsys.readouterr().out and not list(tmp_path.rglob("*.jsonl"))
    run_demo(tmp_path / "kept.jsonl")
    assert Session.open(tmp_path / "kept.jsonl").snapshot().winner
