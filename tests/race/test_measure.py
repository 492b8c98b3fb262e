"""A measured score: its interval holds the truth, and it survives whatever a person does."""

from dataclasses import replace
from itertools import permutations
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.metrics import precision_recall_fscore_support

from race_tui import Problem, Race, Session, Settings, reply
from race_tui.models.boxes import Layout
from race_tui.models.metrics import ACCURACY, metric_for
from race_tui.race.measure.sample import Frame, Outputs, Sample
from race_tui.race.measure.survey import Survey
from race_tui.race.moves import Skip
from race_tui.race.verdict import words
from race_tui.session.history import Replay
from race_tui.session.reports.advice import next_commands
from race_tui.session.sheets.writing import write_questions
from tests.making import pool_of, random_linear, random_problem
from tests.race.label_races import easy, label_problem, rare, true_losses, true_scores


def finish(race, truth, skipping=lambda question: False):
    """Answer in small batches, as by sheets."""
    while race.status.is_asking:
        count = min(max(race.draw(8) // 3, 8), race.snapshot().budget_left or 10**6)
        race.apply(
            Skip(each.row, each.column) if skipping(each) else reply(truth, each)
            for each in race.snapshot().ranking[:count]
        )
    return race.snapshot()


def sample_of(survey, lots, is_known, true, said, metric=ACCURACY):
    labels = np.eye(2, dtype=bool)[true] | ~is_known[:, None]
    return Sample(Frame.of(survey, lots), ~is_known, labels, [Outputs(said, said)], metric)


def test_the_estimate_is_unbiased_over_every_order_of_drawing():
    true, said = np.array([0, 1, 1, 0, 1, 0]), np.array([0, 1, 0, 0, 1, 1])
    survey = Survey(np.array([0, 0, 0, 1, 1, 1]), np.array([0.1, 0.6]))
    estimates = []
    for lots in map(np.array, permutations(range(6))):
        is_known = np.ones(6, dtype=bool)
        is_known[[lots[:3].argmax(), 3 + lots[3:].argmax()]] = False
        estimates.append(sample_of(survey, lots, is_known, true, said).measure(ACCURACY).value)
    assert np.mean(estimates) == pytest.approx(4 / 6) and np.std(estimates) > 0.1


def test_a_row_answered_out_of_turn_is_no_part_of_the_sample():
    true, said = np.arange(100) // 90, np.zeros(100, dtype=int)
    survey, rows = Survey(said, np.array([0.5])), np.arange(100)
    sample = sample_of(survey, rows, (rows < 30) | (rows >= 90), true, said)
    assert (sample.size, sample.measure(ACCURACY).value) == (30, pytest.approx(1))


@pytest.mark.parametrize("metric", ["accuracy", "f1"])
def test_the_interval_holds_where_all_models_are_wrong_together(metric):
    """The doubts point away from the mistakes."""
    rng, rows = np.random.default_rng(0), 2000
    doubts, said = rng.choice([0.01, 0.3], rows, p=[0.7, 0.3]), rng.binomial(1, 0.3, rows)
    true = said ^ (rng.random(rows) < np.where(doubts < 0.1, 0.15, 0.02))
    statistic = metric_for(metric, "b", ("a", "b"))
    score = statistic.score(np.bincount(3 * true + said, minlength=6).reshape(2, 3))
    survey, held = Survey.of(doubts, said, np.zeros(rows, dtype=bool), 6), []
    for _ in range(120):
        lots, is_known = rng.permutation(rows), np.zeros(rows, dtype=bool)
        while True:
            now = sample_of(survey, lots, is_known, true, said, statistic)
            if not len(drawn := now.next_rows(0.05)):
                break
            is_known[drawn[:40]] = True
        held.append(now.score.low <= score <= now.score.high)
        assert now.score.high - now.score.low <= 0.1
    assert 0.89 <= np.mean(held) < 1


@pytest.mark.parametrize(
    "settings",
    [
        {"within": "30%"},
        {"within": "3%", "confidence": 0.95},
        {"budget": 700},
        {"within": "30%", "penalties": {"a": 3}},
    ],
    ids=str,
)
def test_it_measures_with_any_stop(settings):
    table, truth, pool = easy()
    end = finish(Race(table, pool, Settings(measure="4%", seed=1, **settings)), truth)
    score, right = end.verdict.score, true_scores(pool, truth, ACCURACY)[end.choice]
    assert not end.rows_to_measure and end.open_cells
    assert score.range[0] <= right <= score.range[1] <= score.range[0] + 0.08
    assert score.basis == "measured"
    if cost := end.verdict.facts.cost:
        per_row = true_losses(pool, truth, end.loss)[end.choice] / len(table)
        assert cost.range[0] <= per_row <= cost.range[1]


def test_only_the_measurement_is_left_while_the_status_is_measuring():
    table, truth, pool = easy()
    race = Race(table, pool.take(np.array([2])), Settings(measure="5%", seed=1))
    first = race.snapshot()
    assert (first.status, first.level, first.winner) == ("measuring", "proven", None)
    end = finish(race, truth)
    assert (end.status, end.winner) == ("proven", "m3")
    assert first.rows_to_measure > 40 and 100 < end.step < 300


def test_a_budget_is_kept_and_the_shortfall_is_said():
    table, truth, pool = easy()
    end = finish(Race(table, pool, Settings(measure="1%", budget=120, seed=1)), truth)
    assert (end.status, end.step, end.verdict.score.basis) == ("budget", 120, "measured")
    assert "Measuring its score to ±1% takes about" in " ".join(words.sentences(end.verdict))


def test_skipped_draws_count_both_ways():
    table, truth, pool = easy()
    model = pool.take(np.array([2]))
    is_wrong = true_losses(model, truth, by_row=True)[:, 0] > 0
    race = Race(table, model, Settings(measure="4%", seed=1))
    end = finish(race, truth, lambda question: is_wrong[question.row_number])
    low, high = end.verdict.score.range
    assert low <= 1 - is_wrong.mean() and high > 0.99 and end.step < 900
    assert "skipped questions, which count both ways" in " ".join(words.sentences(end.verdict))


def test_f1_and_the_classes_are_measured():
    table, truth, pool = rare(rows=3000)
    settings = Settings(metric="f1", positive="b", within="100%", measure="6%", seed=2)
    end = finish(Race(table, pool.take(np.array([2])), settings), truth)
    true = truth.label.possible.argmax(axis=1)
    expected = precision_recall_fscore_support(true, pool.predict(None, np.arange(3000))[:, 2])
    for at, found in enumerate(end.scoring.by_class().values()):
        for figure, values in zip(found.values(), expected, strict=False):
            assert figure.range[0] <= values[at] <= figure.range[1] < figure.range[0] + 0.3
    assert end.verdict.score.value == pytest.approx(found["f1"].value) and end.step < 1000


def test_classes_that_were_hardly_drawn_do_not_look_known():
    rng = np.random.default_rng(0)
    true = rng.integers(25, size=1500)
    said = np.where(rng.random(1500) < 0.8, true, rng.integers(25, size=1500))
    table, truth, pool = label_problem(said[:, None], true)
    end = finish(Race(table, pool, Settings(measure="9%", seed=0)), truth)
    expected = np.column_stack(precision_recall_fscore_support(true, said)[:3])
    ranges = np.array([[f.range for f in of.values()] for of in end.scoring.by_class().values()])
    assert np.mean((ranges[..., 0] <= expected) & (expected <= ranges[..., 1])) > 0.92


def test_a_small_stratum_where_two_models_differ_does_not_look_certain():
    true, rows = np.zeros(2100, dtype=int), np.arange(2100)
    other = (rows >= 2000).astype(int)
    is_known = (rows < 200) | (abs(rows - 2001) < 2)
    labels = np.eye(2, dtype=bool)[true] | ~is_known[:, None]
    frame = Frame.of(Survey(other, np.array([0.1, 0.5])), rows)
    sample = Sample(
        frame, ~is_known, labels, [Outputs(true, true), Outputs(other, other)], ACCURACY
    )
    # Three wins in three draws leave room for a loss in every other row.
    assert sample.measure(ACCURACY, (1, -1)).low < 0.01


def test_a_mean_over_classes_waits_for_a_rare_class_that_no_model_gives():
    table, truth, pool = label_problem(np.zeros((1000, 1), dtype=int), np.arange(1000) // 990)
    end = finish(
        Race(table, pool, Settings(metric="balanced-accuracy", measure="5%", seed=0)), truth
    )
    assert end.verdict.score.value == pytest.approx(0.5) and end.step < 1000


def test_a_saved_verdict_does_not_doubt_a_choice_that_is_being_measured():
    table, _, pool = easy()
    settings = Settings(within="100%", confidence=0.9, measure="3%")
    with Session.create(Problem(table, pool), settings, "s.jsonl") as session:
        text = " ".join(words.sentences(session.saved_verdict()))
    assert "is being measured" in text and "not yet reached" not in text


def test_a_measurement_that_the_budget_cut_short_can_go_on():
    table, truth, pool = easy()
    settings = Settings(within="100%", measure="3%", budget=8)
    with Session.create(Problem(table, pool), settings, "s.jsonl") as session:
        end = finish(session, truth)
        assert end.status == "proven" and "--budget 16" in next_commands(session, end)[0][0]


def test_the_lead_over_the_model_in_use_is_measured():
    table, truth, pool = easy()
    settings = Settings(against="m2", within="2%", confidence=0.95, measure="3%", seed=1)
    against = finish(Race(table, pool, settings), truth).verdict.facts.against
    scores = true_scores(pool, truth, ACCURACY)
    low, high = against.difference.range
    assert (against.outcome, against.difference.basis) == ("better", "measured")
    assert 0 < low <= scores[2] - scores[1] <= high < low + 0.12


def test_a_drawn_row_is_asked_until_the_leaders_outcome_is_settled():
    rng = np.random.default_rng(3)
    table, truth = random_problem(rng, 600, unbounded=0.5)
    pool = pool_of(table, [random_linear(rng, Layout.of(table), False)])
    end = finish(Race(table, pool, Settings(measure="8%", seed=1)), truth)
    low, high = end.verdict.score.range
    assert low <= true_scores(pool, truth, ACCURACY)[0] <= high <= low + 0.16
    assert 0 < end.step < table.open_cells / 2


def test_nothing_is_drawn_where_the_certain_range_is_narrow_enough():
    table, truth, pool = easy(rows=200)
    race = Race(table, pool.take(np.array([2])))
    race.apply(reply(truth, question) for question in race.snapshot().ranking[:190])
    race.set_goal(measure="3%")
    assert (race.status, race.snapshot().verdict.score.basis) == ("proven", "certain")


def with_labels(table, truth, known):
    possible = np.where(known[:, None], truth.label.possible, True)
    return table.with_column(table.label.with_possible(possible, blank=~known))


@pytest.mark.parametrize("size", [40, 300])
def test_random_labels_are_no_wider_than_wilsons_interval(size):
    table, truth, pool = easy()
    known = np.random.default_rng(size).permutation(len(table)) < size
    given = with_labels(table, truth, known)
    start = Race(given, pool, Settings(random_labels=True, seed=0)).snapshot()
    hits = size - true_losses(pool, truth, by_row=True)[known, start.choice].sum()
    wilson, score = binomtest(hits, size).proportion_ci(method="wilson"), start.verdict.score
    assert score.basis == "measured" and score.value == pytest.approx(hits / size, abs=0.01)
    assert score.range[1] - score.range[0] <= wilson.high - wilson.low
    assert Race(given, pool).snapshot().verdict.score.basis == "estimate"


def test_random_labels_do_not_flatter_the_best_of_many_close_models():
    held = []
    for rng in map(np.random.default_rng, range(40)):
        labels, is_hard = rng.integers(2, size=1000), rng.random((1000, 1)) < 0.6
        table, truth, pool = label_problem(
            labels[:, None] ^ (is_hard & (rng.random((1000, 30)) < 0.4)), labels
        )
        given = with_labels(table, truth, np.arange(1000) < 100)
        start = Race(given, pool, Settings(random_labels=True, seed=0)).snapshot()
        low, high = start.scoring.score.range
        held.append(low <= true_scores(pool, truth, ACCURACY)[start.choice] <= high)
    assert np.mean(held) >= 0.92


def test_random_labels_are_the_first_draws_of_a_measurement():
    table, truth, pool = easy()
    given = with_labels(table, truth, np.random.default_rng(0).permutation(len(table)) < 300)
    model, settings = pool.take(np.array([2])), Settings(measure="3%", seed=1)
    fresh = finish(Race(table, model, settings), truth).step
    topped = finish(Race(given, model, replace(settings, random_labels=True)), truth).step
    assert 200 < fresh - topped < 400


def test_undo_resume_replay_and_sheets_keep_the_same_draws():
    table, truth, pool = easy()
    with Session.create(Problem(table, pool), Settings(within="60%"), "s.jsonl") as session:
        session.set_goal(measure="5%")
        asked = []
        for _ in range(60):
            asked.append(session.snapshot().ranking[0])
            session.make(reply(truth, asked[-1]))
        live = session.snapshot()
        session.undo()
        assert session.snapshot().ranking[0].row == asked[-1].row
        session.make(reply(truth, asked[-1]))
    again = Session.open("s.jsonl")
    assert again.snapshot().verdict.score == live.verdict.score
    assert Replay(again).at(30).ranking[0].row == asked[30].row
    assert write_questions(again, Path("sheet.csv"), 5000) == live.rows_to_measure
    assert Path("s.jsonl").read_text().count('"survey"') == 1


def three_close_models():
    rng = np.random.default_rng(0)
    labels, is_hard = rng.integers(2, size=2000), rng.random((2000, 1)) < 0.3
    return label_problem(labels[:, None] ^ (is_hard & (rng.random((2000, 3)) < 0.5)), labels)


def test_the_searched_rows_are_first_draws_also_after_a_resume_and_in_a_replay():
    table, truth, pool = three_close_models()
    settings = Settings(measure="3%", budget=120, seed=1)
    with Session.create(Problem(table, pool), settings, "s.jsonl") as session:
        for _ in range(80):
            session.make(reply(truth, session.snapshot().ranking[0]))
        live = session.snapshot()
    assert live.scoring.sample_size > 70 and len(session.record.survey.first) > 50
    again = Session.open("s.jsonl")
    for snapshot in (again.snapshot(), Replay(again).at(80)):
        assert snapshot.verdict.score == live.verdict.score
        assert snapshot.ranking[0].row == live.ranking[0].row


def test_rows_that_a_person_picked_are_no_draws():
    table, truth, pool = three_close_models()
    is_wrong = true_losses(pool, truth, by_row=True)[:, 0] > 0
    race = Race(table, pool, Settings(measure="3%", budget=120, seed=1))
    picked = [each for each in race.snapshot().ranking if is_wrong[each.row_number]]
    race.apply(reply(truth, each) for each in picked[:60])
    race.make(reply(truth, race.snapshot().ranking[0]))
    assert race.record.survey.first == ()


def test_f1_does_not_doubt_rows_that_are_surely_negative():
    rng = np.random.default_rng(0)
    labels = rng.integers(3, size=900)
    votes = np.where(labels[:, None] == 0, 0, rng.integers(1, 3, size=(900, 4)))
    table, truth, pool = label_problem(votes, labels)
    race = Race(table, pool, Settings(metric="f1", positive="a", measure="2%", seed=0))
    race.make(reply(truth, race.snapshot().ranking[0]))
    survey = race.record.survey
    assert survey.doubts[survey.strata[labels > 0]].mean() < 0.2


def test_a_perfect_sample_does_not_look_certain():
    labels = np.arange(1000) % 2
    table, truth, pool = label_problem(labels[:, None], labels)
    score = finish(Race(table, pool, Settings(measure="2%", seed=0)), truth).verdict.score
    assert score.value == 1 and 0.96 <= score.range[0] < 0.98
