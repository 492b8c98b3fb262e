"""Everything that changes a race is in its log, and the log alone gives the race back."""

import json
import shutil
from pathlib import Path

import msgspec
import numpy as np
import pytest

from race_tui import InputError, Problem, Race, Recipe, Session, Settings, reply, train_pool
from race_tui.models.boxes import Boxes, Layout
from race_tui.race import knowledge
from race_tui.race.confidence.audit import LONGEST_SEARCH
from race_tui.race.estimate.features.completions import Completions
from race_tui.session.history import Replay
from race_tui.session.reports.document import state_document
from race_tui.session.storage.format import StoredTable
from race_tui.session.storage.tables import load_table, store_table
from race_tui.support.cache import cache_folder
from race_tui.table.cells import Interval
from race_tui.table.read import read_table
from tests.making import pool_of, random_linear, random_problem
from tests.race.label_races import easy, evidence

PATH = Path("s.jsonl")
EXAMPLES = Path(__file__).parents[2] / "sessions"


def started(unbounded=0.0, **settings):
    rng = np.random.default_rng(3)
    table, truth = random_problem(rng, 40, unbounded=unbounded)
    pool = pool_of(table, [random_linear(rng, Layout.of(table), False) for _ in range(8)])
    return Session.create(Problem(table, pool, truth=truth), Settings(**settings), PATH)


def answer(session, count):
    for _ in range(count):
        session.ask_truth()


def state(session, race=None):
    race = race or session.race
    snapshot = race.snapshot()
    ranked = [(q.row, q.column, q.known, q.separates) for q in snapshot.ranking]
    return snapshot.status, snapshot.leader, snapshot.runners, evidence(race), ranked


def test_a_change_through_the_race_is_saved_too():
    with started() as session:
        first, second = session.snapshot().ranking[:2]
        session.race.make(reply(session.problem.truth, first))
        session.race.skip(second.row, second.column)
        session.race.set_limits(7, 1)
    again = Session.open(PATH)
    assert (again.race.moves, again.race.settings) == (session.race.moves, session.race.settings)
    with pytest.raises(InputError, match="reading only"):
        again.race.undo()
    assert again.race.moves == session.race.moves


def test_numbers_of_any_type_are_saved_as_plain_ones():
    numbers = {"budget": 3.0, "within": np.int64(1), "seed": np.int32(4)}
    started(costs={"x0": np.float32(2)}, penalties={"a": np.float64(2.5)}, **numbers).close()
    settings = Session.open(PATH).race.settings
    assert settings == Settings(costs={"x0": 2}, penalties={"a": 2.5}, budget=3, within=1, seed=4)


def test_lines_written_together_count_together_wherever_the_write_is_cut():
    with started() as session:
        answer(session, 1)
        before = PATH.read_bytes()
        questions = session.snapshot().ranking[:3]
        session.apply((reply(session.problem.truth, q) for q in questions), "sheet")
    whole = PATH.read_bytes()
    line_ends = [at + 1 for at in range(len(before), len(whole) - 1) if whole[at] == ord("\n")]
    assert len(line_ends) == 2
    for end in [*line_ends, *range(len(before) + 1, len(whole) - 1, 97)]:
        PATH.write_bytes(whole[:end])
        cut = Session.open(PATH, lazy=True)
        assert cut.race.step == 1 and "line 3" in cut.notices[0]
    with Session.open(PATH, write=True) as session:
        answer(session, 1)
    assert (Session.open(PATH).race.step, Session.open(PATH).notices) == (2, ())


def test_a_step_is_judged_by_the_limits_of_its_time():
    with started() as session:
        answer(session, 4)
        session.set_limits(2, "100%")
    replay = Replay(session := Session.open(PATH))
    assert [replay.at(step).status for step in (4, 3, 0)] == ["proven", "running", "running"]
    with session.branch(3, path="branch.jsonl") as branch:
        assert (branch.race.status, branch.race.settings.budget) == ("running", None)


def test_stated_limits_are_logged_undone_and_equal_to_a_table_that_has_them():
    with started(unbounded=0.3) as session:
        answer(session, 2)
        before = state(session)
        limits = {"x0": Interval(-4, 4), "x1": Interval(-4, 4)}
        with session.trial():
            session.state_limits(limits)
            foreseen = session.standing
        assert state(session) == before and len(session.logbook.entries) == 2
        session.state_limits(limits)
    again = Session.open(PATH, write=True)
    fresh = Race(again.race.table, again.race.pool).standing
    assert (again.race.step, again.record.limits()) == (2, limits)
    assert np.isfinite(again.race.table.column("x0").low).all()
    assert (again.race.standing.pairs == fresh.pairs).all() and (
        foreseen.pairs == fresh.pairs
    ).all()
    assert state(again) != before
    with again:
        again.undo()
        assert state(again) == before
        with pytest.raises(InputError, match="which is not"):
            again.state_limits({"x0": (1, 4)})


@pytest.mark.parametrize("family", ["svm", "tree"])
@pytest.mark.parametrize(
    ("row", "column", "name"), [("3", "label", "fox"), ("2", "soil", "peat"), ("1", "coat", "red")]
)
def test_a_correction_can_bring_a_new_class_or_category(family, row, column, name):
    rows = ["1,clay,dark,cat", "2,?,pale,dog", "3,sand,dark,?", "4,sand,pale,dog", "1-3,?,dark,cat"]
    Path("pets.csv").write_text("\n".join(["x,soil,coat,label", *rows]))
    table = read_table("pets.csv").table
    with Session.create(Problem(table, train_pool(table, Recipe(family, 6))), path=PATH) as session:
        before = state(session)
        with pytest.raises(InputError, match=name):
            session.answer(row, column, name)
        session.answer(row, column, name, correct=True)
        assert session.race.table.column(column).cell(int(row) - 1).names == {name}
        assert session.snapshot().open_cells == table.open_cells - (column != "coat")
        if column == "label":
            assert min(runner.risk[0] for runner in session.snapshot().runners) >= 1
    with Session.open(PATH, write=True) as again:
        assert state(again) == state(session)
        again.undo()
        assert state(again) == before and name not in again.race.table.column(column).categories


def test_a_confident_race_restarts_and_replays_with_the_same_draws():
    table, truth, pool = easy()
    live = []
    with Session.create(Problem(table, pool, truth=truth), Settings(within="1%"), PATH) as session:
        answer(session, LONGEST_SEARCH)
        session.set_confidence(0.95)
    while True:
        with Session.open(PATH, write=True) as session:
            assert not live or state(session) == live[-1]
            live = live or [state(session)]
            for _ in range(10):
                if session.race.status == "running":
                    session.ask_truth()
                    live.append(state(session))
        if session.race.status != "running":
            break
    assert session.outcome.status == "confident"
    events = [json.loads(line).get("event") for line in PATH.read_text().splitlines()]
    assert events.count("draw") >= len(live) - 1 > 5
    replay = Replay(Session.open(PATH))
    for step in (len(live) - 1, 0, 5):
        assert state(session, replay.race_at(LONGEST_SEARCH + step)) == live[step]


def test_a_version_1_session_goes_on_with_the_new_features():
    original = (EXAMPLES / "example-unfinished.jsonl").read_bytes()
    shutil.copy(EXAMPLES / "example-unfinished.jsonl", PATH)
    with Session.open(PATH, write=True) as session:
        session.set_limits(None, "1%")
        session.set_confidence(0.9)
        question = next(q for q in session.snapshot().ranking if isinstance(q.known, Interval))
        session.answer(question.row, question.column, question.known.low)
    assert PATH.read_bytes().startswith(original)
    again = Session.open(PATH)
    assert state(again) == state(session) and again.race.settings.confidence == 0.9


class TestTheCacheOfBounds:
    @pytest.fixture
    def expected(self):
        with started() as session:
            answer(session, 6)
        return state_document(session, session.race, 0, pairs=True)

    @pytest.fixture
    def studied(self, expected, monkeypatch):
        rows, real = [], knowledge.Knowledge._bounds_of
        spy = lambda self, some, *more: rows.extend(some) or real(self, some, *more)  # noqa: E731
        monkeypatch.setattr(knowledge.Knowledge, "_bounds_of", spy)
        return rows

    def reopened(self):
        session = Session.open(PATH)
        return state_document(session, session.race, 0, pairs=True)

    def test_it_spares_every_row(self, expected, studied):
        assert self.reopened() == expected and not studied

    def test_it_keeps_the_samples_and_classes_of_unchanged_rows(self, monkeypatch):
        with started() as session:
            state_document(session, session.race, 0, pairs=True)
        # This session never asks for the classes, and must hand them on.
        with Session.open(PATH, write=True) as session:
            answer(session, 1)
            session.snapshot()
        expected, redone = state_document(session, session.race, 0, pairs=True), []
        for owner, name in ((Completions, "_sample"), (knowledge.Knowledge, "_fill_classes")):
            real = getattr(owner, name)
            spy = lambda *given, real=real: redone.append(len(given[-1])) or real(*given)  # noqa: E731
            monkeypatch.setattr(owner, name, spy)
        assert self.reopened() == expected and set(redone) == {1}
        shutil.rmtree(cache_folder("bounds"))
        assert self.reopened() == expected and max(redone) > 1

    def test_a_result_needs_no_bounds_even_without_it(self, expected, studied):
        shutil.rmtree(cache_folder("bounds"))
        session = Session.open(PATH, lazy=True)
        assert session.saved_verdict().leader == expected["leader"]
        assert session.race.table.open_cells == expected["open_cells"] and not studied

    def test_one_from_other_code_is_not_used(self, expected, studied, monkeypatch):
        monkeypatch.setattr("race_tui.session.storage.cache.source_digest", lambda: "other code")
        assert self.reopened() == expected and len(studied) >= 40

    def test_a_damaged_one_changes_nothing(self, expected):
        (entry,) = cache_folder("bounds").iterdir()
        whole = entry.read_bytes()
        for at in range(0, len(whole), len(whole) // 12):
            for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
                entry.write_bytes(damaged)
                assert self.reopened() == expected

    @pytest.mark.parametrize("damage", [lambda array: array[:-1], lambda array: array.view("u1")])
    def test_one_with_an_array_of_another_shape_or_type_is_not_used(self, expected, damage):
        (entry,) = cache_folder("bounds").iterdir()
        whole = dict(np.load(entry))
        for name in ("low", "pairs", "unsettled", "counts"):
            np.savez(entry, **whole | {name: damage(whole[name])})
            assert self.reopened() == expected

    def test_a_stale_one_changes_nothing(self, expected):
        (entry,) = cache_folder("bounds").iterdir()
        old = entry.read_bytes()
        for undone, added in ((0, 2), (4, 0), (1, 3)):
            with Session.open(PATH, write=True) as session:
                for _ in range(undone):
                    session.undo()
                for _ in range(added):
                    session.ask_truth(rank=3)
            entry.write_bytes(old)
            assert self.reopened() == state_document(session, session.race, 0, pairs=True)


def test_a_long_table_comes_back_exactly():
    table, _ = random_problem(np.random.default_rng(0), 5_001, categories=1, unbounded=0.1)
    line = msgspec.json.encode(store_table(table))
    again = load_table(msgspec.json.decode(line, type=StoredTable))
    assert b'"packed"' in line
    for ends in ("low", "high", "labels"):
        assert (getattr(Boxes.of(again), ends) == getattr(Boxes.of(table), ends)).all()
