"""Fitted classifiers and pipelines as a pool."""

from collections.abc import Mapping, Sequence
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from race_tui.models.boxes import Layout
from race_tui.models.families import check_pool_size, pool_from_data
from race_tui.models.importing.classes import OwnModels
from race_tui.models.importing.labels_only import (
    ONLY_LABELS,
    as_context,
    predictions_data,
    with_blanks,
)
from race_tui.models.importing.libraries.checking import check_import, completions
from race_tui.models.importing.libraries.feeding import Feeder
from race_tui.models.importing.libraries.fitted import Fitted
from race_tui.models.importing.libraries.pipelines import is_missing
from race_tui.models.importing.matching import Needs, about
from race_tui.models.importing.numbered_classes import meet_classes
from race_tui.models.importing.portable import UnsupportedError, plain_data
from race_tui.models.importing.saving import write_models
from race_tui.models.pool import class_name
from race_tui.models.trees.ensembles.recoding import BLANK
from race_tui.support.errors import InputError
from race_tui.support.text import quoted
from race_tui.table.infer.columns import with_label
from race_tui.table.limits import MAX_CLASSES
from race_tui.table.table import CategoryColumn, Column, NumberColumn, Table, TextColumn

Estimators = Mapping[str, Any] | Sequence[Any]
_ROWS_CHECKED = 2_000


def from_estimators(
    table: Table,
    estimators: Estimators,
    *,
    only_labels: bool = False,
    model_classes: Sequence[object] = (),
) -> OwnModels:
    """Race fitted classifiers, given by name or as a list. docs/importing.md lists the supported.

    With `only_labels`, any classifier takes the open features as NaN, and only labels are asked
    about. `model_classes` names the classes of the models that know them as 0, 1, and so on.
    """
    table, models = with_label(table), _read(estimators, len(table.features))
    for name, fitted in models.items():
        with about(name):
            table = _needs(fitted).adapted(table)
    own_classes = {name: fitted.classes for name, fitted in models.items()}
    table, classes = meet_classes(table, own_classes, model_classes, "the estimators")
    data = []
    for name, fitted in models.items():
        with about(name):
            found = None if only_labels else _on_features(fitted, table, classes[name])
            data.append({"name": name, **(found or _predictions(fitted, table, classes[name]))})
    if only_labels:
        table = as_context(table)
    return OwnModels(table, pool_from_data(data, Layout.of(table)))


def save_models(estimators: Estimators, path: str | Path, X: Any) -> None:
    """Write supported estimators to a new file of plain data, which `read_models` reads.

    `X` is rows that they can predict from, as a data frame or an array. Each model is checked
    against its own `predict` on them. A frame also names the features of those fitted on arrays.
    """
    sample = _table_of(X)
    portables = {}
    for name, fitted in _read(estimators, len(sample.columns) - 1).items():
        with about(name):
            table = sample.with_column(sample.label.with_categories(fitted.classes))
            table = _needs(fitted).adapted(table)
            try:
                _checked_data(fitted, table, list(range(len(fitted.classes))))
            except UnsupportedError as error:
                raise InputError(
                    f"({type(fitted.last).__name__}) cannot be saved as plain data: "
                    f"{error.message}. Race it with from_estimators, or by its predictions"
                ) from None
        portables[name] = portable = fitted.portable()
        if portable.by_position and hasattr(X, "columns"):
            for feature, column in zip(portable.features, X.columns, strict=True):
                feature.name = str(column)
            portable.by_position = not all(isinstance(column, str) for column in X.columns)
    write_models(path, portables)


def _table_of(X: Any) -> Table:
    """Some rows of X with no class yet. A column's type alone decides what it is read as."""
    if np.ndim(X) != 2 or not np.shape(X)[0]:
        raise InputError("X must be rows by columns: a data frame or an array")
    rows = X.tocsr()[:_ROWS_CHECKED].toarray() if hasattr(X, "tocsr") else X[:_ROWS_CHECKED]
    values = np.array(rows, dtype=object)
    names = [str(name) for name in getattr(X, "columns", range(values.shape[1]))]
    columns = tuple(_column_of(name, cells) for name, cells in zip(names, values.T, strict=True))
    return with_label(Table(tuple(map(str, range(len(values)))), columns, None))


def _column_of(name: str, cells: Any) -> Column:
    blank = np.array([is_missing(cell) or cell == BLANK for cell in cells])
    if all(isinstance(cell, Real) and not isinstance(cell, bool) for cell in cells[~blank]):
        low, high = (np.where(blank, end, cells).astype(float) for end in (-np.inf, np.inf))
        return NumberColumn(name, low, high)
    texts = np.array([class_name(cell) for cell in cells])
    categories = np.unique(texts[~blank])
    if len(categories) > MAX_CLASSES:
        return TextColumn(name, tuple(texts.tolist()), "free text")
    possible = (texts[:, None] == categories) | blank[:, None]
    return CategoryColumn(name, tuple(categories.tolist()), possible, blank)


def _read(estimators: Estimators, width: int) -> dict[str, Fitted]:
    if hasattr(estimators, "fit"):
        raise InputError("pass the estimators as a list, or as a dict by name")
    if not isinstance(estimators, Mapping):
        estimators = {f"m{number}": model for number, model in enumerate(estimators, 1)}
    check_pool_size(len(estimators), "the estimators")
    models = {}
    for name, estimator in estimators.items():
        with about(str(name)):
            models[str(name)] = Fitted(estimator, width)
    return models


def _checked_data(fitted: Fitted, table: Table, classes: list[int]) -> dict[str, Any]:
    """The estimator's plain data. Raises UnsupportedError unless the two predict alike."""
    needs, layout = _needs(fitted), Layout.of(table)
    feeder = Feeder(fitted, needs, table, classes)
    points, rows = completions(table, feeder.closed)
    # An estimator that cannot predict one class per row is told so before anything else.
    feeder.predict(points[:2], rows[:2])
    portable = fitted.portable()
    try:
        bound = needs.bound(portable, table, classes)
    except InputError as error:
        # It can predict, as from a column that is set aside, but not from the features alone.
        raise UnsupportedError(f"it {error.message}", fixes=error.fixes) from None
    data = plain_data(bound, layout)
    try:
        model = pool_from_data([{"name": "", **data}], layout)
    except ValueError as error:
        raise UnsupportedError(str(error)) from None
    check_import(model, feeder.predict, points, rows)
    return data


def _needs(fitted: Fitted) -> Needs:
    if fitted.is_supported:
        return Needs.of(fitted.portable())
    return Needs(fitted.features, fitted.by_position, fitted.used)


def _on_features(fitted: Fitted, table: Table, classes: list[int]) -> dict[str, Any] | None:
    """None if the estimator has to race by its own predictions, and can."""
    open_names = [column.name for column in table.features if column.open.any()]
    try:
        data = _checked_data(fitted, table, classes)
    except UnsupportedError as error:
        if not open_names:
            return None
        raise InputError(
            f"({type(fitted.last).__name__}) cannot race on the open cells of "
            f"{quoted(open_names[0])}: {error.message}",
            fixes=[*error.fixes, ONLY_LABELS],
        ) from None
    _needs(fitted).check_numbers_are_listed(fitted.portable(), table)
    return data


def _predictions(fitted: Fitted, table: Table, classes: list[int]) -> dict[str, Any]:
    feeder = Feeder(fitted, _needs(fitted), table, classes)
    given = with_blanks(table), np.arange(len(table))
    predicted = feeder.predict(*given)
    return predictions_data(Layout.of(table), predicted, classes, feeder.probabilities(*given))
