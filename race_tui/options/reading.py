"""What a person can tell the reader."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, NamedTuple, Self, cast

from race_tui.options.declaring import Options, Text, option
from race_tui.options.parsers import OneOf, line_numbers, names

LAYOUT_FIELDS = ("encoding", "delimiter", "sheet", "skip_rows", "keep_rows")
"""These describe one file. Written as FILE:VALUE, they are for a file beside the table."""
_FOR_A_FILE = re.compile(r"(.+):(:|[^:]+)")

Texts = tuple[str, ...]


class FileOption(NamedTuple):
    """One of `LAYOUT_FIELDS`, for a file of predictions, models or true values."""

    file: str
    field: str
    text: str

    def is_for(self, path: str | Path) -> bool:
        """The file is given by its path, or by its name alone."""
        return self.file == Path(path).name or Path(self.file).resolve() == Path(path).resolve()


@dataclass(frozen=True)
class ReadOptions(Options):
    """What settles how a table is read. A column is given by its name or its position from 1."""

    heading = "Reading the table"

    label: str | None = option(None, "Label", "COLUMN", "The column to predict.")
    id: str | None = option(None, "Row ids", "COLUMN", "The column that names the rows.")
    ignore: Texts = option((), "Ignore", "COLUMN", "Keep this column from the models.")
    missing: Texts = option(
        (), "Words for unknown", "TEXT", "One more way to write unknown, such as -9."
    )
    limits: Texts = option(
        (),
        "Limits",
        "COLUMN=LOW:HIGH",
        "What a column can hold, as in age=0:120. A side may be empty; * is every column.",
    )
    sheet: str | None = option(
        None, "Sheet", "[FILE:]NAME", "A workbook's sheet, if not the first."
    )
    classes: Texts = option(
        (), "More classes", "A,B", "Classes that no row shows, or called NA or None.", names
    )
    categories: Texts = option(
        (), "Categories", "COLUMN", "Read this column as categories.", flag="category"
    )
    numbers: Texts = option((), "Numbers", "COLUMN", "Read this column as numbers.", flag="number")
    header: bool | None = option(
        None, "Header", None, "Whether the first row names the columns.", negatable=True
    )
    decimal: str | None = option(
        None,
        "Decimal mark",
        "MARK",
        "It settles whether 1,234 is more than a thousand.",
        OneOf(".", ","),
    )
    delimiter: str | None = option(
        None, "Separator", "[FILE:]CHAR", "What separates cells, such as ; or tab."
    )
    encoding: str | None = option(
        None, "Encoding", "[FILE:]NAME", "The text encoding, such as cp1252."
    )
    skip_rows: tuple[int, ...] = option(
        (), "Lines to skip", "[FILE:]N,N", "Lines that are no part of the table.", line_numbers
    )
    keep_rows: tuple[int, ...] = option(
        (), "Lines to keep", "[FILE:]N,N", "Lines of data that look like notes.", line_numbers
    )
    means: Texts = option(
        (),
        "What a word means",
        "[COLUMN:]TEXT=NOTATION",
        "What a word stands for, as in lead:ND=<0.5.",
    )
    qualifiers: Texts = option(
        (),
        "Flag columns",
        "COLUMN=FLAGS",
        "The column FLAGS marks the bounds in COLUMN. With COLUMN=FLAGS,LIMITS a flagged blank "
        "takes its bound from LIMITS.",
        flag="qualifier",
    )
    intervals: Texts = option(
        (), "Intervals", "NAME=LOW,HIGH", "Two columns are the ends of one range.", flag="interval"
    )
    group: str | None = option(
        None,
        "Groups",
        "COLUMN",
        "Rows with the same value belong together, such as one patient's. They share a fold, "
        "and the column is no feature.",
    )
    unlabelled: bool = option(False, "No labels yet", None, "The table has no label column yet.")

    labelled: bool = True
    """Whether there is a label column."""
    context_only: bool = False
    """Whether every column but the label is context, which may hold anything."""
    label_optional: bool = False
    """Whether to read the source as `unlabelled` if no column looks like a label."""
    other_files: tuple[FileOption, ...] = ()

    @property
    def mark(self) -> Literal[".", ","] | None:
        return cast(Literal[".", ","] | None, self.decimal)

    @classmethod
    def of(cls, given: Iterable[tuple[str, Text]]) -> Self:
        stated = [(each, _for_a_file(*each)) for each in given]
        own = super().of(each for each, other in stated if other is None)
        return replace(own, other_files=tuple(other for _, other in stated if other))

    def with_text(self, name: str, text: Text) -> Self:
        if other := _for_a_file(name, text):
            return replace(self, other_files=(*self.other_files, other))
        return super().with_text(name, text)


def _for_a_file(name: str, text: Text) -> FileOption | None:
    found = _FOR_A_FILE.fullmatch(str(text)) if name in LAYOUT_FIELDS else None
    return FileOption(found[1], name, found[2]) if found else None
