"""One cross-validation of the naive classifier, and of rivals that answer as often as it does."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from race_tui.skeptic.learning.counts import Counts
from race_tui.skeptic.learning.encoding import Encoder
from race_tui.skeptic.learning.forecast import Scores
from race_tui.skeptic.learning.naive import NaiveForecast
from race_tui.skeptic.learning.predictor import ModelChoice, fit_predictor
from race_tui.support.arrays import Bools, Floats, Ints
from race_tui.table.table import Table

ScoresByMethod = dict[str, Scores]
"""The naive classifier comes first."""

_LOG_CAUTIONS, _STEPS = (-8.0, 8.0), 16
"""Where the ensemble's caution is sought, and by how many bisections."""
_BISECTIONS = 60
SUREST = 1e6
"""Stands for infinite log odds."""


@dataclass(frozen=True)
class HidingTrial:
    """Trials with one seed share their folds, and hide labels in one order."""

    table: Table
    labels: Floats
    s_values: tuple[float, ...]
    hidden_percent: float
    folds: int
    seed: tuple[int, int]

    def splits(self) -> Iterator[tuple[Table, Floats, Ints]]:
        """For each fold: the training rows, their labels with some hidden, and the test rows."""
        rng = np.random.default_rng(self.seed)
        for test in np.array_split(rng.permutation(len(self.labels)), self.folds):
            train = np.setdiff1d(np.arange(len(self.labels)), test)
            turns = rng.random(self.labels[train].shape).argsort(axis=0)
            hidden = turns < round(len(train) * self.hidden_percent / 100)
            yield self.table.take(train), np.where(hidden, np.nan, self.labels[train]), test


def against_precise_bayes(trial: HidingTrial) -> list[ScoresByMethod]:
    """For each s, the skeptic and two ways for plain naive Bayes to abstain."""
    skeptical = np.empty((len(trial.s_values), *trial.labels.shape))
    precise = np.empty(trial.labels.shape)
    for train, labels, test in trial.splits():
        counts, new = Counts(train.features, labels), trial.table.take(test)
        for at, s in enumerate(trial.s_values):
            skeptical[at, test] = NaiveForecast(counts, new, s).predictions().values
        # The two ends differ only for imprecise cells, or for a label that was never seen.
        ends = NaiveForecast(counts, new, 0).log_odds
        precise[test] = np.nan_to_num(ends, posinf=SUREST, neginf=-SUREST).mean(axis=2)

    def scores(predicted: Floats) -> ScoresByMethod:
        answers = _answers(predicted)
        return {
            "skeptic": Scores.of(predicted, trial.labels),
            "rejection": Scores.of(rejection(precise, answers), trial.labels),
            "partial abstention": Scores.of(partial_abstention(precise, answers), trial.labels),
        }

    return list(map(scores, skeptical))


def against_ensemble_and_forest(trial: HidingTrial) -> list[ScoresByMethod]:
    """For each s, the naive classifier, the ensemble, and a random forest with rejection."""
    naive = np.empty((len(trial.s_values), *trial.labels.shape))
    forest, ensembles, seed = np.empty_like(trial.labels), [], sum(trial.seed)
    for train, labels, test in trial.splits():
        counts, new = Counts(train.features, labels), trial.table.take(test)
        for at, s in enumerate(trial.s_values):
            naive[at, test] = NaiveForecast(counts, new, s).predictions().values
        ensembles.append((test, fit_predictor(ModelChoice(), train, labels, new, seed=seed)))
        forest[test] = _forest_chances(train, labels, new, seed)

    def ensemble_at(log_caution: float) -> Floats:
        predicted = np.empty_like(trial.labels)
        for test, ensemble in ensembles:
            predicted[test] = ensemble.forecast(np.exp(log_caution)).predictions().values
        return predicted

    def scores(predicted: Floats) -> ScoresByMethod:
        # The highest caution that gives as many answers. The true labels play no part.
        answers = _answers(predicted)
        low, _ = bisected(lambda at: _answers(ensemble_at(at)) >= answers, _LOG_CAUTIONS, _STEPS)
        return {
            "naive": Scores.of(predicted, trial.labels),
            "ensemble": Scores.of(ensemble_at(low), trial.labels),
            "forest": Scores.of(rejection(forest - 0.5, answers), trial.labels),
        }

    return list(map(scores, naive))


def _answers(predicted: Floats) -> int:
    return int((~np.isnan(predicted)).sum())


def _forest_chances(train: Table, labels: Floats, new: Table, seed: int) -> Floats:
    """From scikit-learn's random forest with its default settings, one for each label."""
    from sklearn.ensemble import RandomForestClassifier

    encoder = Encoder(train.features, np.random.default_rng(seed))
    X, new_X = encoder.typical(train.features), encoder.typical(new.features)
    chances = np.full((len(new), labels.shape[1]), 0.5)
    for at, label in enumerate(labels.T):
        if (known := ~np.isnan(label)).any():
            forest = RandomForestClassifier(random_state=seed).fit(X[known], label[known])
            chances[:, at] = forest.predict_proba(new_X) @ forest.classes_
    return chances


def rejection(log_odds: Floats, answers: int) -> Floats:
    """Abstain wherever the probability is within some distance of one half."""
    surest_first = np.argsort(-abs(log_odds), axis=None, kind="stable")
    answered = np.zeros(log_odds.shape, dtype=bool)
    answered.flat[surest_first[:answers]] = True
    return _predictions(log_odds, answered)


def partial_abstention(log_odds: Floats, answers: int) -> Floats:
    """In each row, answer the d surest of the m labels, for the d that costs least.

    The cost is their expected errors plus c·a·m / (m + a) for the a = m − d abstentions, with the
    c that comes nearest to `answers`. The linear penalty c·a would be rejection again.
    """
    rows, count = log_odds.shape
    # In logarithms, since naive Bayes is often surer than a float can say.
    risks = -np.logaddexp(0, np.minimum(abs(log_odds), SUREST))
    order = np.argsort(risks, axis=1, kind="stable")
    ordered = np.take_along_axis(risks, order, axis=1)
    errors = np.logaddexp.accumulate(np.hstack([np.full((rows, 1), -np.inf), ordered]), axis=1)
    left = np.arange(count, 0, -1)
    penalties = np.append(np.log(left * count / (count + left)), -np.inf)

    def answered(log_price: float) -> Bools:
        depth = np.logaddexp(errors, log_price + penalties).argmin(axis=1)
        return np.asarray(order.argsort(axis=1) < depth[:, None])

    ends = bisected(lambda at: answered(at).sum() < answers, (risks.min() - 5, 5), _BISECTIONS)
    nearest = min(map(answered, ends), key=lambda each: abs(int(each.sum()) - answers))
    return _predictions(log_odds, nearest)


def bisected(holds: Callable[[float], object], ends: Sequence[float], steps: int) -> list[float]:
    """Two numbers between the `ends`, close to where `holds` turns from true to false."""
    low, high = ends
    for _ in range(steps):
        middle = (low + high) / 2
        low, high = (middle, high) if holds(middle) else (low, middle)
    return [low, high]


def _predictions(log_odds: Floats, answered: Bools) -> Floats:
    return np.where(answered, log_odds > 0, np.nan)
