"""A quick screen: one sampled point with k right and l wrong shows that k can be ahead of l.

It only saves work. The test of the pairs that it leaves would give the same answers.
"""

import numpy as np

from race_tui.models.linear.conditions import Conditions
from race_tui.models.linear.feasibility import DOUBT
from race_tui.support.arrays import Bools, Floats

_POINTS = 256


def seen_ahead(conditions: Conditions) -> Bools:
    """Cases by k by l: whether a sampled point has k surely right and l surely wrong."""
    count, models = len(conditions.cases), conditions.models
    forms = np.vstack([conditions.forms.base, conditions.forms.slope])
    # Each form and each point is scaled down to size 1, which bounds float32's rounding error.
    error = np.float32(2 * (len(forms) + 4) * np.finfo(np.float32).eps)
    forms /= np.abs(forms).sum(axis=0) + 2 * DOUBT / error
    forms = forms.astype(np.float32).reshape(len(forms), *conditions.shape)
    points = _boundary_points(conditions, forms.reshape(len(forms), count, -1))
    points /= np.abs(points).max(axis=0)
    ahead = np.empty((count, models, models), dtype=bool)
    # One case at a time keeps the arrays in the processor's cache.
    for case in range(count):
        lowest = np.full((_POINTS, models), np.inf, dtype=np.float32)
        for other in np.flatnonzero(conditions.can_fail[case].any(axis=1)):
            np.minimum(lowest, points[:, case].T @ forms[:, case, other], out=lowest)
        right, wrong = (lowest > error).astype(np.float32), (lowest < -error).astype(np.float32)
        ahead[case] = right.T @ wrong > 0
    return ahead


def _boundary_points(conditions: Conditions, forms: Floats) -> Floats:
    """Models disagree near their boundaries, so the points lie on them.

    Each starts at a random corner and goes straight to where some undecided condition changes
    sign. `forms` and the result have the constant term first, then the cells, by cases by many.
    """
    rng = np.random.default_rng(0)
    low, high = _ends(conditions, forms, rng)
    undecided = (conditions.can_hold & conditions.can_fail).reshape(forms.shape[1], -1)
    drawn = (rng.random(_POINTS) * undecided.sum(axis=1, keepdims=True)).astype(int)
    each = np.arange(len(undecided))[:, None]
    chosen = np.argsort(~undecided, axis=1, kind="stable")[each, drawn]
    crossed = forms.reshape(len(forms), -1).take(chosen + each * forms.shape[2], axis=1)
    base, slope = crossed[0], crossed[1:]
    start = low + (high - low) * (rng.random((len(slope), 1, _POINTS)) < 0.5)
    at_start = base + (slope * start).sum(axis=0)
    end = low + (high - low) * (slope * at_start < 0)
    at_end = base + (slope * end).sum(axis=0)
    along = (at_start / np.where(at_start == at_end, 1, at_start - at_end)).clip(0, 1)
    inside = (start + along * (end - start)).clip(low, high)
    return np.concatenate([np.ones_like(inside[:1]), inside])


def _ends(conditions: Conditions, forms: Floats, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Cells by cases by points. An unbounded cell is cut off near or far, at random."""
    if conditions.is_bounded:
        return np.full(1, -1, dtype=np.float32), np.full(1, 1, dtype=np.float32)
    below, above = conditions.below[..., None], conditions.above[..., None]
    sizes = np.abs(forms).mean(axis=2, keepdims=True)
    to_matter = sizes[0] / (sizes[1:] + 1e-12)
    scatter = rng.uniform(-0.5, 1, _POINTS) + rng.uniform(-2, 2, (len(below), 1, _POINTS))
    cut = np.minimum(to_matter * (10**scatter).astype(np.float32), 1e4)
    is_bounded = ~(below | above)
    return -(cut * below + is_bounded), cut * above + is_bounded
