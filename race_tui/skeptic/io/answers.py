"""The table that takes a person's answers: a copy of the new rows, with their labels filled in."""

from collections.abc import Mapping
from itertools import count
from pathlib import Path

from race_tui.skeptic.io.label_table import LabelTable
from race_tui.table.notation.names import match_name
from race_tui.table.write import write_grid

Answers = Mapping[tuple[int, int], int]
"""From the numbers of a row and a label to 0 or 1."""


class AnswerTable:
    """Written whole at every answer. The file appears with the first, and is never another's."""

    def __init__(self, rows: LabelTable, path: Path | None = None) -> None:
        self._rows = rows
        self._asked_path = path
        self.path: Path | None = None
        """Where the table is, once there is one."""
        self.saved = 0
        """How many answers it holds."""

    def save(self, answers: Answers) -> Path:
        """The model's own predictions are left out: only what is known should be trained on."""
        grid = self._rows.grid
        columns = [match_name(name, grid.header) or name for name in self._rows.names]
        header = list(dict.fromkeys([*grid.header, *columns]))
        rows = [[*row, *[""] * (len(header) - len(row))] for row in grid.rows]
        for (row, label), value in answers.items():
            rows[row][header.index(columns[label])] = str(value)
        path = self.path or self._asked_path or self._free_path()
        write_grid(path, header, rows, overwrite=self.path is not None)
        self.path, self.saved = path, len(answers)
        return path

    def _free_path(self) -> Path:
        stem = self._rows.name.partition("-answers")[0] + "-answers"
        paths = (
            Path(f"{stem}-{number}.csv" if number > 1 else f"{stem}.csv") for number in count(1)
        )
        return next(path for path in paths if not path.exists())
