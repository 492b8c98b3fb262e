"""The table that takes a person's answers: a copy of the new rows, with their labels filled in."""

from collections.abc import Mapping
from pathlib import Path

from race_tui.skeptic.io.label_table import LabelTable
from race_tui.support.arrays import Floats
from race_tui.support.files import unused_paths
from race_tui.table.notation.names import match_name
from race_tui.table.write import write_grid

Answers = Mapping[tuple[int, int], int]
"""From the numbers of a row and a label to 0 or 1."""


class SettledLabels:
    """The labels that are known for certain: those `given`, and a person's answers on top."""

    def __init__(self, given: Floats) -> None:
        self._given = given
        self._answers: list[tuple[int, int, int]] = []

    @property
    def answers(self) -> Answers:
        return {(row, label): value for row, label, value in self._answers}

    def add(self, row: int, label: int, value: int) -> None:
        self._answers.append((row, label, value))

    def undo(self) -> tuple[int, int] | None:
        """Take back the last answer, if there is one, and return its row and label."""
        return self._answers.pop()[:2] if self._answers else None

    def of_rows(self, rows: slice) -> Floats:
        """A new array of rows by labels, with NaN where a label is not settled."""
        settled = self._given[rows].copy()
        for (row, label), value in self.answers.items():
            if rows.start <= row < rows.stop:
                settled[row - rows.start, label] = value
        return settled

    def of_row(self, row: int) -> Floats:
        return self.of_rows(slice(row, row + 1)).ravel()


class AnswerTable:
    """The answers' file. It is created at the first answer, and written whole at each."""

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
        stem = self._rows.name.partition("-answers")[0] + "-answers"
        path = self.path or self._asked_path or next(unused_paths(Path(), stem, ".csv"))
        write_grid(path, header, rows, overwrite=self.path is not None)
        self.path, self.saved = path, len(answers)
        return path
