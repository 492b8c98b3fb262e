"""Models of several kinds in one race. Across kinds, only their loss bounds are compared."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from race_tui.models.boxes import Layout
from race_tui.models.cases import Cases
from race_tui.models.pool import Pool
from race_tui.models.study import Outcome, Regions, Study
from race_tui.support.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class MixedPool(Pool):
    names: tuple[str, ...]
    layout: Layout
    parts: tuple[tuple[Pool, Ints], ...]
    """Each kind's pool, and its models' places in rising order."""

    @property
    def is_exact(self) -> bool:
        return False

    @property
    def reads_features(self) -> bool:
        return all(pool.reads_features for pool, _ in self.parts)

    def predict(self, points: Floats, rows: Ints) -> Ints:
        classes = np.empty((len(points), len(self)), dtype=np.int16)
        for pool, places in self.parts:
            classes[:, places] = pool.predict(points, rows)
        return classes

    def study_boxes(self, cases: Cases) -> Study:
        return _MixedStudy(cases, [(pool.study_boxes(cases), at) for pool, at in self.parts])

    def take(self, models: Ints) -> "MixedPool":
        parts = []
        for pool, places in self.parts:
            if len(kept := np.flatnonzero(np.isin(models, places))):
                parts.append((pool.take(np.searchsorted(places, models[kept])), kept))
        return MixedPool(tuple(self.names[model] for model in models), self.layout, tuple(parts))

    def _alone(self, model: int) -> Pool:
        return self.take(np.array([model])).parts[0][0]

    def describe(self, model: int) -> list[str]:
        return self._alone(model).describe(0)

    def export(self, model: int, path: Path) -> None:
        self._alone(model).export(0, path)

    def kind_of(self, model: int) -> str:
        return self._alone(model).kind_of(0)

    def to_data(self) -> list[dict[str, Any]]:
        return [self._alone(model).to_data()[0] for model in range(len(self))]


class _MixedStudy(Study):
    def __init__(self, cases: Cases, parts: Sequence[tuple[Study, Ints]]) -> None:
        self._parts = parts
        order = np.argsort(np.concatenate([places for _, places in parts]))
        must_err = np.hstack([study.must_err for study, _ in parts])[:, order]
        may_err = np.hstack([study.may_err for study, _ in parts])[:, order]
        super().__init__(cases, must_err, may_err)

    def can_be_ahead(self, asked: Bools) -> Bools:
        ahead = np.ones_like(asked)
        for study, places in self._parts:
            block = (slice(None), places[:, None], places[places < asked.shape[2]])
            if asked[block].any():
                ahead[block] = study.can_be_ahead(np.ascontiguousarray(asked[block]))
        return ahead

    def regions(self, outcome: Outcome, wanted: Bools) -> Regions:
        found = []
        for study, places in self._parts:
            is_foreign = outcome == "ahead" and places[0] != 0
            regions = study.regions("right" if is_foreign else outcome, wanted[:, places])
            low, high = regions.low, regions.high
            if is_foreign:
                least, most = self._where_first_errs()
                low, high = (
                    np.maximum(low, least[regions.case]),
                    np.minimum(high, most[regions.case]),
                )
            found.append((regions.case, places[regions.model], low, high))
        return Regions(*(np.concatenate(field) for field in zip(*found, strict=True)))

    def _where_first_errs(self) -> tuple[Floats, Floats]:
        wrong = self.regions("wrong", self.first_may_err)
        shape = self.cases.open_inputs.shape
        least, most = np.full(shape, np.inf), np.full(shape, -np.inf)
        np.minimum.at(least, wrong.case, wrong.low)
        np.maximum.at(most, wrong.case, wrong.high)
        return least, most
