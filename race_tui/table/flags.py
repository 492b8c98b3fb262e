"""Rows-by-categories flags whose changed copies share the unchanged rows.

With 1,000 classes and 50,000 rows, a full copy for each answer would take 50 MB.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from race_tui.support.arrays import Bools, Ints


@dataclass(frozen=True, eq=False)
class Flags:
    """An immutable matrix: `base`, with the rows in `edits` replaced."""

    base: Bools
    edits: Mapping[int, Bools] = field(default_factory=dict)

    @cached_property
    def whole(self) -> Bools:
        if not self.edits:
            return self.base
        whole = self.base.copy()
        whole[list(self.edits)] = list(self.edits.values())
        return whole

    def row(self, row: int) -> Bools:
        return self.edits.get(row, self.base[row])

    def take(self, rows: Ints) -> Bools:
        taken = self.base[rows]
        if self.edits:
            for place, row in enumerate(rows.tolist()):
                if row in self.edits:
                    taken[place] = self.edits[row]
        return taken

    def with_rows(self, edits: Mapping[int, Bools]) -> "Flags":
        # Once the edits are as many as the categories, they are folded into a new base.
        if len(self.edits) >= self.base.shape[1]:
            return Flags(self.whole, edits)
        return Flags(self.base, {**self.edits, **edits})


class FlagsField:
    """A dataclass field that is read as a plain array, and kept in the attribute `flags`."""

    def __get__(self, column: Any, owner: type) -> Bools:
        flags: Flags = column.flags
        return flags.whole

    def __set__(self, column: Any, value: Bools | Flags) -> None:
        vars(column)["flags"] = value if isinstance(value, Flags) else Flags(value)
