"""What a verdict says about the leader's score, guessing, new rows and further answers."""

import re
from dataclasses import replace

import numpy as np
import pytest

from race_tui import Problem, Race, Recipe, Session, Settings, read_table, reply, train_pool
from race_tui.race.verdict import words
from race_tui.table.table import TextColumn
from tests.race.label_races import easy, label_problem, rare, true_losses


def text_of(snapshot):
    return " ".join(words.sentences(snapshot.verdict))


def labelled(predictions, labels, **settings):
    _, truth, pool = label_problem(np.array(predictions), np.array(labels))
    return Race(truth, pool, Settings(**settings)).snapshot()


def test_it_opens_with_the_score_and_that_of_guessing():
    end = labelled([[0, 1]] * 6 + [[1, 1]] * 2 + [[0, 0]] * 2, [0] * 6 + [1] * 4)
    assert words.sentences(end.verdict)[0] == (
        "m1 predicts label rightly on 80% of rows (certain), against 60% by always saying a."
    )
    assert not words.warnings(end.verdict)


def test_under_penalties_it_gives_the_cost_per_row():
    predictions, labels = [[0]] * 6 + [[1]] * 3 + [[0]], [0] * 6 + [1] * 4
    end = labelled(predictions, labels, penalties={"b": 5}, within=2)
    assert words.sentences(end.verdict)[:2] == [
        "m1 predicts label rightly on 90% of rows (certain), against 40% by always saying b.",
        "It costs 0.5 a row (certain), against 0.6 by always saying b; the tolerance is 0.2 a row.",
    ]
    assert end.scoring.scores.is_cost and end.scoring.scores.value.tolist() == [0.5]


def test_by_f1_guessing_is_always_saying_the_positive_class():
    end = labelled([[0]] * 8 + [[1]] * 2, [0] * 7 + [1] * 3, metric="f1", positive="b")
    assert (end.verdict.score.value, end.verdict.baseline.value) == pytest.approx((0.8, 6 / 13))


def test_a_guess_as_wide_as_the_certain_range_is_still_a_guess():
    table, _, pool = rare(rows=12)
    start = Race(table, pool, Settings(metric="f1", positive="b")).snapshot()
    assert start.verdict.score.basis == "estimate" and "(estimate)" in words.brief(start.verdict)


def test_a_leader_no_better_than_guessing_is_called_so():
    end = labelled([[1], [0], [0], [0]] * 5, [0, 0, 0, 1] * 5)
    assert words.sentences(end.verdict)[1] == "It does no better than guessing."


def test_a_neglected_rare_class_is_named_in_a_race_that_began_with_no_label():
    table, truth, pool = rare()
    race = Race(table, pool, Settings(budget=150))
    while race.status == "running":
        race.apply(reply(truth, question) for question in race.snapshot().ranking[:5])
    first, *others = words.opening(race.snapshot().verdict)
    assert first.startswith("m1 predicts label rightly on about") and "an estimate" in first
    assert "of the rare class b" in others[0] and others[1] == "By F1 on b, m3 seems to lead."


def test_the_range_on_new_rows_allows_for_the_pick():
    rng, held = np.random.default_rng(0), []
    for _ in range(40):
        labels = rng.integers(2, size=300)
        verdict = labelled(labels[:, None] ^ (rng.random((300, 40)) < 0.3), labels).verdict
        held.append(verdict.new_rows.range[0] <= 0.7 <= verdict.new_rows.range[1])
        assert len(verdict.new_rows.as_good) > 3
    assert np.mean(held) >= 0.9


def test_only_close_models_are_as_good_within_chance():
    labels = np.arange(400) % 2
    is_wrong = np.arange(400)[:, None] < [40, 42, 120]
    is_wrong[:, 1] = np.roll(is_wrong[:, 1], 20)
    new = labelled(labels[:, None] ^ is_wrong, labels).verdict.new_rows
    assert new.as_good == ("m2",)
    assert new.chance == pytest.approx(1.96 * (0.1 * 0.9 / 400) ** 0.5)


def test_groups_that_err_together_widen_it_as_fewer_rows_would():
    labels, patients = np.arange(400) % 2, np.arange(400) // 10
    _, truth, pool = label_problem((labels ^ (patients < 8))[:, None], labels)
    column = TextColumn("patient", tuple(map(str, patients)), "groups")
    grouped = replace(truth, columns=(*truth.columns, column), group_name="patient")
    new = Race(grouped, pool).snapshot().verdict.new_rows
    assert new.chance == pytest.approx(1.96 * (0.2 * 0.8 / 40) ** 0.5, rel=0.02)


def test_stopping_is_advised_only_where_answers_should_gain_little():
    table, truth, pool = easy(rows=300)
    assert "could stop" not in text_of(Race(table, pool.take(np.array([0, 3]))).snapshot())
    twins = np.tile(truth.label.possible.argmax(axis=1)[:, None], 2)
    twins[:60] = (twins[:60] + 1) % 3
    twins[0, 0] = (twins[0, 0] + 1) % 3
    table, _, pool = label_problem(twins, truth.label.possible.argmax(axis=1))
    start = Race(table, pool).snapshot()
    assert start.status == "running" and "You could stop here." in text_of(start)
    assert "could stop" not in text_of(Race(table, pool, Settings(confidence=0.9)).snapshot())


def test_the_model_in_use_is_kept_or_displaced_with_the_difference():
    _, truth, pool = easy(rows=200)
    losses = true_losses(pool, truth)
    better = Race(truth, pool, Settings(against="m1")).snapshot()
    points = (losses[0] - losses[2]) / 2
    assert words.decision(better.verdict) == (
        f"Switch to m3: it beats m1 by {points:g} points (certain)."
    )
    kept = Race(truth, pool, Settings(against="m2", within="30%")).snapshot().verdict
    assert words.decision(kept).startswith("Keep m2:") and kept.facts.against.challenger == "m3"


def test_a_notebook_shows_the_verdict_as_text():
    table, _, pool = easy(rows=50)
    snapshot = Race(
        table, replace(pool, names=("<b>", *pool.names[1:])).take(np.array([0]))
    ).snapshot()
    assert repr(snapshot).startswith("<b> predicts label") and len(repr(snapshot)) < 1000
    assert snapshot._repr_html_().startswith("<p>&lt;b&gt; predicts label")


def test_a_published_strategy_races_for_its_own_model_but_the_verdict_means_the_best():
    table, truth, pool = easy(rows=200)
    race, differed = Race(table, pool, Settings("racing")), False
    for _ in range(10):
        now = race.snapshot()
        assert now.leader == pool.names[now.estimate.leader]
        differed |= now.ranking.leader != now.choice
        race.make(reply(truth, now.ranking[0]))
    assert differed


@pytest.mark.parametrize(("family", "scored"), [("tree", "training"), ("learners", "out of fold")])
def test_a_pool_trained_from_python_is_known_to_have_seen_its_rows(family, scored):
    table = read_table("iris").table.take(np.arange(0, 100, 5))
    pool = train_pool(table, Recipe(family))
    Session.create(Problem(table, pool), path="s.jsonl").close()
    assert scored in repr(Race(table, pool).snapshot())
    assert scored in repr(Session.open("s.jsonl").snapshot())
    if family == "tree":
        assert scored not in repr(Race(table.take(np.arange(20)), pool).snapshot())


def test_a_certain_cost_says_nothing_about_free_mistakes():
    table, _, pool = label_problem(np.array([[0]] * 9), np.array([0, 1, 1] * 3))
    verdict = Race(table, pool, Settings(penalties={"b": 0})).snapshot().verdict
    assert verdict.facts.cost.range == (0, 0)
    assert (verdict.score.basis, verdict.score.range) == ("estimate", (0, 1))


def test_a_certain_score_does_not_make_the_baseline_known():
    table, _, pool = label_problem(np.array([[0]] * 9), np.array([0, 1, 1] * 3))
    start = Race(table, pool, Settings(metric="f1", positive="b")).snapshot()
    assert "0% F1 on b (certain), against about" in repr(start)


def test_the_words_claim_no_more_than_is_known():
    table, truth, pool = label_problem(np.array([[0]] * 10), np.array([0, 1] * 5))
    race = Race(table, pool, Settings(against="m1", measure="20%", budget=0))
    text = repr(race.snapshot())
    assert "has not begun" in text and "it is the only model" in text
    race.apply(reply(truth, question) for question in race.snapshot().ranking[:7])
    assert re.match(r".* on about \d+% of rows \(surely .* against about", repr(race.snapshot()))


@pytest.mark.parametrize(("metric", "rows"), [({}, 500), ({"metric": "f1", "positive": "b"}, 50)])
def test_a_perfect_score_promises_as_much_as_the_rows_that_it_rests_on(metric, rows):
    labels = [0] * 450 + [1] * 50
    low, high = labelled([[label] for label in labels], labels, **metric).verdict.new_rows.range
    assert 1 - 8 / rows < low < 1 - 2 / rows and high == 1
