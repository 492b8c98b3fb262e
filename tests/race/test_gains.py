"""The proof's scores for open features, for one leader and for all leaders at once."""

import numpy as np
import pytest

from race_tui import Race, reply
from race_tui.models.boxes import Layout
from race_tui.race.estimate.features import gains
from race_tui.race.knowledge import Knowledge
from tests.making import pool_of, random_mixed, random_problem

MODELS = 6


def mixed_race():
    rng = np.random.default_rng(3)
    table, truth = random_problem(rng, 25, numbers=3, categories=2, classes=3, unbounded=0.1)
    models = [random_mixed(rng, Layout.of(table), False) for _ in range(MODELS)]
    return Race(table, pool_of(table, models)), truth


def progress(race, leader):
    weights = np.arange(1, MODELS + 1, dtype=np.float32) * (np.arange(MODELS) != leader)
    return race._now().engine.strategy.guesses.progress(leader, weights)


def test_all_leaders_at_once_get_what_each_gets_alone(monkeypatch):
    together = [progress(mixed_race()[0], leader) for leader in range(MODELS)]
    monkeypatch.setattr(gains, "_FEW_MODELS", 0)
    race = mixed_race()[0]
    for leader, expected in enumerate(together):
        assert expected.any()
        assert progress(race, leader) == pytest.approx(expected, rel=1e-3, abs=1e-4)


def test_after_the_first_ranking_no_leader_has_a_row_studied(monkeypatch):
    race, truth = mixed_race()
    race.set_goal(budget=3)  # The search then runs alone.
    race.make(reply(truth, race.snapshot().ranking[0]))
    race.snapshot()
    monkeypatch.delattr(Knowledge, "duels_on_boxes")
    assert all(progress(race, leader).any() for leader in range(MODELS))


@pytest.mark.parametrize("few_models", [0, MODELS])
def test_answers_bring_rows_into_view_and_an_undo_takes_them_out(monkeypatch, few_models):
    monkeypatch.setattr(gains, "_FEW_MODELS", few_models)
    monkeypatch.setattr(gains, "_FIRST_QUESTIONS", 5)
    race, truth = mixed_race()
    at_first = progress(race, 1)
    for _ in range(6):
        race.make(reply(truth, race.snapshot().ranking[0]))
    fresh = mixed_race()[0]
    fresh.apply(race.moves)
    assert progress(race, 1) == pytest.approx(progress(fresh, 1), rel=1e-4)
    assert np.count_nonzero(progress(race, 1)) > np.count_nonzero(at_first) > 0
    while race.moves:
        race.undo()
    assert progress(race, 1) == pytest.approx(at_first, rel=1e-4)
