"""Any models at all, known only by what they predict for the table's rows."""

import base64
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NoReturn, Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from race_tui.models.boxes import Layout
from race_tui.models.cases import Cases
from race_tui.models.loss import NO_CLASS, Loss
from race_tui.models.pool import Kind
from race_tui.support.arrays import Floats, Ints
from race_tui.support.errors import InputError
from race_tui.support.files import inflated
from race_tui.table.limits import MAX_CATEGORY_FLAGS

_CLASSES_DESCRIBED = 30


class StoredPredictions(msgspec.Struct):
    """One model in a session. Arrays are packed by `_packed`; version 1 wrote a plain list."""

    classes: str | list[int]
    probabilities: str | None = None
    decides: bool = False


@dataclass(frozen=True, eq=False)
class Probabilities:
    """What one model gave each class."""

    values: Floats
    """Rows by classes, NaN where it gave none. Classes that were added later are left out."""
    decides: bool
    """Whether the model predicts the class of least expected penalty. If not, its class is fixed
    by a threshold or a rule of its own, and these are only evidence."""


@dataclass(frozen=True, eq=False)
class PrecomputedPool(Kind):
    """Races on a table whose features, if it has any, are precise."""

    kind = "predictions"
    reads_features = False

    names: tuple[str, ...]
    layout: Layout
    predictions: Ints
    """Rows by models, as they predict when all mistakes cost alike; `NO_CLASS` for none."""
    given: tuple[Probabilities | None, ...] = ()
    """Per model; empty if no model gave any."""
    penalised: Ints | None = None
    """What takes the place of `predictions` under the race's penalties, if they change any."""

    @property
    def row_count(self) -> int:
        return len(self.predictions)

    @property
    def _in_force(self) -> Ints:
        return self.predictions if self.penalised is None else self.penalised

    def predict(self, points: Floats, rows: Ints) -> Ints:
        return self._in_force[rows]

    def under(self, loss: Loss) -> "PrecomputedPool":
        deciding = {at: of.values for at, of in enumerate(self.given) if of and of.decides}
        if not deciding or (loss.is_by_class and np.ptp(loss.worst) == 0):
            return replace(self, penalised=None)
        penalised = self.predictions.copy()
        for model, values in deciding.items():
            rows, width = ~np.isnan(values[:, 0]), values.shape[1]
            among = Loss(loss.classes[:width], loss.units[:width, :width])
            penalised[rows, model] = among.cheapest_classes(values[rows])
        return replace(self, penalised=penalised)

    def probabilities(self, rows: Ints) -> Floats | None:
        if not any(self.given):
            return None
        found = np.full((len(rows), len(self), len(self.layout.classes)), np.nan)
        for model, given in enumerate(self.given):
            if given:
                values = given.values[rows]
                found[:, model] = 0 * values[:, :1]
                found[:, model, : values.shape[1]] = values
        return found

    def study_boxes(self, cases: Cases) -> NoReturn:
        raise InputError("fixed predictions cannot race on open features")

    def take(self, models: Ints) -> "PrecomputedPool":
        return PrecomputedPool(
            tuple(self.names[model] for model in models),
            self.layout,
            self.predictions.take(models, axis=1),
            self.given and tuple(self.given[model] for model in models),
            None if self.penalised is None else self.penalised.take(models, axis=1),
        )

    def take_rows(self, rows: Ints) -> "PrecomputedPool":
        """The pool for `table.take(rows)`, before any penalties."""
        given = tuple(of and replace(of, values=of.values[rows]) for of in self.given)
        return PrecomputedPool(self.names, self.layout, self.predictions[rows], given)

    def describe(self, model: int) -> list[str]:
        classes, counts = np.unique(self._in_force[:, model], return_counts=True)
        names = (*self.layout.classes, "no class, which counts as wrong")
        order = np.argsort(-counts, kind="stable")
        lines = [f"  {counts[at]} × {names[classes[at]]}" for at in order[:_CLASSES_DESCRIBED]]
        if len(order) > len(lines):
            lines.append(f"  and {len(order) - len(lines):,} rarer classes")
        if self.given and (given := self.given[model]) and given.decides:
            return ["known by its probabilities; the class of least expected penalty is:", *lines]
        return ["known by its predictions:", *lines]

    def export(self, model: int, path: Path) -> NoReturn:
        name = self.names[model]
        raise InputError(f"the session holds only the predictions of {name}, not the model itself")

    def to_data(self) -> list[dict[str, Any]]:
        data: list[dict[str, Any]] = [{"classes": _packed(of, "<i2")} for of in self.predictions.T]
        for model, given in zip(data, self.given, strict=False):
            if given:
                model |= {"probabilities": _packed(given.values, "<f8"), "decides": given.decides}
        return data

    @classmethod
    def from_data(cls, names: Sequence[str], data: Sequence[Any], layout: Layout) -> Self:
        models = msgspec.convert(data, list[StoredPredictions])
        columns = [m.classes for m in models]
        predictions = np.column_stack(
            [_unpacked(of, "<i2") if isinstance(of, str) else of for of in columns]
        )
        if not ((predictions >= NO_CLASS) & (predictions < len(layout.classes))).all():
            raise ValueError("a model predicts an unknown class")
        given = tuple(_probabilities(m, len(predictions), len(layout.classes)) for m in models)
        return cls(tuple(names), layout, predictions.astype(np.int16), given if any(given) else ())


def _probabilities(model: StoredPredictions, rows: int, classes: int) -> Probabilities | None:
    if model.probabilities is None:
        return None
    values = _unpacked(model.probabilities, "<f8").reshape(rows, -1)
    if not 1 <= values.shape[1] <= classes or ((values < 0) | (values > 1)).any():
        raise ValueError("a model's probabilities do not fit the classes")
    return Probabilities(values, model.decides)


def _packed(values: NDArray[Any], dtype: str) -> str:
    """The array's bytes, row by row, compressed with zlib and written in base64."""
    return base64.b64encode(zlib.compress(values.astype(dtype).tobytes(), 1)).decode()


def _unpacked(text: str, dtype: str) -> NDArray[Any]:
    return np.frombuffer(inflated(base64.b64decode(text, validate=True), MAX_CATEGORY_FLAGS), dtype)
