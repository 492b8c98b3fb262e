"""If the guessed distribution is right, so are the ranges, chances and gains drawn from it."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import norm

from race_tui.race.estimate.estimate import _TAIL, Misfit, Outlook
from race_tui.race.standing import NEVER, Eliminations, Standing

ROWS = 100_000


def outlook_of(means, deviations):
    pairs, nobody_out = ROWS * (np.eye(2, dtype=int) - 1), Eliminations(*np.full((2, 2), NEVER))
    standing = Standing(np.zeros(2, dtype=int), np.full(2, ROWS), pairs, nobody_out)
    return Outlook(standing, np.array(means), deviations, 1)


def test_a_range_holds_nine_in_ten_fresh_draws():
    rng, means = np.random.default_rng(0), [20_000.0, 45_000.0]
    estimate = outlook_of(means, rng.normal(0, 900, (4000, 2))).estimate
    truths = rng.normal(means, 900, (20_000, 2))
    inside = (estimate.low <= truths) & (truths <= estimate.high)
    assert inside.mean(axis=0) == pytest.approx(0.9, abs=0.015)


def test_a_range_stretches_the_way_of_the_bias_and_upwards_for_noise():
    outlook = outlook_of([500.0, 500.0], np.array([[100.0, 100], [-100, -100]]))
    estimate = replace(outlook, misfit=Misfit(np.array([-30, 20]), 7, 100 / 164.5)).estimate
    assert estimate.low.tolist() == [370, 400] and estimate.high.tolist() == [607, 627]


def test_the_gain_left_is_the_expected_regret():
    """The second model trails by 300 ± 400."""
    deviations = np.random.default_rng(0).normal(0, [0, 400], (40_000, 2))
    outlook = outlook_of([20_000.0, 20_300.0], deviations)
    regret = (1 + _TAIL) * norm(300, 400).expect(lambda behind: -behind, ub=0)
    assert outlook.gain_left(0) == pytest.approx(regret, rel=0.03)
    assert outlook.gain_left(1) == pytest.approx(300 + regret, rel=0.03)
    assert outlook.chance_beyond(0, 100) == pytest.approx(norm.cdf(-1), abs=0.01)
    assert outlook.estimate.share == pytest.approx(norm.cdf([0.75, -0.75]), abs=0.01)


def test_a_range_has_a_width_even_if_no_draw_differs():
    estimate = outlook_of([0.0, 50.0], np.zeros((10, 2))).estimate
    assert estimate.low.tolist() == [0, 49] and estimate.high.tolist() == [1, 51]
