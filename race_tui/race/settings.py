"""The choices that shape a race."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from race_tui.race.proof.dominance import DOMINANCE
from race_tui.race.strategies import STRATEGIES
from race_tui.support.errors import InputError
from race_tui.table.options import find_column
from race_tui.table.table import Table, TextColumn


@dataclass(frozen=True)
class Settings:
    strategy: str = "regret"
    dominance: str = "exact"
    budget: int | None = None
    """Stop after this many answers."""
    within: int = 0
    """Stop once a model is provably within this many errors of the best."""
    costs: dict[str, float] = field(default_factory=dict)
    """The price of an answer, by column. Other columns cost 1."""
    seed: int = 0

    def __post_init__(self) -> None:
        for what, name, known in (
            ("strategy", self.strategy, STRATEGIES),
            ("dominance", self.dominance, DOMINANCE),
        ):
            if name not in known:
                raise InputError(f"there is no {what} {name!r}; choose from {', '.join(known)}")
        for what, count in (("budget", self.budget), ("within", self.within), ("seed", self.seed)):
            if count is not None and not 0 <= count < 2**63:
                raise InputError(f"--{what} must be a whole number from 0 up, not {count}")
        for column, price in self.costs.items():
            if not (math.isfinite(price) and 0 <= price <= 1e15):
                raise InputError(f"--cost: the price of {column!r} must be 0 or more, not {price}")

    def for_columns(self, table: Table, header: Sequence[str] = ()) -> Self:
        """With each cost under its column's own name. Positions count along the file's `header`."""
        askable = [column.name for column in table.columns if not isinstance(column, TextColumn)]
        names = list(dict.fromkeys([*header, *askable]))
        costs: dict[str, float] = {}
        for text, price in self.costs.items():
            name = find_column(text, names, "--cost", "the table")
            if name not in askable:
                raise InputError(f"--cost: {name!r} is no feature or label, so is never asked")
            if name in costs:
                raise InputError(f"--cost: {name!r} has two prices")
            costs[name] = price
        return replace(self, costs=costs)

    def check_costs(self, table: Table) -> None:
        for column in self.costs.keys() - self.for_columns(table).costs.keys():
            raise InputError(f"costs: spell the column {column!r} exactly as the table does")

    def price(self, column: str) -> float:
        return self.costs.get(column, 1.0)
