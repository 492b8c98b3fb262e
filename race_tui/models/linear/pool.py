"""Linear models: each class has a score, and the highest wins."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import msgspec
import numpy as np

from race_tui.models.boxes import Layout
from race_tui.models.cases import Cases
from race_tui.models.linear.bounds import LinearStudy
from race_tui.models.linear.conditions import Conditions
from race_tui.models.linear.hyperplanes import ABSENT, Hyperplanes
from race_tui.models.pool import Kind
from race_tui.support.arrays import Floats, Ints
from race_tui.table.write import write_grid

MAX_WEIGHT = 1e100
KEY_COLUMNS = ("model", "class", "intercept")
"""The first columns of a file of linear models. The features follow."""


class Score(msgspec.Struct):
    """One class's linear score, as a session stores it."""

    of_class: int = msgspec.field(name="class")
    intercept: float = 0.0
    weights: list[float] = []
    """One per input, or none for all zeros."""


class LinearModel(msgspec.Struct, omit_defaults=True):
    """One model, as a session stores it."""

    scores: list[Score]
    """Among equal scores the first wins. A class without one is never predicted."""
    all_pairs: bool = False


@dataclass(frozen=True, eq=False)
class LinearPool(Kind):
    """Linear models, with weights in the table's own units."""

    kind = "linear"
    export_suffix = ".csv"

    names: tuple[str, ...]
    layout: Layout
    planes: Hyperplanes
    all_pairs: bool = False
    """Whether every pair of conditions is tested, as in version 1 sessions. From four classes
    that is slower and a little tighter."""

    @property
    def is_exact(self) -> bool:
        return len(self.layout.classes) <= 2

    def predict(self, points: Floats, rows: Ints) -> Ints:
        return self.planes.predict(points)

    def study_boxes(self, cases: Cases) -> LinearStudy:
        return LinearStudy(Conditions(self.planes, cases, self.layout), all_pairs=self.all_pairs)

    def take(self, models: Ints) -> Self:
        names = tuple(self.names[model] for model in models)
        return replace(self, names=names, planes=self.planes.take(models))

    def _scores(self, model: int) -> list[Score]:
        ranks, planes = self.planes.ranks[:, model], self.planes
        scores = []
        for at in np.argsort(ranks)[np.count_nonzero(ranks == ABSENT) :].tolist():
            weights = planes.weights[:, at, model]
            intercept = float(planes.intercepts[at, model])
            scores.append(Score(at, intercept, weights.tolist() if weights.any() else []))
        return scores

    def _is_threshold(self, scores: list[Score]) -> bool:
        """Whether there are two classes, and the first one's score is always 0."""
        is_binary = len(scores) == len(self.layout.classes) == 2
        return is_binary and not (scores[0].intercept or scores[0].weights)

    def describe(self, model: int) -> list[str]:
        scores, classes = self._scores(model), self.layout.classes
        if len(scores) == 1:
            return [f"always {classes[scores[0].of_class]}"]
        if self._is_threshold(scores):
            other, named = (classes[score.of_class] for score in scores)
            return [f"{named} if this is above 0, else {other}:", *self._terms(scores[1])]
        lines = ["the class with the highest score"]
        for score in scores:
            lines += [f"{classes[score.of_class]}:", *self._terms(score)]
        return lines

    def _terms(self, score: Score) -> list[str]:
        weighted = zip(score.weights, self.layout.input_names, strict=False)
        return [f"  {score.intercept:+.4g}", *(f"  {w:+.4g} × {name}" for w, name in weighted if w)]

    def export(self, model: int, path: Path) -> None:
        scores, classes = self._scores(model), self.layout.classes
        if len(scores) == 1:
            # Alone, a row would be read as one class against the other.
            other = (scores[0].of_class + 1) % len(classes)
            scores = [Score(other), Score(scores[0].of_class, 1.0)]
        zeros = [0.0] * len(self.layout.inputs)
        rows = [
            [self.names[model], classes[score.of_class]]
            + [repr(number) for number in (score.intercept, *(score.weights or zeros))]
            for score in scores[self._is_threshold(scores) :]
        ]
        # Names are matched up to case, so a feature called like a key column can keep clear of it.
        names = (name.upper() if name in KEY_COLUMNS else name for name in self.layout.input_names)
        write_grid(path, [*KEY_COLUMNS, *names], rows)

    def to_data(self) -> list[dict[str, Any]]:
        models = (LinearModel(self._scores(model), self.all_pairs) for model in range(len(self)))
        return [msgspec.to_builtins(model) for model in models]

    @classmethod
    def from_data(cls, names: Sequence[str], data: Sequence[Any], layout: Layout) -> Self:
        weights = np.zeros((len(layout.inputs), len(layout.classes), len(names)))
        intercepts = np.zeros(weights.shape[1:])
        ranks = np.full(weights.shape[1:], ABSENT)
        models = msgspec.convert(data, list[LinearModel])
        for at, model in enumerate(models):
            for rank, score in enumerate(model.scores):
                if not 0 <= score.of_class < len(layout.classes):
                    raise ValueError(f"model {names[at]} scores an unknown class")
                weights[:, score.of_class, at] = score.weights or 0
                intercepts[score.of_class, at], ranks[score.of_class, at] = score.intercept, rank
        largest = np.maximum(np.abs(weights).max(axis=0, initial=0), np.abs(intercepts))
        if not (largest <= MAX_WEIGHT).all() or (ranks == ABSENT).all(axis=0).any():
            raise ValueError("a linear model has no score, or a weight that is not a usable number")
        all_pairs = any(model.all_pairs for model in models)
        return cls(tuple(names), layout, Hyperplanes(weights, intercepts, ranks), all_pairs)


def linear_model(classes: Sequence[int], weights: Floats, intercepts: Floats) -> Any:
    """Plain data from scikit-learn's layout, where the first of two classes has no row."""
    unscored = len(classes) - len(weights)
    scored = zip(classes[unscored:], intercepts.tolist(), weights.tolist(), strict=True)
    scores = [Score(at) for at in classes[:unscored]] + [Score(*parts) for parts in scored]
    return msgspec.to_builtins(LinearModel(scores))
