"""What every format's reader hands on."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from race_tui.support.errors import Fix


class Record(NamedTuple):
    """One row of a file, and the line on which it starts. Cells have no outer spaces."""

    line: int
    cells: list[str]


@dataclass
class Contents:
    """The table in a file, without the rows around it."""

    header: list[str] | None
    records: list[Record]
    notes: list[str] = field(default_factory=list)
    alternatives: list[Fix] = field(default_factory=list)
    """Options that would undo what the notes report."""
    declared: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The values that the source lists for a column."""
    numeric: frozenset[str] = frozenset()
    """The columns that the source declares to be numbers."""
    relation: str = ""
    """An ARFF file's name for its table."""


def skip_fix(line: int) -> Fix:
    return Fix("skip_rows", str(line), f"if line {line} is not a row of data")
