"""A fitted classifier or pipeline, read into a `Portable`."""

from collections.abc import Collection
from typing import Any

import numpy as np
from msgspec.structs import replace

from race_tui.models.boxes import Layout
from race_tui.models.importing.libraries import pipelines
from race_tui.models.importing.libraries.lightgbm_text import read_lightgbm
from race_tui.models.importing.libraries.sklearn_models import model_of
from race_tui.models.importing.libraries.xgboost_json import read_xgboost
from race_tui.models.importing.portable import (
    FittedFeature,
    Portable,
    UnsupportedError,
    Weights,
    is_missing,
    plain_data,
)
from race_tui.models.pool import class_name
from race_tui.models.trees.ensembles.recoding import Recoding
from race_tui.models.trees.ensembles.stored import Ensemble
from race_tui.support.errors import InputError
from race_tui.support.text import quoted


class Fitted:
    """What an estimator takes and gives and, if it is supported, what it computes."""

    def __init__(self, estimator: Any, width: int, in_float32: Collection[int] = ()) -> None:
        """It takes `width` columns if it does not say, and is given some of them `in_float32`."""
        self.estimator = estimator
        classes = getattr(estimator, "classes_", None)
        if classes is None or np.ndim(classes[0]):
            raise InputError("is not a fitted classifier of one label")
        self._classes = [class_name(name) for name in np.asarray(classes).tolist()]
        *steps, self.last = every = pipelines.steps_of(estimator)
        # Histogram boosting encodes its category columns in a step of its own.
        steps += pipelines.steps_of(getattr(self.last, "_preprocessor", None))
        own = getattr(every[0], "feature_names_in_", getattr(every[0], "feature_names_", ()))
        names = [str(name) for name in own]
        # LightGBM and CatBoost make up names for an array's columns.
        by_position = all(name in (f"Column_{at}", str(at)) for at, name in enumerate(names))
        if by_position:
            names = [f"x{at + 1}" for at in range(getattr(every[0], "n_features_in_", width))]
        self.features = [
            FittedFeature(n, is_float32=at in in_float32) for at, n in enumerate(names)
        ]
        self._preprocessing = pipelines.Preprocessing(self.features)
        self.obstacle: str | None = None
        """Why it is unsupported. Its `portable` then has no scores, only the columns read."""
        columns = list(map(Recoding, range(len(names))))
        try:
            columns = self._preprocessing.follow(steps, columns)
            model = self._read(columns)
        except ValueError as error:
            self.obstacle = error.message if isinstance(error, InputError) else str(error)
            self._preprocessing.search(estimator)
            model = Weights([], [Recoding(column.feature) for column in columns], [], [])
        # An unknown category that is encoded as NaN is refused by a model that takes no NaN.
        for column in model.columns:
            if column.values is not None and column.other is None:
                self.features[column.feature].is_closed |= not model.takes_missing
        is_numbered = hasattr(self.last, "get_booster")
        self.portable = Portable(self._classes, [*self.features], model, by_position, is_numbered)

    def _read(self, columns: list[Recoding]) -> Ensemble | Weights:
        last = self.last
        if unsupported := self._preprocessing.unsupported:
            name = quoted(" ".join(repr(unsupported[0]).split()))
            raise UnsupportedError(f"its step {name} is not supported")
        if pipelines.is_overridden(last):
            raise UnsupportedError("it predicts by code of its own")
        if len(columns) != getattr(last, "n_features_in_", len(columns)):
            raise UnsupportedError("its preprocessing could not be followed")
        if hasattr(last, "get_booster"):
            booster = read_xgboost(bytes(last.get_booster().save_raw("json")), is_live=True)
            gap = self._missing_in_xgboost()
            return self._behind([replace(column, gap=gap) for column in columns], booster)
        if hasattr(last, "booster_"):
            return self._behind(columns, read_lightgbm(last.booster_.model_to_string()))
        return model_of(last, columns)

    def _missing_in_xgboost(self) -> tuple[float, float] | None:
        """Beside NaN, it takes its `missing` as missing, and the zeros of a sparse matrix."""
        numbers = {0.0} if self._preprocessing.is_sparse else set()
        if not is_missing(self.last.missing):
            numbers.add(float(np.float32(self.last.missing)))
        if len(numbers) > 1:
            raise UnsupportedError("it takes two numbers as missing")
        return (min(numbers), max(numbers)) if numbers else None

    def _behind(self, columns: list[Recoding], booster: Portable) -> Ensemble | Weights:
        """The booster's own columns, fed by those that the preprocessing gives."""
        if len(booster.classes) != len(self._classes):
            raise UnsupportedError("its classes could not be followed")
        joined = []
        for column, last, own in zip(columns, booster.model.columns, booster.features, strict=True):
            if not isinstance(own, FittedFeature):
                joined.append(replace(column, gap=column.gap or last.gap))
            elif column == Recoding(at := column.feature):
                self.features[at] = replace(own, name=self.features[at].name)
                joined.append(replace(last, feature=at))
            elif column.values is not None and not own.is_categorical:
                # An encoder in front has made the codes.
                joined.append(column)
            else:
                raise UnsupportedError("it changes a column before it takes it as categories")
        return replace(booster.model, columns=joined)


def estimator_data(estimator: Any, layout: Layout) -> dict[str, Any]:
    """The plain data, with its `kind`, of an estimator that was fitted on a layout's own arrays.

    Its columns are the layout's inputs, and its classes are numbers of the layout's classes.
    Raises UnsupportedError if it has no such data.
    """
    if (fitted := Fitted(estimator, len(layout.inputs))).obstacle:
        raise UnsupportedError(fitted.obstacle)
    model = fitted.portable.model
    columns = [column.of_input(layout) for column in model.columns]
    classes = estimator.classes_[model.classes].tolist()
    return plain_data(replace(model, classes=classes, columns=columns), layout)
