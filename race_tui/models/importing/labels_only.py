"""Races in which the models take blanks as they are, so that only labels are asked about."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import softmax

from race_tui.models.boxes import Boxes, Layout
from race_tui.models.families import pool_from_data
from race_tui.models.importing.matching import Match
from race_tui.models.precomputed import PrecomputedPool, Probabilities
from race_tui.models.trees.ensembles.nodes import Nodes
from race_tui.models.trees.ensembles.recoding import BLANK, Recoding
from race_tui.models.trees.ensembles.stored import Ensemble
from race_tui.support.arrays import Floats, Ints
from race_tui.support.errors import InputError
from race_tui.support.text import quoted
from race_tui.table.table import Table, TextColumn
from race_tui.table.write import table_texts


def with_blanks(table: Table) -> Floats:
    """The rows as points, with NaN in every input of an open cell."""
    boxes = Boxes.of(table)
    is_open = np.array([column.open for column in table.features], dtype=bool)
    return np.where(
        is_open.reshape(-1, len(table)).T[:, boxes.layout.feature_of], np.nan, boxes.low
    )


def as_context(table: Table, as_read: Table) -> Table:
    """The features are still shown beside a question, `as_read`, but are never asked about."""
    texts = table_texts(as_read)
    for name in (column.name for column in table.features):
        table = table.with_column(TextColumn(name, tuple(texts[name]), "context"))
    return table


def predictions_data(
    layout: Layout, predicted: Ints, classes: Sequence[int] = (), chances: Floats | None = None
) -> dict[str, Any]:
    """The plain data of a model that is known by what it gives each row.

    `chances` are rows by `classes`. They guide the estimate, and decide nothing.
    """
    given: tuple[Probabilities, ...] = ()
    if chances is not None and chances.shape == (len(predicted), len(classes)):
        values = np.zeros((len(predicted), len(layout.classes)))
        values[:, classes] = chances.clip(0, 1)
        given = (Probabilities(values, decides=False),)
    pool = PrecomputedPool(("",), layout, predicted[:, None], given)
    return {"kind": pool.kind, **pool.to_data()[0]}


def stored_predictions(match: Match, data: dict[str, Any]) -> dict[str, Any]:
    """What a model from a file gives each row. `data` is its plain data."""
    model, layout, points = match.bound(), match.layout, with_blanks(match.table)
    features = match.portable.features
    refusing = {name for at, (name, _) in match.sources.items() if not features[at].takes_blank}
    if not model.takes_missing:
        unfilled = (own for own in model.columns if np.isnan(own.of_numbers(np.array([np.nan]))))
        refusing |= {layout.features[own.feature] for own in unfilled}
    if blank_in := [c.name for c in match.table.features if c.name in refusing and c.open.any()]:
        raise InputError(
            f"cannot take a blank in {quoted(blank_in[0])}; save it with a SimpleImputer in "
            "front, or let the race ask about the open cells"
        )
    classes = np.array(model.classes)
    if isinstance(model, Ensemble):
        scores = Nodes.of(model, layout).scores(points)
        chances = scores if model.is_mean else softmax(scores, axis=1)
        return predictions_data(layout, classes[scores.argmax(axis=1)], model.classes, chances)
    linear = pool_from_data([data], layout)
    predicted = linear.predict(np.nan_to_num(points), np.arange(len(points)))[:, 0]
    if (blank := np.isnan(points).any(axis=1)).any() and model.columns:
        values = np.column_stack([_values(own, layout, points[blank]) for own in model.columns])
        scores = values @ np.transpose(model.weights) + model.intercepts
        predicted[blank] = classes[scores.argmax(axis=1)]
    return predictions_data(layout, predicted)


def _values(column: Recoding, layout: Layout, points: Floats) -> Floats:
    inputs, names = points[:, layout.slices[column.feature]], layout.categories[column.feature]
    if names is None:
        return column.of_numbers(inputs[:, 0])
    return column.of_categories([*names, BLANK]).take(chosen_categories(inputs))


def chosen_categories(inputs: Floats) -> Ints:
    """From one feature's one-hot inputs. A blank is one past the last category."""
    return np.asarray(np.where(np.isnan(inputs[:, 0]), inputs.shape[1], inputs.argmax(axis=1)))
