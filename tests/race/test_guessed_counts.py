"""The expected confusion counts, the metrics that are taken from them, and reused labels."""

import numpy as np
import pytest

from race_tui import Race, Settings, read_outputs, reply
from race_tui.models.boxes import Boxes, Layout
from race_tui.models.loss import FULL_SCORE
from race_tui.models.metrics import margins
from race_tui.race.estimate.guesses import Guesses
from tests.making import RANDOM_MODELS, play, pool_of, random_problem
from tests.race.label_races import label_problem, rare, true_scores

METRICS = [{"metric": "f1", "positive": "b"}, {"metric": "macro-f1"}]


def after_some_answers(classes, **settings):
    """Four models, of which the last sometimes gives no class. Six classes need a rest slot."""
    rng = np.random.default_rng(classes)
    labels = rng.integers(classes, size=300)
    guesses = rng.integers([0, 0, 0, -1], classes, size=(300, 4))
    table, truth, pool = label_problem(
        np.where(rng.random((300, 4)) < 0.7, labels[:, None], guesses), labels
    )
    race = Race(table, pool, Settings(seed=0, **settings))
    race.apply(reply(truth, question) for question in race.snapshot().ranking[:30])
    return race._now().engine.strategy.guesses, pool.predictions


def label_chances(guesses, classes):
    return np.column_stack([guesses.class_chances(np.arange(300), each) for each in range(classes)])


def confusions(chances, predictions):
    given = np.eye(chances.shape[1] + 1)[predictions]
    return np.einsum("rt,rkp->ktp", chances, given)


@pytest.mark.parametrize("classes", [3, 6])
def test_counts_doubts_and_losses_follow_from_the_chances_of_the_labels(classes):
    guesses, predictions = after_some_answers(classes)
    chances = label_chances(guesses, classes)
    assert chances.sum(axis=1) == pytest.approx(1) and (chances.max(axis=1) == 1).sum() == 30
    hits, true, predicted = margins(confusions(chances, predictions))
    for found, expected in zip(guesses.margins(range(4)), (hits, true[0], predicted), strict=True):
        assert found == pytest.approx(expected, abs=1e-3)
    assert guesses.outlook().means == pytest.approx(300 - hits.sum(axis=1), abs=0.05)
    right = np.where(predictions[:, 3] < 0, 0, chances[np.arange(300), predictions[:, 3]])
    assert guesses.doubts(3) == pytest.approx(1 - right)


@pytest.mark.parametrize("settings", [*METRICS, {"metric": "balanced-accuracy"}])
def test_a_label_costs_what_it_would_change_in_the_metric(settings):
    guesses, predictions = after_some_answers(3, **settings)
    outlook, chances = guesses.outlook(), label_chances(guesses, 3)
    metric = guesses._knowledge.loss.metric

    def loss_if(row, label):
        changed = chances.copy()
        changed[row] = np.eye(3)[label]
        return FULL_SCORE * (1 - metric.score(confusions(changed, predictions)))

    scores = metric.score(confusions(chances, predictions))
    assert outlook.means == pytest.approx(FULL_SCORE * (1 - scores), rel=1e-5)
    costs = guesses._labels._costs(np.arange(4))
    for row, label in np.ndindex(20, 2):
        change = (loss_if(row, label + 1) - loss_if(row, 0)) / outlook.mistake
        assert costs[:, label, row] == pytest.approx(change, abs=0.05)


@pytest.mark.parametrize("settings", METRICS)
def test_the_search_finds_the_best_model_by_the_metric(settings):
    table, truth, pool = rare(1)
    race = Race(table, pool, Settings(budget=60, seed=0, **settings))
    end, scores = play(race, truth)[-1], true_scores(pool, truth, race.loss.metric)
    assert end.leader == "m3" == pool.names[scores.argmax()]
    assert end.estimate.low[2] < FULL_SCORE * (1 - scores[2]) < end.estimate.high[2]


def test_the_counts_on_open_features_end_as_the_true_ones():
    rng = np.random.default_rng(0)
    table, truth = random_problem(rng, 12, numbers=2, categories=1, classes=3)
    models = [RANDOM_MODELS["mixed"](rng, Layout.of(table), False) for _ in range(4)]
    race = Race(table, pool_of(table, models), Settings(metric="macro-f1"))
    guesses = race._now().engine.strategy.guesses
    assert guesses.outlook().deviations.std() > FULL_SCORE / 1000
    while ranking := race.snapshot().ranking:
        race.make(reply(truth, ranking[0]))
    predictions = race.pool.predict(Boxes.of(truth).low, np.arange(12))
    hits, _, predicted = margins(confusions(truth.label.possible, predictions))
    found = guesses.margins(range(4))
    assert found[0] == pytest.approx(hits) and found[2] == pytest.approx(predicted)
    assert guesses.outlook().deviations == pytest.approx(0, abs=1)


def test_reused_labels_count_as_answers_and_not_as_training_rows():
    """On the rows with a known label the consensus is always right, as on training rows."""
    rng = np.random.default_rng(0)
    predictions = rng.integers(2, size=(300, 1)) ^ (rng.random((300, 5)) < 0.2)
    table, truth, pool = label_problem(predictions, np.median(predictions, axis=1).astype(int))
    race = Race(table, pool)
    race.apply(reply(truth, each) for each in race.snapshot().ranking[:100])
    answered = race._now().engine.knowledge
    again = Race(race.table, pool)._now().engine.knowledge
    known = np.flatnonzero(~race.table.label.open)
    as_answers, reused, as_training = (
        Guesses(*given).outlook().means for given in [(answered, 0), (again, 0, known), (again, 0)]
    )
    assert np.abs(reused - as_answers).max() < np.abs(as_training - as_answers).max() / 5


def test_blank_outputs_teach_nothing_and_a_right_one_tells_against_its_siblings(tmp_path):
    lines = (f"q{item},x,x,y,{'' if item % 2 else 'x'}" for item in range(60))
    (path := tmp_path / "outputs.csv").write_text("\n".join(["id,a,b,c,d", *lines]))
    table, pool = read_outputs(path, path)
    race = Race(table, pool)
    guesses, first = race._now().engine.strategy.guesses, np.flatnonzero(table.items == 0)
    assert (~table.label.open).sum() == 30 and race.snapshot().estimate.loss[0] < 20
    race.answer(table.row_ids[first[0]], table.label_name, "right")
    race.snapshot()
    sibling, alike = guesses.class_chances(
        np.array([first[1], np.flatnonzero(table.items == 2)[1]]), 0
    )
    assert sibling < alike / 10


def one_says_more(rows=600):
    """Both find 20 of the 30 b. m2 also finds 5 more, with 35 false alarms, and so is worse."""
    at = np.arange(rows)
    return label_problem(
        np.column_stack([at < 20, (at < 25) | (at >= rows - 35)]) * 1, 1 * (at < 30)
    )


def test_the_forecast_counts_the_agreed_rows_that_a_proof_by_f1_needs():
    """If many of the rows that both call a were b, the five more hits would put m2 ahead."""
    table, truth, pool = one_says_more()
    snapshots = play(Race(table, pool, Settings(metric="f1", positive="b")), truth)
    least, most = snapshots[80].questions_left.proof_range
    assert len(snapshots) > 300 and least <= len(snapshots) - 81 <= most


def test_a_class_that_is_seldom_predicted_is_guessed_to_be_rare_under_f1():
    rng = np.random.default_rng(0)
    labels = rng.random(2000) < 0.06
    predictions = labels[:, None] & (rng.random((2000, 7)) < 0.6)
    table, _, pool = label_problem(predictions * 1, labels * 1)
    race = Race(table, pool, Settings(metric="f1", positive="b"))
    assert race._now().engine.strategy.guesses.margins([0])[1][1] < 1.3 * labels.sum()
