"""What each kind of mistake costs. The engine, the strategies and the reports all use it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import gcd
from typing import Any, Literal, Self

import numpy as np

from race_tui.models.metrics import ACCURACY, ITEM_ACCURACY, Metric
from race_tui.options.race import RaceOptions
from race_tui.support.arrays import Bools, Floats, Ints
from race_tui.support.errors import Fix, InputError
from race_tui.support.exact import as_written, over_one_denominator
from race_tui.support.text import counted, listed, quoted
from race_tui.table.notation.names import match_name
from race_tui.table.table import Table

Penalties = Mapping[Any, float] | Literal["balanced"]
"""A key is a true class, `"TRUE:PREDICTED"` or a pair of classes. Other mistakes cost 1."""

NO_CLASS = -1
"""What a model predicts on a row where it gave no class. It is wrong whatever the label."""
MAX_UNITS = 10**9
"""The largest penalty, in units. Its sum over a million rows is still exact in a float."""
FULL_SCORE = 10**9
"""The units in a score of 1, under a metric that is no sum over rows."""
_KNOWN_PER_CLASS = 5
"""How many known labels of each class `balanced` needs while other labels are open."""


@dataclass(frozen=True, eq=False)
class Loss:
    """Penalties as whole multiples of one unit, so that their sums are exact.

    The engine counts in units. `amount` and `describe` give the user's own numbers.

    Under a metric that is not additive, a model's loss is `FULL_SCORE` × (1 - score), and amounts
    are points of that metric. `units` then only marks a row's mistakes, and its sums are no loss.
    """

    classes: tuple[str, ...]
    units: Ints
    """True classes by predicted classes, as int64. The diagonal is 0."""
    unit: Fraction = Fraction(1)
    metric: Metric = ACCURACY
    items: int = 0
    """On a table of outputs, the number of items. A model then loses 1 for each wrong output that
    it gave, and nothing for a right one that it did not give."""

    @classmethod
    def of(
        cls, table: Table, penalties: Penalties | None = None, metric: Metric = ACCURACY
    ) -> Self:
        """With no penalties, every mistake costs 1."""
        classes, penalties = table.classes, RaceOptions(penalties=penalties or {}).penalties
        if table.items is not None:
            units = np.array([[0, 0], [1, 0]], dtype=np.int64)
            return cls(classes, units, metric=ITEM_ACCURACY, items=int(table.items[-1]) + 1)
        if not metric.is_additive:
            if penalties:
                raise _fault(f"{metric.title} weighs the mistakes itself; give it or penalties")
            mistakes = 1 - np.eye(len(classes), dtype=np.int64)
            return cls(classes, mistakes, Fraction(100, FULL_SCORE), metric)
        if isinstance(penalties, str):
            penalties = _balanced(table)
        stated = dict(_stated(penalties, classes))
        amounts = [Fraction(1), *stated.values()]
        numerators, denominator = over_one_denominator(amounts)
        if max(numerators) > MAX_UNITS:
            raise _fault("these span more than nine digits; round them")
        units = np.full((len(classes), len(classes)), numerators[0], dtype=np.int64)
        # A pair of classes overrides what is stated for its true class.
        by_breadth = sorted(zip(stated, numerators[1:], strict=True), key=lambda s: len(s[0]))
        for place, numerator in by_breadth:
            units[place] = numerator
        np.fill_diagonal(units, 0)
        if stated and not units.any():
            raise _fault("every mistake is free, so no model can be better than another")
        common = gcd(*np.unique(units).tolist()) or denominator
        return cls(classes, units // common, Fraction(common, denominator))

    @cached_property
    def worst(self) -> Ints:
        """Per true class, the units of its costliest mistake."""
        return np.asarray(self.units.max(axis=1, initial=0))

    @cached_property
    def is_flat(self) -> Bools:
        """Per true class, whether every way of missing it costs the same."""
        is_right = np.eye(len(self.units), dtype=bool)
        return np.asarray(((self.units == self.worst[:, None]) | is_right).all(axis=1))

    @cached_property
    def is_by_class(self) -> bool:
        """Whether a mistake's cost depends on the true class alone."""
        return bool(self.is_flat.all())

    @cached_property
    def counts_errors(self) -> bool:
        """Whether every mistake costs 1."""
        return self.is_by_class and self.unit == 1 and bool((self.worst == 1).all())

    @property
    def has_penalties(self) -> bool:
        return self.metric.is_additive and not (self.counts_errors or self.items)

    @cached_property
    def _with_no_class(self) -> Ints:
        units = np.column_stack([self.units, self.worst])
        return units.astype(np.min_scalar_type(-1 - int(units.max(initial=0))))

    def costs(self, true: Ints, predicted: Ints) -> Ints:
        """The units lost, in the narrowest signed type that holds them. The arrays broadcast.

        Predicting `NO_CLASS` costs as much as the worst mistake.
        """
        return self._with_no_class[true, predicted]

    def greatest(self, labels: Bools) -> int:
        """The most units that any model could lose, given rows by their possible classes."""
        if not self.metric.is_additive:
            return FULL_SCORE
        weights = np.broadcast_to(self.worst, labels.shape)
        return self.items or int(weights.max(axis=1, where=labels, initial=0).sum())

    def cheapest_classes(self, probabilities: Floats) -> Ints:
        """The class of least expected penalty; the first among equals. Classes come last."""
        if self.is_by_class:
            return np.asarray((probabilities * self.worst).round(12).argmax(axis=-1))
        return np.asarray((probabilities @ self.units).round(12).argmin(axis=-1))

    def amount(self, units: int | np.integer[Any]) -> int | float:
        """Whole units as the user's number: an int if it is whole."""
        exact = int(units) * self.unit
        return exact.numerator if exact.denominator == 1 else float(exact)

    def number(self, units: int | np.integer[Any]) -> str:
        return f"{self.amount(units):,.{12 if self.metric.is_additive else 3}g}"

    def describe(self, units: int | np.integer[Any], kind: str = "") -> str:
        """`3 errors`, `7.5 penalty points`, or `2 points of macro-F1`."""
        number = self.number(units)
        return f"{number} {self.noun(kind, plural=number != '1')}"

    def noun(self, kind: str = "", *, plural: bool = True) -> str:
        """`kind` qualifies a sum over rows, as in `training errors`."""
        ending = "s" if plural else ""
        if not self.metric.is_additive:
            return f"point{ending} of {self.metric.title}"
        return f"{kind} {'penalty point' if self.has_penalties else 'error'}{ending}".lstrip()

    @property
    def case(self) -> str:
        """What a model can be wrong on, for a sentence."""
        return "item" if self.items else "row"

    def stated(self) -> Iterator[tuple[str, str | None, int | float]]:
        """The penalties other than 1: true class, predicted class or None for any, and amount."""
        if not self.has_penalties:
            return
        for true, name in enumerate(self.classes):
            others = np.delete(self.units[true], true)
            if len(others) and (others == others[0]).all():
                if self.amount(others[0]) != 1:
                    yield name, None, self.amount(others[0])
                continue
            for predicted, units in enumerate(self.units[true].tolist()):
                if predicted != true and self.amount(units) != 1:
                    yield name, self.classes[predicted], self.amount(units)


def as_penalties(stated: Iterable[tuple[str, str | None, float]]) -> Penalties:
    """What `Loss.stated` gave, as `Loss.of` takes it."""
    return {
        true if predicted is None else (true, predicted): amount
        for true, predicted, amount in stated
    }


def _stated(
    penalties: Mapping[Any, float], classes: tuple[str, ...]
) -> Iterator[tuple[tuple[int, ...], Fraction]]:
    """Each penalty's place in the matrix, as a row or a cell, and its exact amount."""
    seen = set()
    for key, amount in penalties.items():
        place = tuple(classes.index(name) for name in _classes_in(key, classes))
        if place in seen:
            raise _fault(f"{key!r} has two penalties")
        if place[1:] == place[:1] and amount:
            raise _fault(f"{key!r} is a right answer, which costs nothing")
        seen.add(place)
        # A computed weight such as 125 / 14 is taken as that fraction.
        short = Fraction(float(amount)).limit_denominator(100_000)
        yield place, short if float(short) == amount else as_written(amount)


def _classes_in(key: Any, classes: tuple[str, ...]) -> list[str]:
    if isinstance(key, tuple) and len(key) == 2:
        readings = [[str(part) for part in key]]
    else:
        # A class's own name may hold a colon.
        text = str(key)
        readings = [[text], *([text[:at], text[at + 1 :]] for at, c in enumerate(text) if c == ":")]
    for parts in readings:
        names = [match_name(part, classes) for part in parts]
        if None not in names:
            return [str(name) for name in names]
    unknown = next(part for part in readings[-1] if match_name(part, classes) is None)
    raise _fault(f"there is no class {quoted(unknown)}; the classes are {listed(classes)}")


def _balanced(table: Table) -> dict[str, float]:
    """Missing a class costs as many times more as it is rarer than the commonest one."""
    label = table.label
    counts = dict(zip(table.classes, label.known_counts.tolist(), strict=True))
    rarest = min(counts, key=counts.__getitem__)
    if label.open.any() and table.is_label_reused.any():
        raise InputError(
            "'balanced' needs the classes' shares, and labels that a race chose do not show them",
            field="penalties",
            fixes=[Fix("metric", "balanced-accuracy", "in its place, to weigh the classes alike")],
        )
    if label.open.any() and counts[rarest] < _KNOWN_PER_CLASS:
        raise InputError(
            f"'balanced' needs {_KNOWN_PER_CLASS} known labels of each class, and "
            f"{quoted(rarest)} has {counted(counts[rarest], 'known label')}; give numbers instead",
            field="penalties",
            fixes=[Fix("penalties", f"{rarest}=10", "if missing it costs 10", is_example=True)],
        )
    most = max(counts.values())
    return {name: round(most / count, 3) for name, count in counts.items() if count}


def _fault(message: str) -> InputError:
    return InputError(message, field="penalties")
