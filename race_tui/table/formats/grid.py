"""A header and rows of text: what every format is read into."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from race_tui.support.errors import Fix, InputError
from race_tui.support.text import counted, quoted
from race_tui.table import limits

FORMULA = re.compile(r"'*\s*[=+\-@]")
"""Text that a spreadsheet would run. It is written behind one more apostrophe."""


class Record(NamedTuple):
    """One row of a file, and the line on which it starts. Cells have no outer spaces."""

    line: int
    cells: list[str]


@dataclass(frozen=True)
class Grid:
    """A table as text, before anything is decided about its columns."""

    source: str
    header: tuple[str, ...]
    """A column without a name is called "column 3", and a second "x" is called "x (3)"."""
    rows: Sequence[Sequence[str]]
    """As wide as the header, without outer spaces. A stored number is a `PointText`."""
    lines: Sequence[int] = ()
    """The line of the file on which each row starts."""
    notes: tuple[str, ...] = ()
    alternatives: tuple[Fix, ...] = ()
    """Options that would undo what the notes report."""
    unnamed: frozenset[str] = frozenset()
    """The columns that the file's header left blank."""
    declared: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The values that the source lists for a column of categories, as ARFF does. May be none."""
    numeric: frozenset[str] = frozenset()
    """The columns that the source declares to be numbers."""
    delimiter: str = ""
    """Empty unless the source is text with separators."""
    relation: str = ""
    """An ARFF file's name for its table."""

    @cached_property
    def columns(self) -> dict[str, Sequence[str]]:
        texts = zip(*self.rows, strict=True) if self.rows else [()] * len(self.header)
        return dict(zip(self.header, texts, strict=True))

    def place(self, row: int, column: str | None = None) -> str:
        """For messages. `row` counts from 0."""
        place = f"{self.source}, row {row + 1}"
        if self.lines and self.lines[row] != row + 1:
            place += f" (line {self.lines[row]})"
        return place if column is None else f"{place}, column {quoted(column)}"

    def take(self, rows: Sequence[int]) -> "Grid":
        lines = [self.lines[row] for row in rows] if self.lines else ()
        return replace(self, rows=[self.rows[row] for row in rows], lines=lines)

    def select(self, names: Sequence[str]) -> "Grid":
        places = list(map(self.header.index, names))
        return replace(
            self, header=tuple(names), rows=[[r[at] for at in places] for r in self.rows]
        )

    def require_rows(self) -> None:
        if not self.rows:
            raise InputError(f"{self.source}: there are no rows, only a header")

    def noting(self, note: str, otherwise: Fix) -> "Grid":
        return replace(
            self, notes=(*self.notes, note), alternatives=(*self.alternatives, otherwise)
        )

    def skip_fixes(self, row: int) -> list[Fix]:
        """The way to leave out a faulty row, if it stands where metadata and footers do."""
        is_at_edge = row < 3 or row >= len(self.rows) - 3
        return [skip_fix(self.lines[row])] if self.lines and is_at_edge else []


def skip_fix(line: int) -> Fix:
    return Fix("skip_rows", str(line), f"if line {line} is not a row of data")


def unguarded(text: str) -> str:
    return text[1:] if text[:1] == "'" and FORMULA.match(text) else text


def make_grid(
    source: str, top: Sequence[str] | None, records: list[Record], skip_rows: Collection[int] = ()
) -> Grid:
    """Name every column, drop those with neither a name nor a cell, and check the limits."""
    records = [record for record in records if record.line not in skip_rows]
    names = _fitted_header(top, [cells for _, cells in records])
    width, most = len(names), limits.MAX_CELL_LENGTH
    limits.require_shape(len(records), width, source)
    for row, (line, cells) in enumerate([Record(1, names), *records]):
        if len("".join(cells)) > most:
            place = f"{source}, line {line}"
            limits.require_within(max(map(len, cells)), most, "characters in a cell", place)
        if len(cells) < width or any(cells[width:]):
            cause = f"a ragged row, with {counted(len(cells), 'cell')} for {width} columns"
            fix = Fix("delimiter", "MARK", "if that was mistaken; quote a cell that holds it", True)
            place = f"{source}, row {row} (line {line})"
            raise InputError(f"{place}: {cause}", fixes=[skip_fix(line), fix])
    kept = [at for at, name in enumerate(names) if name or any(cells[at] for _, cells in records)]
    header: dict[str, str] = {}
    for number, at in enumerate(kept, 1):
        given = " ".join(str(names[at]).splitlines())
        name = given or f"column {number}"
        while name in header:
            name = f"{name} ({number})"
        header[name] = given
    rows = [tuple(c if len(c) == len(kept) else map(c.__getitem__, kept)) for _, c in records]
    unnamed = frozenset(n for n, given in header.items() if top and given in ("", "Unnamed: 0"))
    lines = [line for line, _ in records]
    return Grid(source, tuple(header), rows, lines, unnamed=unnamed)


def _fitted_header(top: Sequence[str] | None, rows: list[list[str]]) -> list[str]:
    """One name, perhaps empty, for each column of the rows."""
    if top is None:
        return [""] * Counter(map(len, rows)).most_common(1)[0][0]
    names, shortest = list(top), min(map(len, rows), default=0)
    while len(names) > shortest and not names[-1]:
        names.pop()
    # R writes no name above the row names.
    is_short = len(rows) > 1 and all(len(cells) == len(names) + 1 for cells in rows)
    is_numbered = all(cells[:1] == [str(at)] for at, cells in enumerate(rows, 1))
    return ["", *names] if is_short and is_numbered and any(c[-1] for c in rows) else names
