"""Any models at all, known only by what they predict for the table's rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn, Self

import msgspec
import numpy as np

from race_tui.models.boxes import Layout
from race_tui.models.cases import Cases
from race_tui.models.pool import Kind
from race_tui.support.arrays import Floats, Ints
from race_tui.support.errors import InputError


class StoredPredictions(msgspec.Struct):
    classes: list[int]


@dataclass(frozen=True, eq=False)
class PrecomputedPool(Kind):
    """Races on a table whose features, if it has any, are precise."""

    kind = "predictions"

    names: tuple[str, ...]
    layout: Layout
    predictions: Ints
    """Rows by models."""

    @property
    def reads_features(self) -> bool:
        return False

    def predict(self, points: Floats, rows: Ints) -> Ints:
        return self.predictions[rows]

    def study_boxes(self, cases: Cases) -> NoReturn:
        raise InputError("fixed predictions cannot race on open features")

    def take(self, models: Ints) -> "PrecomputedPool":
        names = tuple(self.names[model] for model in models)
        return PrecomputedPool(names, self.layout, self.predictions.take(models, axis=1))

    def describe(self, model: int) -> list[str]:
        counts = np.bincount(self.predictions[:, model], minlength=len(self.layout.classes))
        named = zip(self.layout.classes, counts, strict=True)
        return ["known by its predictions:", *(f"  {count} × {name}" for name, count in named)]

    def export(self, model: int, path: Path) -> NoReturn:
        name = self.names[model]
        raise InputError(f"the session holds only the predictions of {name}, not the model itself")

    def to_data(self) -> list[dict[str, Any]]:
        return [{"classes": classes} for classes in self.predictions.T.tolist()]

    @classmethod
    def from_data(cls, names: Sequence[str], data: Sequence[Any], layout: Layout) -> Self:
        columns = np.array(
            [model.classes for model in msgspec.convert(data, list[StoredPredictions])]
        )
        if not ((columns >= 0) & (columns < len(layout.classes))).all():
            raise ValueError("a model predicts an unknown class")
        return cls(tuple(names), layout, np.ascontiguousarray(columns.T, dtype=np.int16))
