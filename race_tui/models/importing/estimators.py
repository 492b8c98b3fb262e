"""Fitted scikit-learn classifiers as a pool."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from race_tui.models.boxes import Boxes, Layout
from race_tui.models.families import KINDS, check_pool_size, pool_from_data
from race_tui.models.importing.classes import OwnModels, with_classes
from race_tui.models.pool import class_indices, class_name
from race_tui.models.precomputed import PrecomputedPool
from race_tui.support.arrays import Ints
from race_tui.support.errors import InputError
from race_tui.support.text import listed, quoted
from race_tui.table.notation.names import match_name, name_key
from race_tui.table.notation.numbers import PLAIN_NUMBER
from race_tui.table.table import OTHER, CategoryColumn, Table


def from_estimators(table: Table, estimators: Mapping[str, Any] | Sequence[Any]) -> OwnModels:
    """Linear models, also behind scalers, and trees race on everything; the others on labels."""
    if hasattr(estimators, "fit"):
        raise InputError("pass the estimators as a list, or as a dict by name")
    if not isinstance(estimators, Mapping):
        estimators = {f"m{number}": model for number, model in enumerate(estimators, 1)}
    check_pool_size(len(estimators), "the estimators")
    # A parameter search predicts with the best model that it found.
    named: dict[str, Any] = {
        str(name): getattr(e, "best_estimator_", e) for name, e in estimators.items()
    }
    for name, estimator in named.items():
        classes_ = getattr(estimator, "classes_", None)
        if classes_ is None or np.ndim(classes_[0]):
            raise InputError(f"the model {quoted(name)} is not a fitted classifier of one label")
    classes = [map(class_name, list(model.classes_)) for model in named.values()]
    table = with_classes(table, classes, "the estimators")
    layout = Layout.of(table)
    models = [{"name": name, **_data(name, model, table, layout)} for name, model in named.items()]
    return OwnModels(table, pool_from_data(models, layout))


def _data(name: str, estimator: Any, table: Table, layout: Layout) -> dict[str, Any]:
    taken = [str(column) for column in getattr(estimator, "feature_names_in_", ())]
    worded = [c.name for c in table.features if isinstance(c, CategoryColumn) and not _is_flag(c)]
    takes_categories = any(match_name(column, layout.features) in worded for column in taken)
    inputs = None if takes_categories else _inputs(name, estimator, taken, layout)
    last = estimator
    while hasattr(last, "steps"):
        last = last.steps[-1][1]
    # A subclass may predict by a rule of its own.
    if inputs is not None and last.predict.__module__.startswith("sklearn."):
        for kind, pool in KINDS.items():
            if (data := pool.from_estimator(estimator, layout, inputs)) is not None:
                return {"kind": kind, **data}

    for column in (column for column in table.features if column.open.any()):
        raise InputError(
            f"the model {quoted(name)} ({type(last).__name__}) cannot race on the open cells of "
            f"{quoted(column.name)}: errors over a range of values can be bounded only for linear "
            "models, bare or behind a scaler, and for bare trees. It can race on open labels"
        )
    points: Any = None if inputs is None else Boxes.of(table).low[:, inputs]
    if taken:
        import pandas

        raw = {c: _raw_values(name, table, c) for c in taken} if inputs is None else points
        points = pandas.DataFrame(raw, columns=taken)
    try:
        classes, predicted = np.unique(estimator.predict(points), return_inverse=True)
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError(
            f"the model {quoted(name)} cannot predict from this table's features ({error}); "
            "save its predictions to a file, and race them with read_predictions"
        ) from error
    numbers = np.array(class_indices(classes.tolist(), layout))
    return {"kind": PrecomputedPool.kind, "classes": numbers[predicted].tolist()}


def _is_flag(column: CategoryColumn) -> bool:
    """Estimators read True and False as 1 and 0."""
    return set(map(name_key, column.named)) == {"true", "false"}


def _inputs(name: str, estimator: Any, taken: list[str], layout: Layout) -> Ints:
    """The layout's inputs in the order that the estimator takes them."""
    if not taken:
        named = [at for at, (_, kind) in enumerate(layout.inputs) if kind != OTHER]
        count = getattr(estimator, "n_features_in_", len(named))
        if count != len(named):
            raise InputError(
                f"the model {quoted(name)} takes {count} columns, but the table has "
                f"{len(named)}: {listed(layout.input_names[at] for at in named)}"
            )
        return np.array(named)
    places = {f"{feature}_{kind}": at for at, (feature, kind) in enumerate(layout.inputs) if kind}
    places |= {
        feature: at
        for at, (feature, kind) in enumerate(layout.inputs)
        if name_key(kind or "") == "true"
    }
    places |= {column: at for at, column in enumerate(layout.input_names)}
    found = [match_name(column, places) for column in taken]
    if None in found:
        raise _no_feature(name, taken[found.index(None)])
    return np.array([places[str(column)] for column in found])


def _raw_values(name: str, table: Table, taken: str) -> Any:
    found = match_name(taken, [column.name for column in table.features])
    for column in (column for column in table.features if column.name == found):
        if isinstance(column, CategoryColumn):
            return _as_in_a_frame(column)[column.possible.argmax(axis=1)]
        return column.low
    raise _no_feature(name, taken)


def _as_in_a_frame(column: CategoryColumn) -> Any:
    """An encoder that was fitted on the code 1 does not know the text "1"."""
    if _is_flag(column):
        return np.array([name_key(name) == "true" for name in column.categories])
    is_coded = all(map(PLAIN_NUMBER.fullmatch, column.named))
    return np.array(column.named, dtype=float if is_coded else object)


def _no_feature(name: str, column: str) -> InputError:
    return InputError(f"the model {quoted(name)} takes {quoted(column)}, which is no feature here")
