"""The estimate: what always holds of it, its maths, and its calibration on seeded races."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.metrics import cohen_kappa_score

from race_tui import Blurring, Race, Recipe, Settings, blur, reply, table_from_arrays, train_pool
from race_tui.models.boxes import Boxes, Layout
from race_tui.models.loss import NO_CLASS, Loss
from race_tui.models.precomputed import PrecomputedPool, Probabilities
from race_tui.race.estimate.contenders import Contenders
from race_tui.race.estimate.estimate import Outlook
from race_tui.race.estimate.forecast import range_to_proof
from race_tui.race.estimate.labels.candidates import Candidates
from race_tui.race.estimate.labels.logit import Normal, covariance_root, log_odds, noise_likelihood
from race_tui.race.estimate.labels.voters import pooling_of, vote_shares
from race_tui.race.knowledge import Knowledge
from tests.making import (
    PENALTIES,
    RANDOM_MODELS,
    linear,
    options,
    play,
    pool_of,
    random_penalties,
    random_problem,
    table_of,
)
from tests.race.label_races import label_problem, true_losses


def losses_on(truth, snapshot):
    predictions = snapshot.pool.predict(Boxes.of(truth).low, np.arange(len(truth)))
    labels = truth.label.possible.argmax(axis=1)[:, None]
    return snapshot.loss.costs(labels, predictions).sum(axis=0, dtype=np.int64)


def mixed_race(form, classes=3):
    """Open numbers, categories and labels. The last two models are copies of the first."""
    rng = np.random.default_rng(len(form))
    table, truth = random_problem(rng, 12, numbers=2, categories=1, classes=classes, unbounded=0.1)
    models = [RANDOM_MODELS["mixed"](rng, Layout.of(table), False) for _ in range(5)]
    penalties, _ = random_penalties(rng, table.classes, form)
    return Race(
        table, pool_of(table, models + models[:1] * 2), Settings(penalties=penalties)
    ), truth


def misleading_votes(seed, rows=300, classes=3):
    """Eight near copies of a weak model outvote three good ones."""
    rng = np.random.default_rng(seed)
    labels = rng.integers(classes, size=rows)

    def spoil(source, share):
        return np.where(rng.random(rows) < share, rng.integers(classes, size=rows), source)

    weak = spoil(labels, 0.55)
    columns = [spoil(weak, 0.15) for _ in range(8)] + [spoil(labels, s) for s in (0.3, 0.1, 0.35)]
    return label_problem(np.column_stack(columns), labels)


@cache
def label_races():
    problems = [misleading_votes(seed) for seed in range(4)]
    return [(play(Race(table, pool), truth), truth) for table, truth, pool in problems]


@cache
def feature_races():
    races = []
    for seed in range(4):
        rng = np.random.default_rng(seed)
        points = rng.normal(size=(90, 4)) + rng.normal(size=(90, 1))
        labels = points @ [1, -0.7, 0.5, 0.2] + 0.4 * rng.normal(size=90) > 0
        table = table_from_arrays(points, labels=labels)
        hidden = blur(table, Blurring(alpha=0.5, train_share=1, shape="anywhere", seed=seed))
        race = Race(hidden.table, train_pool(hidden.table, Recipe(size=8, seed=seed)))
        races.append((play(race, hidden.truth), hidden.truth))
    return races


@pytest.mark.parametrize("form", PENALTIES)
def test_it_stays_inside_what_is_certain(form):
    race, truth = mixed_race(form)
    for snapshot in play(race, truth):
        estimate, standing = snapshot.estimate, snapshot.standing
        ends = standing.low, estimate.low, estimate.loss, estimate.high, standing.high
        assert (np.diff(ends, axis=0) >= 0).all()
        assert not estimate.chance[~standing.is_undominated].any()
        assert ((estimate.chance == 1) == (standing.regret == 0)).all()
        assert estimate.chance.sum() > 0.99 and 0.99 < estimate.share.sum() < 1.0001
        assert estimate.chance[0] == estimate.chance[-1] == estimate.chance[-2]
        assert estimate.leader == snapshot.ranking.leader
        assert (snapshot.questions_left.proof == 0) == (snapshot.status == "proven")


@pytest.mark.parametrize("kind", ["mixed", "labels"])
def test_the_order_and_the_batching_of_answers_change_nothing(kind):
    def start():
        if kind == "mixed":
            return mixed_race("matrix")
        table, truth, pool = misleading_votes(0, rows=700, classes=14)
        return Race(table, pool), truth

    (one_by_one, truth), (at_once, _) = start(), start()
    for _ in range(14):
        one_by_one.make(reply(truth, one_by_one.snapshot().ranking[0]))
    at_once.apply(reversed(one_by_one.moves))
    first, second = one_by_one.snapshot(), at_once.snapshot()
    assert all(map(np.array_equal, vars(first.estimate).values(), vars(second.estimate).values()))
    assert first.questions_left == second.questions_left
    assert list(first.ranking) == list(second.ranking)


@pytest.mark.parametrize("races", [label_races, feature_races])
def test_ranges_chances_and_forecasts_are_calibrated(races):
    inside, sure, forecasts, widths = [], [], [], []
    for snapshots, truth in races():
        losses = losses_on(truth, snapshots[0])
        for snapshot in snapshots[:-1]:
            estimate, standing = snapshot.estimate, snapshot.standing
            inside.append((estimate.low <= losses) & (losses <= estimate.high))
            widths.append(
                np.sum(estimate.high - estimate.low) / np.sum(standing.high - standing.low)
            )
            if estimate.chance[estimate.leader] >= 0.9:
                sure.append(losses[estimate.leader] == losses.min())
            least, most = snapshot.questions_left.proof_range
            forecasts.append(least <= snapshots[-1].step - snapshot.step <= most < 6 * least + 6)
    assert np.mean(inside) >= 0.85 and np.mean(widths) < 0.5
    assert len(sure) > 30 and np.mean(sure) >= 0.85
    assert np.mean(forecasts) > 0.7


def test_the_search_soon_sees_through_a_misleading_majority():
    for snapshots, truth in label_races():
        losses = losses_on(truth, snapshots[0])
        assert all(losses[each.ranking.leader] == losses.min() for each in snapshots[40:])
    assert sum(snapshots[-1].step for snapshots, _ in label_races()) <= 470


def test_poor_models_do_not_outvote_good_ones_before_any_answer():
    """The good models agree with each other, but that does not make them copies."""
    rng = np.random.default_rng(0)
    labels, rumour = rng.integers(2, size=(2, 600))
    good = [labels ^ (rng.random(600) < 0.05) for _ in range(20)]
    poor = [rumour ^ (rng.random(600) < 0.25) for _ in range(12)]
    table, _, pool = label_problem(np.column_stack(good + poor), labels)
    assert Race(table, pool).leader < len(good)


def test_a_constant_does_not_outvote_the_only_other_model():
    labels = np.arange(100) % 5
    table, _, pool = label_problem(np.column_stack([0 * labels, labels]), labels)
    assert Race(table, pool).leader == 1


@pytest.mark.parametrize("copies", [1, 9])
def test_the_forecast_stays_within_the_rows_on_which_the_models_differ(copies):
    labels = np.arange(200) % 2
    odd = labels ^ (np.arange(200) < 25)
    table, _, pool = label_problem(np.column_stack([odd, *[labels] * copies]), labels)
    assert 12 <= Race(table, pool).snapshot().questions_left.proof <= 25


@pytest.mark.parametrize(("metric", "most"), [("accuracy", 100), ("macro-f1", 1000)])
def test_a_proof_by_f1_may_take_the_rows_on_which_the_models_agree(metric, most):
    labels = np.arange(1000) % 2
    odd = labels ^ (np.arange(1000) < 25)
    table, _, pool = label_problem(np.column_stack([odd, labels, labels]), labels)
    left = Race(table, pool, Settings(metric=metric)).snapshot().questions_left
    assert left.proof <= left.proof_range[1] and most / 4 < left.proof_range[1] <= most


def test_the_forecasts_range_is_longer_if_more_cells_may_matter():
    snapshots, _ = feature_races()[0]
    first, last = (
        Knowledge(s.table, s.pool, s.loss, "exact") for s in snapshots[:: len(snapshots) - 2]
    )
    assert range_to_proof(first, 2)[1] > range_to_proof(last, 2)[1] >= 2
    assert range_to_proof(first, 0) == (0, 0)


def test_the_ranges_allow_for_labels_that_all_models_get_wrong_together():
    """A third of the labels are either of the two common classes, at random."""
    rng = np.random.default_rng(0)
    signal = rng.choice(6, 600, p=[0.45, 0.45, 0.025, 0.025, 0.025, 0.025])
    votes = np.where(rng.random((600, 8)) < 0.1, rng.integers(2, size=(600, 8)), signal[:, None])
    labels = np.where(rng.random(600) < 1 / 3, rng.integers(2, size=600), signal)
    table, truth, pool = label_problem(votes, labels)
    snapshots, losses = play(Race(table, pool), truth), true_losses(pool, truth)
    assert np.mean([losses <= each.estimate.high for each in snapshots[20:100]]) > 0.8


def test_the_noise_likelihood_leaves_each_label_out_of_the_fit():
    rng = np.random.default_rng(0)
    design = rng.normal(0, 0.3, (2, 40, 6)).astype(np.float32)
    prior, seen = np.zeros((3, 40), np.float32), rng.integers(3, size=40)
    start = Normal(np.zeros(6), np.eye(6))
    fitted, by_refits = start.after(prior, design, seen), 0
    for row, rest in enumerate(~np.eye(40, dtype=bool)):
        weights = start.after(prior[:, rest], design[:, rest], seen[rest]).mean
        by_refits += log_softmax([0, *design[:, row] @ weights])[seen[row]]
    odds, whitened = log_odds(prior, design, fitted.mean), design @ fitted.covariance_root().T
    found = noise_likelihood(odds, whitened, seen, np.full(3, 1 / 3))[0]
    in_sample = log_softmax(odds, axis=0)[seen, np.arange(40)].sum()
    assert abs(found - by_refits) < 0.2 * (in_sample - by_refits)


def test_a_vote_counts_by_its_kappa_with_the_others():
    predictions = misleading_votes(0)[2].predictions[:, 6:]
    kappas = [
        cohen_kappa_score(np.repeat(votes, 4), np.delete(predictions, model, axis=1).ravel())
        for model, votes in enumerate(predictions.T)
    ]
    assert vote_shares(predictions, 3) == pytest.approx(np.square(kappas) / np.square(kappas).sum())


def test_a_weight_is_pooled_among_the_models_that_dissent_alike():
    """Models 0 and 1 often leave the crowd together, and model 2 as often on its own."""
    rng = np.random.default_rng(0)
    crowd, pair, alone = rng.integers(2, size=(3, 500))
    sources = [pair, pair, alone, *rng.integers(2, size=(5, 500))]
    strays = np.vstack([np.arange(500) < [[100], [130], [110]], rng.random((5, 500)) < 0.1])
    votes = np.where(strays, sources, crowd).T
    pooling = pooling_of(votes - votes.mean(axis=1, keepdims=True), np.full(8, 1 / 8))
    assert pooling[0, :2] == pytest.approx([0.55, 0.45], abs=0.03)


def test_the_search_weighs_the_models_by_their_chance_of_being_best():
    """Models 1 and 2 trail alike, but 1 is less well known. Model 3 is out of reach."""
    table, _, pool = label_problem(np.eye(4, dtype=int), np.zeros(4, dtype=int))
    noise = np.random.default_rng(0).standard_normal((4000, 4)).astype(np.float32)
    means, standing = np.array([0, 6, 6, 30.0]), Race(table, pool).standing
    contenders = Contenders.of(Outlook(standing, means, noise * [0, 20, 2, 2], 1), 0)
    importance = dict(zip(contenders.rivals.tolist(), contenders.importance, strict=True))
    assert importance[1] > 5 * importance[2] > 100 * importance[3] > 0


def test_open_features_take_few_questions():
    assert sum(snapshots[-1].step for snapshots, _ in feature_races()) <= 262


def test_features_are_evidence_for_labels():
    """The models are each other's opposites, so only the features can tell which is right."""
    points = np.random.default_rng(0).normal(size=200)
    for sign in (1, -1):
        known = [int(sign * point > 0) for point in points[:40]]
        table = table_of([[(x, x)] for x in points], known + [[0, 1]] * 160)
        # They say the same on every row whose label is known.
        votes = np.column_stack([points > 0, points < 0]).astype(int)
        votes[:40] = NO_CLASS
        estimate = (
            Race(table, PrecomputedPool(("a", "b"), Layout.of(table), votes)).snapshot().estimate
        )
        assert estimate.chance[int(sign < 0)] > 0.9


def test_probabilities_are_evidence_for_labels():
    """Two models always disagree, and the one that is sure of itself is trusted."""
    votes = np.tile([[0, 1], [1, 0]], (50, 1))
    table, _, pool = label_problem(votes, votes[:, 0])
    for sure in (0, 1):
        given = tuple(
            Probabilities(np.where(np.eye(2)[votes[:, at]], belief, 1 - belief), decides=True)
            for at, belief in enumerate([0.99, 0.55][:: 1 - 2 * sure])
        )
        estimate = Race(table, replace(pool, given=given)).snapshot().estimate
        assert estimate.loss[sure] < 30 and estimate.leader == sure


@pytest.mark.parametrize("form", PENALTIES)
def test_the_slot_for_the_rest_costs_what_its_classes_do(form):
    rng, names = np.random.default_rng(0), tuple("abcdefgh")
    table = replace(table_of([[(0, 0)]], [0]), columns=(options("label", names, [[1] * 8]),))
    penalties, matrix = random_penalties(rng, names, form)
    matrix = np.column_stack([matrix, matrix.max(axis=1)])
    ranks, predictions = rng.permutation(8), rng.integers(-1, 8, size=(20, 6))
    candidates = Candidates(Loss.of(table, penalties), ranks, slots=4)
    classes = candidates.choose(predictions, np.ones((20, 8), dtype=bool))
    costs = candidates.costs(classes, predictions[..., None])
    for named, said, found in zip(classes, predictions, costs, strict=True):
        rest = np.setdiff1d(np.arange(8), named)
        votes = np.bincount(said[said >= 0], minlength=8)
        assert votes[named].min() >= votes[rest].max()
        expected = matrix[rest][:, said].mean(axis=0)
        assert found == pytest.approx(np.vstack([matrix[named][:, said], expected]), abs=1e-4)


@pytest.mark.parametrize("slots", [2, 4])
def test_the_fit_finds_the_mode_and_the_curvature_of_the_posterior(slots):
    rng = np.random.default_rng(slots)
    prior = rng.normal(size=(slots, 60)).astype(np.float32) * 3
    design = rng.normal(size=(slots - 1, 60, 5)).astype(np.float32)
    seen = rng.integers(slots, size=60)

    def log_chances(weights):
        return log_softmax(prior + np.vstack([np.zeros(60), design @ weights]), axis=0)

    mode = minimize(lambda w: w @ w / 2 - log_chances(w)[seen, np.arange(60)].sum(), np.zeros(5)).x
    found = Normal(np.zeros(5), np.eye(5)).after(prior, design, seen)
    assert (found.mean - mode) @ found.precision @ (found.mean - mode) < 0.05

    chances, values = np.exp(log_chances(mode)), np.vstack([0 * design[:1], design])
    rows = (np.cov(values[:, at].T, aweights=chances[:, at], ddof=0) for at in range(60))
    lines = covariance_root(design, chances)
    assert lines.T @ lines == pytest.approx(sum(rows), abs=1e-4)


def test_a_number_is_cut_into_stretches_where_predictions_flip():
    known = [[(x, x)] for x in np.linspace(-4, 4, 31)]
    table = table_of([[(-5, 5)], *known], [1] * 32)
    race = Race(table, pool_of(table, [linear(-1, 1), linear(-1, -1)]))
    answers = race.explain("1", "x1")
    ends = [answers[0].cell.low, *(answer.cell.high for answer in answers)]
    assert ends == pytest.approx([-5, -1, 1, 5], abs=0.3)
    assert sum(answer.chance for answer in answers) == pytest.approx(1)
    likely = race._now().engine.strategy.guesses.outcomes(0, 0)
    assert all(a.cell.low < a.typical.low == a.typical.high < a.cell.high for a in likely)


def test_a_budget_too_small_for_a_proof_is_all_spent_on_the_search():
    table, truth, pool = misleading_votes(0)
    free = label_races()[0][0]
    assert "apart" in free[0].reason and "proof" in free[70].reason
    limited = play(Race(table, pool, Settings(budget=71)), truth)
    assert all("apart" in snapshot.reason for snapshot in limited)


def test_a_range_allows_for_labels_on_which_all_models_are_wrong():
    """The models learnt one rule, and a fifth of the labels defy it."""
    rng = np.random.default_rng(0)
    rule = rng.integers(2, size=1000)
    predictions = np.column_stack([rule ^ (rng.random(1000) < 0.03) for _ in range(8)])
    table, truth, pool = label_problem(predictions, rule ^ (rng.random(1000) < 0.2))
    race, losses = Race(table, pool), true_losses(pool, truth)
    assert (losses <= race.snapshot().estimate.high).all()
    for row in range(300):
        race.answer(table.row_ids[row], "label", min(truth.label.cell(row).names))
    estimate = race.snapshot().estimate
    assert (losses <= estimate.high).all() and (estimate.high < losses + 100).all()
