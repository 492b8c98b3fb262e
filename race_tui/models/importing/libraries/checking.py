"""The check of an import against the estimator's own `predict`."""

from collections.abc import Callable, Collection

import numpy as np

from race_tui.models.boxes import Boxes
from race_tui.models.importing.portable import UnsupportedError
from race_tui.models.linear.pool import LinearPool
from race_tui.models.pool import Pool
from race_tui.models.training import draw_completion
from race_tui.support.arrays import Floats, Ints
from race_tui.table.table import OTHER, Table

_LEAST_POINTS = 300
_BOUNDARY_PAIRS = 40
_SHARE = 0.4871
"""Where bisection cuts a segment. At exactly one half, whole numbers would land on ties."""
_CUTS_FOR_TREES, _CUTS_FOR_PLANES = 60, 16
"""Steps of bisection. A linear model gets fewer, since rounding decides right at its boundary."""


def completions(table: Table, closed: Collection[str]) -> tuple[Floats, Ints]:
    """Points, one or more in each row, and their rows. The `closed` features are never `OTHER`."""
    boxes = Boxes.of(table)
    rows = np.resize(np.arange(len(table)), max(len(table), _LEAST_POINTS))
    boxes = boxes.within(*boxes.observed_range()).take(rows)
    barred = [name in closed and category == OTHER for name, category in boxes.layout.inputs]
    boxes.high[:, np.flatnonzero(barred)] = 0
    return draw_completion(boxes, np.random.default_rng(0))[0], rows


def check_import(
    model: Pool, predict: Callable[[Floats, Ints], Ints], points: Floats, rows: Ints
) -> None:
    """Compare on these points, on mixtures of them, and on both sides of the model's boundaries.

    `predict` gives the estimator's classes, from points and the rows that they lie in.
    """
    rng, layout = np.random.default_rng(0), model.layout
    donors = rng.integers(len(points), size=(_LEAST_POINTS, len(layout.features)))
    points = np.vstack([points, np.take_along_axis(points, donors[:, layout.feature_of], axis=0)])
    classes = _classes(model, points)
    near = _near_boundaries(model, points, classes, rng)
    points, classes = np.vstack([points, near]), np.concatenate([classes, _classes(model, near)])
    if differing := np.count_nonzero(classes != predict(points, np.resize(rows, len(points)))):
        raise UnsupportedError(
            f"what was read from it differs from its own predict on {differing:,} of "
            f"{len(points):,} points tried"
        )


def _classes(model: Pool, points: Floats) -> Ints:
    if not len(points):
        return np.empty(0, dtype=int)
    return model.predict(points, np.zeros(len(points), dtype=int))[:, 0]


def _near_boundaries(
    model: Pool, points: Floats, classes: Ints, rng: np.random.Generator
) -> Floats:
    """Bisect between points of different classes. A category is taken from either end."""
    one, other = rng.integers(len(points), size=(2, 50 * _BOUNDARY_PAIRS))
    pairs = np.flatnonzero(classes[one] != classes[other])[:_BOUNDARY_PAIRS]
    start, end, of_start = points[one[pairs]], points[other[pairs]], classes[one[pairs]]
    layout = model.layout
    for _ in range(_CUTS_FOR_PLANES if isinstance(model, LinearPool) else _CUTS_FOR_TREES):
        coins = rng.integers(2, size=(len(pairs), len(layout.features)))[:, layout.feature_of]
        between = start + np.where(layout.is_number, _SHARE, coins) * (end - start)
        is_same = (_classes(model, between) == of_start)[:, None]
        start, end = np.where(is_same, between, start), np.where(is_same, end, between)
    return np.vstack([start, end])
