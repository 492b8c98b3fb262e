"""A model apart from any table: it names its own features and classes. Model files hold these."""

from collections.abc import Sequence
from typing import Any, ClassVar

import msgspec
import numpy as np

from race_tui.models.boxes import Layout
from race_tui.models.linear.pool import MAX_WEIGHT, LinearPool, linear_model
from race_tui.models.pool import class_name
from race_tui.models.trees.ensembles.recoding import BLANK, Recoding, as_number, scaled
from race_tui.models.trees.ensembles.stored import Ensemble
from race_tui.models.trees.pool import TreePool
from race_tui.support.arrays import Floats
from race_tui.support.errors import InputError
from race_tui.table.notation.names import is_unknown


class UnsupportedError(InputError):
    """The model is sound, but its predictions over a range of values cannot be bounded."""


class Feature(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """A column of the data that a model was fitted on."""

    name: str
    categories: list[str] | None = None
    """Those that the model knows, spelt as it knows them. None if it takes only numbers."""
    is_closed: bool = False
    """Whether the model refuses every other category."""
    takes_blank: bool = True
    """False if the preprocessing refuses a blank, or fills it in a way that is not stored."""


class FittedFeature(Feature):
    """With what it takes to feed the feature to its estimator. No file holds this."""

    is_float32: bool = False
    known: dict[str, Any] = {}
    """The value by which the estimator knows each category."""
    blanks: list[Any] = []
    """Its categories that a table reads as blank, such as None."""
    as_objects: bool = False
    """Whether its encoder met Python objects, and cannot take an array of numbers."""
    is_categorical: bool = False
    """Whether it is taken only as a pandas categorical, with the codes of `known`."""

    def learn(self, values: Sequence[Any], filled: Any = None) -> None:
        """Note the categories that an encoder or a booster met, after blanks were `filled`."""
        self.known = {class_name(v): v for v in values if not is_missing(v)} | self.known
        self.categories = [name for name in self.known if name != BLANK]
        # An imputer fills only NaN, so the encoder behind it may still have met None.
        self.blanks = [v for v in values if is_missing(v) or (_reads_as_blank(v) and v != filled)]
        self.takes_blank &= len(self.blanks) < 2


def is_missing(value: Any) -> bool:
    return value is None or str(value) == "<NA>" or value != value


def _reads_as_blank(value: Any) -> bool:
    return is_unknown(str(value)) and str(value).casefold() not in ("none", "-")


class Weights(msgspec.Struct, tag="linear", tag_field="kind", forbid_unknown_fields=True):
    """A linear model on recoded columns. The first highest score wins."""

    classes: list[int]
    """The class of each score."""
    columns: list[Recoding]
    weights: list[list[float]]
    """Scores by columns."""
    intercepts: list[float]
    takes_missing: ClassVar[bool] = False

    def check(self, features: int, classes: int) -> None:
        """Raise ValueError, with the cause, unless this is a whole model."""
        scores = len(self.classes)
        if not scores or len(set(self.classes) & set(range(classes))) != scores:
            raise ValueError("it scores an unknown class, or one class twice")
        sizes = [len(row) for row in self.weights]
        if sizes != [len(self.columns)] * scores or len(self.intercepts) != scores:
            raise ValueError("its weights do not fit its columns and classes")
        if not all(0 <= column.feature < features for column in self.columns):
            raise ValueError("a column has an unknown feature")


class Portable(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """The model's columns refer to `features` by position, and its scores to `classes`."""

    classes: list[str]
    features: list[Feature]
    model: Ensemble | Weights
    by_position: bool = False
    """Whether it was fitted on an array, so that its features have no names of their own."""
    is_numbered: bool = False
    """Whether its library calls the classes 0, 1, ..., whatever they are."""
    adds_other: ClassVar[bool] = True
    """Whether the categories that it reads get `OTHER`, ready for an answer that brings one."""

    @property
    def used(self) -> set[int]:
        """The features that reach the model. The others may be absent."""
        return {column.feature for column in self.model.columns}


def plain_data(model: Ensemble | Weights, layout: Layout) -> dict[str, Any]:
    """A model on the features and classes of a layout, as the data of the simplest kind."""
    if isinstance(model, Weights):
        return _folded(model, layout)
    data = dict(msgspec.to_builtins(model, str_keys=True))
    return data | {"kind": TreePool.kind} if model.is_decision_tree else data


@np.errstate(all="ignore")
def _folded(model: Weights, layout: Layout) -> dict[str, Any]:
    """The recodings folded into weights on the layout's inputs."""
    weights = np.zeros((len(model.classes), len(layout.inputs)))
    intercepts = np.array(model.intercepts, dtype=float)
    for column, own in zip(model.columns, np.transpose(model.weights), strict=True):
        factors, shift = _as_line(column, layout.categories[column.feature])
        weights[:, layout.slices[column.feature]] += own[:, None] * factors
        intercepts += own * shift
    if not (np.abs(np.append(weights, intercepts)) <= MAX_WEIGHT).all():
        raise InputError("has a weight that is not a usable number")
    return {"kind": LinearPool.kind, **linear_model(model.classes, weights, intercepts)}


def _as_line(column: Recoding, categories: Sequence[str] | None) -> tuple[Floats | float, float]:
    """The factors and the shift of a column that is factors · its feature's inputs + shift."""
    if categories is not None:
        # Only a category that the model cannot take has no value, and no row holds one.
        return np.where(np.isnan(values := column.of_categories(categories)), 0, values), 0.0
    if column.values is not None:
        return 0.0, as_number(column.other)
    steps = [step for step in column.steps if step[0] != "float32"]
    if any(name in ("at least", "at most") for name, _ in steps):
        raise InputError("has a scaler that clips, so its score is not linear")
    return scaled(1.0, (step for step in steps if step[0] != "add")), scaled(0.0, steps)
