"""An immutable table of imprecise cells. A changed copy shares its untouched columns."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import Any, Literal, NamedTuple, Self

import numpy as np

from race_tui.support.arrays import Bools, Floats, Ints, first_equal
from race_tui.support.errors import InputError
from race_tui.table.cells import Cell, Interval, Options

OTHER = "(anything else)"
"""The category that stands for every value which its column does not name."""

JUDGMENTS, RIGHT, WRONG = ("right", "wrong"), 0, 1
"""The classes of a table of outputs, and their numbers."""

Mark = Literal[".", ","]
"""A decimal mark."""


class Meaning(NamedTuple):
    """What a word stands for, such as `Meaning("lead", "ND", "<0.5")`."""

    column: str | None
    """None for every column."""
    text: str
    notation: str


class Reused(NamedTuple):
    """An answer from an earlier race."""

    row: str
    column: str
    before: Cell | None
    """What the table said, or None for a blank among categories."""
    after: Cell
    person: str | None
    fingerprint: dict[str, Cell] | None = None
    """None if the table holds the answer. Else it is kept for a later race, and these cells show
    whether its row is then still the same."""


@dataclass(frozen=True, eq=False)
class NumberColumn:
    """A number feature. Each row's value lies in [low, high], and an unknown end is infinite."""

    name: str
    low: Floats
    high: Floats
    unit: str = ""
    """What the cells wrote beside their numbers, such as `kg` or `%`. An answer may repeat it."""

    @cached_property
    def open(self) -> Bools:
        return self.low < self.high

    @property
    def observed(self) -> Interval | None:
        """From the least to the greatest finite end of the cells, if there is one."""
        ends = np.concatenate([self.low, self.high])
        ends = ends[np.isfinite(ends)]
        return Interval(float(ends.min()), float(ends.max())) if len(ends) else None

    @property
    def unbounded_cells(self) -> int:
        return int(np.isinf(self.high - self.low).sum())

    def cell(self, row: int) -> Interval:
        return Interval(float(self.low[row]), float(self.high[row]))

    def with_cells(self, cells: Mapping[int, Cell]) -> Self:
        """A copy with these cells, given by row number."""
        low, high = self.low.copy(), self.high.copy()
        for row, cell in cells.items():
            assert isinstance(cell, Interval)
            low[row], high[row] = cell.low, cell.high
        return replace(self, low=low, high=high)

    def take(self, rows: Ints) -> Self:
        return replace(self, low=self.low[rows], high=self.high[rows])


@dataclass(frozen=True, eq=False)
class CategoryColumn:
    """A category feature or the label.

    Categories stand in order of first appearance, so that renaming them changes no result.
    An undeclared feature that has blanks ends with `OTHER`. The label never holds it.
    """

    name: str
    categories: tuple[str, ...]
    base: Bools
    """`possible` without the `edits`. Changed copies share it, since it can take 200 MB."""
    blank: Bools
    """Rows that say nothing, and so also admit categories that another file brings."""
    declared: bool = False
    """Whether the source lists every category, as ARFF and pandas categoricals do."""
    edits: Mapping[int, Bools] = field(default_factory=dict)
    """Rows that replace those of `base`. `cell` and `take` read them without a full copy."""

    @cached_property
    def possible(self) -> Bools:
        """Rows by categories: whether the row may hold that category."""
        if not self.edits:
            return self.base
        possible = self.base.copy()
        possible[list(self.edits)] = list(self.edits.values())
        return possible

    @property
    def named(self) -> tuple[str, ...]:
        """The categories without `OTHER`, in the same positions."""
        return self.categories[:-1] if self.categories[-1:] == (OTHER,) else self.categories

    @cached_property
    def open(self) -> Bools:
        return np.asarray(self.possible.sum(axis=1) != 1)

    @property
    def known_counts(self) -> Ints:
        """Per category, how many rows are known to hold it."""
        return np.asarray(self.possible[~self.open].sum(axis=0))

    @property
    def is_shown(self) -> Bools:
        """Per category, whether some row names it, alone or in a set."""
        return np.asarray(self.possible[~self.blank].any(axis=0))

    @property
    def shown(self) -> tuple[str, ...]:
        return tuple(compress(self.categories, self.is_shown.tolist()))

    def cell(self, row: int) -> Options:
        flags = self.edits.get(row, self.base[row])
        return Options(frozenset(compress(self.categories, flags.tolist())))

    def with_possible(self, possible: Bools, **changes: Any) -> Self:
        return replace(self, base=possible, edits={}, **changes)

    def with_cells(self, cells: Mapping[int, Cell]) -> Self:
        """A copy with these cells, given by row number."""
        # Once the edits are as many as the categories, they are folded into a new base.
        is_full = len(self.edits) >= len(self.categories)
        base, edits = (self.possible, {}) if is_full else (self.base, dict(self.edits))
        blank, is_open = self.blank.copy(), self.open.copy()
        for row, cell in cells.items():
            assert isinstance(cell, Options)
            edits[row] = np.array([category in cell.names for category in self.categories])
            blank[row], is_open[row] = False, cell.is_open
        changed = replace(self, base=base, edits=edits, blank=blank)
        vars(changed)["open"] = is_open
        return changed

    def among_shown(self) -> Self:
        """Each cell narrowed to the categories that some row names, where that leaves it any."""
        shown = self.is_shown
        shown[len(self.named) :] = False
        narrowed = self.possible & shown
        is_left = narrowed.any(axis=1, keepdims=True)
        return self.with_possible(np.where(is_left, narrowed, self.possible))

    def with_categories(self, names: Iterable[str]) -> Self:
        """Add those of `names` that are new, before `OTHER`, which stays last.

        A cell may be any of them if it is blank, or if it is open and admits `OTHER`.
        """
        new = [name for name in dict.fromkeys(names) if name not in self.categories]
        new.sort(key=lambda name: name == OTHER)
        end = len(self.named)
        admits = self.blank | (self.open & self.possible[:, end:].any(axis=1))
        added = np.repeat(admits[:, None], len(new), axis=1)
        possible = np.hstack([self.possible[:, :end], added, self.possible[:, end:]])
        return self.with_possible(possible, categories=(*self.named, *new, *self.categories[end:]))

    def take(self, rows: Ints) -> Self:
        taken = self.base[rows]
        for place, row in enumerate(rows.tolist() if self.edits else ()):
            if row in self.edits:
                taken[place] = self.edits[row]
        return self.with_possible(taken, blank=self.blank[rows])


@dataclass(frozen=True, eq=False)
class TextColumn:
    """Context: shown to the oracle, kept from the models."""

    name: str
    texts: tuple[str, ...]
    reason: str
    """Why it is set aside, in a word or two: "free text", "dates", "ignored"."""

    def take(self, rows: Ints) -> Self:
        return replace(self, texts=tuple(self.texts[row] for row in rows))


ValueColumn = NumberColumn | CategoryColumn
Column = ValueColumn | TextColumn


@dataclass(frozen=True, eq=False)
class Table:
    """Named rows by columns. Every column is as long as `row_ids`."""

    row_ids: tuple[str, ...]
    columns: tuple[Column, ...]
    """In the order of the file: the label among them, the id column not."""
    label_name: str | None
    id_name: str | None = None
    """None if the source has no id column, so that the ids only count the rows."""
    decimal: Mark | None = None
    """The mark that the numbers were read with; None if nothing showed one."""
    means: tuple[Meaning, ...] = ()
    """The words whose meaning was stated. One that means unknown has the notation `?`."""
    group_name: str | None = None
    """The column of context whose equal cells mark rows that belong together."""
    item_name: str | None = None
    """If the rows are outputs to judge, the column of context that names each one's item.
    An item's rows stand together, and the last two columns are the output and the label."""
    reused: tuple[Reused, ...] = ()
    given: dict[str, Any] = field(default_factory=dict, init=False, repr=False)
    """The caller's own columns of a frame or an array, by name. A changed copy has none."""

    def __len__(self) -> int:
        return len(self.row_ids)

    @cached_property
    def groups(self) -> Ints | None:
        """Per row, its group's number from 0, by first appearance. A blank is a group alone."""
        return None if self.group_name is None else self._numbered(self.group_name)

    @cached_property
    def items(self) -> Ints | None:
        """Per row of a table of outputs, its item's number from 0."""
        return None if self.item_name is None else self._numbered(self.item_name)

    def _numbered(self, name: str) -> Ints:
        column = self.column(name)
        assert isinstance(column, TextColumn)
        firsts = first_equal(text or row for row, text in enumerate(column.texts))
        return np.unique(firsts, return_inverse=True)[1]

    @cached_property
    def is_label_reused(self) -> Bools:
        """Per row, whether its label is known because an earlier race chose to ask for it."""
        rows = {each.row for each in self.reused if each.column == self.label_name}
        return np.asarray(np.array([row in rows for row in self.row_ids]) & ~self.label.open)

    @cached_property
    def features(self) -> tuple[ValueColumn, ...]:
        return tuple(column for column in self.askable if column.name != self.label_name)

    @property
    def numbers(self) -> tuple[NumberColumn, ...]:
        return tuple(column for column in self.columns if isinstance(column, NumberColumn))

    @property
    def label(self) -> CategoryColumn:
        assert self.label_name is not None
        label = self.column(self.label_name)
        assert isinstance(label, CategoryColumn)
        return label

    @property
    def classes(self) -> tuple[str, ...]:
        return self.label.categories

    @property
    def askable(self) -> tuple[ValueColumn, ...]:
        """The features and the label, in the order of the file."""
        return tuple(column for column in self.columns if not isinstance(column, TextColumn))

    @property
    def open_cells(self) -> int:
        return sum(int(column.open.sum()) for column in self.askable)

    @cached_property
    def has_unbounded_cells(self) -> bool:
        return any(column.unbounded_cells for column in self.numbers)

    def column(self, name: str) -> Column:
        for column in self.columns:
            if column.name == name:
                return column
        raise InputError(f"there is no column {name!r}")

    def values(self, name: str) -> ValueColumn:
        """`column`, for a name that is known to be a feature's or the label's."""
        column = self.column(name)
        assert not isinstance(column, TextColumn)
        return column

    def texts(self, row: int) -> dict[str, str]:
        """A row's context, by column."""
        return {c.name: c.texts[row] for c in self.columns if isinstance(c, TextColumn)}

    def with_column(self, new: Column) -> Self:
        """Replace the column of the same name."""
        columns = tuple(new if column.name == new.name else column for column in self.columns)
        return replace(self, columns=columns)

    def take(self, rows: Ints) -> Self:
        return replace(
            self,
            row_ids=tuple(self.row_ids[row] for row in rows),
            columns=tuple(column.take(rows) for column in self.columns),
        )
