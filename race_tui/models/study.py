"""A study: where each model of a pool is right and wrong, on a batch of cases."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np

from race_tui.models.cases import Cases
from race_tui.models.loss import NO_CLASS, Loss
from race_tui.support.arrays import Bools, Floats, Ints

Outcome = Literal["right", "wrong", "ahead"]
"""A model is right; it is wrong; it is right where the first model is wrong."""


@dataclass(frozen=True, eq=False)
class Regions:
    """Boxes around the parts of the cases where an outcome holds. Each has a case and a model."""

    case: Ints
    model: Ints
    low: Floats
    high: Floats
    """Regions by open inputs, ends included. They may reach past the cell."""

    @classmethod
    def joined(cls, parts: Iterable[Iterable[Any]]) -> Self:
        """From several tuples of the fields."""
        return cls(*(np.concatenate(field) for field in zip(*parts, strict=True)))

    def take(self, chosen: Bools | Ints) -> Self:
        kept: Any = np.flatnonzero(chosen) if chosen.dtype == bool else chosen
        return type(self)(*(field.take(kept, axis=0) for field in vars(self).values()))


class Study(ABC):
    """What one kind of model can tell about boxes. It knows nothing of penalties.

    `must_err` and `may_err` are cases by models: the model is wrong at every point of the case's
    box, and at some point. In doubt, `must_err` is false and `may_err` true. No answer may depend
    on which other cases are in the batch.
    """

    def __init__(self, cases: Cases, must_err: Bools, may_err: Bools) -> None:
        self.cases = cases
        self.must_err = must_err
        self.may_err = may_err

    @abstractmethod
    def can_be_ahead(self, asked: Bools) -> Bools:
        """Whether some point has model k right and model l wrong. In doubt, yes.

        `asked` and the result are cases by k by l, where l runs over the first models. Only
        pairs of unsure models are asked about, and the other entries are not read.
        """

    @abstractmethod
    def regions(self, outcome: Outcome, wanted: Bools) -> Regions:
        """Where the outcome holds, for the `wanted` cases by models. It holds somewhere in each."""

    def can_predict(self, classes: int) -> Bools:
        """Cases by models by classes: whether the model may give that class. In doubt, yes.

        It tightens the bounds where a mistake's cost depends on the class that is given.
        """
        return np.ones((*self.may_err.shape, classes), dtype=bool)

    def pieces(self) -> tuple[Regions, Ints] | None:
        """Boxes that tile each case for each model, and the class that the model gives in each.

        They are sorted by case and then by model. None if the models' classes are not boxes.
        """
        return None

    def room_removed(self, outcome: Outcome, wanted: Bools, guesses: Floats) -> Floats:
        """Cases by models by open inputs: the share of the room for being right, or wrong, that an
        answer should remove. It only guides strategies, and never enters a proof.

        `guesses` are cases by open inputs by values. By default the room is a number of regions.
        """
        regions = self.regions(outcome, wanted)
        owner, values = (regions.case, regions.model), guesses[regions.case]
        missed = (values < regions.low[..., None]) | (values > regions.high[..., None])
        room = np.zeros((*wanted.shape, 1), dtype=np.float32)
        removed = np.zeros((*wanted.shape, guesses.shape[1]), dtype=np.float32)
        np.add.at(room, owner, 1)
        np.add.at(removed, owner, missed.mean(axis=2, dtype=np.float32))
        return removed / np.maximum(room, 1)

    @cached_property
    def unsure(self) -> Bools:
        """Cases by models: it may be right and it may be wrong."""
        return self.may_err & ~self.must_err

    @property
    def first_may_err(self) -> Bools:
        """`may_err` for the first model, and false for all the others."""
        return np.asarray(self.may_err & (np.arange(self.may_err.shape[1]) == 0))

    def may_be_ahead(self, against: int) -> Bools:
        """`can_be_ahead` for all pairs: cases by k by l, for the first `against` models l."""
        ahead: Bools = ~self.must_err[:, :, None] & self.may_err[:, None, :against]
        itself = np.arange(against)
        ahead[:, itself, itself] = False
        asked = ahead & self.unsure[:, :, None] & self.unsure[:, None, :against]
        if asked.any():
            ahead &= ~asked | self.can_be_ahead(asked)
        return ahead

    @cached_property
    def ahead_of_first(self) -> Bools:
        """Cases by k: whether k can be right where the first model is wrong."""
        return self.may_be_ahead(1)[:, :, 0]

    def mistake_costs(self, loss: Loss) -> tuple[Ints, Ints]:
        """The least and the most that a mistake can cost. They broadcast to cases by models."""
        labels, classes = self.cases.labels[:, None], np.arange(len(loss.classes))
        worst = loss.costs(labels, np.array(NO_CLASS))
        if loss.is_by_class:
            return worst, worst
        costs = loss.costs(labels, classes)[:, None]
        is_mistake = self.can_predict(len(classes)) & (labels != classes)[:, None]
        cheapest = np.where(is_mistake, costs, worst[:, None]).min(axis=2)
        return cheapest, (is_mistake * costs).max(axis=2)


class PointStudy(Study):
    """Cases with no open number, where predictions say everything."""

    def __init__(self, cases: Cases, predictions: Ints) -> None:
        errs = predictions != cases.labels[:, None]
        super().__init__(cases, errs, errs)
        self._predictions = predictions

    def mistake_costs(self, loss: Loss) -> tuple[Ints, Ints]:
        costs = loss.costs(self.cases.labels[:, None], self._predictions)
        return costs, costs

    def can_be_ahead(self, asked: Bools) -> Bools:
        return ~self.may_err[:, :, None] & self.may_err[:, None, : asked.shape[2]]

    def regions(self, outcome: Outcome, wanted: Bools) -> Regions:
        case, model = np.nonzero(wanted)
        return Regions(case, model, np.empty((len(case), 0)), np.empty((len(case), 0)))

    def room_removed(self, outcome: Outcome, wanted: Bools, guesses: Floats) -> Floats:
        return np.empty((*wanted.shape, 0), dtype=np.float32)
