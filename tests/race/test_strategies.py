"""One contract for every strategy, and what sets each apart."""

import gc
from functools import cache
from types import FunctionType, ModuleType

import numpy as np
import pytest

from race_tui.models.boxes import Layout
from race_tui.models.precomputed import PrecomputedPool
from race_tui.models.training import Recipe, train_pool
from race_tui.options.groups import OPTIONS
from race_tui.options.oracle import Blurring
from race_tui.race.race import Race
from race_tui.race.settings import Settings
from race_tui.race.simulation.blurring import blur
from race_tui.race.simulation.oracle import reply
from race_tui.race.strategies import STRATEGIES
from race_tui.session.problem import Problem
from race_tui.session.session import Session
from race_tui.table.convert import table_from_arrays
from tests.making import linear, play, pool_of, random_problem, table_of

every_strategy = pytest.mark.parametrize("strategy", STRATEGIES)
every_family = pytest.mark.parametrize("family", ["svm", "tree"])


@cache
def problem(family):
    rng = np.random.default_rng(1)
    table, truth = random_problem(rng, 14, numbers=3, categories=1, classes=3, unbounded=0.1)
    return table, truth, train_pool(table, Recipe(family, size=12))


def asked(snapshots):
    return [(move.row, move.column) for move in snapshots[-1].moves]


def ranked(snapshot):
    return snapshot.leader, list(snapshot.ranking)


@every_family
@every_strategy
def test_it_asks_open_cells_once_each_and_never_stalls(strategy, family):
    table, truth, pool = problem(family)
    snapshots = play(Race(table, pool, Settings(strategy)), truth)
    assert snapshots[-1].status == "proven"
    assert len(set(asked(snapshots))) == snapshots[-1].step > 5
    for snapshot in snapshots:
        questions = list(snapshot.ranking)
        assert len(questions) == snapshot.open_cells == table.open_cells - snapshot.step
        assert all(question.known.is_open for question in questions)
        scores = [question.score for question in questions]
        assert scores == sorted(scores, reverse=True)
        assert snapshot.leader in snapshot.undominated


@every_family
@every_strategy
def test_the_same_answers_give_the_same_ranking_however_they_came_about(strategy, family):
    table, truth, pool = problem(family)
    race = Race(table, pool, Settings(strategy, seed=4))
    snapshots = play(race, truth)
    for snapshot in snapshots[::-7]:
        fresh = Race(table, pool, race.settings)
        fresh.apply(snapshot.moves)
        while race.moves != snapshot.moves:
            race.undo()
        assert ranked(fresh.snapshot()) == ranked(race.snapshot()) == ranked(snapshot)
        assert fresh.snapshot().runners == race.snapshot().runners == snapshot.runners


def reaches(start, wanted):
    """Whether some chain of references leads from an object to one of these arrays or a view."""
    seen, waiting = set(), [start]
    while waiting:
        item = waiting.pop()
        if id(item) in seen or isinstance(item, type | ModuleType):
            continue
        seen.add(id(item))
        if isinstance(item, np.ndarray) and any(np.shares_memory(item, a) for a in wanted):
            return True
        is_function = isinstance(item, FunctionType)
        waiting += (item.__closure__ or ()) if is_function else gc.get_referents(item)
    return False


@every_strategy
def test_nothing_that_it_holds_leads_to_the_truth(strategy, monkeypatch, tmp_path):
    table, truth, pool = problem("svm")
    secrets, made = [truth.features[0].low, truth.features[1].low], []

    def watched(*arguments, kind=STRATEGIES[strategy]):
        made.append(kind(*arguments))
        return made[-1]

    monkeypatch.setitem(STRATEGIES, strategy, watched)
    hidden = Problem(table, pool, truth=truth)
    with Session.create(hidden, Settings(strategy), tmp_path / "race.jsonl") as session:
        session.race.make(reply(truth, session.race.snapshot().ranking[0]))
        session.race.snapshot()
        assert reaches(session, secrets)
        assert made and not reaches(made, secrets)


def test_the_seed_breaks_ties():
    table, truth, pool = problem("svm")
    races = (Race(table, pool, Settings("random", seed=seed)) for seed in (0, 0, 1))
    first, again, other = (asked(play(race, truth)) for race in races)
    assert first == again != other


def test_racing_asks_the_highest_value_for_the_minimin_model():
    table, truth, pool = problem("svm")
    for snapshot in play(Race(table, pool, Settings("racing")), truth)[:-1]:
        assert pool.names[snapshot.ranking.leader] == snapshot.pool.names[snapshot.standing.minimin]
        assert (
            min(r.risk for r in snapshot.runners) == snapshot.runner(snapshot.ranking.leader).risk
        )
        assert all(question.score == question.value for question in snapshot.ranking)


def test_widest_goes_by_the_share_of_the_column():
    table = table_of([[(0, 0), (0, 0)], [(1, 1), (100, 100)], [(0.1, 0.9), (10, 50)]], [0, 1, 1])
    race = Race(table, pool_of(table, [linear(0, 1, 1)]), Settings("widest"))
    assert [(q.column, q.score) for q in race.snapshot().ranking] == [("x1", 0.8), ("x2", 0.4)]


def voting(predictions, strategy):
    table = table_of(np.zeros((len(predictions), 0, 2)), [[0, 1]] * len(predictions))
    names = tuple(f"m{at}" for at in range(len(predictions[0])))
    pool = PrecomputedPool(names, Layout.of(table), np.array(predictions))
    return Race(table, pool, Settings(strategy))


def test_committee_asks_the_most_split_vote():
    race = voting([[0, 0, 0, 1], [0, 1, 0, 1], [1, 1, 1, 1]], "committee")
    assert [question.row for question in race.snapshot().ranking] == ["2", "1", "3"]


@pytest.mark.parametrize(("name", "gain"), [("model-selector", 54 / 46), ("model-selector=.2", 4)])
def test_model_selector_follows_its_definition(name, gain):
    predictions = np.random.default_rng(0).integers(-1, 2, size=(14, 7))
    race, weights = voting(predictions, name), np.ones(7)

    def entropy_after(row):
        updated = [weights * gain ** (predictions[row] == label) for label in (0, 1)]
        return np.mean([-(w / w.sum()) @ np.log(w / w.sum()) for w in updated])

    for _ in range(5):
        snapshot = race.snapshot()
        rows = [q.row_number for q in snapshot.ranking if np.ptp(predictions[q.row_number])]
        assert entropy_after(rows[0]) == pytest.approx(min(map(entropy_after, rows)), abs=1e-6)
        assert weights[snapshot.ranking.leader] == pytest.approx(weights.max())
        race.answer(snapshot.ranking[0].row, "label", "b")
        weights *= gain ** (predictions[rows[0]] == 1)


def test_regret_does_not_take_the_first_answers_for_the_usual_class():
    sound = np.tile([0, 1], 30)
    # The last model always says b, and the first two each make a few mistakes.
    predictions = np.column_stack([sound ^ (np.arange(60) % 13 == at) for at in (1, 2)])
    race = voting(np.column_stack([predictions, np.ones(60, dtype=int)]), "regret")
    for row in ("2", "4", "6"):
        race.answer(row, "label", "b")
    assert race.snapshot().leader != "m2"


@pytest.mark.parametrize("shape", OPTIONS["shape"].choices)
def test_regret_needs_fewer_questions_than_racing(shape):
    questions = dict.fromkeys(("regret", "racing"), 0)
    # With wholly missing numbers, an exact proof takes nearly every cell whatever the strategy.
    within = 3 if shape == "missing" else 0
    for seed in range(3):
        rng = np.random.default_rng(seed)
        points = rng.normal(size=(20, 12))
        labels = points @ 0.6 ** np.arange(12) + 0.5 * rng.normal(size=20) > 0
        table = table_from_arrays(points, labels=labels)
        simulation = blur(table, Blurring(alpha=0.6, train_share=1, shape=shape))
        pool = train_pool(simulation.table, Recipe(size=12))
        for strategy in questions:
            race = Race(simulation.table, pool, Settings(strategy, within=within))
            questions[strategy] += play(race, simulation.truth)[-1].step
    assert questions["regret"] < questions["racing"]


def test_regret_finds_the_blanks_that_matter_only_far_beyond_any_guess():
    """Each model errs only if its own column is below -1,000. Six columns are never read."""
    known, labels = [[(0, 0)] * 8, [(1, 1)] * 8], [1] * 12
    table = table_of(known + [[(-np.inf, np.inf)] * 8] * 10, labels)
    truth = table_of(known + [[(0.5, 0.5)] * 8] * 10, labels)
    race = Race(
        table, pool_of(table, [linear(1, *(0.001 * np.eye(8)[at]).tolist()) for at in (0, 1)])
    )
    assert {column for _, column in asked(play(race, truth))} <= {"x1", "x2"}


def test_a_dear_column_is_put_off_and_the_money_is_counted():
    table, truth, pool = problem("svm")
    dear = Race(table, pool).snapshot().ranking[0].column
    race = Race(table, pool, Settings(costs={dear: 1000}))
    assert race.snapshot().ranking[0].column != dear
    columns = [column for _, column in asked(play(race, truth))]
    assert race.snapshot().spent == len(columns) + 999 * columns.count(dear)


def test_within_stops_at_the_first_guarantee_that_is_good_enough():
    table, truth, pool = problem("svm")
    race = Race(table, pool, Settings(within=2))
    *before, end = play(race, truth)
    assert all(snapshot.standing.regret.min() > 2 for snapshot in before)
    winner = pool.names.index(end.winner)
    while race.snapshot().ranking:
        race.make(reply(truth, race.snapshot().ranking[0]))
    assert race.standing.low[winner] - race.standing.low.min() <= end.runner(winner).regret <= 2
