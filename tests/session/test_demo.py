"""The demo has to look like a race."""

from race_tui.session.demo import demo_problem
from race_tui.session.history import history
from race_tui.session.session import Session

STEPS_PER_MINUTE = 6 * 60


def test_the_lead_changes_models_go_out_early_and_the_proof_comes_soon(tmp_path):
    with Session.create(demo_problem(), path=tmp_path / "demo.jsonl") as session:
        leaders = [session.snapshot().leader]
        while session.race.status == "running":
            session.ask_truth()
            leaders.append(session.snapshot().leader)
        snapshot, steps = session.snapshot(), history(session)
    outs = [step.number / snapshot.step for step in steps if step.eliminated]
    assert snapshot.status == "proven" and snapshot.step <= STEPS_PER_MINUTE / 2
    assert len(set(leaders[:-1])) > 1
    assert outs[0] < 1 / 3 and outs[-1] > 1 / 2
    assert len(snapshot.undominated) <= len(snapshot.pool) / 2 < snapshot.course[0].undominated
