"""A pool in which each row is judged by the copy of a learner that never saw it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from race_tui.models.boxes import Layout
from race_tui.models.cases import CaseLimit, Cases
from race_tui.models.learners.catalogue import CATALOGUE
from race_tui.models.pool import Pool
from race_tui.models.study import Outcome, Regions, Study
from race_tui.support.arrays import Bools, Floats, Ints

OUT_OF_FOLD = "out-of-fold"
"""The kind of its models' plain data."""


class Copies(msgspec.Struct):
    """One learner, as a session stores it."""

    folds: str
    """A digit per table row: the copy that judges it."""
    copies: list[dict[str, Any]]
    """Each a model's plain data, with its `kind`."""


@dataclass(frozen=True, eq=False)
class OutOfFoldPool(Pool):
    """It applies only to the rows of the table that it was trained on, in their order."""

    names: tuple[str, ...]
    layout: Layout
    folds: Ints
    """Per table row, the number of the copy that judges it."""
    copies: tuple[Pool, ...]
    """Per fold, all the learners as trained without it."""

    @property
    def is_exact(self) -> bool:
        return all(copy.is_exact for copy in self.copies)

    @property
    def case_limit(self) -> CaseLimit:
        return CaseLimit(self.is_exact, self.layout.is_thorough, self.folds)

    @property
    def row_count(self) -> int:
        return len(self.folds)

    def _by_fold(self, rows: Ints) -> list[tuple[Pool, Ints]]:
        """Each copy that judges some of the rows, and their places among `rows`."""
        folds = self.folds[rows]
        places = (np.flatnonzero(folds == fold) for fold in range(len(self.copies)))
        return [(copy, at) for copy, at in zip(self.copies, places, strict=True) if len(at)]

    def predict(self, points: Floats, rows: Ints) -> Ints:
        classes = np.empty((len(points), len(self)), dtype=np.int16)
        for copy, at in self._by_fold(rows):
            classes[at] = copy.predict(points if len(at) == len(rows) else points[at], rows[at])
        return classes

    def study_boxes(self, cases: Cases) -> Study:
        parts = [(copy.study_boxes(cases.take(at)), at) for copy, at in self._by_fold(cases.rows)]
        return parts[0][0] if len(parts) == 1 else _FoldsStudy(cases, parts)

    def take(self, models: Ints) -> "OutOfFoldPool":
        names = tuple(self.names[model] for model in models)
        copies = tuple(copy.take(models) for copy in self.copies)
        return OutOfFoldPool(names, self.layout, self.folds, copies)

    def describe(self, model: int) -> list[str]:
        learner = CATALOGUE.get(self.names[model])
        return [
            *([learner.code] if learner else []),
            f"Each row is judged by the one of {len(self.copies)} copies that never saw it.",
            "The first copy:",
            *self.copies[0].describe(model),
        ]

    def kind_of(self, model: int) -> str:
        return OUT_OF_FOLD

    def to_data(self) -> list[dict[str, Any]]:
        folds = "".join(map(str, self.folds.tolist()))
        by_copy = [
            [{"kind": copy.kind_of(model), **data} for model, data in enumerate(copy.to_data())]
            for copy in self.copies
        ]
        return [{"folds": folds, "copies": list(own)} for own in zip(*by_copy, strict=True)]

    @classmethod
    def from_data(
        cls,
        names: Sequence[str],
        data: Sequence[Any],
        layout: Layout,
        read_copy: Callable[[list[dict[str, Any]], Layout], Pool],
    ) -> Self:
        """Raises ValueError if the data is not what `to_data` writes for this layout."""
        models = msgspec.convert(data, list[Copies])
        folds = np.frombuffer(models[0].folds.encode(), dtype=np.uint8) - ord("0")
        shapes = {(model.folds, len(model.copies)) for model in models}
        if len(shapes) > 1 or folds.max(initial=0) >= len(models[0].copies):
            raise ValueError("the learners do not have one copy each for the same folds")
        copies = (
            read_copy([own | {"name": name} for name, own in zip(names, fold, strict=True)], layout)
            for fold in zip(*(model.copies for model in models), strict=True)
        )
        return cls(tuple(names), layout, folds, tuple(copies))


class _FoldsStudy(Study):
    """Each fold's study of its own cases, put back in the order of all."""

    def __init__(self, cases: Cases, parts: Sequence[tuple[Study, Ints]]) -> None:
        self._parts = parts
        self._order = np.argsort(np.concatenate([at for _, at in parts]))
        must_err = self._in_order([study.must_err for study, _ in parts])
        super().__init__(cases, must_err, self._in_order([study.may_err for study, _ in parts]))

    def _in_order(self, by_fold: Sequence[NDArray[Any]]) -> NDArray[Any]:
        return np.concatenate(by_fold).take(self._order, axis=0)

    def can_be_ahead(self, asked: Bools) -> Bools:
        ahead = np.ones_like(asked)
        for study, at in self._parts:
            if asked[at].any():
                ahead[at] = study.can_be_ahead(asked[at])
        return ahead

    def can_predict(self, classes: int) -> Bools:
        return self._in_order([study.can_predict(classes) for study, _ in self._parts])

    def regions(self, outcome: Outcome, wanted: Bools) -> Regions:
        found = [(study.regions(outcome, wanted[at]), at) for study, at in self._parts]
        regions = Regions.joined((at[own.case], own.model, own.low, own.high) for own, at in found)
        return regions.take(np.argsort(regions.case, kind="stable"))

    def room_removed(self, outcome: Outcome, wanted: Bools, guesses: Floats) -> Floats:
        return self._in_order(
            [study.room_removed(outcome, wanted[at], guesses[at]) for study, at in self._parts]
        )
