"""One model applied to new rows, which may be imprecise too."""

import numpy as np

from race_tui.models.boxes import Boxes, Layout
from race_tui.models.pool import Pool
from race_tui.models.reach import possible_predictions
from race_tui.support.errors import InputError
from race_tui.table.table import OTHER, CategoryColumn, Table


def predicted(model: Pool, table: Table) -> CategoryColumn:
    """Each row's classes: those that the pool's first model gives to some completion of it."""
    if not model.reads_features:
        raise InputError(
            f"only the predictions of {model.names[0]} are known here, not the model itself, "
            "so it cannot be applied to new rows"
        )
    layout = model.layout
    possible = possible_predictions(model, boxes_like(layout, table))[:, :-1]
    return CategoryColumn("prediction", layout.classes, possible, np.zeros(len(table), dtype=bool))


def boxes_like(layout: Layout, table: Table) -> Boxes:
    """Another table's rows on the inputs of this layout, with every label possible."""
    shape = (len(table), len(layout.inputs))
    any_label = np.ones((len(table), len(layout.classes)), dtype=bool)
    boxes = Boxes(layout, np.empty(shape), np.empty(shape), any_label)
    features = {column.name: column for column in table.features}
    for position, (name, categories) in enumerate(
        zip(layout.features, layout.categories, strict=True)
    ):
        column = features.get(name)
        if column is None or isinstance(column, CategoryColumn) != (categories is not None):
            kind = "numbers" if categories is None else "categories"
            raise InputError(f"the model needs a column of {kind} called {name!r}")
        if isinstance(column, CategoryColumn):
            column = _among(column, categories or ())
        boxes.put(np.arange(len(table)), position, column)
    return boxes


def _among(column: CategoryColumn, categories: tuple[str, ...]) -> CategoryColumn:
    """The column in the model's categories.

    One that the model has never met is `OTHER`. Without that, it could act like any of them.
    """
    column = column.with_categories(categories)
    known = [column.categories.index(name) for name in categories]
    unmet = np.delete(column.possible, known, axis=1).any(axis=1, keepdims=True)
    stand_ins = np.array([name == OTHER or OTHER not in categories for name in categories])
    possible = column.possible[:, known] | (unmet & stand_ins)
    return CategoryColumn(column.name, categories, possible, column.blank)


def accuracy(model: Pool, precise: Table) -> float:
    """The share of the rows that the pool's first model gets right."""
    boxes = Boxes.of(precise)
    rows = np.arange(len(precise))
    return float(boxes.labels[rows, model.predict(boxes.low, rows)[:, 0]].mean())
