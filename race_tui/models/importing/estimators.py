"""Fitted classifiers and pipelines as a pool."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import replace

from race_tui.models.boxes import Layout
from race_tui.models.families import check_pool_size, pool_from_data
from race_tui.models.importing.classes import OwnModels
from race_tui.models.importing.labels_only import as_context, stored_predictions
from race_tui.models.importing.libraries.checking import checked_data
from race_tui.models.importing.libraries.feeding import Feeder, plain_columns
from race_tui.models.importing.libraries.fitted import Fitted
from race_tui.models.importing.matching import Origin, about, matched, sources_of
from race_tui.models.importing.portable import Feature, Portable, UnsupportedError, is_missing
from race_tui.models.importing.saving import FORMAT, VERSION, ModelsFile
from race_tui.models.pool import class_name
from race_tui.models.trees.ensembles.recoding import BLANK
from race_tui.support.errors import Fix, InputError
from race_tui.support.text import quoted
from race_tui.table.limits import MAX_CLASSES
from race_tui.table.table import CategoryColumn, Column, NumberColumn, Table, TextColumn

Estimators = Mapping[str, Any] | Sequence[Any]
_ROWS_CHECKED = 2_000
_ONLY_LABELS = Fix("only_labels", True, "to give it each open cell as a blank, and ask only labels")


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
    adapted, feeders = _feeders(table, _named(estimators), model_classes)
    data = []
    for name, feeder in feeders.items():
        with about(name):
            data.append({"name": name, **(feeder.predictions() if only_labels else _data(feeder))})
    table = as_context(adapted, table) if only_labels else adapted
    return OwnModels(table, pool_from_data(data, Layout.of(table)))


def save_models(estimators: Estimators, path: str | Path, X: Any) -> None:
    """Write supported estimators to a new file of plain data, which `read_models` reads.

    `X` is rows that they can predict from, as a data frame or an array. Each model is checked
    against its own `predict` on them. A frame also names the features of those fitted on arrays.
    """
    sample, portables = _table_of(X), {}
    for name, estimator in _named(estimators).items():
        feeder = _feeders(sample, {name: estimator}, ())[1][name]
        with about(name):
            portables[name] = _savable(feeder, list(getattr(X, "columns", ())))
    ModelsFile(FORMAT, VERSION, portables).write(path)


def _named(estimators: Estimators) -> dict[str, Any]:
    if hasattr(estimators, "fit"):
        raise InputError("pass the estimators as a list, or as a dict by name")
    if not isinstance(estimators, Mapping):
        estimators = {f"m{number}": model for number, model in enumerate(estimators, 1)}
    check_pool_size(len(estimators), "the estimators")
    return {str(name): estimator for name, estimator in estimators.items()}


def _feeders(
    table: Table, estimators: dict[str, Any], model_classes: Sequence[object]
) -> tuple[Table, dict[str, Feeder]]:
    """The table with what the estimators bring to it, and each estimator on that table."""
    # Columns of polars have no `kind`, and scikit-learn computes on them in float64.
    types = {name: cells.dtype for name, cells in table.given.items()}
    narrow = {n for n, of in types.items() if getattr(of, "kind", "") == "f" and of.itemsize == 4}
    given, fitted = plain_columns(table), {}
    for name, estimator in estimators.items():
        with about(name):
            fitted[name] = Fitted(estimator, len(table.features))
            sources = sources_of(fitted[name].portable, table)
            if in_float32 := {at for at, source in sources.items() if source.column in narrow}:
                fitted[name] = Fitted(estimator, len(table.features), in_float32)
    portables: dict[Origin, Portable] = {(name, None): of.portable for name, of in fitted.items()}
    table, matches = matched(table, portables, model_classes, "the estimators")
    return table, {name: Feeder(of, matches[name, None], given) for name, of in fitted.items()}


def _data(feeder: Feeder) -> dict[str, Any]:
    """The estimator's plain data. Failing that its predictions, unless some feature is open."""
    try:
        data = checked_data(feeder)
    except UnsupportedError as error:
        if not (open_names := [c.name for c in feeder.match.table.features if c.open.any()]):
            return feeder.predictions()
        raise InputError(
            f"({type(feeder.fitted.last).__name__}) cannot race on the open cells of "
            f"{quoted(open_names[0])}: {error.message}",
            fixes=[*error.fixes, _ONLY_LABELS],
        ) from None
    feeder.match.require_listed_numbers()
    return data


def _savable(feeder: Feeder, columns: list[Any]) -> Portable:
    """The checked model as a file holds it. A frame's `columns` name any unnamed features."""
    try:
        data = checked_data(feeder)
    except UnsupportedError as error:
        raise InputError(
            f"({type(feeder.fitted.last).__name__}) cannot be saved as plain data: "
            f"{error.message}. Race it with from_estimators, or by its predictions"
        ) from None
    match, portable = feeder.match, feeder.fitted.portable
    features = [
        Feature(f.name, f.categories, f.is_closed, f.takes_blank) for f in portable.features
    ]
    # Where the file would take blanks otherwise than the estimator does, it is to take none.
    with suppress(InputError):  # Either of the two may refuse a blank by itself.
        if stored_predictions(match, data)["classes"] != feeder.predictions()["classes"]:
            for at in portable.used:
                features[at].takes_blank &= not match.table.values(match.sources[at][0]).open.any()
    if portable.by_position and columns:
        features = [replace(f, name=str(name)) for f, name in zip(features, columns, strict=True)]
        portable.by_position = not all(isinstance(name, str) for name in columns)
    return replace(portable, features=features)


def _table_of(X: Any) -> Table:
    """Some rows of X with no label. A column's type alone decides what it is read as."""
    if np.ndim(X) != 2 or not np.shape(X)[0]:
        raise InputError("X must be rows by columns: a data frame or an array")
    rows = X.tocsr()[:_ROWS_CHECKED].toarray() if hasattr(X, "tocsr") else X[:_ROWS_CHECKED]
    values = np.array(rows, dtype=object)
    names = [str(name) for name in getattr(X, "columns", range(values.shape[1]))]
    columns = tuple(_column_of(name, cells) for name, cells in zip(names, values.T, strict=True))
    table = Table(tuple(map(str, range(len(values)))), columns, None)
    own = (rows[name] for name in X.columns) if hasattr(X, "columns") else np.asarray(rows).T
    table.given.update(zip(names, own, strict=True))
    return table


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
