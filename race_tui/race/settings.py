"""The choices that shape a race."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Self

from race_tui.models.loss import Loss
from race_tui.models.metrics import metric_for
from race_tui.options.race import RaceOptions
from race_tui.race.strategies import strategy_named
from race_tui.support.errors import InputError
from race_tui.support.exact import as_written
from race_tui.table.options import find_column
from race_tui.table.table import Table

_OF_CLASSES = ("metric", "penalties", "positive", "random_labels")


@dataclass(frozen=True)
class Settings(RaceOptions):
    """How a race asks and when it ends. `RaceOptions` declares the fields."""

    def __post_init__(self) -> None:
        super().__post_init__()
        strategy_named(self.strategy)

    @property
    def fixed_seed(self) -> int:
        """For training, blurring and ties, which come out the same when no seed is given."""
        return self.seed or 0

    def loss(self, table: Table) -> Loss:
        for name in _OF_CLASSES if table.item_name else ():
            if getattr(self, name) != getattr(RaceOptions(), name):
                message = "does not apply to outputs, which score by the share of right items"
                raise InputError(message, field=name)
        return Loss.of(table, self.penalties, metric_for(self.metric, self.positive, table.classes))

    def tolerance(self, loss: Loss, table: Table) -> int:
        """`within` in the loss's units, rounded down. `table` is the one before any answer."""
        if isinstance(self.within, str):
            return math.floor(
                Fraction(self.within[:-1]) / 100 * loss.greatest(table.label.possible)
            )
        return min(math.floor(as_written(self.within) / loss.unit), 2**62)

    def for_columns(self, table: Table, header: Sequence[str] = ()) -> Self:
        """With each cost under its column's own name. Positions count along the file's `header`."""
        askable = [column.name for column in table.askable]
        names = list(dict.fromkeys([*header, *askable]))
        costs: dict[str, float] = {}
        for text, price in self.costs.items():
            name = find_column(str(text), names, "costs", "the table")
            if name not in askable:
                raise InputError(
                    f"{name!r} is no feature or label, so is never asked", field="costs"
                )
            if name in costs:
                raise InputError(f"{name!r} has two prices", field="costs")
            costs[name] = price
        return replace(self, costs=costs)

    def price(self, column: str) -> float:
        return self.costs.get(column, 1.0)
