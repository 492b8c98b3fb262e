"""After any mix of changes, a live session, a reopened one, its replay and a branch agree."""

import shutil
from contextlib import suppress

import numpy as np
import pytest

from race_tui import InputError, Problem, Race, Recipe, Session, Settings, reply, train_pool
from race_tui.models.boxes import Layout
from race_tui.models.prediction import accuracy
from race_tui.race.batch import next_questions
from race_tui.race.confidence import audit
from race_tui.race.moves import Answer, Skip
from race_tui.session.history import Replay, history
from race_tui.session.reports.document import state_document
from race_tui.session.storage import header
from race_tui.support.cache import cache_folder
from race_tui.table.cells import Interval
from tests.making import RANDOM_MODELS, pool_of, random_penalties, random_problem
from tests.race.label_races import easy, evidence


@pytest.fixture(autouse=True)
def drawing_early(monkeypatch):
    monkeypatch.setattr(audit, "LONGEST_SEARCH", 2)
    monkeypatch.setattr(audit.Audit, "_is_proof_quicker", lambda *_: False)


def started(kind, **settings):
    rng = np.random.default_rng(len(kind))
    if kind == "predictions":
        table, truth, pool = easy(rows=300)
    else:
        table, truth = random_problem(rng, 25, categories=1, classes=3, unbounded=0.1)
        pool = pool_of(table, [RANDOM_MODELS[kind](rng, Layout.of(table), False) for _ in range(4)])
    penalties, _ = random_penalties(rng, table.classes, "by class")
    problem = Problem(table, pool, truth=truth)
    return Session.create(problem, Settings(penalties=penalties, **settings), "s.jsonl")


def described(session, race=None):
    race = race or session.race
    document = state_document(session, race, 3, pairs=True)
    return document | {"session": None, "audit": evidence(race)}


def change_at_random(session, rng):
    race, truth = session.race, session.problem.truth
    question = race.snapshot().ranking[int(rng.random() < 0.2)]
    answers = [move for move in race.moves if isinstance(move, Answer)]
    match rng.integers(16):
        case 0 | 1:
            race.skip(question.row, question.column)
        case 2:
            session.undo()
        case 3:
            session.requeue()
        case 4 if answers:
            move = answers[rng.integers(len(answers))]
            given = rng.normal() if isinstance(move.after, Interval) else rng.choice(["a", "new"])
            session.answer(move.row, move.column, given, correct=True)
        case 5:
            session.set_limits(None, rng.choice(["0", "1", "3%"]))
        case 6:
            session.state_limits({"x0": Interval(-2 - rng.random(), 3)})
        case 7:
            count = session.draw(5)
            session.apply([reply(truth, each) for each in race.snapshot().ranking[1:count]])
        case 8:
            with session.all_or_nothing():
                session.ask_truth()
                session.undo()
                session.skip("no such row", "label")
        case _:
            race.make(reply(truth, question))


@pytest.mark.parametrize("kind", ["predictions", "tree", "mixed"])
def test_every_view_of_a_session_agrees_after_any_mix_of_changes(kind):
    rng, live = np.random.default_rng(len(kind)), {}
    with started(kind, confidence=0.99) as session:
        live[0] = described(session)
        for _ in range(30):
            with suppress(InputError):
                change_at_random(session, rng)
            live[len(session.logbook.events)] = described(session)
    assert session.record.draws.made
    for _ in ("with the cache", "without"):
        again = Session.open("s.jsonl", lazy=True)
        assert again.saved_verdict().leader == session.snapshot().leader
        assert described(again) == described(session)
        read, made = ([step.facts(s.loss) for step in history(s)] for s in (again, session))
        assert read == made
        shutil.rmtree(cache_folder("bounds"), ignore_errors=True)
    replay = Replay(again)
    steps = [step for step in range(again.race.step + 1) if again.events_until(step) in live]
    for step in rng.permutation(steps).tolist():
        assert described(again, replay.race_at(step)) == live[again.events_until(step)]
    with again.branch(step, path="b.jsonl") as branch:
        assert described(branch) == live[again.events_until(step)]


def test_a_replayed_step_knows_of_no_later_correction_or_requeue():
    with started("predictions", confidence=0.99) as session:
        session.skip("1", "label")
        while not evidence(session.race).share:
            session.ask_truth()
        step, live = session.race.step, described(session)
        move = session.race.moves[1]
        session.answer(move.row, "label", min({"a", "b"} - move.after.names), correct=True)
        session.requeue()
    assert described(session, Replay(session).race_at(step)) == live


def test_a_failed_change_inside_another_is_taken_back():
    with started("predictions") as session, session.all_or_nothing():
        session.skip("1", "label")
        with pytest.raises(InputError):
            session.apply([Skip("2", "label"), Skip("no such row", "label")])
    assert session.race.moves == Session.open("s.jsonl").race.moves == (Skip("1", "label"),)


def test_a_trial_does_not_take_cached_bounds_for_its_own():
    with started("predictions") as session:
        session.ask_truth()
    lazy = Session.open("s.jsonl", lazy=True)
    with lazy.race.trial():
        lazy.race.undo()
        lazy.race.answer("2", "label", "a")
        lazy.race.work_out_bounds()
    assert described(lazy) == described(session)


def test_a_session_cannot_be_aimed_behind_its_log():
    with started("predictions") as session, pytest.raises(InputError, match="has begun"):
        session.race.aim(Settings(within=50))
    assert session.race.settings.within == 0


def test_a_sheet_can_be_picked_after_a_new_category():
    with started("linear") as session:
        session.answer("1", "c0", "purple", correct=True)
        assert len(next_questions(session.race, 4)) == 4


def test_accuracy_can_be_measured_with_a_model_that_knows_more_categories():
    with started("linear") as session:
        session.answer("1", "c0", "purple", correct=True)
    model = train_pool(session.race.table, Recipe("svm", size=1))
    assert 0.4 < accuracy(model, session.problem.truth) <= 1


def test_a_class_that_the_rule_cannot_take_is_refused_at_once():
    rng = np.random.default_rng(0)
    table, _ = random_problem(rng, 8)
    models = [RANDOM_MODELS["linear"](rng, Layout.of(table), False) for _ in range(2)]
    race = Race(table, pool_of(table, models), Settings(dominance="published"))
    with pytest.raises(InputError, match="two classes"):
        race.answer("1", "label", "new", correct=True)
    assert race.snapshot().step == 0


def test_version_1_keeps_its_tighter_bounds_on_many_classes(monkeypatch):
    rng = np.random.default_rng(1)
    table, _ = random_problem(rng, 25, classes=6, unbounded=0.3)
    models = [RANDOM_MODELS["linear"](rng, Layout.of(table), False) for _ in range(10)]
    problem = Problem(table, pool_of(table, models))
    with monkeypatch.context() as patch:
        patch.setattr(header, "VERSION", 1)
        with Session.create(problem, path="s.jsonl") as session:
            looser = session.race.standing.pairs
    shutil.rmtree(cache_folder("bounds"))
    old = Session.open("s.jsonl")
    old.branch(0, path="b.jsonl").close()
    tighter = old.race.standing.pairs
    assert (tighter >= looser).all() and (tighter > looser).any()
    assert (Session.open("b.jsonl").race.standing.pairs == tighter).all()
