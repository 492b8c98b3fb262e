"""The confident stop errs at most as often as it says, whatever the guesses and the person do."""

from dataclasses import replace

import numpy as np
import pytest

from race_tui import Race, Settings, reply
from race_tui.models.boxes import Layout
from race_tui.race.confidence import audit, plan
from race_tui.race.confidence.wealth import Bets
from race_tui.table.cells import Options
from tests.making import RANDOM_MODELS, play, pool_of, random_problem
from tests.race.label_races import close_call, easy, true_losses


def drawing(seed=0, draws=12, **more):
    table, truth, pool = easy(seed)
    race = Race(table, pool, Settings(within="1%", confidence=0.99, seed=seed, **more))
    while race.snapshot().audit.draws < draws:
        race.make(reply(truth, race.snapshot().ranking[0]))
    assert race.snapshot().audit.is_drawn
    return race, truth


def wrong_stops(races, monkeypatch):
    """How many races stop on the favourite. Each bets on it from the start, by one sheet."""
    monkeypatch.setattr(audit, "LONGEST_SEARCH", 0)
    monkeypatch.setattr(audit.Audit, "_is_proof_quicker", lambda *_: False)
    table, truth, pool = close_call()
    wrong = 0
    for seed in range(races):
        race = Race(table, pool, Settings(within=20, confidence=0.8, seed=seed))
        count = race.draw(25)
        assert count and race.leader != 3
        race.make_all(reply(truth, question) for question in race.snapshot().ranking[:count])
        wrong += race.status == "confident" and race.leader != 3
    return wrong


def test_wrong_stops_are_no_commoner_than_stated(monkeypatch):
    assert wrong_stops(100, monkeypatch) <= 20


def test_unfair_bets_would_stop_wrongly_too_often(monkeypatch):
    fair = plan.Plan.bets.func
    unfair = property(lambda self: (fair(self)[0], fair(self)[1] + 0.1))
    monkeypatch.setattr(plan.Plan, "bets", unfair)
    assert wrong_stops(30, monkeypatch) > 6


def expected_factors(race, truth, gap):
    """Per rival, the factor of the next bet averaged over every row that could be drawn."""
    judged = race._now().audit
    chosen, _ = judged._choice
    contest, unit = chosen.contest, float(race.loss.unit)
    by_row = true_losses(race.pool, truth, race.loss, by_row=True) * unit
    differences = by_row - by_row[:, [contest.leader]]
    retractions = np.zeros(1, dtype=int)
    mean = 0
    for at, row in enumerate(contest.rows):
        bets = Bets.of([judged._draw(chosen, at, 0)], differences[[row]], retractions, 0)
        assert bets.factors.min() > 0
        mean += chosen.chances[at] * np.exp(bets.growth(gap(-differences.sum(axis=0)))[0])
    return mean, -differences.sum(axis=0), contest.rivals


@pytest.mark.parametrize("kind", RANDOM_MODELS)
@pytest.mark.parametrize("seed", range(3))
def test_a_bet_is_fair_for_the_true_gap_on_any_table(kind, seed):
    """With features, penalties and skips, and whatever the tolerance was when it was placed."""
    rng = np.random.default_rng(seed)
    table, truth = random_problem(rng, 30, categories=1, classes=3, unbounded=0.2)
    pool = pool_of(table, [RANDOM_MODELS[kind](rng, Layout.of(table), False) for _ in range(5)])
    penalties = {"a": 2.5, "b:c": 4} if seed else {}
    race = Race(table, pool, Settings(within=seed, confidence=0.9, penalties=penalties))
    for question in race.snapshot().ranking[:4]:
        race.skip(question.row, question.column)
    means, _, rivals = expected_factors(race, truth, gap=lambda gaps: gaps)
    assert len(rivals) and (means <= 1 + 1e-9).all()


def test_a_bet_on_labels_is_exactly_fair():
    table, truth, pool = close_call()
    race = Race(table, pool, Settings(within=20, confidence=0.9))
    means, gaps, _ = expected_factors(race, truth, gap=lambda _: 21)
    assert gaps[3] == 21 and means[3] == pytest.approx(1)


def test_a_bet_placed_on_a_mistaken_answer_is_fair_again_after_the_correction():
    table, truth, pool = close_call(rows=40, within=4)
    race = Race(table, pool, Settings(within=4, confidence=0.9))
    for row in "123":
        race.answer(row, "label", "a")
    judged = race._now().audit
    chosen, _ = judged._choice
    by_row = true_losses(pool, truth, by_row=True)
    differences = by_row - by_row[:, [chosen.contest.leader]]

    def mean_factor(retracted):
        draws = [judged._draw(chosen, at, 0) for at in range(len(chosen.chances))]
        counts = np.array([retracted])
        bets = (Bets.of([draw], differences[[draw.row]], counts, 2) for draw in draws)
        return chosen.chances @ [np.exp(one.growth(5)[0, 3]) for one in bets]

    assert mean_factor(0) > 1 + 1e-3
    assert mean_factor(3) == pytest.approx(1)


def test_a_correction_counts_against_the_draws_that_relied_on_the_cell():
    race, _ = drawing()
    draws, move = race._record.draws, race.moves[-5]
    wrong = Options(frozenset(sorted(set(race.table.classes) - move.after.names)[:1]))
    made = len(draws.made)
    race.answer(move.row, move.column, wrong, correct=True)
    relied = [draw.step > race.step - 6 for draw in draws.made[:made]]
    assert draws.retractions()[:made].tolist() == relied and 0 < sum(relied) < made
    race.undo()
    assert not draws.retractions()[:made].any()


def test_it_stops_long_before_a_proof_on_a_model_within_the_tolerance():
    table, truth, pool = easy()
    end = play(Race(table, pool, Settings(within="1%", confidence=0.95)), truth)[-1]
    losses = true_losses(pool, truth)
    assert (end.status, end.winner, end.questions_left.confidence) == ("confident", end.leader, 0)
    assert losses[end.ranking.leader] - losses.min() <= 15
    assert end.step < 250 and end.guarantee > 300 and len(end.undominated) == 5


def test_undo_gives_the_same_draws_again():
    race, truth = drawing()
    asked, before = [move.row for move in race.moves], race.snapshot()
    for _ in range(15):
        race.undo()
    for row in asked[-15:]:
        question = race.snapshot().ranking[0]
        assert question.row == row
        race.make(reply(truth, question))
    after = race.snapshot()
    assert (after.ranking[0], after.audit) == (before.ranking[0], before.audit)


def test_a_drawn_row_waits_while_other_questions_are_answered():
    race, truth = drawing()
    drawn, draws = race.snapshot().ranking[0].row, race.snapshot().audit.draws
    for _ in range(5):
        race.make(reply(truth, race.snapshot().ranking[1]))
        assert (race.snapshot().ranking[0].row, race.snapshot().audit.draws) == (drawn, draws)


def test_skipping_the_rows_that_the_leader_loses_gains_nothing(monkeypatch):
    monkeypatch.setattr(audit, "LONGEST_SEARCH", 0)
    table, truth, pool = close_call()
    race = Race(table, pool, Settings(within=20, confidence=0.99))
    for _ in range(120):
        move = reply(truth, question := race.snapshot().ranking[0])
        if move.after.names == {"a"}:
            race.make(move)
        else:
            race.skip(question.row, question.column)
        assert race.status == "running"


def test_a_sheet_counts_up_to_its_first_blank_line():
    race, truth = drawing()
    settled, count = race.snapshot().audit.draws, race.draw(400)
    first, *rest = race.snapshot().ranking[:count]
    assert count == 400 and race.draw(400) == 400
    race.make_all(reply(truth, question) for question in reversed(rest))
    assert (race.status, race.snapshot().audit.draws) == ("running", settled)
    race.make(reply(truth, first))
    assert race.status == "confident"


def test_a_sheet_of_everything_draws_a_limited_number_of_rows_once(monkeypatch):
    monkeypatch.setattr(audit, "_MOST_PENDING", 200)
    race, _ = drawing(draws=1)
    assert 100 < race.draw(1500) == race.draw(1500) <= 200


def test_a_looser_tolerance_keeps_the_evidence_and_a_tighter_one_starts_afresh():
    race, truth = drawing()
    while (before := race.snapshot().audit).share < 0.1:
        race.make(reply(truth, race.snapshot().ranking[0]))
    race.set_limits(None, "2%")
    assert race.snapshot().audit.share > before.share
    race.set_limits(None, 3)
    assert race.snapshot().audit.share == 0


def test_a_new_round_inherits_losses_but_no_winnings():
    race, _ = drawing()
    draw = replace(race._record.draws.made[0], rivals=np.array([1, 2]), floor=np.zeros(2))
    draw = replace(draw, rate=np.zeros(2), base=np.array([3.0, 0.5]))
    left = Bets.of([draw], np.zeros((1, 3)), np.zeros(1, dtype=int), 2).left()
    assert np.exp(left) == pytest.approx([1, 1, 0.525])


def test_without_a_confidence_nothing_is_drawn():
    table, truth, pool = easy(rows=150)
    race = Race(table, pool, Settings(within="1%"))
    end = play(race, truth)[-1]
    assert (end.status, end.audit, race.draw(5)) == ("proven", None, 0)
