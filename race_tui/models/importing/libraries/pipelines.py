"""scikit-learn's preprocessing, followed column by column."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace
from sklearn import impute, preprocessing
from sklearn.compose import ColumnTransformer
from sklearn.feature_selection import SelectorMixin
from sklearn.pipeline import FeatureUnion, Pipeline
from sklearn.utils import check_array

from race_tui.models.importing.libraries.scalers import scalings_of
from race_tui.models.importing.portable import FittedFeature, is_missing
from race_tui.models.pool import class_name
from race_tui.models.trees.ensembles.recoding import (
    BLANK,
    Recoding,
    Step,
    as_number,
    as_value,
    scaled,
)

Columns = list[Recoding]
_ENCODERS = (preprocessing.OneHotEncoder, preprocessing.OrdinalEncoder, preprocessing.TargetEncoder)
_LIBRARIES = ("sklearn.", "xgboost.", "lightgbm.")
_DECIDING = {"predict", "predict_proba", "decision_function", "transform"}


def steps_of(estimator: Any) -> list[Any]:
    """The steps that do something, with nested pipelines opened and searches at their best."""
    if is_overridden(estimator):
        return [estimator]
    if hasattr(estimator, "best_estimator_"):
        return steps_of(estimator.best_estimator_)
    if isinstance(estimator, Pipeline):
        return [inner for _, step in estimator.steps for inner in steps_of(step)]
    return [] if estimator in (None, "passthrough") else [estimator]


def is_overridden(step: Any) -> bool:
    """Whether code from outside the libraries takes part in its predictions."""
    foreign = [cls for cls in type(step).__mro__ if not cls.__module__.startswith(_LIBRARIES)]
    return any(_DECIDING & getattr(owner, "__dict__", {}).keys() for owner in (step, *foreign))


class Preprocessing:
    """Follows columns through steps, and notes in `features` what the steps expect of each."""

    def __init__(self, features: list[FittedFeature]) -> None:
        self.features, self.is_sparse = features, False
        self.unsupported: list[Any] = []

    def follow(self, steps: Sequence[Any], columns: Columns) -> Columns:
        """The columns that come out of the steps. Each stops at the first `unsupported` step."""
        before = len(self.unsupported)
        for step in steps:
            if len(self.unsupported) > before:
                break
            if is_overridden(step) or (found := self._through(step, columns)) is None:
                self.unsupported.append(step)
            else:
                columns = found
        return columns

    def search(self, estimator: Any) -> None:
        """Learn the categories of a model that cannot be followed, such as a vote of pipelines.

        Any part of it that takes some of the named features may lead to an encoder.
        """
        names = [feature.name for feature in self.features]
        found, waiting, seen = Preprocessing(list(map(FittedFeature, names))), [estimator], set()
        for part in waiting:
            if isinstance(part, list | tuple):
                waiting += part
            elif type(part).__module__.startswith("sklearn.") and id(part) not in seen:
                seen.add(id(part))
                waiting += getattr(part, "__dict__", {}).values()
                taken = list(getattr(part, "feature_names_in_", ()))
                if taken and set(taken) <= set(names):
                    found.follow(steps_of(part), [Recoding(names.index(n)) for n in taken])
        for own, other in zip(self.features, found.features, strict=True):
            if other.categories is not None:
                own.known, own.blanks, own.as_objects = other.known, other.blanks, other.as_objects

    def _through(self, step: Any, columns: Columns) -> Columns | None:
        if isinstance(step, ColumnTransformer):
            taken = step._transformer_to_input_indices
            parts = [(name, part, taken[name]) for name, part, _ in step.transformers_]
            joined = self._side_by_side(parts, step.transformer_weights or {}, columns)
            self.is_sparse = step.sparse_output_
            return joined
        if isinstance(step, FeatureUnion):
            parts = [(name, part, range(len(columns))) for name, part in step.transformer_list]
            return self._side_by_side(parts, step.transformer_weights or {}, columns)
        if isinstance(step, _ENCODERS):
            return self._encoded(step, columns)
        if isinstance(step, impute.SimpleImputer | impute.KNNImputer | impute.MissingIndicator):
            return self._imputed(step, columns) if is_missing(step.missing_values) else None
        if isinstance(step, SelectorMixin):
            return [columns[at] for at in step.get_support(indices=True)]
        if isinstance(step, preprocessing.FunctionTransformer):
            return columns if getattr(step.func, "func", step.func) in (None, check_array) else None
        is_float32 = all(self.features[column.feature].is_float32 for column in columns)
        if (scalings := scalings_of(step, len(columns), self.is_sparse, is_float32)) is None:
            return None
        return [_scaled(*pair) for pair in zip(columns, scalings, strict=True)]

    def _side_by_side(
        self, parts: list[Any], weights: dict[str, float], columns: Columns
    ) -> Columns:
        joined, sparse_before, sparse_after = [], self.is_sparse, False
        for name, part, taken in parts:
            if part == "drop" or not len(taken):
                continue
            self.is_sparse = sparse_before
            steps: list[Step] = [("multiply", float(weights[name]))] if name in weights else []
            found = self.follow(steps_of(part), [columns[at] for at in taken])
            joined += [_scaled(column, steps) for column in found]
            sparse_after |= self.is_sparse
        self.is_sparse = sparse_after
        return joined

    def _imputed(self, step: Any, columns: Columns) -> Columns:
        if isinstance(step, impute.MissingIndicator):
            return [_indicator(columns[at]) for at in step.features_]
        if isinstance(step, impute.KNNImputer):
            filled = columns
            for column in columns:
                self.features[column.feature].takes_blank = False
        else:
            pairs = zip(columns, step.statistics_.tolist(), strict=True)
            filled = [_filled(column, fill) for column, fill in pairs if not is_missing(fill)]
        return filled + (self._imputed(step.indicator_, columns) if step.add_indicator else [])

    def _encoded(self, step: Any, columns: Columns) -> Columns | None:
        if any(column.steps for column in columns):
            return None
        self.is_sparse = getattr(step, "sparse_output", False)
        usual = _encode(step, 0, step.categories_[0][:1])[0]
        # An output that no category moves is a constant.
        outputs = [Recoding(columns[0].feature, values={}, other=as_value(v)) for v in usual]
        for at, column in enumerate(columns):
            names, rows = self._encodings(step, at, column, usual)
            is_moved = ~np.isclose(rows, usual, 0, 0, equal_nan=True).all(axis=0)
            for output in np.flatnonzero(is_moved).tolist():
                numbers = dict(zip(names, rows[:, output].tolist(), strict=False))
                outputs[output] = Recoding(0).through(column.feature, numbers, rows[-1, output])
        return outputs

    def _encodings(self, step: Any, at: int, column: Recoding, usual: Any) -> tuple[list[str], Any]:
        """A column's categories by name, and the encoder's output for each and for any other."""
        feature, known = self.features[column.feature], step.categories_[at].tolist()
        real = [value for value in known if not is_missing(value)]
        stranger = unknown_to(real)
        if column.values is None:
            feature.learn(known, column.blank)
            feature.as_objects |= step.categories_[at].dtype == object
            given = {class_name(value): value for value in real if value != BLANK}
            given[BLANK] = [*feature.blanks, as_number(column.blank)][0]
        else:
            given = {name: as_number(value) for name, value in column.values.items()}
            stranger = as_number(column.other)
        rows = dict(zip(real, _encode(step, at, real), strict=True)) if real else {}
        encodings = []
        for name, value in [*given.items(), (None, stranger)]:
            try:
                encodings.append(rows[value] if value in rows else _encode(step, at, [value])[0])
            except (ValueError, TypeError):
                feature.takes_blank &= name != BLANK
                feature.is_closed |= name is None
                # No valid row gets here. One-hot columns are all off, as when it is ignored.
                known_rows = np.array([usual, *rows.values()])
                encodings.append(np.fmin.reduce(known_rows, axis=0))
        return list(given), np.array(encodings)


def unknown_to(categories: Sequence[Any]) -> Any:
    """A value that is none of these categories, and of their type."""
    if any(isinstance(value, str) for value in categories):
        return max(map(str, categories), key=len) + "?"
    return max(categories, default=0) + 1


def _encode(step: Any, at: int, values: Sequence[Any]) -> Any:
    """The encoder's output for these values of one column, the others at their first category."""
    rows = np.tile(
        np.array([known[0] for known in step.categories_], dtype=object), (len(values), 1)
    )
    rows[:, at] = values
    with warnings.catch_warnings(action="ignore"):
        encoded = step.transform(rows)
    return np.array(encoded.toarray() if hasattr(encoded, "toarray") else encoded, dtype=float)


def _each_value(column: Recoding, change: Callable[[Any], Any]) -> Recoding:
    if column.values is None:
        return replace(column, blank=change(column.blank))
    values = {name: change(value) for name, value in column.values.items()}
    return replace(column, values=values, other=change(column.other))


def _filled(column: Recoding, fill: Any) -> Recoding:
    """`fill` may be a category, which an encoder then turns into numbers."""
    return _each_value(column, lambda value: fill if value is None else value)


def _indicator(column: Recoding) -> Recoding:
    if column.values is None:
        return Recoding(column.feature, values={BLANK: float(column.blank is None)}, other=0.0)
    return _each_value(column, lambda value: float(value is None))


def _scaled(column: Recoding, steps: Sequence[Step]) -> Recoding:
    if not steps:
        return column
    column = _each_value(column, lambda value: as_value(scaled(as_number(value), steps)))
    return replace(column, steps=(*column.steps, *steps)) if column.values is None else column
