"""A learner as a fitted scikit-learn pipeline that takes the user's own frame or array."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from race_tui.models.boxes import Boxes, Layout
from race_tui.models.filling import Filling
from race_tui.models.learners.training import fitted_on_table
from race_tui.models.loss import Loss
from race_tui.models.prediction import boxes_like
from race_tui.support.arrays import Floats
from race_tui.support.errors import InputError
from race_tui.support.text import listed
from race_tui.table.formats.objects import from_columns, from_frame
from race_tui.table.infer.columns import build_like
from race_tui.table.options import ReadOptions
from race_tui.table.table import NumberColumn, Table, ValueColumn


class BestGuesses(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Reads rows as the race read them, and gives the inputs with each open cell at its best guess.

    A frame's columns are found by name. An array holds the features alone, in their order.
    `template` is a table with the race's columns, and none of its rows.
    """

    def __init__(self, template: Table) -> None:
        self.template = template

    def fit(self, X: Any, y: Any = None) -> Self:
        self.filling_ = Filling.of(self._boxes(X))
        return self

    def transform(self, X: Any) -> Floats:
        check_is_fitted(self)
        return self.filling_.points(self._boxes(X))

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        return np.array(Layout.of(self.template).input_names, dtype=object)

    def _boxes(self, rows: Any) -> Boxes:
        layout = Layout.of(self.template)
        if hasattr(rows, "columns"):
            grid = from_frame(rows, "the data frame")
        else:
            cells = np.asarray(rows, dtype=object)
            if cells.shape[1:] != (len(layout.features),):
                raise InputError(
                    f"expected rows by the features {listed(layout.features)}, "
                    f"not an array of shape {cells.shape}"
                )
            grid = from_columns("the array", layout.features, cells.T)
        features = replace(self.template, columns=self.template.features, label_name=None)
        return boxes_like(layout, build_like(grid, features, ReadOptions(labelled=False)))


def learner_estimator(name: str, table: Table, loss: Loss) -> Pipeline:
    """The model of `train_learner`, behind a step that reads cells."""
    pipeline, filling = fitted_on_table(name, table, loss)
    columns = tuple(map(_outline, (*table.features, table.label)))
    cells = BestGuesses(replace(table, row_ids=("any",), columns=columns, id_name=None))
    cells.filling_ = filling
    return Pipeline([("cells", cells), *pipeline.steps])


def _outline(column: ValueColumn) -> ValueColumn:
    """The column with one cell, which spans all its values."""
    if isinstance(column, NumberColumn):
        seen = column.observed or column.cell(0)
        return replace(column, low=np.array([seen.low]), high=np.array([seen.high]))
    anything = np.ones((1, len(column.categories)), dtype=bool)
    return column.with_possible(anything, blank=np.ones(1, dtype=bool))
