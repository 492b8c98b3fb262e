"""Two ways for a precise model to abstain, each tuned to give a set number of answers."""

from collections.abc import Callable, Sequence

import numpy as np

from race_tui.support.arrays import Bools, Floats

_BISECTIONS = 60
SUREST = 1e6
"""Stands for infinite log odds."""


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
