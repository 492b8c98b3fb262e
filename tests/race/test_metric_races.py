"""Whole races by F1 and the other metrics."""

from dataclasses import replace

import numpy as np
import pytest

from race_tui import InputError, Race, Recipe, Settings, reply, table_from_arrays
from race_tui.experiments.race.trial import Trial, run_trial
from race_tui.models.families import pool_to_data
from race_tui.race.confidence import bands
from race_tui.race.estimate.guesses import Guesses
from race_tui.race.simulation.blurring import Simulation
from race_tui.session.prepare import train_for
from tests.cli.running import run, save, state
from tests.making import linear, play, pool_of, table_of
from tests.race.label_races import easy, label_problem, rare, true_scores

BY_F1 = Settings(metric="f1", positive="b", seed=0)


@pytest.mark.parametrize("metric", ["accuracy", "f1", "macro-f1", "balanced-accuracy"])
def test_the_proven_winner_is_the_best_by_the_metric(metric):
    table, truth, pool = rare(rows=120)
    end = play(Race(table, pool, replace(BY_F1, metric=metric)), truth)[-1]
    assert end.status == "proven"
    assert end.ranking.leader == true_scores(pool, truth, end.loss.metric).argmax()


@pytest.mark.parametrize("metric", ["f1", "balanced-accuracy"])
def test_a_confident_stop_comes_long_before_a_proof(metric):
    table, truth, pool = rare(rows=3000)
    settings = replace(BY_F1, metric=metric, within="3%", confidence=0.95)
    end = play(Race(table, pool, settings), truth)[-1]
    assert (end.status, end.winner) == ("confident", "m3") and end.step < 400
    assert end.loss.amount(end.tolerance) == 3 < end.loss.amount(end.guarantee)


def first_draw(within):
    table, truth, pool = rare(rows=3000)
    race = Race(
        table, pool.take(np.array([0, 1, 3])), replace(BY_F1, within=within, confidence=0.95)
    )
    while not race.record.draws.made and race.step < 300:
        race.apply([reply(truth, question) for question in race.snapshot().ranking[:10]])
    return race.step


def test_the_search_is_longer_where_the_bets_will_be_long():
    assert first_draw("30%") < 50 and 100 < first_draw("1%") <= 200


def test_the_forecast_counts_the_hypotheses_that_wait_for_a_bet(monkeypatch):
    monkeypatch.setattr(bands, "_MOST_BETS", 10)
    table, truth, pool = rare()
    settings = Settings(metric="f1", positive="b", within="5%", confidence=0.95, seed=0)
    snapshots = play(Race(table, pool, settings), truth)
    least, most = np.transpose([each.questions_left.confidence_range for each in snapshots[:-1]])
    left = np.arange(len(least), 0, -1)
    assert np.mean((least <= left) & (left <= most)) > 0.7


def test_the_draws_never_wait_for_a_proof_that_is_forecast_to_be_near(monkeypatch):
    monkeypatch.setattr(Guesses, "answers_to_proof", lambda *_: 1)
    assert first_draw("30%") < 50


@pytest.mark.parametrize(("metric", "winner"), [("accuracy", "m@0.8"), ("f1", "m@0.3")])
def test_thresholds_race_by_the_metric(metric, winner):
    """At 0.8, two of three positives are missed. At 0.3 none is, with three false alarms."""
    chances = [0.9] + [0.5] * 5 + [0.1] * 4
    save(
        table="id,label\n" + "".join(f"r{row},{'' if row < 9 else 0}\n" for row in range(10)),
        said="id,m\n" + "".join(f"r{row},{chance}\n" for row, chance in enumerate(chances)),
    )
    options = f"--classes 0,1 --threshold 0.3,0.8 --metric {metric} --positive 1"
    run(f"ask table.csv --predictions said.csv {options} --save s.jsonl")
    for row, label in enumerate("111000000"):
        run(f"answer s.jsonl r{row} label {label}")
    now = state("inspect s.jsonl")
    assert (now["status"], now["winner"]) == ("proven", winner)


def open_features():
    table = table_of([[(-1, 1)]], [0])
    return table, None, pool_of(table, [linear(0, 1), linear(0, -1)])


@pytest.mark.parametrize(
    ("metric", "problem", "cause"),
    [
        ("macro-f1", rare(rows=40), "macro-F1"),
        ("balanced-accuracy", easy(rows=40), "other than two classes"),
        ("balanced-accuracy", label_problem(np.array([[0, -1]]), np.array([1])), "no class"),
        ("f1", open_features(), "open features"),
    ],
)
def test_a_confidence_that_cannot_be_kept_is_refused(metric, problem, cause):
    race = Race(problem[0], problem[2], replace(BY_F1, metric=metric))
    with pytest.raises(InputError, match=cause) as refusal:
        race.set_confidence(0.95)
    assert refusal.value.fixes[0].field == "measure" and race.settings.confidence is None


def test_a_new_class_is_scored_and_ends_the_bets_on_two():
    table, _, pool = rare(rows=40)
    race = Race(table, pool, replace(BY_F1, metric="balanced-accuracy", confidence=0.95))
    with pytest.raises(InputError, match="other than two classes"):
        race.answer("1", "label", "new", correct=True)
    race.set_confidence(None)
    race.answer("1", "label", "new", correct=True)
    assert race.loss.metric.name == "balanced-accuracy" and len(race.loss.classes) == 3


def test_models_are_trained_for_the_metric():
    rng = np.random.default_rng(0)
    labels = (rng.random(600) < 0.08).astype(int)
    table = table_from_arrays(rng.normal(size=(600, 2)) + 0.8 * labels[:, None], labels=labels)
    by_f1 = replace(BY_F1, positive="1")
    plain, trained = (
        true_scores(train_for(table, Recipe("logistic", 1), each), table, by_f1.loss(table).metric)
        for each in (Settings(), by_f1)
    )
    assert trained > plain + 0.1


def test_an_experiment_measures_the_shortfall_in_points():
    table, truth, pool = rare(rows=60)
    settings = replace(BY_F1, against="m1", within="100%")
    run = run_trial(Trial(Simulation(table, truth, None), pool_to_data(pool), settings, None, True))
    scores = true_scores(pool, truth, BY_F1.loss(table).metric)
    assert run.excess == [pytest.approx(100 * (scores.max() - scores[0]))] != [0]
    assert not run.is_wrong_stop
