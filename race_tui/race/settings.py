"""The choices that shape a race."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from numbers import Real
from typing import Any, Self

from race_tui.models.loss import Loss, Penalties, check_penalties
from race_tui.race.proof.dominance import DOMINANCE
from race_tui.race.strategies import strategy_named
from race_tui.support.errors import InputError
from race_tui.support.exact import as_written
from race_tui.table.options import find_column
from race_tui.table.table import Table


@dataclass(frozen=True)
class Settings:
    """How a race asks and when it ends. Values are checked, and kept as plain Python numbers."""

    strategy: str = "regret"
    dominance: str = "exact"
    budget: int | None = None
    """Stop after this many answers."""
    within: float | str = 0
    """How far behind the best model the winner may be: errors or penalty points, or a share of
    the greatest possible loss such as "1%"."""
    costs: dict[str, float] = field(default_factory=dict)
    """The price of an answer, by column. Other columns cost 1."""
    seed: int = 0
    penalties: Penalties = field(default_factory=dict)
    """What a mistake costs: `{"ill": 5}`, `{"ill:healthy": 5}` or `"balanced"`. Default: 1."""
    confidence: float | None = None
    """Also stop once the leader is within the tolerance at this confidence, such as 0.95."""

    def __post_init__(self) -> None:
        strategy_named(self.strategy)
        if self.dominance not in DOMINANCE:
            raise InputError(
                f"there is no dominance {self.dominance!r}; choose from {', '.join(DOMINANCE)}",
                field="dominance",
            )
        if self.penalties is not None:
            check_penalties(self.penalties)
        plain = {
            "budget": None if self.budget is None else _count(self.budget, "budget"),
            "within": _tolerance(self.within),
            "costs": {str(name): _price(name, price) for name, price in self.costs.items()},
            "seed": _count(self.seed, "seed"),
            "penalties": _copied(self.penalties or {}),
            "confidence": None if self.confidence is None else _confidence(self.confidence),
        }
        for name, value in plain.items():
            object.__setattr__(self, name, value)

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
            name = find_column(text, names, "costs", "the table")
            if name not in askable:
                raise InputError(
                    f"{name!r} is no feature or label, so is never asked", field="costs"
                )
            if name in costs:
                raise InputError(f"{name!r} has two prices", field="costs")
            costs[name] = price
        return replace(self, costs=costs)

    def with_goal_of(self, other: "Settings") -> Self:
        """With the other's budget, tolerance and confidence, which only say when to stop."""
        return replace(self, budget=other.budget, within=other.within, confidence=other.confidence)

    def price(self, column: str) -> float:
        return self.costs.get(column, 1.0)


def _is_between(value: Any, low: float, high: float) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and low <= float(value) <= high


def _count(value: Any, name: str) -> int:
    if not _is_between(value, 0, 2**62) or value != int(value):
        raise InputError(f"must be a whole number from 0 up, not {value}", field=name)
    return int(value)


def _tolerance(value: Any) -> float | str:
    """A number, or a percentage as text. Text without a percent sign is a number too."""
    is_share = isinstance(value, str) and value.strip().endswith("%")
    try:
        number = float(value.strip().removesuffix("%")) if isinstance(value, str) else value
    except ValueError:
        number = math.nan
    if not _is_between(number, 0, 100 if is_share else 2**62):
        raise InputError(
            f"must be a number from 0 up, or a share such as 1%; not {value}", field="within"
        )
    plain = int(number) if number == int(number) else float(number)
    return f"{plain}%" if is_share else plain


def _price(column: str, price: Any) -> float:
    if not _is_between(price, 0, 1e15):
        raise InputError(f"the price of {column!r} must be 0 or more, not {price}", field="costs")
    return float(price)


def _copied(penalties: Penalties) -> Penalties:
    return dict(penalties) if isinstance(penalties, Mapping) else penalties


def _confidence(value: Any) -> float:
    if not _is_between(value, 0.5, 1 - 1e-9):
        raise InputError(
            f"must be at least 0.5 and below 1, such as 0.95; not {value}", field="confidence"
        )
    return float(value)
