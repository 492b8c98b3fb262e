"""The check of an import against the estimator's own `predict`.

The caller's own cells are the reference, since none of the import's code touches them. Made-up
points then reach the values that no row shows.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

from race_tui.models.boxes import Boxes, Layout
from race_tui.models.families import pool_from_data
from race_tui.models.importing.libraries.feeding import Feeder, Given
from race_tui.models.importing.portable import FittedFeature, UnsupportedError, plain_data
from race_tui.models.linear.pool import LinearPool
from race_tui.models.pool import Pool
from race_tui.models.training import draw_completion
from race_tui.support.arrays import Bools, Floats, Ints
from race_tui.support.errors import InputError
from race_tui.table.table import OTHER

_LEAST_POINTS = 300
_BOUNDARY_PAIRS = 40
_SHARE = 0.4871
"""Where bisection cuts a segment. At exactly one half, whole numbers would land on ties."""
_CUTS_FOR_TREES, _CUTS_FOR_PLANES, _CUTS_FOR_FLOAT32_PLANES = 60, 16, 4
"""Steps of bisection. A linear model gets fewer, since rounding decides right at its boundary."""


def checked_data(feeder: Feeder) -> dict[str, Any]:
    """The estimator's plain data. Raises UnsupportedError unless the two predict alike."""
    match, rng = feeder.match, np.random.default_rng(0)
    closed = _columns_where(feeder, lambda own: own.is_closed or own.categories is None)
    is_float32 = _columns_where(feeder, lambda own: own.is_float32)
    is_other = np.array([category == OTHER for _, category in match.layout.inputs], dtype=bool)
    points, cells = _completed_rows(feeder, is_other & closed, rng)
    # An estimator that cannot predict one class per row is told so before anything else.
    own = feeder.predict(points, cells)
    if feeder.fitted.obstacle:
        raise UnsupportedError(feeder.fitted.obstacle)
    try:
        data = plain_data(match.bound(), match.layout)
        model = pool_from_data([{"name": "", **data}], match.layout)
        _require_alike(model, points, own, "rows")
        points = _mixtures(points, match.layout, is_other & ~closed, rng)
        points = _with_boundaries(model, points, is_float32, rng)
        _require_alike(model, points, feeder.predict(points, {}), "points tried")
    except InputError as error:
        # It can predict, as from a column that is set aside, but not from the features alone.
        raise UnsupportedError(f"it {error.message}", fixes=error.fixes) from None
    except ValueError as error:
        raise UnsupportedError(str(error)) from None
    return data


def _columns_where(feeder: Feeder, holds: Callable[[FittedFeature], bool]) -> Bools:
    """Per input of the layout, whether its column feeds such a feature, other than as a dummy."""
    features, sources = feeder.fitted.features, feeder.match.sources
    names = {name for at, (name, dummy) in sources.items() if not dummy and holds(features[at])}
    return np.array([name in names for name, _ in feeder.match.layout.inputs], dtype=bool)


def _completed_rows(feeder: Feeder, barred: Bools, rng: Generator) -> tuple[Floats, Given]:
    """The rows as points, and as the caller's cells. No `barred` category is drawn.

    An open cell of the caller's columns borrows a known one. Others are drawn.
    """
    table, layout, given = feeder.match.table, feeder.match.layout, feeder.given
    boxes, rows = Boxes.of(table), np.resize(np.arange(len(table)), max(len(table), _LEAST_POINTS))
    bounded = boxes.within(*boxes.observed_range()).take(rows)
    bounded.high[:, barred] = 0
    points = draw_completion(bounded, rng)[0]
    donors = {name: rows for name in given if name not in layout.features}
    for column, part in zip(table.features, layout.slices, strict=True):
        if column.name in given and len(known := np.flatnonzero(~column.open)):
            donors[column.name] = np.where(column.open[rows], rng.choice(known, len(rows)), rows)
            points[:, part] = boxes.low[donors[column.name], part]
    by_position: Given = {name: getattr(own, "iloc", own) for name, own in given.items()}
    return points, {name: by_position[name][of] for name, of in donors.items()}


def _mixtures(points: Floats, layout: Layout, others: Bools, rng: Generator) -> Floats:
    """Cells from different rows. A few are the `others`, categories that no row shows."""
    donors = rng.integers(len(points), size=(2 * _LEAST_POINTS, len(layout.features)))
    points = np.take_along_axis(points, donors[:, layout.feature_of], axis=0)
    for other in np.flatnonzero(others).tolist():
        chosen = rng.random(len(points)) < 0.1
        points[chosen, layout.slices[layout.feature_of[other]]] = 0
        points[chosen, other] = 1
    return points


def _with_boundaries(model: Pool, points: Floats, is_float32: Bools, rng: Generator) -> Floats:
    """The points, and more on both sides of the model's boundaries, which bisection finds."""

    def rounded(points: Floats) -> Floats:
        return np.where(is_float32, (points * is_float32).astype(np.float32), points)

    layout, classes = model.layout, _classes(model, points := rounded(points))
    one, other = rng.integers(len(points), size=(2, 50 * _BOUNDARY_PAIRS))
    if not len(pairs := np.flatnonzero(classes[one] != classes[other])[:_BOUNDARY_PAIRS]):
        return points
    start, end, of_start = points[one[pairs]], points[other[pairs]], classes[one[pairs]]
    for_planes = _CUTS_FOR_FLOAT32_PLANES if is_float32.any() else _CUTS_FOR_PLANES
    for _ in range(for_planes if isinstance(model, LinearPool) else _CUTS_FOR_TREES):
        # A category is taken from either end.
        coins = rng.integers(2, size=(len(pairs), len(layout.features)))[:, layout.feature_of]
        between = rounded(start + np.where(layout.is_number, _SHARE, coins) * (end - start))
        is_same = (_classes(model, between) == of_start)[:, None]
        start, end = np.where(is_same, between, start), np.where(is_same, end, between)
    return np.vstack([points, start, end])


def _require_alike(model: Pool, points: Floats, own: Ints, what: str) -> None:
    if differing := np.count_nonzero(_classes(model, points) != own):
        raise ValueError(
            f"what was read from it differs from its own predict on {differing:,} of "
            f"{len(own):,} {what}"
        )


def _classes(model: Pool, points: Floats) -> Ints:
    return model.predict(points, np.zeros(len(points), dtype=int))[:, 0]
