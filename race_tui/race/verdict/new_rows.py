"""How scores vary by chance between tables whose rows come from the same source."""

import numpy as np

from race_tui.models.metrics import Metric
from race_tui.race.estimate.estimate import NINETY_PERCENT
from race_tui.race.measure.wilson import Z, wilson
from race_tui.race.verdict.figures import Basis, NewRows
from race_tui.race.verdict.scoring import Scoring, optimism
from race_tui.support.arrays import Floats, Ints
from race_tui.table.table import RIGHT

_MOST_COMPARED = 200
_MOST_ROWS = 5_000
_RESAMPLES = 1_000
_VOTERS = 5
_NUDGE = 1e-8
_TABLES_TO_COME = 3
"""The new rows vary by chance too. They are taken to be this many times the table's."""
_PRIOR_PAIRS, _PRIOR_CORRELATION = 10, 0.5
"""Rows of one group are taken to be this alike until enough labelled pairs say otherwise."""


def new_rows(scoring: Scoring, names: tuple[str, ...]) -> NewRows:
    """The leader's range on new rows: the doubt about this table, chance, and its optimism."""
    losses, score, rows = scoring.outlook.estimate.loss, scoring.score, scoring.cases
    models = np.lexsort([losses, np.arange(len(losses)) != scoring.leader])[:_MOST_COMPARED]
    covariance, design_effect = _covariance(scoring, scoring.knowledge.first_votes[:, models])
    hits, true, predicted = scoring.margins
    # A score of 0 or 1 has no variance to tell its effective sample size, but one beside it has.
    nudged = hits + _NUDGE * (true / 2 - hits), true, predicted
    variance = design_effect * _variance(scoring.loss.metric, nudged)
    chance = float(np.sqrt(variance))
    if scoring.loss.has_penalties:
        costs, misses = scoring.loss.worst * scoring.scale, (true - hits).clip(0)
        spread = misses @ costs**2 - (misses @ costs) ** 2 / rows
        chance = float(np.sqrt(design_effect * max(spread, 0)))
    behind = (losses[models] - losses[scoring.leader]) * scoring.scale
    gains = np.random.default_rng(0).multivariate_normal(
        0 * behind, covariance, _RESAMPLES, check_valid="ignore", method="eigh"
    )
    luck = optimism(-behind, gains) * np.sqrt(variance) / (chance or 1)
    here = np.subtract(score.range, score.value)
    if score.basis is Basis.ESTIMATE:
        here *= Z / NINETY_PERCENT
    share = score.value + _NUDGE * (0.5 - score.value)
    there = np.subtract(wilson(share, (variance or 1) * (1 + 1 / _TABLES_TO_COME)), share)
    below, above = np.hypot(here, there)
    ends = np.clip([score.value - luck - below, score.value + above], 0, 1).tolist()
    apart = np.sqrt((covariance[0, 0] + covariance.diagonal() - 2 * covariance[0]).clip(0))
    as_good = models[1:][(behind <= Z * apart)[1:]]
    return NewRows((ends[0], ends[1]), Z * chance, tuple(names[model] for model in as_good))


def _row_values(scoring: Scoring, true: Ints, said: Ints) -> Floats:
    """What rows add to a score, to first order, on the scale of `scale`."""
    if scoring.loss.has_penalties:
        return np.asarray(-scoring.scale * scoring.loss.costs(true, said))
    by_hits, by_true, by_predicted = scoring.loss.metric.slopes_of(*scoring.margins)
    return np.asarray(
        by_true[true] + np.append(by_predicted, 0)[said] + by_hits[true] * (true == said)
    )


def _variance(metric: Metric, counts: tuple[Floats, Floats, Floats]) -> float:
    """Of a score over independent rows, by the delta method."""
    hits, true, predicted = counts
    by_hits, by_true, by_predicted = metric.slopes_of(*counts)
    rows = np.concatenate([hits, true - hits, predicted - hits]).clip(0)
    values = np.concatenate([by_hits + by_true + by_predicted, by_true, by_predicted])
    return float(rows @ values**2)


def _covariance(scoring: Scoring, votes: Ints) -> tuple[Floats, float]:
    """Of the scores between resamples of the table, and by what factor its groups raise that.

    `votes` are rows by models, best first. A vote of one of the best fills an open label.
    """
    table, rng, rows = scoring.table, np.random.default_rng(0), np.arange(len(votes))
    cases, scored = rows if table.items is None else table.items, rows[:, None]
    if table.items is not None:
        # Items are resampled, and on each a model is scored by the row that it gave.
        scored = np.nonzero(votes.T == RIGHT)[1].reshape(votes.shape[1], -1).T
    voters = rng.integers(min(votes.shape[1], _VOTERS), size=len(scored))
    true = votes[rows, voters[cases]].clip(0)
    known = np.flatnonzero(~table.label.open)
    true[known] = table.label.take(known).possible.argmax(axis=1)
    effect, first = 1.0, scored[:, 0]
    if table.groups is not None:
        known = np.flatnonzero(~table.label.open[first])
        seen = _row_values(scoring, true[first[known]], votes[first[known], 0])
        effect = _design_effect(table.groups[first], known, seen)
    some = scored[rng.permutation(len(scored))[:_MOST_ROWS]]
    values = _row_values(scoring, true[some], votes[some, np.arange(votes.shape[1])])
    return effect * len(scored) * np.atleast_2d(np.cov(values, rowvar=False, ddof=0)), effect


def _design_effect(groups: Ints, known: Ints, values: Floats) -> float:
    """Kish's formula, with the intraclass correlation of the `known` rows' values."""
    scaled = (values - values.mean()) / (values.std() or np.inf) if len(known) else values
    counts = np.bincount(groups[known])
    products = (np.bincount(groups[known], scaled) ** 2).sum() - (scaled**2).sum()
    pairs = counts @ (counts - 1)
    correlation = (products + _PRIOR_PAIRS * _PRIOR_CORRELATION) / (pairs + _PRIOR_PAIRS)
    sizes = np.bincount(groups)
    return 1 + float(np.clip(correlation, 0, 1) * (sizes @ sizes / len(groups) - 1))
