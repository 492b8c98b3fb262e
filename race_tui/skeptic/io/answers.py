"""The table that takes a person's answers: a copy of the new rows, with their labels filled in."""

from collections.abc import Mapping
from pathlib import Path

from race_tui.skeptic.io.label_table import LabelTable
from race_tui.support.arrays import Floats
from race_tui.support.files import unused_paths
from race_tui.table.notation.names import match_name
from race_tui.table.write import write_grid

Typed = Mapping[tuple[int, int], int]
"""From the numbers of a row and a label to 0 or 1."""


class Answers:
    """A person's answers about `rows`, on top of the labels that are `given` (NaN elsewhere).

    Their file is created at the first answer, and written whole at each.
    """

    def __init__(
        self, rows: LabelTable, given: Floats, path: Path | None = None, *, is_kept: bool = True
    ) -> None:
        self.rows, self.is_kept, self._given, self._asked_path = rows, is_kept, given, path
        self.path: Path | None = None
        """Where the table is, once there is one."""
        self.history: list[tuple[int, int, int]] = []
        """Each answer's row, label and value, oldest first."""

    @property
    def typed(self) -> Typed:
        return {(row, label): value for row, label, value in self.history}

    def settled(self) -> Floats:
        """The given labels and the answers together, as a new array."""
        settled = self._given.copy()
        for row, label, value in self.history:
            settled[row, label] = value
        return settled

    def save(self, typed: Typed) -> Path:
        """The model's own predictions are left out: only what is known should be trained on."""
        grid = self.rows.grid
        columns = [match_name(name, grid.header) or name for name in self.rows.names]
        header = list(dict.fromkeys([*grid.header, *columns]))
        rows = [[*row, *[""] * (len(header) - len(row))] for row in grid.rows]
        for (row, label), value in typed.items():
            rows[self.rows.grid_row(row)][header.index(columns[label])] = str(value)
        stem = self.rows.name.partition("-answers")[0] + "-answers"
        path = self.path or self._asked_path or next(unused_paths(Path(), stem, ".csv"))
        write_grid(path, header, rows, overwrite=self.path is not None)
        self.path = path
        return path
