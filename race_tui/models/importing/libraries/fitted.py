"""A fitted classifier or pipeline, read into a `Portable`."""

from typing import Any

import numpy as np
from msgspec.structs import replace
from sklearn.ensemble import HistGradientBoostingClassifier

from race_tui.models.boxes import Layout
from race_tui.models.importing.libraries.boosters import Booster
from race_tui.models.importing.libraries.lightgbm_text import read_lightgbm
from race_tui.models.importing.libraries.pipelines import (
    Columns,
    Preprocessing,
    dropped_by,
    is_missing,
    is_overridden,
    steps_of,
)
from race_tui.models.importing.libraries.sklearn_linear import is_linear, weights_of
from race_tui.models.importing.libraries.sklearn_trees import TREE_MODELS, ensemble_of
from race_tui.models.importing.libraries.xgboost_json import read_xgboost
from race_tui.models.importing.portable import (
    Feature,
    Portable,
    UnsupportedError,
    Weights,
    plain_data,
    rewired,
)
from race_tui.models.pool import class_name
from race_tui.models.trees.ensembles.recoding import Recoding
from race_tui.models.trees.ensembles.stored import Ensemble
from race_tui.support.errors import InputError


class Fitted:
    """What an estimator takes and gives and, if it is supported, what it computes."""

    def __init__(self, estimator: Any, width: int) -> None:
        """`width` is how many columns it takes if it does not say."""
        self.estimator = estimator
        classes = getattr(estimator, "classes_", None)
        if classes is None or np.ndim(classes[0]):
            raise InputError("is not a fitted classifier of one label")
        self.classes = [class_name(name) for name in np.asarray(classes).tolist()]
        *steps, self.last = every = steps_of(estimator)
        binarizer = getattr(self.last, "_label_binarizer", None)
        if getattr(binarizer, "y_type_", "").startswith("multilabel"):
            raise InputError("predicts several labels at once, and a race has one")
        names = [str(name) for name in getattr(every[0], "feature_names_in_", ())]
        # LightGBM makes up names for an array's columns.
        self.by_position = names == [f"Column_{at}" for at in range(len(names))]
        if self.by_position:
            names = [f"x{at + 1}" for at in range(getattr(every[0], "n_features_in_", width))]
        self.features = [Feature(name) for name in names]
        self._preprocessing = Preprocessing(self.features)
        self.categories = self._preprocessing.categories
        """Per feature, the value by which the estimator knows each of its categories."""
        self.as_objects = self._preprocessing.as_objects
        self.pandas_categoricals: set[int] = set()
        """The features that it takes only with that dtype."""
        self.used = set(range(len(names))) - dropped_by(every[0])
        """The features that its first step does not drop."""
        self._model: Ensemble | Weights | str
        try:
            self._model = self._read(steps)
        except InputError as error:
            self._model = error.message
            self._preprocessing.search(estimator)

    @property
    def is_supported(self) -> bool:
        return not isinstance(self._model, str)

    def portable(self) -> Portable:
        """Raises UnsupportedError with the reason, if the estimator is unsupported or too large."""
        if isinstance(self._model, str):
            raise UnsupportedError(self._model)
        return Portable(self.classes, self.features, self._model, self.by_position)

    def _read(self, steps: list[Any]) -> Ensemble | Weights:
        last = self.last
        columns = self._follow(steps, list(map(Recoding, range(len(self.features)))))
        if is_overridden(last):
            raise UnsupportedError("it predicts by code of its own")
        if hasattr(last, "get_booster"):
            booster = read_xgboost(bytes(last.get_booster().save_raw("json")))
            gap = self._missing_in_xgboost()
            return self._behind([replace(column, gap=gap) for column in columns], booster)
        if hasattr(last, "booster_"):
            return self._behind(columns, read_lightgbm(last.booster_.model_to_string()))
        if len(columns) != getattr(last, "n_features_in_", len(columns)):
            raise UnsupportedError("its preprocessing could not be followed")
        if isinstance(last, HistGradientBoostingClassifier) and last._preprocessor is not None:
            # It encodes its category columns itself, and moves them to the front.
            flags = list(zip(columns, last.is_categorical_, strict=True))
            encoder = last._preprocessor.named_transformers_["encoder"]
            columns = self._follow([encoder], [column for column, flag in flags if flag])
            columns += [column for column, flag in flags if not flag]
        if isinstance(last, TREE_MODELS):
            return ensemble_of(last, columns)
        if is_linear(last):
            return weights_of(last, columns)
        raise UnsupportedError("it is neither a linear model nor made of trees")

    def _missing_in_xgboost(self) -> tuple[float, float] | None:
        """Beside NaN, it takes its `missing` as missing, and the zeros of a sparse matrix."""
        numbers = {0.0} if self._preprocessing.is_sparse else set()
        if not is_missing(self.last.missing):
            numbers.add(float(np.float32(self.last.missing)))
        if len(numbers) > 1:
            raise UnsupportedError("it takes two numbers as missing")
        return (min(numbers), max(numbers)) if numbers else None

    def _follow(self, steps: list[Any], columns: Columns) -> Columns:
        followed = self._preprocessing.follow(steps, columns)
        if followed is None:
            raise UnsupportedError(f"its step {self._preprocessing.obstacle} is not supported")
        return followed

    def _behind(self, columns: Columns, booster: Booster) -> Ensemble | Weights:
        """The booster's own columns, fed by those that the preprocessing gives."""
        own = booster.portable
        if len(columns) != len(own.features) or len(own.classes) != len(self.classes):
            raise UnsupportedError("its columns or classes could not be followed")
        joined = []
        for at, (column, last) in enumerate(zip(columns, own.model.columns, strict=True)):
            if last.values is None:
                joined.append(replace(column, gap=column.gap or last.gap))
            elif column == Recoding(column.feature):
                names = own.features[at].categories or []
                self.features[column.feature] = replace(
                    own.features[at], name=self.features[column.feature].name
                )
                known = booster.pandas_categories.get(at) or list(map(int, names))
                self.categories[column.feature] = {class_name(value): value for value in known}
                if at in booster.pandas_categories:
                    self.pandas_categoricals.add(column.feature)
                joined.append(replace(last, feature=column.feature))
            elif column.values is not None and at not in booster.pandas_categories:
                # An encoder in front has made the codes.
                joined.append(column)
            else:
                raise UnsupportedError("it changes a column before it takes it as categories")
        return replace(own.model, columns=joined)


def estimator_data(estimator: Any, layout: Layout) -> dict[str, Any]:
    """The plain data, with its `kind`, of an estimator that was fitted on a layout's own arrays.

    Its columns are the layout's inputs, and its classes are numbers of the layout's classes.
    Raises UnsupportedError if it has no such data.
    """
    model = Fitted(estimator, len(layout.inputs)).portable().model
    columns = [column.of_input(layout) for column in model.columns]
    return plain_data(rewired(model, estimator.classes_.tolist(), columns), layout)
