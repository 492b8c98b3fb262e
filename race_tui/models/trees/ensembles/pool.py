"""A pool of forests and boosted models, and their study on boxes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Self

import msgspec
import numpy as np

from race_tui.models.boxes import Layout
from race_tui.models.cases import Cases
from race_tui.models.pool import Kind
from race_tui.models.study import Outcome
from race_tui.models.trees.ensembles.class_maps import ClassMaps
from race_tui.models.trees.ensembles.nodes import Nodes
from race_tui.models.trees.ensembles.stored import Ensemble
from race_tui.models.trees.pieces import Pieces, PieceStudy
from race_tui.models.trees.rules import summary
from race_tui.support.arrays import Bools, Floats, Ints, first_equal
from race_tui.support.memory import Cache


class EnsembleStudy(PieceStudy):
    """Exact where a model's splits cut one or two open inputs, and safe elsewhere."""

    def __init__(self, pool: "EnsemblePool", cases: Cases) -> None:
        self._pool = pool
        by_case = zip(*(model.of(cases) for model in pool.models), strict=True)
        maps = [class_map for of_case in by_case for class_map in of_case]
        owner = np.arange(len(maps)).repeat([len(p.of_class) for p in maps])
        lows, highs, of_classes, doubts = zip(*maps, strict=True)
        case, model = np.divmod(owner, len(pool))
        low, high, of_class = map(np.concatenate, (lows, highs, of_classes))
        pieces = Pieces(case, model, low, high, of_class, np.array(doubts)[owner])
        classes = len(pool.layout.classes)
        super().__init__(cases, pieces, pool.twins, classes, is_exact=pool.is_exact)

    def room_removed(self, outcome: Outcome, wanted: Bools, guesses: Floats) -> Floats:
        """The share by which an answer lowers the upper bound on the margin.

        The margin is the best score that gives the outcome, less the best that does not.
        """
        left = np.ones((*wanted.shape, *guesses.shape[1:]), dtype=np.float32)
        for number, model in enumerate(self._pool.models):
            if not len(at := np.flatnonzero(wanted[:, number] & self.unsure[:, number])):
                continue
            bounds = model.narrowed(self.cases.take(at), guesses[at])
            is_label = (model.nodes.classes == self.cases.labels[at, None])[:, None, None]
            gives_outcome = is_label if outcome == "right" else ~is_label
            highest = bounds[..., 1, :].max(axis=3, where=gives_outcome, initial=-np.inf)
            rival = bounds[..., 0, :].max(axis=3, where=~gives_outcome, initial=-np.inf)
            margin = np.maximum(highest - rival + 1e-6, 0)
            left[at, number] = margin[:, :-1] / np.maximum(margin[:, -1:], 1e-6)
        return np.asarray(1 - left.mean(axis=3))


@dataclass(frozen=True, eq=False)
class EnsemblePool(Kind):
    """Sums of trees: random forests, extra trees and gradient boosting, behind any recoding."""

    kind = "ensemble"

    names: tuple[str, ...]
    layout: Layout
    models: tuple[ClassMaps, ...]

    @property
    def is_exact(self) -> bool:
        return self.lists_pieces

    @property
    def lists_pieces(self) -> bool:
        return all(len(model.nodes.score_of_tree) == 1 for model in self.models)

    @cached_property
    def twins(self) -> Ints:
        """For each model, the first that is identical to it."""
        return first_equal(model.nodes.digest for model in self.models)

    def predict(self, points: Floats, rows: Ints) -> Ints:
        if len(points) == 1:
            return self._predict_point(tuple(points[0].tolist())).copy()
        return self._predict(points)

    def _predict(self, points: Floats) -> Ints:
        return np.column_stack([model.nodes.predict(points) for model in self.models])

    @cached_property
    def _predict_point(self) -> Callable[[tuple[float, ...]], Ints]:
        """An answered label has its row predicted three times, and walking the trees is slow."""
        return lru_cache(1)(lambda point: self._predict(np.array([point])))

    def study_boxes(self, cases: Cases) -> EnsembleStudy:
        return EnsembleStudy(self, cases)

    def take(self, models: Ints) -> "EnsemblePool":
        names = tuple(self.names[model] for model in models)
        return EnsemblePool(names, self.layout, tuple(self.models[model] for model in models))

    def describe(self, model: int) -> list[str]:
        return summary(self.models[model].nodes)

    def to_data(self) -> list[dict[str, Any]]:
        return [msgspec.to_builtins(model.nodes.ensemble, str_keys=True) for model in self.models]

    @classmethod
    def from_data(cls, names: Sequence[str], data: Sequence[Any], layout: Layout) -> Self:
        models, cache = [], Cache[Any]()
        for name, stored in zip(names, data, strict=True):
            try:
                ensemble = Ensemble.from_data(stored)
                nodes = Nodes.of(ensemble.on_features(layout), layout)
            except ValueError as error:
                raise ValueError(f"model {name} cannot be used: {error}") from None
            models.append(ClassMaps(nodes, len(layout.inputs), cache))
        return cls(tuple(names), layout, tuple(models))
