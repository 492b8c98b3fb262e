"""A cheap screen: one point where k is right and l wrong settles that pair."""

import numpy as np

from race_tui.models.linear.conditions import Conditions
from race_tui.models.linear.feasibility import DOUBT
from race_tui.support.arrays import Bools, Floats

_POINTS = 256


def seen_ahead(conditions: Conditions) -> Bools:
    """Cases by k by l."""
    count = len(conditions.cases)
    base = conditions.forms.base.reshape(count, -1, 1)
    slope = conditions.forms.slope.reshape(len(conditions.middle), count, -1).transpose(1, 2, 0)
    margins = base + slope @ _boundary_points(conditions, base, slope)
    lowest = margins.reshape(*conditions.shape, _POINTS).min(axis=1)
    right, wrong = (lowest > DOUBT).astype(np.float32), (lowest < -DOUBT).astype(np.float32)
    return np.asarray(right @ wrong.transpose(0, 2, 1) > 0)


def _boundary_points(conditions: Conditions, base: Floats, slope: Floats) -> Floats:
    """Cases by cells by points. Models disagree near their boundaries, so the points lie on them.

    Each goes from a corner straight to where some undecided condition turns.
    """
    rng = np.random.default_rng(0)
    low, high = _ends(conditions, base, slope, rng)
    undecided = (conditions.can_hold & conditions.can_fail).reshape(len(base), -1)
    drawn = (rng.random(_POINTS) * undecided.sum(axis=1, keepdims=True)).astype(int)
    each = np.arange(len(base))[:, None]
    chosen = np.argsort(~undecided, axis=1, kind="stable")[each, drawn]
    base, slope = base[each, chosen], slope[each, chosen]
    start = np.where(rng.random(slope.shape[1:]) < 0.5, low, high)
    at_start = base + (slope * start).sum(axis=2, keepdims=True)
    end = np.where(slope * at_start > 0, low, high)
    at_end = base + (slope * end).sum(axis=2, keepdims=True)
    along = (at_start / np.where(at_start == at_end, 1, at_start - at_end)).clip(0, 1)
    return np.asarray((start + along * (end - start)).transpose(0, 2, 1))


def _ends(
    conditions: Conditions, base: Floats, slope: Floats, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Cases by points by cells. An unbounded cell is cut near and far, at random."""
    if conditions.is_bounded:
        return np.full(1, -1.0), np.full(1, 1.0)
    below, above = conditions.below.T[:, None], conditions.above.T[:, None]
    to_matter = np.abs(base).mean(axis=1) / (np.abs(slope).mean(axis=1) + 1)
    scatter = rng.uniform(-1, 1.5, (_POINTS, 1)) + rng.uniform(-1, 1, (_POINTS, slope.shape[2]))
    cut = np.minimum(to_matter[:, None] * 10**scatter, 1e4)
    return np.where(below, -cut, above - 1.0), np.where(above, cut, 1.0 - below)
